package io.kubedyn.operator;

import io.kubedyn.Kube;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.reconcile.Component;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A namespace with a kind of owner of its own, on a plane with a node. */
@Timeout(180)
abstract class OperatorFixture {
  static final Duration LONG = Duration.ofMinutes(2);
  static final String POLICY = "spec.persistentVolumeClaimRetentionPolicy.whenDeleted";
  static final KubeObject KEY = KubeObject.of("v1", "Secret", "key");
  static final Condition HELD_BY_THE_OPERATOR =
      Conditions.matching(
          "is held only by the operator",
          live -> live.finalizers().equals(List.of("kubedyn.io/components")));

  @RegisterExtension
  static final ControlPlaneExtension PLANE =
      ControlPlaneExtension.fresh(ControlPlane.builder().nodes(1));

  ControlPlane plane;
  String namespace;
  Kube kube;
  GroupVersionKind apps;

  @BeforeEach
  final void connect(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
    this.kube = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect();
    this.apps = GroupVersionKind.of(namespace + ".io/v1", "App");
    kube.applier()
        .awaitReady(LONG)
        .apply(
            Manifests.parse(
                """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: apps.NS.io}
        spec: {group: NS.io, scope: Namespaced, names: {kind: App, plural: apps}, versions: [{name: v1, served: true, storage: true,
          subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
        """
                    .replace("NS", namespace)));
  }

  @AfterEach
  final void disconnect() {
    kube.close();
  }

  final Resource create(String name) {
    kube.resource(KubeObject.of(apps.apiVersion(), "App", name).with("spec.size", 1)).create();
    return kube.resources(apps).named(name);
  }

  final Resource map(String name) {
    return kube.resources("cm").named(name);
  }

  final Resource recordOf(KubeObject owner) {
    return kube.resources("cm")
        .inNamespace(owner.namespace().orElse("default"))
        .named("kubedyn-owner-" + owner.uid().orElseThrow());
  }

  /** Deletes it, whatever finalizers it has. */
  static DeleteOutcome forceOut(Resource object) {
    object.edit(live -> live.without("metadata.finalizers"));
    return object.delete();
  }

  static Condition reason(String reason) {
    return Conditions.jsonPath("{.status.conditions[?(@.type==\"Ready\")].reason}", reason);
  }

  static Component configMap(String name) {
    return Component.of(KubeObject.of("v1", "ConfigMap", name));
  }

  /** Only a finalizer can delete it with its owner. */
  final KubeObject role(String name) {
    return KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace + "-" + name);
  }

  static KubeObject claim(String name) {
    return KubeObject.of("v1", "PersistentVolumeClaim", name)
        .with("spec.accessModes", List.of("ReadWriteOnce"))
        .with("spec.resources.requests.storage", "1Gi");
  }

  static KubeObject job(String name) {
    return KubeObject.of("batch/v1", "Job", name)
        .with(
            "spec.template.spec",
            Map.of(
                "restartPolicy",
                "Never",
                "containers",
                List.of(Map.of("name", "c", "image", "task"))));
  }

  static KubeObject statefulSet() {
    return KubeObject.of("apps/v1", "StatefulSet", "db")
        .with("spec.serviceName", "db")
        .with("spec.selector.matchLabels.a", "b")
        .with("spec.template.metadata.labels.a", "b")
        .with("spec.template.spec.containers", List.of(Map.of("name", "c", "image", "db")));
  }

  final Kube withRightsOn(String resources) {
    TestUser user = plane.newUser(namespace);
    plane.grant(user.name(), namespace, "*", resources);
    return Kube.builder().kubeconfig(user.kubeconfig()).namespace(namespace).connect();
  }

  final Component custom(String name) {
    return Component.of(KubeObject.of(apps.apiVersion(), "App", name).with("spec.secret", "key"))
        .readiness(Readiness.standard().with(apps.groupKind(), live -> Assessment.current("")));
  }

  final Resource app(String name) {
    return kube.resources(apps).named(name);
  }

  /** A client whose discovery is from before the kind of {@link #apps} was served. */
  final Kube connectBeforeTheKind() {
    Resource crd = kube.resources("crd").named("apps." + apps.group());
    crd.edit(live -> live.with("spec.versions[0].served", false));
    Kube stale = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect();
    Poller.of("discovery")
        .await(
            () -> {
              stale.mapper().invalidate();
              return stale.mapper().find(apps).isEmpty()
                  ? Verdict.met("")
                  : Verdict.pending("served");
            },
            LONG);
    crd.edit(live -> live.with("spec.versions[0].served", true));
    kube.mapper().invalidate();
    kube.mapper().awaitServed(List.of(apps), LONG);
    return stale;
  }
}
