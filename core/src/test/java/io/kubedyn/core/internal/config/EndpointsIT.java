package io.kubedyn.core.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.yaml.Documents;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.TestUser;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ControlPlaneExtension.class)
class EndpointsIT extends Fixture {
  private final ControlPlane plane;
  private final String adminToken;

  EndpointsIT(ControlPlane plane) throws IOException {
    this.plane = plane;
    JsonElement admin =
        Documents.read(Files.readAllBytes(plane.kubeconfig()), "admin").get(0).value();
    this.adminToken = Json.text(Json.objects(admin, "users").get(0), "user", "token");
  }

  @Override
  String cluster() {
    return "server: '%s', certificate-authority: '%s'"
        .formatted(plane.server(), plane.caCertificate());
  }

  /** The server's refusal of a user without rights names that user, on every version. */
  private void assertActsAs(String user, Endpoint endpoint) throws IOException {
    String refusal = "User \"" + user + "\" cannot list";
    HttpUrl nodes = endpoint.server().newBuilder().addPathSegments("api/v1/nodes").build();
    try (Response response = call(endpoint, new Request.Builder().url(nodes)).execute()) {
      assertThat(Json.text(Json.parse(response.body().string()), "message")).contains(refusal);
    }
    Path exported = export(endpoint);
    assertThatThrownBy(
            () -> plane.kubectl("--kubeconfig=" + exported, "get", "--raw=/api/v1/nodes"))
        .hasMessageContaining(refusal);
  }

  @Test
  void kubectlWorksWithTheExportInItsNamespace() {
    String namespace = plane.newNamespace();
    Endpoint admin = load(plane.kubeconfig());
    Path file = dir.resolve("exported");
    admin.export(admin.server(), namespace, file);
    plane.kubectl("--kubeconfig=" + file, "create", "configmap", "made");
    assertThat(plane.kubectl("get", "configmap/made", "-n", namespace, "-o", "name"))
        .contains("made");
  }

  @Test
  void aCertificateWorksFromAKubeconfigAndFromAnApiClient() throws IOException {
    TestUser user = plane.newUser("certified");
    assertActsAs(user.name(), load(user.kubeconfig()));
    ApiClient client = Config.fromConfig(user.kubeconfig().toString());
    assertActsAs(user.name(), Endpoints.fromApiClient(client, environment()));
  }

  @Test
  void theServerSeesTheImpersonatedUser() throws IOException {
    assertActsAs(
        "zoë",
        load(
            "token: '"
                + adminToken
                + "', as: zoë, as-groups: [a], as-user-extra: {x.io/team: [b]}"));
  }

  @Test
  void aPluginIsRunAgainWhenTheServerRejectsItsToken() throws IOException {
    script(
        "plugin",
        """
        token=stale; [ -e ran ] && token='%s'; touch ran
        printf '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%%s"}}' "$token"
        """
            .formatted(adminToken));
    assertActsAs(
        "plugged",
        load(
            "as: plugged, exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin}"));
  }

  @Test
  void aProxyAndATlsServerNameAreUsedAndExported() throws IOException {
    try (TunnelProxy proxy = new TunnelProxy(plane.server().getPort())) {
      String cluster =
          cluster() + ", tls-server-name: localhost, proxy-url: 'http://" + proxy.authority() + "'";
      assertActsAs("far", load(cluster, "as: far, token: '" + adminToken + "'"));
      assertThat(proxy.requests).hasSize(2);
    }
  }

  @Test
  void theProxyOfTheEnvironmentCarriesTheTraffic() throws IOException {
    try (TunnelProxy proxy = new TunnelProxy(plane.server().getPort())) {
      variables.put("HTTPS_PROXY", proxy.authority());
      // Loopback bypasses the variable, so the server goes by a name that only the proxy is told.
      Endpoint endpoint =
          load(
              "server: 'https://api.test', tls-server-name: localhost, certificate-authority: '"
                  + plane.caCertificate()
                  + "'",
              "token: '" + adminToken + "'");

      assertThat(whoIs(endpoint)).contains("/apis");
      assertThat(proxy.requests)
          .singleElement()
          .asString()
          .startsWith("CONNECT api.test:443")
          .doesNotContain(adminToken);
    }
  }

  @Test
  void aPodActsAsItsServiceAccount() throws IOException {
    String namespace = plane.newNamespace();
    plane.kubectl("create", "serviceaccount", "app", "-n", namespace);
    write("account/token", plane.kubectl("create", "token", "app", "-n", namespace));
    write("account/ca.crt", Files.readString(plane.caCertificate()));
    variables.put("KUBERNETES_SERVICE_HOST", plane.server().getHost());
    variables.put("KUBERNETES_SERVICE_PORT", "" + plane.server().getPort());
    assertActsAs("system:serviceaccount:" + namespace + ":app", Endpoints.inCluster(environment()));
  }
}
