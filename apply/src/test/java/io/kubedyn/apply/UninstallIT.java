package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class UninstallIT extends OnCluster {
  @Test
  void goesBackwardsAndSparesDataUnlessAllowed() {
    List<KubeObject> set =
        List.of(
            crd("Gadget"),
            claim("data"),
            configMap("a"),
            deployment("operator"),
            custom("Gadget", "g"));
    kube.applier().apply(set);

    assertThat(kube.applier().dryRun().delete(set).deletions(Deletion.Outcome.DELETED)).hasSize(3);
    RequestLog log = plane.requests();
    DeleteReport report = kube.applier().delete(set);

    assertThat(log.entries())
        .filteredOn(request -> request.verb().equals("delete"))
        .extracting(LoggedRequest::resource)
        .containsSubsequence("gadgets", "deployments", "configmaps");
    assertThat(report.deletions(Deletion.Outcome.SKIPPED))
        .extracting(deletion -> deletion.ref().gvk().kind())
        .containsExactly("CustomResourceDefinition", "PersistentVolumeClaim");
    assertThat(kubectl("get", "deploy,rs,pods,pvc", "-o", "name").strip())
        .isEqualTo("persistentvolumeclaim/data");
    assertThat(kube.applier().allowDataLoss().delete(set).summary())
        .isEqualTo("2 deleted, 3 absent");
    assertThat(kube.applier().delete(set).summary()).isEqualTo("5 absent");
  }

  @Test
  void theOperatorStaysWhileACustomResourceIsHeld() {
    List<KubeObject> set =
        List.of(crd("Gadget"), deployment("operator"), held(custom("Gadget", "g")));
    kube.applier().apply(set);

    assertThatThrownBy(
            () -> kube.applier().allowDataLoss().timeout(Duration.ofSeconds(4)).delete(set))
        .isInstanceOf(DeleteException.class)
        .hasMessageContaining("example.com/hold");
    assertThat(stored("deploy", "operator").orElseThrow().isBeingDeleted()).isFalse();
  }
}
