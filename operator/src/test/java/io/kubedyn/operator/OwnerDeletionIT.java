package io.kubedyn.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An owner that is deleted while no operator runs. The garbage collector must destroy no data. */
class OwnerDeletionIT extends OperatorFixture {

  @Test
  void aKeepMarkThatNoPassHasSeenStillCounts() {
    List<Component> components = List.of(configMap("marked"), configMap("plain"));
    createOwner(components);
    map("marked").edit(live -> live.withAnnotation("helm.sh/resource-policy", "keep"));

    deleteOwner("background");
    finishDeletion(components);

    assertThat(map("marked").get().orElseThrow().ownerReferences()).isEmpty();
    assertThat(map("plain").get()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"background", "foreground"})
  void aCustomComponentStaysWithItsClaimAndTheOthersGo(String cascade) {
    Component last = Component.of(role("last"));
    List<Component> components =
        List.of(custom("db"), Component.of(KEY), custom("slow").dependsOn(last), last);
    createOwner(components);
    KubeObject db = app("db").get().orElseThrow();
    kube.resource(claim("data").withOwner(db)).create();
    app("slow").edit(live -> live.with("metadata.finalizers", List.of("example.com/slow")));

    deleteOwner(cascade);
    assertThat(operator(kube).reconcile(map("owner").get().orElseThrow(), components).isReady())
        .isFalse();
    assertThat(app("slow").get().orElseThrow().finalizers())
        .as("no foreground deletion under its controller")
        .containsExactly("example.com/slow");
    app("slow").edit(live -> live.without("metadata.finalizers"));
    finishDeletion(components);

    assertThat(kube.resource(role("last")).get()).isEmpty();
    assertThat(kube.resource(KEY).get()).isPresent();
    assertThat(db.ownerReferences()).as("by which the collector would take it").isEmpty();
    assertThat(kube.resources(apps).list())
        .singleElement()
        .satisfies(kept -> assertThat(kept.annotations()).isEmpty())
        .returns(db.uid(), KubeObject::uid);
    assertThat(kube.resource(claim("data")).get().orElseThrow().isBeingDeleted()).isFalse();
    assertThat(plane.kubectl("get", "events", "-n", namespace, "--field-selector=reason=Kept"))
        .contains("/db: its owner is being deleted, but", "/data");
  }

  @Test
  void anOrphanedWorkloadStaysThoughItsLivePolicyHasTakenItsReference() {
    List<Component> components = List.of(Component.of(statefulSet()));
    createOwner(components);
    kube.resource(statefulSet()).edit(live -> live.with(POLICY, "Delete"));
    operator(kube).reconcile(map("owner").get().orElseThrow(), components);
    assertThat(kube.resource(statefulSet()).get().orElseThrow().ownerReferences()).isEmpty();

    deleteOwner("orphan");
    finishDeletion(components);

    assertThat(kube.resource(statefulSet()).get().orElseThrow().isBeingDeleted()).isFalse();
    assertThat(kube.resources("cm").list())
        .noneMatch(map -> map.name().startsWith("kubedyn-owner"));
  }

  @Test
  void anOrphaningDeleteOfAClusterScopedOwnerIsSeenFromAnotherNamespace() {
    Resource owner = kube.resource(role("owner"));
    List<Component> components =
        List.of(
            Component.of(KubeObject.of(apps.apiVersion(), "App", "db").withNamespace(namespace)));
    operator(kube).reconcile(kube.resource(role("owner")).create(), components);
    plane.kubectl(
        "delete", "clusterrole", role("owner").name(), "--cascade=orphan", "--wait=false");
    KubeObject going = owner.await(HELD_BY_THE_OPERATOR, LONG).orElseThrow();

    try (Kube moved =
        Kube.builder().kubeconfig(plane.kubeconfig()).namespace("default").connect()) {
      operator(moved).reconcile(going, components);
    }

    assertThat(owner.get()).isEmpty();
    assertThat(app("db").get().orElseThrow().isBeingDeleted()).isFalse();
  }

  @Test
  void aReleasedComponentBesideOneWithAReferenceIsNoSignOfAnOrphaningDelete() {
    List<Component> components = List.of(configMap("left"), configMap("own"));
    createOwner(components);
    map("left").edit(live -> live.without("metadata.ownerReferences"));

    deleteOwner("background");
    finishDeletion(components);

    assertThat(map("own").get()).isEmpty();
    assertThat(map("left").get()).isPresent();
  }

  @Test
  void anOwnerWhoseRecordIsRefusedSaysSoAndGetsNoComponent() {
    try (Kube limited = withRightsOn("apps." + apps.group() + ",apps." + apps.group() + "/status");
        Operator operator =
            Operator.on(limited.cluster())
                .reconciling(apps, app -> List.of(custom("db")))
                .start()) {
      assertThat(create("a").await(reason("ComponentFailed"), LONG).orElseThrow().toJson())
          .contains("the owner's record", "configmaps");
    }
    assertThat(app("db").get()).isEmpty();
  }

