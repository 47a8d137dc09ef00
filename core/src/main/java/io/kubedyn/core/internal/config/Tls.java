package io.kubedyn.core.internal.config;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.ConfigException;
import io.kubedyn.core.internal.Callbacks;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import javax.annotation.Nullable;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** The TLS settings for one server. */
final class Tls {
  /** Marks the request that retires a connection, in place of the one that was meant. */
  private enum Retiring {
    TAG
  }

  private final Server server;
  private final X509TrustManager firstTrust;
  @Nullable private final List<SNIServerName> names;

  // Guarded by this object's lock.
  private final Map<Socket, Optional<ClientCertificate>> presentedBy = new WeakHashMap<>();
  private Optional<ClientCertificate> certificate = Optional.empty();
  private List<X509Certificate> authorities;
  @Nullable private SSLSocketFactory sockets;

  Tls(Server server) {
    this.server = server;
    this.authorities = server.authorities().get();
    this.firstTrust = trust();
    this.names = server.tlsName().isEmpty() ? null : serverNames(server.tlsName());
  }

  /** The beginnings of a client that knows the server. */
  OkHttpClient.Builder client() {
    OkHttpClient.Builder builder =
        new OkHttpClient.Builder()
            .sslSocketFactory(new RenewingSocketFactory(this::sockets, this::prepare), firstTrust)
            .addNetworkInterceptor(this::retireIfOutdated);
    if (server.insecure()) {
      builder.hostnameVerifier((host, session) -> true);
    } else if (!server.tlsName().isEmpty()) {
      HostnameVerifier standard = builder.build().hostnameVerifier();
      builder.hostnameVerifier((host, session) -> standard.verify(server.tlsName(), session));
    }
    return builder;
  }

  /** Has new connections present this certificate. Open streams keep theirs. */
  synchronized void present(ClientCertificate next) {
    if (!certificate.equals(Optional.of(next))) {
      certificate = Optional.of(next);
      sockets = null;
    }
  }

  /** Whether a request was held back, because its connection had presented an old certificate. */
  static boolean wasNotSent(Response response) {
    return response.request().tag(Retiring.class) != null
        || (response.networkResponse() != null
            && response.networkResponse().request().tag(Retiring.class) != null);
  }

  /**
   * OkHttp's only public way to stop reusing a connection without breaking its streams is to send a
   * request with {@code Connection: close} over it.
   */
  private Response retireIfOutdated(Interceptor.Chain chain) throws IOException {
    Request request = chain.request();
    return chain.proceed(
        isOutdated(requireNonNull(chain.connection()).socket())
            ? new Request.Builder()
                .url(requireNonNull(request.url().resolve("/version")))
                .header("Host", requireNonNull(request.header("Host")))
                .header("Connection", "close")
                .tag(Retiring.class, Retiring.TAG)
                .build()
            : request);
  }

  private synchronized boolean isOutdated(Socket socket) {
    return !presentedBy.getOrDefault(socket, certificate).equals(certificate);
  }

  private void prepare(Socket socket, SSLSocketFactory madeBy) {
    synchronized (this) {
      // If the settings changed while it was being made, it counts as outdated.
      presentedBy.put(socket, madeBy.equals(sockets) ? certificate : Optional.empty());
    }
    if (names != null) {
      // Gateways route by the name in the handshake.
      SSLParameters parameters = ((SSLSocket) socket).getSSLParameters();
      parameters.setServerNames(names);
      ((SSLSocket) socket).setSSLParameters(parameters);
    }
  }

  /** A new context resumes no session, so it cannot go on under an old certificate. */
  private synchronized SSLSocketFactory sockets() {
    try {
      List<X509Certificate> now = server.authorities().get();
      sockets = now.equals(authorities) ? sockets : null;
      authorities = now;
    } catch (ConfigException e) {
      Callbacks.log().warn("Keeping the last certificate authorities. {}", e.getMessage());
    }
    try {
      if (sockets == null) {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
            certificate.stream().map(ClientCertificate::keyManager).toArray(KeyManager[]::new),
            new TrustManager[] {trust()},
            null);
        sockets = context.getSocketFactory();
      }
      return sockets;
    } catch (GeneralSecurityException e) {
      throw new ConfigException("TLS cannot be set up: " + e.getMessage(), e);
    }
  }

  private X509TrustManager trust() {
    return server.insecure() ? new TrustAnyone() : trusting(authorities);
  }

  private static List<SNIServerName> serverNames(String name) {
    try {
      return Hosts.literal(name) == null ? List.of(new SNIHostName(name)) : List.of();
    } catch (IllegalArgumentException e) {
      throw new ConfigException("tls-server-name \"" + name + "\" is not a host name", e);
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
