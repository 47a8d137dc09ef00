package io.kubedyn.core.internal.config;

import com.google.gson.JsonObject;
import io.kubedyn.core.ConfigException;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import javax.net.ssl.KeyManager;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import okhttp3.Authenticator;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;

/** Reads out of an {@link ApiClient} what a kubeconfig needs, or says what none can express. */
final class BorrowedSettings {
  private final ApiClient client;
  private final OkHttpClient http;
  private final HttpUrl url;

  BorrowedSettings(ApiClient client, OkHttpClient http, HttpUrl url) {
    this.client = client;
    this.http = http;
    this.url = url;
  }

  Server server() {
    boolean insecure = url.isHttps() && !client.isVerifyingSsl();
    String tlsName = OfficialClient.tlsServerName(client);
    List<X509Certificate> authorities = url.isHttps() && !insecure ? authorities() : List.of();
    return new Server(url, () -> authorities, insecure, tlsName, proxy(), false, null);
  }

  JsonObject user() {
    if (!onlyReportsProgress()) {
      throw refusal("what its network interceptors add to a request");
    }
    Headers headers = headersSent();
    for (String name : headers.names()) {
      if (!name.matches("(?i)Authorization|User-Agent|Accept.*") && !Impersonation.isHeader(name)) {
        throw refusal("its header " + name);
      }
    }
    String authorization = Objects.requireNonNullElse(headers.get("Authorization"), "");
    JsonObject user = new Credential(authorization, certificate(), Instant.MAX).toJson();
    if (user.isEmpty() && url.isHttps()) {
      throw refusal("its credentials, which are neither a token nor in its key managers");
    }
    new Impersonation(headers).addTo(user);
    return user;
  }

  /** Every ApiClient has a network interceptor of its own, which adds nothing to a request. */
  private boolean onlyReportsProgress() {
    return http.networkInterceptors().stream()
        .allMatch(interceptor -> interceptor.getClass().getNestHost() == ApiClient.class);
  }

  /** Passes a request through the interceptors, and stops it short of the network. */
  private Headers headersSent() {
    OkHttpClient dry =
        http.newBuilder()
            .addInterceptor(
                chain ->
                    new Response.Builder()
                        .request(chain.request())
                        .protocol(Protocol.HTTP_1_1)
                        .code(200)
                        .message("OK")
                        .body(ResponseBody.create("{}", null))
                        .build())
            .build();
    try (Response response = dry.newCall(new Request.Builder().url(url).build()).execute()) {
      return response.request().headers();
    } catch (IOException e) {
      throw new ConfigException("The ApiClient cannot be exported: an interceptor failed", e);
    }
  }

  private List<X509Certificate> authorities() {
    X509TrustManager trust = http.x509TrustManager();
    List<X509Certificate> trusted = trust == null ? List.of() : List.of(trust.getAcceptedIssuers());
    if (trusted.isEmpty()) {
      throw refusal("its trust manager, which names no certificate authority");
    }
    List<X509Certificate> usual = List.of(Tls.trusting(List.of()).getAcceptedIssuers());
    return Set.copyOf(trusted).equals(Set.copyOf(usual)) ? List.of() : trusted;
  }

  @Nullable
  private ClientCertificate certificate() {
    KeyManager[] managers = Objects.requireNonNullElse(client.getKeyManagers(), new KeyManager[0]);
    Set<ClientCertificate> found = new HashSet<>();
    for (KeyManager manager : managers) {
      if (manager instanceof X509KeyManager keys) {
        Stream.of("RSA", "EC", "EdDSA")
            .flatMap(type -> Stream.ofNullable(keys.getClientAliases(type, null)))
            .flatMap(Arrays::stream)
            .map(
                a ->
                    new ClientCertificate(
                        List.of(keys.getCertificateChain(a)), keys.getPrivateKey(a)))
            .forEach(found::add);
      }
    }
    if (found.size() > 1 || (found.isEmpty() && managers.length > 0)) {
      throw refusal("its key managers, which do not hold exactly one certificate");
    }
    return found.stream().findAny().orElse(null);
  }

  @Nullable
  private ProxyUrl proxy() {
    OkHttpClient theirs = client.getHttpClient();
    Proxy proxy = theirs.proxy();
    if (proxy == null && http.proxy() == null) {
      proxy = theirs.proxySelector().select(url.uri()).stream().findFirst().orElse(null);
    }
    if (proxy == null || !(proxy.address() instanceof InetSocketAddress address)) {
      return null;
    }
    if (!theirs.proxyAuthenticator().equals(Authenticator.NONE)) {
      throw refusal("its proxy authenticator");
    }
    HttpUrl.Builder at = new HttpUrl.Builder().scheme("http").host(address.getHostString());
    return new ProxyUrl(proxy.type(), at.port(address.getPort()).build());
  }

  private static ConfigException refusal(String what) {
    return new ConfigException(
        "The ApiClient cannot be exported: a kubeconfig cannot express " + what);
  }
}