  @Test
  void aKeepMarkTakesEffectThoughTheRecordIsRefused() {
    List<Component> components = List.of(Component.of(statefulSet()));
    createOwner(components);
    kube.resource(statefulSet())
        .edit(live -> live.withAnnotation("helm.sh/resource-policy", "keep"));
    KubeObject owner = map("owner").get().orElseThrow();

    try (Kube limited = withRightsOn("statefulsets.apps")) {
      assertThatThrownBy(() -> operator(limited).reconcile(owner, components))
          .hasMessageContaining("the owner's record");
    }

    assertThat(kube.resource(statefulSet()).get().orElseThrow().ownerReferences()).isEmpty();
  }

  @Test
  void aRecordThatMayNotBeReadHoldsTheCleanUp() {
    AtomicInteger cleanUps = new AtomicInteger();
    Consumer<KubeObject> cleanUp = owner -> cleanUps.incrementAndGet();
    kube.reconciler()
        .forOperator(cleanUp)
        .reconcile(create("a").get().orElseThrow(), List.of(Component.of(KEY)));
    assertThat(kube.resource(KEY).get().orElseThrow().ownerReferences()).isEmpty();
    app("a").delete();

    try (Kube limited = withRightsOn("secrets,apps." + apps.group())) {
      assertThatThrownBy(
              () ->
                  limited
                      .reconciler()
                      .forOperator(cleanUp)
                      .hold(app("a").get().orElseThrow(), List::of))
          .hasMessageContaining("cannot read the owner's record");
    }

    assertThat(cleanUps).hasValue(0);
    assertThat(kube.resource(KEY).get()).isPresent();
  }

  @Test
  void aRecordThatMayNotBeReadHoldsASecretWhoseWorkloadHasGone() {
    operator(kube)
        .reconcile(
            create("a").get().orElseThrow(),
            List.of(Component.of(KEY), Component.of(statefulSet().with(POLICY, "Delete"))));
    kube.resource(statefulSet()).delete();
    app("a").delete();

    try (Kube limited = withRightsOn("secrets,statefulsets.apps,apps." + apps.group())) {
      assertThat(operator(limited).reconcile(app("a").get().orElseThrow(), List.of()).toString())
          .contains("cannot read the owner's record");
    }

    assertThat(kube.resource(KEY).get()).isPresent();
  }

  @Test
  void aRecordThatWasNeverAllowedHoldsWhatHasLostItsReference() {
    List<Component> components = List.of(Component.of(KEY), Component.of(statefulSet()));
    try (Kube limited = withRightsOn("secrets,statefulsets.apps,apps." + apps.group())) {
      operator(limited).reconcile(create("a").get().orElseThrow(), components);
      kube.resource(statefulSet())
          .edit(live -> live.withAnnotation("helm.sh/resource-policy", "keep"));
      assertThatThrownBy(
              () -> operator(limited).reconcile(app("a").get().orElseThrow(), components))
          .hasMessageContaining("cannot write the owner's record");
      app("a").delete();

      assertThat(operator(limited).reconcile(app("a").get().orElseThrow(), components).toString())
          .contains("cannot read the owner's record");
    }

    assertThat(operator(kube).reconcile(app("a").get().orElseThrow(), components).toString())
        .as("once the right is granted")
        .contains("no record tells");
    assertThat(app("a").get()).isEmpty();
    assertThat(kube.resource(KEY).get()).isPresent();
  }

  @Test
  void aCopiedMarkOfARecordDoesNotHoldAnOwnerWithNothingLeft() {
    create("a").edit(live -> live.withAnnotation("record.kubedyn.io/another-uid", "needed"));
    try (Kube limited = withRightsOn("secrets,apps." + apps.group())) {
      operator(limited).reconcile(app("a").get().orElseThrow(), List.of(Component.of(KEY)));
      app("a").delete();
      kube.resource(KEY).delete();

      operator(limited).reconcile(app("a").get().orElseThrow(), List.of());
    }

    assertThat(app("a").get()).isEmpty();
  }

  @Test
  void anOwnerDoesNotLeaveARecordThatMayNotBeRead() {
    List<Component> components = List.of(custom("db"));
    operator(kube).reconcile(create("a").get().orElseThrow(), components);
    app("db").delete();
    app("a").delete();
    KubeObject going = app("a").get().orElseThrow();

    try (Kube limited = withRightsOn("apps." + apps.group())) {
      assertThatThrownBy(() -> operator(limited).reconcile(going, components))
          .isInstanceOf(ForbiddenException.class);
    }

    assertThat(app("a").get()).isPresent();
  }

