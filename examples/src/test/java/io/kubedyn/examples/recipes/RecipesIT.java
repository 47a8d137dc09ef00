package io.kubedyn.examples.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ControlPlaneExtension.class)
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
}
