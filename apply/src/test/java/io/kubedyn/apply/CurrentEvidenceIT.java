package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An apply's wait succeeds only on what holds at its end. */
@Timeout(120)
class CurrentEvidenceIT {
  @RegisterExtension
  static final ControlPlaneExtension PLANE =
      ControlPlaneExtension.fresh(ControlPlane.builder().nodes(1));

  private final ControlPlane plane;
  private final String namespace;
  private final Kube kube;

  CurrentEvidenceIT(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
    this.kube = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect();
  }

  @AfterEach
  void disconnect() {
    kube.close();
  }

  @Test
  void aCrdThatIsUpgradedAloneChangesWhatReadyMeansAtOnce() {
    KubeObject crd =
        Manifests.parse(
                """
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ovens.alone.example.com},
       spec: {group: alone.example.com, scope: Namespaced, names: {kind: Oven, plural: ovens},
         versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
      """)
            .get(0);
    KubeObject oven = KubeObject.of("alone.example.com/v1", "Oven", "a");
    kube.applier().awaitReady(Duration.ofMinutes(1)).apply(crd, oven);

    kube.applier()
        .apply(
            crd.with("spec.versions[0].subresources.status", Map.of())
                .with(
                    "spec.versions[0].additionalPrinterColumns",
                    List.of(
                        Map.of(
                            "name",
                            "Ready",
                            "type",
                            "string",
                            "jsonPath",
                            ".status.conditions[?(@.type==\"Ready\")].status"))));

    assertThatThrownBy(() -> kube.resource(oven).await(Conditions.ready(), Duration.ZERO))
        .isInstanceOf(WaitTimeoutException.class);
  }

  @Test
  void aTimeoutSaysHowManyObjectsAreDone() {
    KubeObject there = KubeObject.of("v1", "ConfigMap", "there");
    kube.applier().apply(there);

    assertThatThrownBy(
            () ->
                kube.waiter()
                    .awaitAll(
                        List.of(there, there.withName("missing")),
                        Conditions.exists(),
                        Duration.ZERO))
        .hasMessageContaining("waiting for 2 objects, with 1 of 2 done:\nConfigMap missing");
  }

  @Test
  void aRolloutThatSomeoneUndoesIsAFailure() {
    kube.applier().awaitReady(Duration.ofMinutes(1)).apply(web());
    KubeObject unschedulable = web().with("spec.template.spec.nodeSelector.no", "such");

    assertThatThrownBy(
            () ->
                whileWaiting(
                        () ->
                            kube.resource(web())
                                .patch(
                                    Patch.merge(
                                        "{\"spec\":{\"template\":{\"spec\":{\"nodeSelector\":null}}}}")))
                    .apply(unschedulable))
        .hasMessageContaining("undone or replaced its rollout");
  }

  @Test
  void aMemberThatIsDeletedMeanwhileIsAFailure() {
    KubeObject map = KubeObject.of("v1", "ConfigMap", "c");

    assertThatThrownBy(() -> whileWaiting(() -> kube.resource(map).delete()).apply(map, web()))
        .hasMessageContaining("deleted during the apply");
  }

  @Test
  void aWorkloadBelowItsAutoscalersMinimumIsNotReady() {
    kube.applier().awaitReady(Duration.ofMinutes(1)).apply(web());
    // The version keeps the autoscaler itself from finding its target.
    kube.resource(
            Manifests.parse(
                    "---\n{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 3, maxReplicas: 4, scaleTargetRef: {apiVersion: no.such/v1, kind: Deployment, name: web}}}")
                .get(0))
        .create();

    try (Kube other =
        Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect()) {
      assertThatThrownBy(() -> other.resource(web()).await(Conditions.ready(), Duration.ZERO))
          .hasMessageContaining("its autoscaler's minimum is 3");
    }
  }

  @Test
  void aWaitForAnyConditionEndsWhenAJobHasFailed() {
    KubeObject job =
        kube.resource(
                KubeObject.of("batch/v1", "Job", "j")
                    .with("spec.activeDeadlineSeconds", 1)
                    .with(
                        "spec.template.spec",
                        Map.of(
                            "restartPolicy",
                            "Never",
                            "nodeSelector",
                            Map.of("no", "such"),
                            "containers",
                            List.of(Map.of("name", "c", "image", "task")))))
            .create();

    assertThatThrownBy(
            () -> kube.resource(job).await(Conditions.status("Complete"), Duration.ofMinutes(1)))
        .isInstanceOf(WaitFailedException.class)
        .hasMessageContaining("failed for good");
  }

  @Test
  void anUnchangedResourceThatFailsMeanwhileIsAFailure() {
    KubeObject db = KubeObject.of(namespace + ".io/v1", "Db", "db");
    kube.applier()
        .apply(
            Manifests.parse(
                    """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: dbs.NS.io}
      spec: {group: NS.io, scope: Namespaced, names: {kind: Db, plural: dbs}, versions: [{name: v1, served: true, storage: true,
        subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
      """
                        .replace("NS", namespace))
                .get(0),
            db);

    assertThatThrownBy(
            () ->
                whileWaiting(
                        () ->
                            kube.resource(db)
                                .status()
                                .patch(Patch.merge("{\"status\":{\"phase\":\"Failed\"}}")))
                    .apply(db, web().with("spec.template.spec.nodeSelector.no", "such")))
        .hasMessageContaining("phase is Failed");
  }

  @Test
  void aNameIsNotTrimmed() {
    KubeObject role =
        kube.resource(KubeObject.of("rbac.authorization.k8s.io/v1", "Role", "readers ")).create();

    assertThatThrownBy(
            () ->
                kube.resources("role")
                    .named(role.name())
                    .await(Conditions.deleted(), Duration.ZERO))
        .isInstanceOf(WaitTimeoutException.class);
  }

  private Applier whileWaiting(Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return kube.applier()
        .awaitReady(Duration.ofMinutes(1))
        .waiting(
            waiter ->
                waiter.onProgress(
                    event -> {
                      if (!done.getAndSet(true)) {
                        action.run();
                      }
                    }));
  }

  private static KubeObject web() {
    return KubeObject.of("apps/v1", "Deployment", "web")
        .with("spec.selector.matchLabels.app", "web")
        .with("spec.template.metadata.labels.app", "web")
        .with("spec.template.spec.containers", List.of(Map.of("name", "c", "image", "web:1")));
  }
}
