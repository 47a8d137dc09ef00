package io.kubedyn.examples.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.apply.Change;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

@ExtendWith(ControlPlaneExtension.class)
@ResourceLock("the shared control plane's kinds")
class RecipesIT {

  private final Kube kube;

  RecipesIT(ControlPlane plane) {

    this.kube =
        Kube.builder().kubeconfig(plane.kubeconfig()).namespace(plane.newNamespace()).connect();
  }

  @AfterEach
  void close() {
    kube.close();
  }

  @Test
  void theCustomConditionGivesTheEndpointOrTheCause() {
    kube.applier()
        .apply(
            Manifests.parse(
                """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: databases.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: Database, plural: databases}
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
        ---
        {apiVersion: example.com/v1, kind: Database, metadata: {name: up}, status: {endpoint: "db:5432"}}
        ---
        {apiVersion: example.com/v1, kind: Database, metadata: {name: down}, status: {state: Corrupt, lastError: bad block}}
        """));

    assertThat(CustomCondition.endpointOf(kube, "up", Duration.ofMinutes(1))).isEqualTo("db:5432");
    assertThatThrownBy(() -> CustomCondition.endpointOf(kube, "down", Duration.ofMinutes(1)))
        .hasMessageContainingAll("corrupt", "bad block");
  }

  @Test
  void thePreviewShowsWhatIsThenPruned() {
    KubeObject a = KubeObject.of("v1", "ConfigMap", "a");
    List<String> previews = new ArrayList<>();
    PreviewAndPrune.deploy(kube, List.of(a, a.withName("b")), previews::add);

    assertThat(PreviewAndPrune.deploy(kube, List.of(a), previews::add).summary())
        .isEqualTo("1 unchanged, 1 pruned");
    assertThat(previews.get(1)).contains("-  name: b");
  }

  @Test
  void theTakeOverKeepsTheReplicas(ControlPlane plane) {
    String web =
        plane.kubectl(
            "create",
            "deployment",
            "web",
            "--image=web",
            "--replicas=2",
            "--dry-run=client",
            "-o",
            "yaml");
    plane.kubectlWithInput(web, "-n", kube.connection().defaultNamespace(), "apply", "-f", "-");

    Change change =
        TakeOverFromKubectl.takeOver(
                kube, Manifests.parse(web.replace("replicas: 2", "replicas: 5")))
            .changes()
            .get(0);

    assertThat(change.moves()).isNotEmpty();
    assertThat(change.object().orElseThrow().integer("spec.replicas")).hasValue(2);
  }
}
