package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.credentials.AccessTokenAuthentication;
import io.kubernetes.client.util.credentials.ClientCertificateAuthentication;
import io.kubernetes.client.util.credentials.TokenFileAuthentication;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.logging.HttpLoggingInterceptor;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;

class BorrowedEndpointTest extends Fixture {
  private ClientBuilder builder() {
    return new ClientBuilder()
        .setBasePath(address())
        .setCertificateAuthority(CA.certificatePem().getBytes(UTF_8));
  }

  private ApiClient withToken(String token) {
    return builder().setAuthentication(new AccessTokenAuthentication(token)).build();
  }

  private Endpoint borrow(ApiClient client) {
    return Endpoints.fromApiClient(client, environment());
  }

  @Test
  void sendsItsHeadersAndATokenThatIsSetLater() throws Exception {
    ApiClient client = withToken("first").addDefaultHeader("X-Team", "shop");
    Endpoint endpoint = borrow(client);
    assertThat(whoIs(endpoint)).isEqualTo("Bearer first");
    assertThat(server.takeRequest().getHeaders().get("X-Team")).isEqualTo("shop");
    client.setApiKey("second");
    assertThat(whoIs(endpoint)).isEqualTo("Bearer second");
  }

  @Test
  void aRequestsOwnHeaderGoesBeforeADefault() throws Exception {
    Endpoint endpoint = borrow(withToken("t").addDefaultHeader("Accept", "theirs"));
    call(endpoint, new Request.Builder().url(address()).header("Accept", "ours")).execute().close();
    assertThat(server.takeRequest().getHeaders().values("Accept")).containsExactly("ours");
  }

  @Test
  void leavesTheClientAsItWasAndKeepsOutOfItsDebugLog() throws IOException {
    ApiClient client = withToken("t");
    List<String> log = new ArrayList<>();
    HttpLoggingInterceptor logger = new HttpLoggingInterceptor(log::add);
    logger.level(HttpLoggingInterceptor.Level.BODY);
    OkHttpClient theirs = client.getHttpClient().newBuilder().addInterceptor(logger).build();
    Endpoint endpoint = borrow(client.setHttpClient(theirs));

    assertThat(whoIs(endpoint)).isEqualTo("Bearer t");
    assertThat(log).isEmpty();
    assertThat(client.getHttpClient()).isSameAs(theirs);
    assertThat(endpoint.http().dispatcher()).isNotSameAs(theirs.dispatcher());
    assertThat(endpoint.http().connectionPool()).isNotSameAs(theirs.connectionPool());
  }

  @Test
  void aDefaultBasePathIsNoConfiguration() {
    assertRefused(() -> borrow(new ApiClient())).hasMessageContaining("not configured");
    assertRefused(() -> borrow(new ClientBuilder().build())).hasMessageContaining("not configured");
  }

  @Test
  void aValueThatHttpForbidsIsRefusedUnquoted() {
    assertRefused(() -> whoIs(borrow(withToken(SECRET + "\nx"))))
        .hasMessageContaining("line break");
    assertRefused(() -> whoIs(borrow(withToken("t").addDefaultHeader("X-Key", SECRET + "\n"))))
        .hasMessageContaining("line break");
  }

  @Test
  void sendsAndExportsATokenThatAnInterceptorAdds() throws IOException {
    String file = write("token", "filed").toString();
    Endpoint endpoint =
        borrow(builder().setAuthentication(new TokenFileAuthentication(file)).build());
    Path exported = export(endpoint);
    assertThat(server.getRequestCount()).isZero();
    assertThat(whoIs(endpoint)).isEqualTo("Bearer filed");
    assertThat(whoIs(load(exported))).isEqualTo("Bearer filed");
  }

  @Test
  void sendsAndExportsACertificateAndImpersonation() throws Exception {
    HeldCertificate me = certificate("me").rsa2048().build();
    ApiClient client =
        builder()
            .setAuthentication(
                new ClientCertificateAuthentication(
                    me.certificatePem().getBytes(UTF_8), me.privateKeyPkcs1Pem().getBytes(UTF_8)))
            .build()
            .addDefaultHeader("Impersonate-User", "you");
    for (Endpoint endpoint : List.of(borrow(client), load(export(borrow(client))))) {
      assertThat(whoIs(endpoint)).isEqualTo("CN=me");
      assertThat(server.takeRequest().getHeaders().get("Impersonate-User")).isEqualTo("you");
    }
  }

  @Test
  void refusesToExportWhatAKubeconfigCannotExpress() {
    assertRefused(() -> export(borrow(withToken("t").addDefaultHeader("X-Key", SECRET))))
        .hasMessageContaining("its header X-Key");
    assertRefused(
            () ->
                export(
                    borrow(builder().build().addDefaultHeader("Authorization", "Sig " + SECRET))))
        .hasMessageContaining("neither Bearer nor Basic");
    assertRefused(() -> export(borrow(builder().build()))).hasMessageContaining("its credentials");
    ApiClient signing = withToken("t");
    signing.setHttpClient(
        signing
            .getHttpClient()
            .newBuilder()
            .addNetworkInterceptor(c -> c.proceed(c.request()))
            .build());
    assertRefused(() -> export(borrow(signing))).hasMessageContaining("network interceptors");
  }
}
