package io.kubedyn.apply;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The waits of one run, for its members and its hooks. */
final class ReadyWait {
  private final RunContext run;
  private final ApplySettings settings;

  ReadyWait(RunContext run) {
    this.run = run;
    this.settings = run.settings;
  }

  /** How long a wait between two writes may take. */
  Duration limit(Deadline deadline) {
    return settings.readyTimeout == null || settings.readyTimeout.isZero()
        ? deadline.remaining()
        : deadline.cap(settings.readyTimeout);
  }

  void awaitAll(List<KubeObject> objects, Readiness readiness, Duration timeout) {
    var unused = await(objects, readiness, timeout, false);
  }

  /** Waits until at least one is ready, and returns those that are. */
  Set<Identity> awaitAny(List<KubeObject> objects, Duration timeout) {
    return await(objects, settings.readiness, timeout, true);
  }

  private Set<Identity> await(
      List<KubeObject> objects, Readiness readiness, Duration timeout, boolean any) {
    Waiter waiter = any ? settings.waiter().untilAny() : settings.waiter();
    Condition condition = waiter.supplied(Conditions.ready(readiness));
    Set<Identity> ready = new HashSet<>();
    List<KubeObject> unready = new ArrayList<>();
    BiConsumer<ObjectRef, Verdict> met =
        (ref, verdict) -> {
          ready.add(Identity.of(ref));
          if (verdict.isUnverified()) {
            run.log.markUnverified(ref);
          }
        };
    // The wait has a deadline of its own. This one also holds for the CRDs' reads and the listener
    // before it.
    run.within(
        Deadline.after(
            timeout.isZero() ? settings.cluster.connection().transport().timeout() : timeout),
        () -> {
          // What was ready as applied needs no stream, nor the right to open one.
          for (KubeObject object : objects) {
            Verdict verdict = condition.evaluate(Optional.of(object));
            if (verdict.isMet()) {
              met.accept(object.ref(), verdict);
            } else {
              unready.add(object);
            }
          }
          if (!unready.isEmpty() && (!any || ready.isEmpty())) {
            Progress progress = settings.progress(unready.size());
            progress.stage("waiting for the objects that are not ready yet");
            (settings.listener == null ? waiter : waiter.onProgress(progress::readiness))
                .awaitAll(unready, condition, timeout).observations().stream()
                    .filter(seen -> seen.verdict().isMet())
                    .forEach(seen -> met.accept(seen.ref(), seen.verdict()));
          }
        });
    return ready;
  }
}
