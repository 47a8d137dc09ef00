package io.kubedyn.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Selector;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.GoneOwners;
import io.kubedyn.reconcile.ReconcileCache;
import io.kubedyn.resource.Resource;
import io.kubedyn.wait.Conditions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The clean-up of an owner that loses its finalizer, and is deleted before the next pass. */
class LateCleanUpIT extends OperatorFixture {
  private static final KubeObject OWNER =
      KubeObject.of("v1", "ServiceAccount", "owner").withLabel("shard", "a");

  /** What the user's code has done outside the cluster. */
  private final List<String> steps = new CopyOnWriteArrayList<>();

  private final CompletableFuture<Boolean> isPaused = new CompletableFuture<>();
  private final CompletableFuture<Boolean> goesOn = new CompletableFuture<>();
  private final CompletableFuture<Boolean> hasFailed = new CompletableFuture<>();
  private volatile boolean cleanUpFails;

  @ParameterizedTest
  @ValueSource(strings = {"background", "foreground", "orphan"})
  void itGetsTheOwnersContentUnlessTheDeleteOrphans(String cascade) {
    try (Operator operator = start()) {
      KubeObject owner = createOwner("first");
      whilePaused(() -> deleteUnheld(cascade));

      recordOf(owner).await(Conditions.deleted(), LONG);
    }

    boolean orphans = cascade.equals("orphan");
    assertThat(steps.stream().filter("remove first"::equals)).hasSize(orphans ? 0 : 1);
    assertThat(steps).endsWith(orphans ? "make first" : "remove first");
    assertThat(map("first").get().isPresent()).isEqualTo(orphans);
  }

  @Test
  void anOwnerOfTheSameNameWaitsUntilItHasSucceeded() {
    cleanUpFails = true;
    try (Operator operator = start()) {
      KubeObject first = createOwner("first");
      whilePaused(
          () -> {
            deleteUnheld("background");
            kube.resource(OWNER.withAnnotation("site", "second")).create();
          });
      kube.resource(OWNER).await(HELD_BY_THE_OPERATOR, LONG);
      assertThat(steps).doesNotContain("make second");
      assertThat(map("first").get()).as("the step may need it").isPresent();

      cleanUpFails = false;
      map("second").await(Conditions.exists(), LONG);
      recordOf(first).await(Conditions.deleted(), LONG);
    }

    assertThat(steps.stream().distinct())
        .containsExactly("make first", "remove first", "make second");
    assertThat(steps).containsOnlyOnce("remove first");
  }

  @Test
  void itGetsAChangeThatHadNoPass() {
    try (Operator operator = start()) {
      KubeObject owner = createOwner("first");
      whilePaused(
          () -> {
            kube.resource(OWNER).edit(live -> live.withAnnotation("site", "moved"));
            deleteUnheld("background");
          });

      recordOf(owner).await(Conditions.deleted(), LONG);
    }

    assertThat(steps).endsWith("remove moved");
  }

  @Test
  void anOperatorWithAnotherSelectorLeavesTheRecord() {
    CompletableFuture<ObjectRef> told = new CompletableFuture<>();
    try (Operator operator = start();
        ReconcileCache others =
            ReconcileCache.forOwners(OWNER.gvk())
                .selectingOwners(Selector.of("shard", "b"))
                .start(kube.cluster(), told::complete)) {
      GoneOwners ofOthers = new GoneOwners(kube.reconciler().forOperator(null).readingFrom(others));
      KubeObject owner = createOwner("first");
      whilePaused(
          () -> {
            deleteUnheld("background");
            assertThat(ofOthers.finish(told.join(), Optional.empty())).isEmpty();
            assertThat(map("first").get()).isPresent();
          });

      recordOf(owner).await(Conditions.deleted(), LONG);
    }

    assertThat(steps).endsWith("remove first");
  }

  @Test
  void itDoesNotRunOnceTheNameIsAnotherOperators() {
    try (Operator operator = start()) {
      KubeObject first = createOwner("first");
      whilePaused(
          () -> {
            deleteUnheld("background");
            kube.resource(OWNER.withLabel("shard", "b")).create();
          });

      recordOf(first).await(Conditions.deleted(), LONG);
    }

    assertThat(steps).containsOnly("make first");
  }

  @Test
  void removingTheFinalizerOfAnOwnerInDeletionSkipsAFailingStep() {
    cleanUpFails = true;
    try (Operator operator = start()) {
      KubeObject owner = createOwner("first");
      kube.resource(OWNER).delete();
      hasFailed.join();
      kube.resource(OWNER).edit(live -> live.without("metadata.finalizers"));

      recordOf(owner).await(Conditions.deleted(), LONG);
    }

    assertThat(steps).containsOnly("make first");
  }

  private KubeObject createOwner(String site) {
    KubeObject owner = kube.resource(OWNER.withAnnotation("site", site)).create();
    map(site).await(Conditions.exists(), LONG);
    return owner;
  }

  private void deleteUnheld(String cascade) {
    Resource owner = kube.resource(OWNER);
    owner.edit(live -> live.without("metadata.finalizers"));
    plane.kubectl("delete", "sa", "owner", "-n", namespace, "--cascade=" + cascade);
  }

  /** Keeps the only worker busy with another owner. */
  private void whilePaused(Runnable changes) {
    kube.resource(OWNER.with("metadata.name", "pause")).create();
    isPaused.join();
    try {
      changes.run();
    } finally {
      goesOn.complete(true);
    }
  }

  private Operator start() {
    return Operator.on(kube.cluster())
        .workers(1)
        .reconciling(
            Controller.of(OWNER.gvk(), this::components)
                .selecting(Selector.of("shard", "a"))
                .cleaningUp(this::cleanUp))
        .start();
  }

  private List<Component> components(KubeObject owner) {
    String site = owner.annotations().get("site");
    if (site == null) {
      isPaused.complete(true);
      goesOn.join();
      return List.of();
    }
    steps.add("make " + site);
    return List.of(configMap(site));
  }

  private void cleanUp(KubeObject owner) {
    if (cleanUpFails) {
      hasFailed.complete(true);
      throw new IllegalStateException("the DNS server is down");
    }
    steps.add("remove " + owner.annotations().get("site"));
  }
}
