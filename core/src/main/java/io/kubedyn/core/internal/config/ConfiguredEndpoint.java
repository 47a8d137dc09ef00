package io.kubedyn.core.internal.config;

import java.nio.file.Path;
import java.util.List;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** An endpoint from a kubeconfig or a service account. */
final class ConfiguredEndpoint implements Endpoint {
  private final Server server;
  private final User user;
  private final String namespace;
  private final OkHttpClient http;
  private final List<String> warnings;

  ConfiguredEndpoint(
      Server server, User user, String namespace, Environment environment, List<String> warnings) {
    this.warnings = List.copyOf(warnings);
    this.server = server;
    this.user = user;
    this.namespace = namespace;
    Tls tls = server.url().isHttps() ? new Tls(server) : null;
    OkHttpClient.Builder builder =
        tls == null
            ? new OkHttpClient.Builder().connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
            : tls.client();
    CredentialCache credentials = new CredentialCache(user.source(), environment.clock());
    builder
        .followRedirects(false)
        .addInterceptor(Hosts.only(server.url()))
        .addInterceptor(new Authentication(credentials, user.impersonation(), tls));
    if (server.uncompressed()) {
      builder.addInterceptor(
          chain ->
              chain.proceed(
                  chain.request().newBuilder().header("Accept-Encoding", "identity").build()));
    }
    if (server.proxy() != null) {
      server.proxy().applyTo(builder);
    } else {
      ProxyVariables.applyTo(builder, server.url(), environment);
    }
    this.http = builder.build();
  }

  @Override
  public HttpUrl server() {
    return server.url();
  }

  @Override
  public String namespace() {
    return namespace;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public OkHttpClient http() {
    return http;
  }

  @Override
  public void export(HttpUrl address, String namespace, Path file) {
    KubeconfigWriter.write(server.toJson(address), user.toJson(), namespace, file);
  }

  @Override
  public String toString() {
    return server.url().toString();
  }
}