  @Test
  void aConfigMapLosesItsReferenceOnceACustomComponentHasAController() {
    List<Component> components = List.of(custom("db"), configMap("settings"));
    createOwner(components);
    assertThat(map("settings").get().orElseThrow().ownerReferences()).hasSize(1);
    app("db").edit(live -> live.with("metadata.finalizers", List.of("example.com/db")));

    operator(kube).reconcile(map("owner").get().orElseThrow(), components);

    assertThat(map("settings").get().orElseThrow().ownerReferences()).isEmpty();
  }

  @Test
  void withNoRecordAnOrphanedComponentIsFoundDespiteOldDiscovery() {
    Reconciler earlier = kube.reconciler().pruning().allowDataLoss();
    KubeObject owner =
        KubeObject.of("v1", "ConfigMap", "owner")
            .with("metadata.finalizers", List.of("kubedyn.io/components"));
    earlier.reconcile(
        kube.resource(owner).create(), List.of(custom("db"), Component.of(role("far"))));
    // As the garbage collector does, once it has noticed the kind.
    app("db").edit(live -> live.without("metadata.ownerReferences"));
    deleteOwner("orphan");

    try (Kube stale = connectBeforeTheKind()) {
      operator(stale).reconcile(map("owner").get().orElseThrow(), List.of());
    }

    assertThat(map("owner").get()).isEmpty();
    assertThat(kube.resource(role("far")).get()).isPresent();
  }

  @Test
  void anOwnerThatNeededNoRecordGoesWithoutTheRightToReadOne() {
    KubeObject slow =
        job("slow")
            .with("metadata.finalizers", List.of("example.com/slow"))
            .with("spec.suspend", true);
    List<Component> components = List.of(Component.of(statefulSet()), Component.of(slow));
    try (Kube limited = withRightsOn("statefulsets.apps,jobs.batch,apps." + apps.group())) {
      operator(limited).reconcile(create("a").get().orElseThrow(), components);
      app("a").delete();
      operator(limited).reconcile(app("a").get().orElseThrow(), components);
      kube.resource(slow).edit(live -> live.without("metadata.finalizers"));

      operator(limited).reconcile(app("a").get().orElseThrow(), components);
    }

    assertThat(app("a").get()).isEmpty();
    assertThat(kube.resource(statefulSet()).get()).as("since it may own claims").isPresent();
  }

  @Test
  void aClaimThatTwoComponentsOwnKeepsBoth() {
    List<Component> components = List.of(configMap("a"), configMap("b"));
    createOwner(components);
    kube.resource(
            claim("data")
                .withOwner(map("a").get().orElseThrow())
                .withOwner(map("b").get().orElseThrow()))
        .create();

    deleteOwner("background");
    finishDeletion(components);

    assertThat(List.of(map("a").get(), map("b").get())).allMatch(Optional::isPresent);
  }

  @Test
  void componentsThatGoTogetherListEachKindOnce() {
    List<Component> components = List.of(configMap("a"), configMap("b"), Component.of(KEY));
    createOwner(components);
    deleteOwner("background");
    RequestLog log = plane.requests();

    finishDeletion(components);

    assertThat(log.entries())
        .filteredOn(request -> request.namespace().equals(namespace))
        .filteredOn(request -> request.verb().equals("list") && request.resource().equals("leases"))
        .hasSize(1);
  }

  @Test
  void whereDataLossIsAllowedTheCollectorNeedsNoFinalizer() {
    operator(kube)
        .allowDataLoss()
        .reconcile(create("a").get().orElseThrow(), List.of(configMap("plain"), custom("db")));

    assertThat(app("a").get().orElseThrow().finalizers()).isEmpty();
    assertThat(app("db").get().orElseThrow().ownerReferences()).hasSize(1);
  }

  private static Reconciler operator(Kube as) {
    return as.reconciler().forOperator(null);
  }

  private void createOwner(List<Component> components) {
    KubeObject owner = kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create();
    assertThat(operator(kube).reconcile(owner, components).components())
        .allMatch(result -> result.object().isPresent());
  }

  /** Returns when the garbage collector has done its part. */
  private void deleteOwner(String cascade) {
    plane.kubectl("delete", "cm", "owner", "-n", namespace, "--cascade=" + cascade, "--wait=false");
    map("owner").await(HELD_BY_THE_OPERATOR, LONG);
  }

  private void finishDeletion(List<Component> components) {
    Poller.of("the owner")
        .await(
            () ->
                map("owner")
                    .get()
                    .map(live -> operator(kube).reconcile(live, components))
                    .map(result -> Verdict.pending(result.toString()))
                    .orElse(Verdict.met("gone")),
            LONG);
  }
}
