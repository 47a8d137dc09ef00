package io.kubedyn.core.internal.config;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.ConfigException;
import java.io.IOException;
import java.net.Socket;
import java.util.Objects;
import javax.annotation.Nullable;
import javax.net.ssl.SSLSocketFactory;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;

/** Adds the credentials to a request, and repeats it once after a 401 if there are new ones. */
final class Authentication implements Interceptor {
  private final CredentialCache credentials;
  private final Impersonation impersonation;
  @Nullable private final Tls tls;

  Authentication(CredentialCache credentials, Impersonation impersonation, @Nullable Tls tls) {
    this.credentials = credentials;
    this.impersonation = impersonation;
    this.tls = tls;
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    Credential used = credentials.get(chain.call());
    Carrier carrier = new Carrier();
    Response response = send(chain, used, carrier);
    if (response.code() != 401) {
      return response;
    }
    credentials.reject(used);
    Credential fresh;
    try {
      fresh = credentials.get(chain.call());
    } catch (IOException | RuntimeException e) {
      response.close();
      throw e;
    }
    if (fresh.provesTheSameAs(used)) {
      return response;
    }
    // The server did nothing for a request that it did not authenticate, so any may be repeated.
    response.close();
    if (carrier.socket != null && !Objects.equals(fresh.certificate(), used.certificate())) {
      // A call keeps its connection, which would go on presenting the rejected certificate.
      carrier.socket.close();
    }
    return send(chain, fresh, carrier);
  }

  /** The network interceptor that goes with this one, and alone can see the socket. */
  static Response noteSocket(Chain chain) throws IOException {
    Carrier carrier = chain.request().tag(Carrier.class);
    if (carrier != null) {
      carrier.socket = requireNonNull(chain.connection()).socket();
    }
    return chain.proceed(chain.request());
  }

  private Response send(Chain chain, Credential credential, Carrier carrier) throws IOException {
    Headers.Builder headers = chain.request().headers().newBuilder();
    headers.addAll(impersonation.headers());
    if (!credential.authorization().isEmpty()) {
      headers.set("Authorization", credential.authorization());
    }
    Request request =
        chain.request().newBuilder().headers(headers.build()).tag(Carrier.class, carrier).build();
    ClientCertificate certificate = credential.certificate();
    if (certificate == null) {
      return chain.proceed(request);
    }
    if (tls == null) {
      throw new ConfigException("A client certificate needs an https server");
    }
    // OkHttp pools connections by socket factory, so none made with an old certificate is reused.
    SSLSocketFactory sockets = tls.socketsPresenting(certificate);
    return chain.withSslSocketFactory(sockets, tls.trust()).proceed(request);
  }

  /** The socket that a request went out on. */
  private static final class Carrier {
    @Nullable Socket socket;
  }
}
