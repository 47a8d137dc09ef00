package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.OnCluster;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class KindNamesIT extends OnCluster {
  @Test
  void aKindWithoutItsGroupTakesEffectWhereverItIsNamed() {
    kube.applier().apply(crd("Gadget"), deployment("web"));
    Applier applier =
        kube.applier()
            .leaveToOthers(ObjectMatcher.kind("Deployment"), "spec.replicas")
            .readiness(
                Readiness.standard()
                    .with("Deployment", web -> Assessment.inProgress("by my rule"))
                    .requiringStatus("Gadget"))
            .explaining("Deployment", (web, connection) -> List.of("by my explainer"))
            .awaitReady(Duration.ofSeconds(2));

    assertThatThrownBy(
            () -> applier.apply(deployment("web").with("spec.replicas", 5), custom("Gadget", "g")))
        .hasMessageContainingAll("by my rule", "by my explainer", "no status yet");
    assertThat(stored("deploy", "web").orElseThrow().integer("spec.replicas")).hasValue(1);
    assertThatThrownBy(() -> applier.explaining("deployments", (web, connection) -> List.of()))
        .isInstanceOf(InvalidInputException.class);
  }
}
