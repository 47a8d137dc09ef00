package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import mockwebserver3.MockResponse;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.Test;

class OidcProviderTest extends Fixture {
  private final List<String> grants = new CopyOnWriteArrayList<>();
  private volatile boolean revoked;

  @Override
  MockResponse answer(RecordedRequest request) {
    MockResponse.Builder response = new MockResponse.Builder();
    if (request.getTarget().equals("/idp/.well-known/openid-configuration")) {
      return response.body("{\"token_endpoint\":\"" + address() + "/idp/token\"}").build();
    }
    if (!request.getTarget().equals("/idp/token")) {
      return super.answer(request);
    }
    if (revoked) {
      return response.code(400).body("{\"error\":\"invalid_grant\",\"x\":\"s3cr3t\"}").build();
    }
    grants.add(request.getHeaders().get("Authorization") + " " + request.getBody().utf8());
    int count = grants.size();
    return response
        .body("{\"id_token\":\"%s\",\"refresh_token\":\"r%d\"}".formatted(token(count), count))
        .build();
  }

  /** A token that expires so many hours into the test. */
  private static String token(int hours) {
    long expiry = Instant.parse("2030-01-01T00:00:00Z").getEpochSecond() + hours * 3600L;
    byte[] claims = ("{\"exp\":" + expiry + "}").getBytes(UTF_8);
    return "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + "." + SECRET;
  }

  private Endpoint oidc(String tokens) {
    return load(
        ("auth-provider: {name: oidc, config: {idp-issuer-url: '%s/idp', client-id: me,"
                + " client-secret: pw, idp-certificate-authority: ca.crt, %s}}")
            .formatted(address(), tokens));
  }

  @Test
  void usesATokenThatIsStillGood() throws IOException {
    assertThat(whoIs(oidc("id-token: " + token(5)))).isEqualTo("Bearer " + token(5));
    assertThat(grants).isEmpty();
  }

  @Test
  void renewsOnExpiryAndOn401AndSavesTheTokens() throws IOException {
    Endpoint endpoint = oidc("refresh-token: a+b, id-token: " + token(0));
    String before = Files.readString(dir.resolve("config"));
    assertThat(whoIs(endpoint)).isEqualTo("Bearer " + token(1));
    rejected.add("Bearer " + token(1));
    assertThat(whoIs(endpoint)).isEqualTo("Bearer " + token(2));
    assertThat(dir.resolve("config"))
        .hasContent(before.replace("a+b", "\"r2\"").replace(token(0), token(2)));
    now = now.plus(Duration.ofHours(2));
    assertThat(whoIs(load(export(endpoint)))).isEqualTo("Bearer " + token(3));

    String grant = "Basic " + base64("me:pw") + " grant_type=refresh_token&refresh_token=";
    assertThat(grants).containsExactly(grant + "a%2Bb", grant + "r1", grant + "r2");
  }

  @Test
  void saysWhyThereIsNoToken() {
    revoked = true;
    assertRefused(() -> whoIs(oidc("refresh-token: " + SECRET)))
        .hasMessageContaining("400, invalid_grant");
    assertRefused(() -> whoIs(oidc("id-token: " + token(0)))).hasMessageContaining("has expired");
    assertRefused(() -> whoIs(oidc("id-token: " + SECRET)))
        .hasMessageContaining("not a JSON Web Token");
  }

  @Test
  void keepsTheModeLinksCommentsAndOtherUsers() throws IOException {
    var unused = oidc("refresh-token: a");
    Path link = dir.resolve("config");
    String text =
        """
        # mine
        current-context: c
        contexts: [{name: c, context: {cluster: c, user: u}}]
        clusters: [{name: c, cluster: {server: '%1$s', certificate-authority: ca.crt}}]
        users:
        - {name: other, user: {token: a}}
        - name: u
          user:
            auth-provider:
              name: oidc
              config:
                %2$sclient-id: me
                idp-issuer-url: %1$s/idp
                idp-certificate-authority: ca.crt
                refresh-token: %3$s # single use
        """;
    Path real = Files.writeString(dir.resolve("real"), text.formatted(address(), "", "a"));
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    Files.delete(link);
    Files.createSymbolicLink(link, real);

    assertThat(whoIs(load(link))).isEqualTo("Bearer " + token(1));

    assertThat(link).isSymbolicLink();
    assertThat(real)
        .hasContent(
            text.formatted(address(), "id-token: \"" + token(1) + "\"\n        ", "\"r1\""));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-r-----");
    assertThat(dir.resolve("config.lock")).doesNotExist();
  }

  @Test
  void takesTheTokensThatAnotherProcessHasWritten() throws IOException {
    Endpoint first = oidc("refresh-token: a");
    Endpoint second = load(dir.resolve("config"));

    assertThat(whoIs(first)).isEqualTo("Bearer " + token(1));
    assertThat(whoIs(second)).isEqualTo("Bearer " + token(1));
    assertThat(grants).hasSize(1);
  }

  @Test
  void goesOnInMemoryWhileAnotherHoldsTheLock() throws IOException {
    Endpoint endpoint = oidc("refresh-token: a");
    String before = Files.readString(dir.resolve("config"));
    Path lock = Files.createFile(dir.resolve("config.lock"));

    assertThat(whoIs(endpoint)).isEqualTo("Bearer " + token(1));
    assertThat(dir.resolve("config")).hasContent(before);

    Files.delete(lock);
    rejected.add("Bearer " + token(1));
    assertThat(whoIs(endpoint)).isEqualTo("Bearer " + token(2));
    assertThat(grants.get(1)).endsWith("=r1");
    assertThat(dir.resolve("config")).content().contains("\"r2\"");
  }
}
