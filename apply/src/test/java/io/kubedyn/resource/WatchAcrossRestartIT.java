package io.kubedyn.resource;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.KubeObject;
import io.kubedyn.sweep.Watch;
import io.kubedyn.testkit.ControlPlane;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class WatchAcrossRestartIT {
  @Test
  void missesNoFinalState() {
    try (ControlPlane plane = ControlPlane.start();
        Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).connect()) {
      Applier applier = kube.applier().commonLabels(Map.of("app", "x"));
      KubeObject kept = KubeObject.of("v1", "ConfigMap", "kept");
      applier.apply(kept, kept.withName("doomed"));
      try (Watch watch = kube.allKinds().selecting("app=x").watch()) {
        assertThat(List.of(AllKindsIT.nextChange(watch), AllKindsIT.nextChange(watch)))
            .containsExactly("ADDED doomed", "ADDED kept");

        plane.restart();
        kube.resources("cm").named("doomed").delete();
        applier.apply(kept.with("data.k", "2"), KubeObject.of("v1", "Secret", "new"));

        assertThat(Stream.generate(() -> AllKindsIT.nextChange(watch)).limit(3))
            .containsExactlyInAnyOrder("DELETED doomed", "MODIFIED kept", "ADDED new");
      }
    }
  }
}
