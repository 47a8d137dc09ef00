package io.kubedyn.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.Conditions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RotatedSecretIT extends OnCluster {
  @Test
  void theValueBeforeARotationShowsNowhere() {
    KubeObject secret =
        KubeObject.of("v1", "Secret", "s").with("stringData.password", "first-password");
    kube.applier().apply(secret);
    kube.run(plan(secret, "1"));
    kube.applier().apply(secret.with("stringData.password", "second-password"));

    for (Plan plan : List.of(plan(secret, "2").dryRun(), plan(secret, "2"))) {
      PlanReport report = kube.run(plan);

      assertThat(report.toJson() + report)
          .contains("REDACTED", "web:1", "web:2")
          .doesNotContain("first-password", "second-password", "Zmlyc3QtcGFzc3dvcmQ");
    }
  }

  /**
   * Copies the password whole, encoded, inside a text, into a list, and under names that change.
   */
  private Plan plan(KubeObject secret, String version) {
    return Plan.of(
            Phase.named("copy")
                .awaitBefore(
                    Wait.on(secret.ref(), Conditions.exists()).capturing("p", "data.password"))
                .apply(
                    values -> {
                      String password =
                          new String(Base64.getDecoder().decode(values.get("p")), UTF_8);
                      return List.of(
                          configMap("copy")
                              .with(
                                  "data",
                                  Map.of(
                                      "plain",
                                      password,
                                      "encoded",
                                      values.get("p"),
                                      "file",
                                      "a: b\nurl: db://u:" + password + "@host\n")),
                          configMap("moved").with("data.key" + version, password + "!"),
                          configMap("hashed-" + version).with("data.k", password + "?"),
                          deployment("web")
                              .with("spec.template.spec.containers[0].image", "web:" + version)
                              .with(
                                  "spec.template.spec.containers[0].args",
                                  version.equals("1")
                                      ? List.of("-p=" + password)
                                      : List.of("-v", "-p=" + password)));
                    }))
        .applier(applier -> applier.prune(namespace, "set"));
  }
}
