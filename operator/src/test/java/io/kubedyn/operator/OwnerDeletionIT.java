package io.kubedyn.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An owner that is deleted while no operator runs. The garbage collector must destroy no data. */
class OwnerDeletionIT extends OperatorFixture {
  @Test
  void aKeepMarkThatNoPassHasSeenStillCounts() {
    List<Component> components = List.of(configMap("marked"), configMap("plain"));
    createOwner(kube, components);
    map("marked").edit(live -> live.withAnnotation("helm.sh/resource-policy", "keep"));

    deleteOwner("background");
    finishDeletion(kube, components);

    assertThat(map("marked").get().orElseThrow().ownerReferences()).isEmpty();
    assertThat(map("plain").get()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"background", "foreground"})
  void aCustomComponentStaysWithItsClaimAndTheOthersGo(String cascade) {
    Component last = Component.of(role("last"));
    List<Component> components = List.of(custom("db"), custom("slow").dependsOn(last), last);
    createOwner(kube, components);
    KubeObject db = app("db").get().orElseThrow();
    kube.resource(claim("data").withOwner(db)).create();
    app("slow").edit(live -> live.with("metadata.finalizers", List.of("example.com/slow")));

    deleteOwner(cascade);
    assertThat(operator(kube).reconcile(map("owner").get().orElseThrow(), components).isReady())
        .isFalse();
    app("slow").edit(live -> live.without("metadata.finalizers"));
    finishDeletion(kube, components);

    assertThat(kube.resource(role("last")).get()).isEmpty();
    assertThat(db.ownerReferences()).as("by which the collector would take it").isEmpty();
    assertThat(kube.resources(apps).list())
        .singleElement()
        .satisfies(kept -> assertThat(kept.annotations()).isEmpty())
        .returns(db.uid(), KubeObject::uid);
    assertThat(kube.resource(claim("data")).get().orElseThrow().isBeingDeleted()).isFalse();
    assertThat(plane.kubectl("get", "events", "-n", namespace, "--field-selector=reason=Kept"))
        .contains("/db: its owner is being deleted, but", "/data");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOrphanedCustomComponentStays(boolean mayKeepARecord) {
    TestUser user = plane.newUser(namespace);
    plane.grant(user.name(), namespace, "get,list,patch,delete", "*.*");
    plane.grant(user.name(), namespace, "create", mayKeepARecord ? "*.*" : "apps." + apps.group());
    List<Component> components = List.of(custom("db"));
    try (Kube limited =
        Kube.builder().kubeconfig(user.kubeconfig()).namespace(namespace).connect()) {
      createOwner(limited, components);
      assertThat(app("db").get().orElseThrow().ownerReferences()).hasSize(mayKeepARecord ? 0 : 1);
      if (!mayKeepARecord) {
        // The collector takes up to 30 s to notice a new kind, so this does its part.
        app("db").edit(live -> live.without("metadata.ownerReferences"));
      }

      deleteOwner("orphan");
      finishDeletion(limited, components);
    }

    assertThat(app("db").get().orElseThrow().isBeingDeleted()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withNoFinalizerAStatefulSetTakesItsClaimsOnlyIfThatIsAllowed(boolean isAllowed) {
    KubeObject db =
        KubeObject.of("apps/v1", "StatefulSet", "db")
            .with("spec.persistentVolumeClaimRetentionPolicy.whenDeleted", "Delete")
            .with("spec.serviceName", "db")
            .with("spec.selector.matchLabels.a", "b")
            .with("spec.template.metadata.labels.a", "b")
            .with("spec.template.spec.containers", List.of(Map.of("name", "c", "image", "db")));
    (isAllowed ? kube.reconciler().allowDataLoss() : kube.reconciler())
        .reconcile(
            kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create(),
            List.of(Component.of(db)));

    assertThat(kube.resource(db).get().orElseThrow().ownerReferences()).hasSize(isAllowed ? 1 : 0);
  }

  private static Reconciler operator(Kube as) {
    return as.reconciler().forOperator(null);
  }

  private void createOwner(Kube as, List<Component> components) {
    KubeObject owner = kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create();
    assertThat(operator(as).reconcile(owner, components).components())
        .allMatch(result -> result.object().isPresent());
  }

  /** Returns when the garbage collector has done its part. */
  private void deleteOwner(String cascade) {
    plane.kubectl("delete", "cm", "owner", "-n", namespace, "--cascade=" + cascade, "--wait=false");
    map("owner")
        .await(
            Conditions.matching(
                "is held only by the operator",
                live -> live.finalizers().equals(List.of("kubedyn.io/components"))),
            LONG);
  }

  private void finishDeletion(Kube as, List<Component> components) {
    Poller.of("the owner")
        .await(
            () ->
                map("owner")
                    .get()
                    .map(live -> operator(as).reconcile(live, components))
                    .map(result -> Verdict.pending(result.toString()))
                    .orElse(Verdict.met("gone")),
            LONG);
  }

  private Component custom(String name) {
    return Component.of(KubeObject.of(apps.apiVersion(), "App", name))
        .readiness(Readiness.standard().with(apps.groupKind(), live -> Assessment.current("")));
  }

  private Resource app(String name) {
    return kube.resources(apps).named(name);
  }
}
