package io.kubedyn.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanPruneIT extends OnCluster {
  @Test
  void twoAddressesOfOneClusterShareOnePrune(@TempDir Path folder) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("config"),
            Files.readString(plane.kubeconfig()).replace("127.0.0.1", "localhost"));
    kube.applier().prune(namespace, "set").apply(configMap("old"));
    try (Kube alias = connect(config)) {
      PlanReport report =
          kube.run(
              pruning(
                  Phase.named("a").apply(List.of(configMap("a"))),
                  Phase.named("b")
                      .in(Target.of(alias.cluster()))
                      .apply(List.of(KubeObject.of("v1", "Secret", "b")))));

      assertThat(report.changed()).isEqualTo(3);
    }
    assertThat(stored("cm", "set").orElseThrow().annotations())
        .containsEntry("applyset.kubernetes.io/contains-group-kinds", "ConfigMap,Secret");
  }

  @Test
  void aTargetWithAnEmptyInputIsNotPrunedAndTheReportSaysSo() {
    kube.applier().prune(namespace, "set").apply(configMap("old"));

    assertThat(kube.run(pruning(Phase.named("a").apply(List.of()))).notPruned().orElseThrow())
        .contains("its input is empty");
    assertThat(stored("cm", "old")).isPresent();
  }

  @Test
  void aDryRunGoesOnWithoutAValueThatCannotBeComputed() {
    Plan plan =
        Plan.of(Phase.named("a").apply(values -> List.of(configMap(values.get("name")))))
            .withValue(
                "name",
                cluster -> {
                  throw new MissingValueException("name", "not there yet");
                });

    assertThat(kube.run(plan.dryRun()).phases().get(0).outcome())
        .isEqualTo(PhaseReport.Outcome.NOT_EVALUATED);
  }

  private Plan pruning(Phase... phases) {
    return Plan.of(phases).applier(applier -> applier.prune(namespace, "set"));
  }
}
