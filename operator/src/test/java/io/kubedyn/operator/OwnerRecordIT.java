package io.kubedyn.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Selector;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.GoneOwners;
import io.kubedyn.reconcile.ReconcileCache;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.resource.Resource;
import io.kubedyn.wait.Conditions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The record tells how its owner was deleted, also if it or the owner went before any pass. */
class OwnerRecordIT extends OperatorFixture {
  private static final GroupVersionKind ACCOUNTS = GroupVersionKind.of("v1", "ServiceAccount");
  private static final KubeObject OWNER = KubeObject.of("v1", "ServiceAccount", "owner");

  @ParameterizedTest
  @CsvSource({"background, false", "foreground, false", "orphan, true"})
  void aRecordThatWasDeletedByHandStillTells(String cascade, boolean stays) {
    KubeObject owner = reconciled(List.of(Component.of(role("far"))));
    recordOf(owner).delete();
    deleteOwner(cascade);

    reconciler()
        .reconcile(kube.resource(OWNER).await(HELD_BY_THE_OPERATOR, LONG).orElseThrow(), List.of());

    assertThat(kube.resource(OWNER).get()).isEmpty();
    assertThat(recordOf(owner).get()).isEmpty();
    assertThat(kube.resource(role("far")).get().isPresent()).isEqualTo(stays);
  }

  @Test
  void aMissingRecordDoesNotAllowARemoval() {
    forceOut(recordOf(reconciled(List.of(Component.of(role("far"))))));
    deleteOwner("orphan");

    assertThat(
            reconciler()
                .reconcile(
                    kube.resource(OWNER).await(HELD_BY_THE_OPERATOR, LONG).orElseThrow(), List.of())
                .toString())
        .contains("no record tells");
    assertThat(kube.resource(role("far")).get()).isPresent();
  }

  @Test
  void aRecordThatIsMadeAfterAnOrphaningDeleteDoesNotAllowARemoval() {
    List<Component> components = List.of(Component.of(role("far")));
    KubeObject owner = reconciled(components);
    KubeObject stale = kube.resource(OWNER).get().orElseThrow();
    forceOut(recordOf(owner));
    deleteOwner("orphan");
    KubeObject going = kube.resource(OWNER).await(HELD_BY_THE_OPERATOR, LONG).orElseThrow();

    reconciler().reconcile(stale, components);
    assertThat(recordOf(owner).get().orElseThrow().finalizers()).isEmpty();
    reconciler().reconcile(going, components);

    assertThat(kube.resource(OWNER).get()).isEmpty();
    assertThat(kube.resource(role("far")).get()).isPresent();
  }

  @ParameterizedTest
  @CsvSource({"background, false", "foreground, false", "orphan, true"})
  void theNextOperatorFinishesADeletionThatNoFinalizerHeld(String cascade, boolean stays) {
    KubeObject db = statefulSet().with(POLICY, "Delete").with("spec.replicas", 0);
    KubeObject owner =
        reconciled(
            List.of(
                Component.of(role("far")),
                Component.of(KEY),
                Component.of(db),
                Component.of(claim("data"))));
    kube.resource(OWNER)
        .edit(live -> live.without("metadata.finalizers").without("metadata.annotations"));
    deleteOwner(cascade);
    kube.resource(OWNER).await(Conditions.deleted(), LONG);

    try (Operator operator = start(List.of())) {
      recordOf(owner).await(Conditions.deleted(), LONG);
    }

    assertThat(List.of(role("far"), KEY, db))
        .allSatisfy(
            component ->
                assertThat(kube.resource(component).get().map(KubeObject::annotations))
                    .isEqualTo(stays ? Optional.of(Map.of()) : Optional.empty()));
    assertThat(kube.resource(claim("data")).get().orElseThrow().isBeingDeleted()).isFalse();
  }

  @Test
  void anOwnerOfTheSameNameGetsNewComponentsOnceTheOldOnesAreGone() {
    List<Component> components = List.of(Component.of(role("far")));
    KubeObject earlier = reconciled(components);
    forceOut(kube.resource(OWNER));
    String uid = kube.resource(OWNER).create().uid().orElseThrow();

    try (Operator operator = start(components)) {
      kube.resource(role("far"))
          .await(
              Conditions.matching(
                  "is the new owner's",
                  live -> uid.equals(live.annotations().get("kubedyn.io/owner-uid"))),
              LONG);
      recordOf(earlier).await(Conditions.deleted(), LONG);
    }

    assertThat(kube.resource(role("far")).get()).isPresent();
  }

  @Test
  void aCopyOfARecordRemovesNothing() {
    KubeObject owner = reconciled(List.of(Component.of(role("far"))));
    KubeObject backup = recordOf(owner).get().orElseThrow();
    forceOut(recordOf(owner));
    forceOut(kube.resource(OWNER));
    kube.resource(backup.without("metadata.uid").without("metadata.resourceVersion")).create();

    try (Operator operator = start(List.of())) {
      recordOf(owner).await(Conditions.deleted(), LONG);
    }

    assertThat(kube.resource(role("far")).get()).isPresent();
  }

