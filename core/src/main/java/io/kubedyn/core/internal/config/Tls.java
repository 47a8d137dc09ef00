package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.annotation.Nullable;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;

/** The TLS settings for one server. */
final class Tls {
  private final Server server;
  private final X509TrustManager trust;

  // Guarded by this object's lock.
  @Nullable private ClientCertificate presented;
  @Nullable private SSLSocketFactory presenting;

  Tls(Server server) {
    this.server = server;
    this.trust = server.insecure() ? new TrustAnyone() : trusting(server.authorities());
  }

  X509TrustManager trust() {
    return trust;
  }

  /** The beginnings of a client that knows the server, and presents no certificate. */
  OkHttpClient.Builder client() {
    OkHttpClient.Builder builder = new OkHttpClient.Builder().sslSocketFactory(sockets(), trust);
    if (server.insecure()) {
      builder.hostnameVerifier((host, session) -> true);
    } else if (!server.tlsName().isEmpty()) {
      HostnameVerifier standard = builder.build().hostnameVerifier();
      builder.hostnameVerifier((host, session) -> standard.verify(server.tlsName(), session));
    }
    return builder;
  }

  /** The same factory for as long as the certificate stays the same. */
  synchronized SSLSocketFactory socketsPresenting(ClientCertificate certificate) {
    if (presenting == null || !certificate.equals(presented)) {
      presenting = sockets(certificate.keyManager());
    }
    presented = certificate;
    return presenting;
  }

  private SSLSocketFactory sockets(KeyManager... keys) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys, new TrustManager[] {trust}, null);
      SSLSocketFactory sockets = context.getSocketFactory();
      return server.tlsName().isEmpty()
          ? sockets
          : new NamingSocketFactory(sockets, server.tlsName());
    } catch (GeneralSecurityException e) {
      throw new ConfigException("TLS cannot be set up: " + e.getMessage(), e);
    }
  }

  /** Trusts these authorities alone, or the JVM's if there are none. */
  static X509TrustManager trusting(List<X509Certificate> authorities) {
    try {
      KeyStore store = null;
      if (!authorities.isEmpty()) {
        store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (X509Certificate authority : authorities) {
          store.setCertificateEntry("authority-" + store.size(), authority);
        }
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      return (X509TrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException | IOException e) {
      throw new ConfigException("The certificate authorities are unusable: " + e.getMessage(), e);
    }
  }

  /** What {@code insecure-skip-tls-verify} asks for. */
  private static final class TrustAnyone implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
