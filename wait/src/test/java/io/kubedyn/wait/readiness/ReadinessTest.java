package io.kubedyn.wait.readiness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadinessTest {
  private static final String WIDGET = "Widget.example.com";
  private final KubeObject widget = Samples.object(WIDGET, "metadata: {generation: 2}");
  private final Readiness standard = Readiness.standard();

  @Test
  void aUsersRuleHoldsForEveryVersionAndLeavesTheOriginalAlone() {
    Readiness own = standard.with(WIDGET, o -> Assessment.failed("no"));

    assertThat(own.assess(widget)).isEqualTo(Assessment.failed("no"));
    assertThat(own.assess(widget.with("apiVersion", "example.com/v9")))
        .isEqualTo(Assessment.failed("no"));
    assertThat(standard.assess(widget).state()).isEqualTo(State.CURRENT);
  }

  @Test
  void aUsersRuleIsNotAskedAboutStaleOrDeletedObjects() {
    Readiness own = standard.with(WIDGET, o -> Assessment.current("yes"));
    KubeObject deleted = widget.with("metadata.deletionTimestamp", "2030-01-01T00:00:00Z");

    assertThat(own.assess(widget.with("status.observedGeneration", 1)).state())
        .isEqualTo(State.IN_PROGRESS);
    assertThat(own.assess(deleted).state()).isEqualTo(State.TERMINATING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "deployments.apps", "apps/v1/Deployment", "Pod."})
  void aNameThatNoKindHasIsRefused(String name) {
    assertThatThrownBy(() -> standard.requiringStatus(name))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("Deployment.apps");
  }

  @Test
  void aStatusCanBeRequired() {
    Readiness strict = standard.requiringStatus(WIDGET);

    assertThat(strict.assess(widget)).isEqualTo(Assessment.inProgress("no status yet"));
    assertThat(strict.assess(widget.with("status.urls", List.of())).state())
        .isEqualTo(State.IN_PROGRESS);
    assertThat(strict.assess(widget.with("status.id", 7)).state()).isEqualTo(State.CURRENT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Service", "Ingress.networking.k8s.io"})
  void aLoadBalancersAddressIsAwaitedForAServiceAndByOptionForAnIngress(String kind) {
    KubeObject waiting = Samples.object(kind, "spec: {type: LoadBalancer, clusterIP: 192.0.2.1}");
    KubeObject served =
        waiting.with("status.loadBalancer.ingress", List.of(Map.of("ip", "192.0.2.2")));

    assertThat(standard.assess(waiting).state())
        .isEqualTo(kind.equals("Service") ? State.IN_PROGRESS : State.CURRENT);
    assertThat(standard.awaitingLoadBalancers().assess(waiting).state())
        .isEqualTo(State.IN_PROGRESS);
    assertThat(standard.awaitingLoadBalancers().assess(served))
        .isEqualTo(Assessment.current("the load balancer is at 192.0.2.2"));
  }

  @Test
  void metadataAloneIsNeverCurrent() {
    assertThat(standard.assess(widget.markedMetadataOnly()).state()).isEqualTo(State.IN_PROGRESS);
  }

  @Test
  void aLongMessageIsCutToOneLine() {
    KubeObject failed =
        widget.with("status", Map.of("phase", "Failed", "message", "at frame\n".repeat(999)));

    assertThat(standard.assess(failed).reason()).hasSizeLessThan(600).doesNotContain("\n");
  }
}