  @Test
  void aDeletedRecordOfAnOwnerThatIsNotSelectedRemovesNothing() throws InterruptedException {
    BlockingQueue<ObjectRef> told = new LinkedBlockingQueue<>();
    KubeObject unselected = reconciled(List.of(Component.of(role("far"))));
    recordOf(unselected).delete();

    try (ReconcileCache cache =
        ReconcileCache.forOwners(ACCOUNTS)
            .selectingOwners(Selector.of("shard", "b"))
            .start(kube.cluster(), told::add)) {
      GoneOwners gone = new GoneOwners(reconciler().readingFrom(cache));
      assertThat(gone.finish(told.take(), Optional.empty()))
          .singleElement()
          .satisfies(
              result -> assertThat(result.requeueAfter()).as("no event will tell").isPresent());
    }

    assertThat(recordOf(unselected).get()).isPresent();
    assertThat(kube.resource(role("far")).get()).isPresent();
  }

  @Test
  void aPassOverACopyOfTheOwnerReleasesTheCopyOfItsRecord() {
    KubeObject original = reconciled(List.of(Component.of(role("far"))));
    String elsewhere = plane.newNamespace();
    List<KubeObject> copies =
        Stream.of(recordOf(original), kube.resource(OWNER))
            .map(resource -> resource.get().orElseThrow().withNamespace(elsewhere))
            .map(live -> live.without("metadata.uid").without("metadata.resourceVersion"))
            .map(copy -> kube.resource(copy.without("metadata.ownerReferences")).create())
            .toList();

    reconciler().reconcile(copies.get(1), List.of(Component.of(role("other"))));

    assertThat(kube.resource(copies.get(0)).get()).isEmpty();
    assertThat(recordOf(original).get().orElseThrow().finalizers()).hasSize(1);
  }

  @Test
  void theComponentsOfAReplacedOwnerAreNotForgottenWhileTheUsersCodeThrows() {
    Reconciler reconciler = kube.reconciler().forOperator(owner -> {});
    Resource app = create("a");
    reconciler.reconcile(app.get().orElseThrow(), List.of(Component.of(role("far"))));
    KubeObject replaced =
        app.edit(live -> live.without("metadata.finalizers").without("metadata.annotations"));

    var unused = reconciler.hold(replaced, List::of);
    app.delete();
    unused = reconciler.hold(app.get().orElseThrow(), List::of);

    assertThat(app.get()).isEmpty();
    assertThat(kube.resource(role("far")).get()).isEmpty();
  }

  @Test
  void aPassThatIsFasterThanTheCollectorDeletesTheRecordOfAnOrphaningDelete() {
    KubeObject owner = reconciled(List.of(Component.of(role("far"))));
    deleteOwner("background");
    KubeObject going = kube.resource(OWNER).get().orElseThrow();

    reconciler()
        .reconcile(
            going
                .with("metadata.finalizers", List.of("orphan", "kubedyn.io/components"))
                .without("metadata.resourceVersion"),
            List.of());

    assertThat(recordOf(owner).get()).isEmpty();
    assertThat(kube.resource(role("far")).get()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"background", "orphan"})
  void anOwnerFromBeforeRecordsKeepsItsComponentsIfNothingTellsHowItWasDeleted(String cascade) {
    KubeObject owner = createAsBeforeRecords(List.of(Component.of(role("far"))));
    deleteOwner(cascade);

    reconciler()
        .reconcile(kube.resource(owner).await(HELD_BY_THE_OPERATOR, LONG).orElseThrow(), List.of());

    assertThat(kube.resource(owner).get()).isEmpty();
    assertThat(kube.resource(role("far")).get()).isPresent();
  }

  @Test
  void aReferenceTellsHowAnOwnerFromBeforeRecordsWasDeletedAlsoOnceItIsGone() {
    Component slow =
        Component.of(role("slow").with("metadata.finalizers", List.of("example.com/slow")));
    Component last = Component.of(role("last"));
    Resource owner =
        kube.resource(
            createAsBeforeRecords(
                List.of(
                    configMap("near").dependsOn(slow.dependsOn(last)),
                    slow.dependsOn(last),
                    last)));
    deleteOwner("background");

    reconciler().reconcile(owner.get().orElseThrow(), List.of());
    assertThat(map("near").get()).isEmpty();
    kube.resource(role("slow")).edit(live -> live.without("metadata.finalizers"));
    reconciler().reconcile(owner.get().orElseThrow(), List.of());

    assertThat(owner.get()).isEmpty();
    assertThat(kube.resource(role("last")).get()).isEmpty();
  }

  private KubeObject createAsBeforeRecords(List<Component> components) {
    KubeObject owner =
        kube.resource(OWNER.with("metadata.finalizers", List.of("kubedyn.io/components"))).create();
    assertThat(kube.reconciler().pruning().reconcile(owner, components).isReady()).isTrue();
    return owner;
  }

  private Reconciler reconciler() {
    return kube.reconciler().forOperator(null);
  }

  private KubeObject reconciled(List<Component> components) {
    KubeObject owner = kube.resource(OWNER).create();
    assertThat(reconciler().reconcile(owner, components).components())
        .allMatch(result -> result.object().isPresent());
    return owner;
  }

  private Operator start(List<Component> components) {
    return Operator.on(kube.cluster())
        .reconciling(ACCOUNTS, account -> account.name().equals("owner") ? components : List.of())
        .start();
  }

  private void deleteOwner(String cascade) {
    plane.kubectl("delete", "sa", "owner", "-n", namespace, "--cascade=" + cascade, "--wait=false");
  }
}
