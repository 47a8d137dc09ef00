package io.kubedyn.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A process that dies before any one of its writes, and another that goes on. */
class KilledPassIT extends OperatorFixture {
  @Test
  void noWorkIsLostOrDoubled() {
    boolean wasKilled = true;
    for (int write = 1; wasKilled; write++) {
      String name = "a" + write;
      Resource app = create(name);
      Resource record = recordOf(app.get().orElseThrow());
      RequestLog log = plane.requests();
      KubeObject claim = claim(name);
      Component kept = Component.of(claim);
      Component once = Component.of(job(name).with("spec.ttlSecondsAfterFinished", 0)).runOnce();
      AtomicInteger untilDeath = new AtomicInteger(write);

      settle(
          app,
          List.of(kept, once, configMap(name).dependsOn(once), Component.of(role(name))),
          untilDeath);
      settle(app, List.of(once, Component.of(role(name))), untilDeath);
      assertThat(map(name).get()).isEmpty();
      app.delete();
      settle(app, List.of(once, Component.of(role(name))), untilDeath);

      assertThat(kube.resource(role(name)).get()).isEmpty();
      assertThat(record.get().stream().flatMap(live -> live.finalizers().stream())).isEmpty();
      assertThat(kube.resource(claim).get().orElseThrow().ownerReferences()).isEmpty();
      assertThat(log.entries())
          .filteredOn(
              request ->
                  request.resource().equals("jobs")
                      && request.name().equals(name)
                      && request.uri().contains("force=true"))
          .as("starts of the Job")
          .hasSize(1);
      wasKilled = untilDeath.get() <= 0;
    }
  }

  @Test
  void anOrphaningDeleteRemovesOnlyTheRecord() {
    Reconciler reconciler = kube.reconciler().forOperator(owner -> fail("a clean-up has run"));
    boolean wasKilled = true;
    for (int write = 1; wasKilled; write++) {
      String name = "a" + write;
      Resource owner = kube.resource(role(name));
      List<Component> components = List.of(custom(name));
      KubeObject created = kube.resource(role(name)).create();
      reconciler.reconcile(created, components);
      Resource record = recordOf(created);
      assertThat(record.get()).isPresent();
      plane.kubectl("delete", "clusterrole", role(name).name(), "--cascade=orphan", "--wait=false");
      owner.await(HELD_BY_THE_OPERATOR, LONG);
      AtomicInteger untilDeath = new AtomicInteger(write);

      settle(reconciler, owner, components, untilDeath);

      assertThat(owner.get()).isEmpty();
      assertThat(app(name).get().orElseThrow().annotations()).isEmpty();
      assertThat(record.get()).isEmpty();
      wasKilled = untilDeath.get() <= 0;
    }
  }

  private void settle(Resource app, List<Component> components, AtomicInteger untilDeath) {
    settle(kube.reconciler().forOperator(null), app, components, untilDeath);
  }

  /** Makes passes until the owner is ready or gone. */
  private void settle(
      Reconciler reconciler, Resource app, List<Component> components, AtomicInteger untilDeath) {
    Poller.of("the owner")
        .maxInterval(Duration.ofMillis(100))
        .await(
            () -> {
              AtomicBoolean dead = new AtomicBoolean();
              try {
                return kube.connection()
                    .operations()
                    .checkingWrites(
                        () -> {
                          if (dead.get() || untilDeath.decrementAndGet() == 0) {
                            dead.set(true);
                            throw new CancelledException("killed", null);
                          }
                        },
                        () ->
                            app.get()
                                .map(live -> reconciler.reconcile(live, components))
                                .filter(result -> !result.isReady())
                                .map(result -> Verdict.pending(result.toString()))
                                .orElse(Verdict.met("")));
              } catch (CancelledException killed) {
                return Verdict.pending("killed");
              }
            },
            LONG);
  }
}
