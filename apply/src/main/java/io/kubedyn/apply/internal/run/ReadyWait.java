package io.kubedyn.apply.internal.run;

import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The waits of one run, for its members and its hooks. */
final class ReadyWait {
  private final Execution run;
  private final WaitRules rules;

  /** What a plan's earlier phases applied, which this one's objects may depend on. */
  private final Map<Identity, Entry> earlier = new HashMap<>();

  ReadyWait(Execution run, List<Entry> earlier) {
    this.run = run;
    this.rules = run.settings.waits();
    earlier.forEach(entry -> this.earlier.put(Identity.of(entry.ref()), entry));
  }

  /**
   * Waits for a batch, or for the first of its dependencies. Returns the steps that are finished.
   */
  List<Step.Await> await(List<Step.Await> batch, Duration limit) {
    Step.Await.Reason reason = batch.get(0).reason();
    List<KubeObject> objects = batch.stream().flatMap(step -> written(step).stream()).toList();
    if (run.journal.isDryRun()) {
      return batch;
    }
    if (reason == Step.Await.Reason.DEPENDENCY) {
      Set<Identity> ready = await(objects, rules.readiness(), limit, true);
      return batch.stream()
          .filter(
              step ->
                  written(step)
                      .map(object -> ready.contains(Identity.of(object.ref())))
                      .orElse(true))
          .toList();
    }
    if (reason == Step.Await.Reason.WAVE) {
      awaitAll(objects, rules.readiness(), limit);
    } else {
      var unused =
          run.besideTheDeadline(
              () -> await(objects, rules.readiness(), rules.readyTimeout().orElse(limit), false));
    }
    return batch;
  }

  void awaitAll(List<KubeObject> objects, Readiness readiness, Duration timeout) {
    var unused = await(objects, readiness, timeout, false);
  }

  /** Empty only in a dry run, and for what a rollback did not restore. */
  private Optional<KubeObject> written(Step.Await step) {
    return run.journal
        .get(new Journal.Key(step.object(), ""))
        .or(() -> Optional.ofNullable(earlier.get(step.object())))
        .flatMap(Entry::object);
  }

  private Set<Identity> await(
      List<KubeObject> objects, Readiness readiness, Duration timeout, boolean any) {
    Waiter waiter = any ? rules.waiter().get().untilAny() : rules.waiter().get();
    Condition condition = waiter.supplied(Conditions.ready(readiness));
    Set<Identity> ready = new HashSet<>();
    List<KubeObject> unready = new ArrayList<>();
    BiConsumer<ObjectRef, Verdict> met =
        (ref, verdict) -> {
          ready.add(Identity.of(ref));
          if (verdict.isUnverified()) {
            run.journal.update(Journal.Key.of(ref), entry -> entry.with(Entry.Flag.UNVERIFIED));
          }
        };
    // The wait has a deadline of its own. This one also holds for the CRDs' reads and the listener
    // before it.
    run.settings
        .operations()
        .runWithin(
            Deadline.after(
                timeout.isZero() ? run.cluster.connection().transport().timeout() : timeout),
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
                Progress progress = run.settings.progress(unready.size());
                progress.stage("waiting for the objects that are not ready yet");
                (run.settings.listener().isEmpty()
                        ? waiter
                        : waiter.onProgress(progress::readiness))
                    .awaitAll(unready, condition, timeout).observations().stream()
                        .filter(seen -> seen.verdict().isMet())
                        .forEach(seen -> met.accept(seen.ref(), seen.verdict()));
              }
            });
    return ready;
  }
}
