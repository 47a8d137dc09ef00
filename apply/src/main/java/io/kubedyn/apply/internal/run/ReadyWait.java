package io.kubedyn.apply.internal.run;

import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Observation;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The waits of one run, for its members and its hooks. */
final class ReadyWait {
  private static final Duration EXPLANATION_TIME = Duration.ofSeconds(3);

  private final Execution run;
  private final WaitRules rules;

  private final Dependees outside;

  ReadyWait(Execution run, WaitRules rules, Dependees outside) {
    this.run = run;
    this.rules = rules;
    this.outside = outside;
  }

  /**
   * Waits for a batch, or for the first of its dependencies. Returns the steps that are finished.
   */
  List<Step.Await> await(List<Step.Await> batch, Duration limit) {
    Step.Await.Reason reason = batch.get(0).reason();
    if (run.journal.isDryRun()) {
      return batch;
    }
    Map<Identity, KubeObject> states = new LinkedHashMap<>();
    batch.forEach(step -> written(step).ifPresent(object -> states.put(step.object(), object)));
    List<KubeObject> objects = List.copyOf(states.values());
    if (reason == Step.Await.Reason.DEPENDENCY) {
      Set<Identity> ready = await(objects, rules.readiness(), limit, true);
      return batch.stream()
          .filter(step -> !states.containsKey(step.object()) || ready.contains(step.object()))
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

  /** Empty only for what a rollback did not restore. */
  private Optional<KubeObject> written(Step.Await step) {
    return run.journal
        .get(new Journal.Key(step.object(), ""))
        .flatMap(Entry::object)
        .or(() -> outside.get(step.object()));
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
                awaitExplained(
                        run.settings.listener().isEmpty()
                            ? waiter
                            : waiter.onProgress(progress::readiness),
                        unready,
                        condition,
                        timeout)
                    .observations()
                    .stream()
                    .filter(seen -> seen.verdict().isMet())
                    .forEach(seen -> met.accept(seen.ref(), seen.verdict()));
              }
            });
    return ready;
  }

  private WaitReport awaitExplained(
      Waiter waiter, List<KubeObject> objects, Condition condition, Duration timeout) {
    try {
      return run.inventory.whileLocked(() -> waiter.awaitAll(objects, condition, timeout));
    } catch (WaitTimeoutException e) {
      throw withHolders(e, e.report())
          .map(message -> new WaitTimeoutException(message, e.getCause(), e.report()))
          .orElse(e);
    } catch (WaitFailedException e) {
      throw withHolders(e, e.report())
          .map(message -> new WaitFailedException(message, e.getCause(), e.report()))
          .orElse(e);
    }
  }

  private Optional<String> withHolders(KubeException failure, WaitReport report) {
    List<ObjectRef> unmet =
        report.observations().stream()
            .filter(seen -> !seen.verdict().isMet())
            .map(Observation::ref)
            .toList();
    return run.settings
        .operations()
        .detached(
            Deadline.after(EXPLANATION_TIME), () -> run.blockers().formerHolders(unmet, failure))
        .map(holders -> failure.getMessage() + "\n" + holders);
  }
}
