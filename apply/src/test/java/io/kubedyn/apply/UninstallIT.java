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
import java.util.ArrayList;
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

  @Test
  void aSetsMembersGoAndThenItsParent() {
    List<ApplyEvent> events = new ArrayList<>();
    Applier set = kube.applier().prune(namespace, "set");
    KubeObject kept = configMap("kept").withAnnotation("kubedyn.io/prune", "disabled");
    set.apply(configMap("a"), configMap("b"), deployment("web"), kept, configMap("old"));
    set.onProgress(events::add).apply(configMap("a"), configMap("b"), deployment("web"), kept);
    kube.applier().apply(configMap("stranger"));

    assertThat(events).last().hasToString("[1/1] ConfigMap " + namespace + "/old pruned");
    assertThat(kube.applier().delete(List.of(configMap("a"))).summary()).isEqualTo("1 deleted");
    assertThat(set.dryRun().deleteSet().summary()).startsWith("2 deleted, 2 skipped");
    assertThat(set.deleteSet().summary()).startsWith("2 deleted, 2 skipped");
    assertThat(kubectl("get", "cm,deploy", "-o", "name"))
        .contains("/kept", "/set")
        .doesNotContain("/b\n", "/web");
    kubectl("annotate", "cm", "kept", "kubedyn.io/prune-");
    assertThat(set.deleteSet().summary()).isEqualTo("2 deleted");
    assertThat(kubectl("get", "cm", "-o", "name"))
        .contains("/stranger")
        .doesNotContain("/kept", "/set");
    assertThatThrownBy(set::deleteSet).hasMessageContaining("does not exist");
  }

  @Test
  void aSetsOwnNamespaceGoesLastAndOnlyIfAllowed() {
    String home = namespace + "-home";
    Applier set = kube.applier().defaultNamespace(home).prune(home, "set").dryRun();
    kube.applier()
        .defaultNamespace(home)
        .prune(home, "set")
        .apply(KubeObject.of("v1", "Namespace", home), configMap("a"));

    assertThat(set.deleteSet().deletions(Deletion.Outcome.SKIPPED))
        .extracting(deletion -> deletion.ref().name())
        .containsExactly(home, "set");
    assertThat(set.allowDataLoss().deleteSet().deletions(Deletion.Outcome.DELETED))
        .extracting(deletion -> deletion.ref().name())
        .containsExactlyInAnyOrder("a", "set", home);
  }
}
