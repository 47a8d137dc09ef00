package io.kubedyn.core.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.core.ConfigException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;

class DamagedKubeconfigTest extends Fixture {
  private static final List<String> SPLICES =
      List.of(
          "", "'", "\"", "{", "}", "[", "]", ",", ": ", "\n", "null", "1", "true", "[]", "{}", "é",
          "\\0", "%", "/", "..", "@", ":", "=", " ", "AAAA");

  @Test
  void isLoadedOrRefusedWithoutQuotingACredential() {
    HeldCertificate client = certificate("client").build();
    String cluster =
        cluster()
            + ", tls-server-name: api, proxy-url: 'http://me:%s@127.0.0.1:1'".formatted(SECRET);
    List<String> originals =
        Stream.of(
                "token: " + SECRET + ", as: a, as-groups: [b], as-user-extra: {c: [d]}",
                "client-certificate-data: %s, client-key-data: %s"
                    .formatted(
                        base64(client.certificatePem()), base64(client.privateKeyPkcs8Pem())),
                "exec: {apiVersion: client.authentication.k8s.io/v1, command: \"./x\", args: [a], env: [{name: A, value: "
                    + SECRET
                    + "}]}",
                "auth-provider: {name: oidc, config: {id-token: "
                    + SECRET
                    + ", idp-issuer-url: 'https://127.0.0.1:1'}}",
                "tokenFile: \"ca.crt\"")
            .map(user -> kubeconfig(cluster, user))
            .toList();
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
      String original = originals.get(i % originals.size());
      int at = random.nextInt(original.length() - 8);
      String damaged =
          original.substring(0, at)
              + SPLICES.get(random.nextInt(SPLICES.size()))
              + original.substring(at + random.nextInt(8));
      Throwable failure = catchThrowable(() -> load(write("config", damaged)));
      if (failure != null) {
        refused++;
        assertThat(failure)
            .as(damaged)
            .isInstanceOf(ConfigException.class)
            .hasMessageNotContaining(SECRET);
      }
    }
    assertThat(refused).isBetween(1000, 2990);
  }
}
