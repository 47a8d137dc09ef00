package io.kubedyn.core.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.credentials.RefreshAuthentication;
import io.kubernetes.client.util.exception.TokenAquisitionException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.interfaces.ECPrivateKey;
import java.time.Duration;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.tls.HeldCertificate;
import okio.BufferedSink;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuthenticationTest extends Fixture {
  private static final String FILES = "client-certificate: me.crt, client-key: me.key";

  private final AtomicInteger watches = new AtomicInteger();

  /** The server's second answer to a watch never gets to its body. */
  @Override
  MockResponse answer(RecordedRequest request) {
    MockResponse answer = super.answer(request);
    return request.getTarget().equals("/watch") && watches.incrementAndGet() == 2
        ? answer.newBuilder().onResponseBody(SocketEffect.Stall.INSTANCE).build()
        : answer;
  }

  private void hold(HeldCertificate certificate, String key) {
    write("me.crt", certificate.certificatePem());
    write("me.key", key);
  }

  private static String pem(String label, byte[] der) {
    return "-----BEGIN %s-----\r\n%s\r\n-----END %s-----\r\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
  }

  @Test
  void sendsATokenAPasswordOrNothing() throws IOException {
    assertThat(whoIs(load("token: abc"))).isEqualTo("Bearer abc");
    assertThat(whoIs(load("username: zoë, password: 'a:b'")))
        .isEqualTo("Basic " + base64("zoë:a:b"));
    assertThat(whoIs(load(""))).isEmpty();
  }

  @Test
  void sendsBothACertificateAndAToken() throws IOException {
    HeldCertificate me = certificate("me").build();
    Endpoint endpoint =
        load(
            "token: abc, client-certificate-data: %s, client-key-data: %s"
                .formatted(base64(me.certificatePem()), base64(me.privateKeyPkcs8Pem())));
    assertThat(whoIs(endpoint)).isEqualTo("CN=me Bearer abc");
  }

  @Test
  void readsRsaKeysInBothForms() throws IOException {
    HeldCertificate me = certificate("me").rsa2048().build();
    for (String key : List.of(me.privateKeyPkcs1Pem(), me.privateKeyPkcs8Pem())) {
      hold(me, key);
      assertThat(whoIs(load(FILES))).isEqualTo("CN=me");
    }
  }

  @Test
  void readsAnEcKeyBehindItsParameters() throws IOException {
    HeldCertificate me = certificate("me").build();
    BigInteger scalar = ((ECPrivateKey) me.keyPair().getPrivate()).getS();
    var curve = SECObjectIdentifiers.secp256r1;
    byte[] sec1 = new org.bouncycastle.asn1.sec.ECPrivateKey(256, scalar, curve).getEncoded();
    hold(me, pem("EC PARAMETERS", curve.getEncoded()) + pem("EC PRIVATE KEY", sec1));
    assertThat(whoIs(load(FILES))).isEqualTo("CN=me");
  }

  @Test
  void refusesAKeyThatIsAnothersOrEncrypted() {
    HeldCertificate me = certificate("me").build();
    hold(me, CA.privateKeyPkcs8Pem());
    assertRefused(() -> load(FILES)).hasMessageContaining("does not belong to the certificate");
    hold(me, pem("ENCRYPTED PRIVATE KEY", new byte[8]));
    assertRefused(() -> load(FILES)).hasMessageContaining("is encrypted");
  }

  @Test
  void aRotatedCertificateIsUsedThoughAConnectionIsOpen() throws IOException {
    HeldCertificate old = certificate("old").build();
    HeldCertificate next = certificate("next").build();
    hold(old, old.privateKeyPkcs8Pem());
    Endpoint endpoint = load(FILES);
    assertThat(whoIs(endpoint)).isEqualTo("CN=old");
    now = now.plusSeconds(61);
    assertThat(whoIs(endpoint)).isEqualTo("CN=old");
    assertThat(pool.connectionCount()).isEqualTo(1);

    hold(next, next.privateKeyPkcs8Pem());
    rejected.add("CN=old");
    assertThat(whoIs(endpoint)).isEqualTo("CN=next");
  }

  @Test
  void aRepeatWithANewCertificateHappensOnceAndCanBeCancelled() throws IOException {
    HeldCertificate old = certificate("old").build();
    HeldCertificate next = certificate("next").build();
    hold(old, old.privateKeyPkcs8Pem());
    Endpoint refused = load(FILES);
    Endpoint cancelled = load(FILES);
    hold(next, next.privateKeyPkcs8Pem());
    rejected.addAll(List.of("CN=old", "CN=next"));
    assertThat(whoIs(refused)).isEqualTo("status 401");
    // The third only retires the connection that had presented the old certificate.
    assertThat(server.getRequestCount()).isEqualTo(3);

    Call call = call(cancelled, new Request.Builder().url(address() + "/watch"));
    try (Response stream = call.execute()) {
      call.cancel();
      assertThatThrownBy(() -> stream.body().string())
          .isInstanceOf(IOException.class)
          .isNotInstanceOf(InterruptedIOException.class);
    }
  }

  @Test
  void aOneShotBodyIsSentAgainWithTheRotatedToken() throws Exception {
    write("token", "old\r\n");
    Endpoint endpoint = load("tokenFile: token, token: inline");
    write("token", "new\n");
    rejected.add("Bearer old");
    RequestBody body =
        new RequestBody() {
          @Override
          public MediaType contentType() {
            return MediaType.get("application/json");
          }

          @Override
          public boolean isOneShot() {
            return true;
          }

          @Override
          public void writeTo(BufferedSink sink) throws IOException {
            sink.writeUtf8("{}");
          }
        };

    try (Response response =
        call(endpoint, new Request.Builder().url(address()).post(body)).execute()) {
      assertThat(response.body().string()).isEqualTo("Bearer new");
    }
    assertThat(server.takeRequest().getBody().utf8()).isEqualTo("{}");
    assertThat(server.takeRequest().getBody().utf8()).isEqualTo("{}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing", "empty", "a folder"})
  void aTokenServesUntilItsFileGivesOne(String state) throws IOException {
    Path file = write("later", " \n");
    if (!state.equals("empty")) {
      Files.delete(file);
    }
    if (state.equals("a folder")) {
      Files.createDirectory(file);
    }
    Endpoint endpoint = load("token: inline, tokenFile: later");
    assertThat(whoIs(endpoint)).isEqualTo("Bearer inline");

    Files.deleteIfExists(file);
    for (String content : List.of("filed", "")) {
      write("later", content);
      now = now.plusSeconds(61);
      assertThat(whoIs(endpoint)).isEqualTo("Bearer filed");
    }
  }

  @Test
  void aRotatedAuthorityIsTrustedAndAHalfWrittenFileIsNot() throws IOException {
    write("ca.crt", new HeldCertificate.Builder().certificateAuthority(0).build().certificatePem());
    Endpoint endpoint = load("token: t");
    assertThatThrownBy(() -> whoIs(endpoint)).isInstanceOf(IOException.class);

    write("ca.crt", CA.certificatePem());
    assertThat(whoIs(endpoint)).isEqualTo("Bearer t");

    write("ca.crt", "-----BEGIN");
    pool.evictAll();
    assertThat(whoIs(endpoint)).isEqualTo("Bearer t");
  }

  @Test
  void anOfficialClientGetsTheRenewedCredentials() throws Exception {
    write("token", "first");
    Endpoint endpoint = load("tokenFile: token");
    ApiClient official = OfficialClient.of(endpoint, endpoint.server());
    write("token", "second");
    rejected.add("Bearer first");

    try (Response response =
        official
            .getHttpClient()
            .newCall(new Request.Builder().url(official.getBasePath() + "/version").build())
            .execute()) {
      assertThat(response.body().string()).isEqualTo("Bearer second");
    }
  }

  @Test
  void aBorrowedClientThatCannotGetItsTokenFailsWithOurException() {
    ApiClient client = OfficialClient.of(load("token: t"), load("token: t").server());
    new RefreshAuthentication(failingAfterTheFirst(), Duration.ofSeconds(-1)).provide(client);

    assertRefused(() -> whoIs(Endpoints.fromApiClient(client, environment())))
        .hasCauseInstanceOf(TokenAquisitionException.class);
  }

  private static Supplier<String> failingAfterTheFirst() {
    Iterator<String> tokens = List.of("first").iterator();
    return tokens::next;
  }

  @Test
  void aRejectedTokenIsNotSentTwice() throws IOException {
    rejected.add("Bearer abc");
    assertThat(whoIs(load("token: abc"))).isEqualTo("status 401");
    assertThat(server.getRequestCount()).isEqualTo(1);
  }

  @Test
  void aVanishedTokenFileIsAnErrorOnceItsTokenIsRejected() throws IOException {
    Path token = write("token", "old");
    Endpoint endpoint = load("tokenFile: token");
    Files.delete(token);
    now = now.plusSeconds(61);
    assertThat(whoIs(endpoint)).isEqualTo("Bearer old");
    rejected.add("Bearer old");
    assertRefused(() -> whoIs(endpoint)).hasMessageContaining("does not exist");
  }

  @Test
  void impersonates() throws Exception {
    whoIs(load("as: zoe, as-uid: '7', as-groups: [a, b], as-user-extra: {x.io/team: [c, d]}"));
    Headers sent = server.takeRequest().getHeaders();
    assertThat(sent.values("Impersonate-User")).containsExactly("zoe");
    assertThat(sent.values("Impersonate-Uid")).containsExactly("7");
    assertThat(sent.values("Impersonate-Group")).containsExactly("a", "b");
    assertThat(sent.values("Impersonate-Extra-x.io%2Fteam")).containsExactly("c", "d");
  }

  @Test
  void credentialsGoToNoOtherServer() throws IOException {
    try (MockWebServer one = new MockWebServer();
        MockWebServer other = new MockWebServer()) {
      one.start(InetAddress.getLoopbackAddress(), 0);
      other.start(InetAddress.getLoopbackAddress(), 0);
      String elsewhere = "http://127.0.0.1:" + other.getPort();
      one.enqueue(new MockResponse.Builder().code(307).addHeader("Location", elsewhere).build());
      Endpoint endpoint =
          load("server: 'http://127.0.0.1:" + one.getPort() + "'", "token: " + SECRET);

      assertThat(whoIs(endpoint)).isEqualTo("status 307");
      assertRefused(() -> call(endpoint, new Request.Builder().url(elsewhere)).execute())
          .hasMessageContaining("are not sent to");
      assertThat(other.getRequestCount()).isZero();
    }
  }

  @Test
  void trustsAnUnknownServerOnlyWhenToldTo() throws IOException {
    String at = "server: '" + address() + "'";
    assertThatThrownBy(() -> whoIs(load(at, "token: t"))).isInstanceOf(SSLHandshakeException.class);
    serveAs("another.test");
    assertThat(whoIs(load(at + ", insecure-skip-tls-verify: true", "token: t")))
        .isEqualTo("Bearer t");
  }

  @Test
  void asksForAndVerifiesTheTlsServerName() throws Exception {
    serveAs("kubernetes");
    whoIs(load(cluster() + ", tls-server-name: kubernetes", ""));
    assertThat(server.takeRequest().getHandshakeServerNames()).containsExactly("kubernetes");

    for (String cluster : List.of(cluster(), cluster() + ", tls-server-name: other")) {
      assertThatThrownBy(() -> whoIs(load(cluster, "")))
          .isInstanceOf(SSLPeerUnverifiedException.class);
    }
  }

  @Test
  void disablesCompression() throws Exception {
    whoIs(load(cluster() + ", disable-compression: true", ""));
    assertThat(server.takeRequest().getHeaders().get("Accept-Encoding")).isEqualTo("identity");
  }
}
