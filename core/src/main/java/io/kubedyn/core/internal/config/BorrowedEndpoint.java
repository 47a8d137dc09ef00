package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import io.kubedyn.core.KubeException;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.net.ProxySelector;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import okhttp3.ConnectionPool;
import okhttp3.Dispatcher;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.logging.HttpLoggingInterceptor;

/** An endpoint that speaks as the user's {@link ApiClient} does. */
final class BorrowedEndpoint implements Endpoint {
  /** What the official client is left with when it finds no configuration. */
  private static final Set<String> DEFAULTS = Set.of("http://localhost", "http://localhost:8080");

  private final ApiClient client;
  private final HttpUrl server;
  private final OkHttpClient http;

  BorrowedEndpoint(ApiClient client, Environment environment) {
    String basePath = client.getBasePath();
    if (basePath == null || DEFAULTS.contains(basePath)) {
      throw new ConfigException(
          ("The ApiClient is not configured: its base path is the default, %s. Load a kubeconfig"
                  + " into it; if you do mean that address, write 127.0.0.1 for localhost")
              .formatted(basePath));
    }
    this.client = client;
    this.server = Server.address(basePath, "The ApiClient's base path");
    OkHttpClient theirs = client.getHttpClient();
    // With a dispatcher and pool of our own, closing ours cannot end the owner's calls.
    OkHttpClient.Builder builder =
        theirs
            .newBuilder()
            .dispatcher(new Dispatcher())
            .connectionPool(new ConnectionPool())
            .cache(null)
            .followRedirects(false);
    // The debug log would print credentials and Secrets, and wait for the end of a watch.
    builder.interceptors().removeIf(HttpLoggingInterceptor.class::isInstance);
    builder.networkInterceptors().removeIf(HttpLoggingInterceptor.class::isInstance);
    builder
        .interceptors()
        .addAll(
            0,
            List.of(Hosts.only(server), BorrowedEndpoint::translateFailures, this::authenticate));
    if (theirs.proxy() == null && theirs.proxySelector().equals(ProxySelector.getDefault())) {
      ProxyVariables.applyTo(builder, server, environment);
    }
    this.http = builder.build();
  }

  /** The official client reports a token that it cannot get with exceptions of its own. */
  private static Response translateFailures(Interceptor.Chain chain) throws IOException {
    try {
      return chain.proceed(chain.request());
    } catch (KubeException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ConfigException("The ApiClient could not supply its credentials: " + e, e);
    }
  }

  private Response authenticate(Interceptor.Chain chain) throws IOException {
    Headers used = headers();
    Response response = send(chain, used);
    if (response.code() != 401) {
      return response;
    }
    try {
      Headers fresh = headers();
      if (fresh.equals(used)) {
        return response;
      }
      response.close();
      return send(chain, fresh);
    } catch (RuntimeException e) {
      response.close();
      throw e;
    }
  }

  private static Response send(Interceptor.Chain chain, Headers defaults) throws IOException {
    Headers own = chain.request().headers();
    Headers.Builder headers = defaults.newBuilder();
    own.names().forEach(headers::removeAll);
    try {
      return chain.proceed(
          chain.request().newBuilder().headers(headers.addAll(own).build()).build());
    } catch (IllegalArgumentException e) {
      // The owner's interceptors set headers too.
      if (String.valueOf(e.getMessage()).startsWith("Unexpected char")) {
        throw unsendable();
      }
      throw e;
    }
  }

  private Headers headers() {
    try {
      return OfficialClient.headers(client, server);
    } catch (IllegalArgumentException e) {
      throw unsendable();
    }
  }

  /** Has no cause, since OkHttp's message may show the value. */
  private static ConfigException unsendable() {
    return new ConfigException(
        "The ApiClient's token or one of its headers holds a line break or another character that"
            + " HTTP does not allow");
  }

  @Override
  public HttpUrl server() {
    return server;
  }

  @Override
  public String namespace() {
    return "default";
  }

  @Override
  public OkHttpClient http() {
    return http;
  }

  @Override
  public void export(HttpUrl address, String namespace, Path file) {
    BorrowedSettings settings = new BorrowedSettings(client, http, server);
    KubeconfigWriter.write(settings.server().toJson(address), settings.user(), namespace, file);
  }

  @Override
  public String toString() {
    return server.toString();
  }
}
