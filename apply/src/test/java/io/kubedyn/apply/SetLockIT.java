package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.faults.ScriptedProxy;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.plan.Phase;
import io.kubedyn.plan.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on one set exclude each other. */
class SetLockIT extends OnCluster {
  private static final KubeObject KEPT = configMap("kept");
  private static final KubeObject SECRET = KubeObject.of("v1", "Secret", "secret");
  private static final KubeObject ACCOUNT = KubeObject.of("v1", "ServiceAccount", "account");

  @TempDir Path folder;

  @Test
  void aSecondRunWaitsAndThenLeavesOnlyItsOwnInput() throws Exception {
    CountDownLatch secondWaits = new CountDownLatch(1);
    AtomicReference<CompletableFuture<ApplyReport>> second = new AtomicReference<>();
    Applier patient =
        set(kube)
            .onProgress(
                event -> {
                  if (event.message().startsWith("waiting for another run")) {
                    secondWaits.countDown();
                  }
                });

    set(kube)
        .amending(
            (desired, live) -> {
              second.set(
                  CompletableFuture.supplyAsync(
                      () -> patient.apply(ACCOUNT), work -> new Thread(work).start()));
              await(secondWaits);
              assertThatThrownBy(() -> set(kube).timeout(Duration.ofSeconds(1)).deleteSet())
                  .hasMessageContainingAll("another run (process", "holds the lock");
              return desired;
            })
        .apply(SECRET);

    assertThat(actions(second.get().get())).containsExactly("account created", "secret pruned");
    assertThat(stored("cm", "set").orElseThrow().annotations()).doesNotContainKey(SetMarks.LOCK);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2"})
  void aRunThatReadBeforeAnotherWroteStartsAgain(String value) {
    set(kube).apply(SECRET, deployment("web"));
    AtomicBoolean once = new AtomicBoolean();
    // The Secret has been found unchanged by then. With the second value, a write follows.
    Applier overtaken =
        set(kube)
            .amending(
                (desired, live) -> {
                  if (desired.name().equals("web") && !once.getAndSet(true)) {
                    set(kube).apply(deployment("web"), ACCOUNT);
                  }
                  return desired;
                });

    ApplyReport report =
        overtaken.apply(SECRET, deployment("web").with("spec.replicas", Integer.parseInt(value)));

    assertThat(actions(report))
        .containsExactlyInAnyOrder(
            "secret created",
            value.equals("1") ? "web unchanged" : "web configured",
            "account pruned");
  }

  @Test
  void aPlanAppliesItsEarlierPhasesAgain() {
    set(kube).apply(SECRET, KEPT);
    Plan plan =
        Plan.of(
                Phase.named("first").apply(List.of(SECRET)),
                Phase.named("second")
                    .apply(
                        values -> {
                          set(kube).apply(ACCOUNT);
                          return List.of(KEPT);
                        }))
            .applier(applier -> applier.prune(namespace, "set"));

    assertThat(kube.run(plan).toString()).contains("secret created", "account pruned");
    assertThat(members()).containsExactlyInAnyOrder("secret", "kept");
  }

  @Test
  void theLockOfARunThatIsCutOffExpiresAndThatRunWritesNoMore() throws IOException {
    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      Applier cutOff =
          Leases.shortened(set(proxy.kube))
              .amending(
                  (desired, live) -> {
                    proxy.refuse(request -> 503);
                    Leases.shortened(set(kube)).apply(KEPT);
                    proxy.refuse(request -> 0);
                    return desired;
                  });

      assertThatThrownBy(() -> cutOff.apply(SECRET)).hasMessageContaining("has lost the lock");
    }

    assertThat(members()).containsExactly("kept");
  }

  @Test
  void aLostAnswerToTakingOrReleasingTheLockIsNoFailure() throws IOException {
    set(kube).apply(KEPT);
    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      AtomicInteger writes = new AtomicInteger();
      proxy.refuse(
          request ->
              request.matches("PATCH .*/set\\?.*") && writes.incrementAndGet() != 2
                  ? ScriptedProxy.LOSE_ANSWER
                  : 0);

      assertThat(actions(set(proxy.kube).apply(SECRET)))
          .containsExactly("secret created", "kept pruned");
    }
    assertThat(stored("cm", "set").orElseThrow().annotations()).doesNotContainKey(SetMarks.LOCK);
  }

  @Test
  void aFailedRunGivesTheLockUp() {
    assertThatThrownBy(() -> set(kube).apply(KEPT.with("bogus", 1)))
        .isInstanceOf(ApplyException.class);

    assertThat(stored("cm", "set").orElseThrow().annotations()).doesNotContainKey(SetMarks.LOCK);
  }

  private List<String> members() {
    return kube.allKinds().selecting(SetMarks.PART_OF).list().objects().stream()
        .map(KubeObject::name)
        .toList();
  }

  private Applier set(Kube user) {
    return user.applier().prune(namespace, "set");
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw Interrupts.cancelled("the test", e);
    }
  }
}
