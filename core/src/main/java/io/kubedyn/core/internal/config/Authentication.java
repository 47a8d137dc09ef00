package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import java.io.IOException;
import javax.annotation.Nullable;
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
    Response response = send(chain, used);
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
    return send(chain, fresh);
  }

  private Response send(Chain chain, Credential credential) throws IOException {
    Headers.Builder headers = chain.request().headers().newBuilder();
    headers.addAll(impersonation.headers());
    if (!credential.authorization().isEmpty()) {
      headers.set("Authorization", credential.authorization());
    }
    Request request = chain.request().newBuilder().headers(headers.build()).build();
    ClientCertificate certificate = credential.certificate();
    if (certificate == null) {
      return chain.proceed(request);
    }
    if (tls == null) {
      throw new ConfigException("A client certificate needs an https server");
    }
    tls.present(certificate);
    // Each round retires one connection, and a new one presents the new certificate.
    while (true) {
      Response response = chain.proceed(request);
      if (!Tls.wasNotSent(response)) {
        return response;
      }
      response.close();
    }
  }
}
