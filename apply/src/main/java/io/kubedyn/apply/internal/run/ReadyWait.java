package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.status.Endings;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Observation;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.internal.Workloads;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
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

  /** Jobs and other tasks that were seen to complete. They may be gone by the next wait. */
  private final Set<Identity> completed = new HashSet<>();

  /** Those whose controllers have had their time to answer this run's write. */
  private final Set<Identity> heard = new HashSet<>();

  /** Whether something was waited for, so that what was written before may have changed. */
  private boolean hasWaited;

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
              () -> {
                Set<Identity> ready =
                    await(objects, rules.readiness(), rules.readyTimeout().orElse(limit), false);
                if (hasWaited
                    || run.journal.entries().stream().anyMatch(entry -> !entry.hook().isEmpty())) {
                  checkStillThere(objects);
                }
                return ready;
              });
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
    Waiter waiter =
        (any ? rules.waiter().get().untilAny() : rules.waiter().get())
            .justChanged(this::isJustChanged);
    Condition asWritten = waiter.supplied(Conditions.ready(readiness));
    Set<Identity> ready = new HashSet<>();
    BiConsumer<KubeObject, Verdict> met =
        (object, verdict) -> {
          Identity identity = Identity.of(object.ref());
          ready.add(identity);
          heard.add(identity);
          if (Endings.hasEnded(object)) {
            completed.add(identity);
          }
          if (verdict.isUnverified()) {
            run.journal.update(
                Journal.Key.of(object.ref()), entry -> entry.with(Entry.Flag.UNVERIFIED));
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
              List<KubeObject> watched = new ArrayList<>();
              Map<Identity, KubeObject> rollingOut = new HashMap<>();
              for (KubeObject object : objects) {
                Verdict verdict =
                    completed.contains(Identity.of(object.ref()))
                        ? Verdict.met("it was seen to complete")
                        : asWritten.evaluate(Optional.of(object));
                if (!verdict.isMet() || isJustChanged(object)) {
                  rollingOut.put(Identity.of(object.ref()), object);
                }
                boolean mayYetAnswer =
                    isJustChanged(object) && !BuiltInKinds.isGroup(object.gvk().group());
                // What cannot stop being ready needs no stream, nor the right to open one.
                if (completed.contains(Identity.of(object.ref()))
                    || (verdict.isMet() && !mayYetAnswer && !mayRegress(readiness, object))) {
                  met.accept(object, verdict);
                } else {
                  watched.add(object);
                  hasWaited |= !verdict.isMet();
                }
              }
              if (!watched.isEmpty() && (!any || ready.isEmpty())) {
                Progress progress = run.settings.progress(watched.size());
                progress.stage("waiting for the objects that are not ready yet");
                awaitExplained(
                        run.settings.listener().isEmpty()
                            ? waiter
                            : waiter.onProgress(progress::readiness),
                        watched,
                        Conditions.ready(readiness).and(live -> notUndone(live, rollingOut)),
                        timeout)
                    .observations()
                    .stream()
                    .filter(seen -> seen.verdict().isMet())
                    .forEach(seen -> met.accept(seen.object().orElseThrow(), seen.verdict()));
              }
            });
    return ready;
  }

  /** A custom resource may have got its first status since it was written. */
  private boolean mayRegress(Readiness readiness, KubeObject object) {
    return readiness.mayRegress(object)
        || (!BuiltInKinds.isGroup(object.gvk().group())
            && run.cluster.client(object.ref()).type().subresources().contains("status"));
  }

  private boolean isJustChanged(KubeObject object) {
    return !heard.contains(Identity.of(object.ref()))
        && run.journal
            .get(Journal.Key.of(object.ref()))
            .filter(entry -> entry.is(Entry.Flag.GENERATION_ROSE))
            .isPresent();
  }

  private Verdict notUndone(Optional<KubeObject> object, Map<Identity, KubeObject> rollingOut) {
    return object
        .filter(
            live -> {
              KubeObject written = rollingOut.get(Identity.of(live.ref()));
              return written != null
                  && Workloads.isUndone(
                      written,
                      live,
                      run.journal.get(Journal.Key.of(live.ref())).flatMap(Entry::formerSpec));
            })
        .map(live -> Verdict.failed("someone else has undone or replaced its rollout"))
        .orElse(Verdict.met(""));
  }

  /**
   * For the objects that no stream has followed. Costs a list of metadata for each kind and
   * namespace.
   */
  private void checkStillThere(List<KubeObject> objects) {
    run.settings
        .operations()
        .forEach(
            List.copyOf(
                objects.stream()
                    .filter(
                        object ->
                            !mayRegress(rules.readiness(), object)
                                && !object.gvk().groupKind().equals("Job.batch"))
                    .collect(groupingBy(object -> List.of(object.gvk(), object.namespace())))
                    .values()),
            group -> {
              Set<String> present =
                  NamedReads.read(
                          run.cluster.client(group.get(0).ref()).metadataOnly().withoutWarnings(),
                          group.stream().map(KubeObject::name).collect(toSet()))
                      .stream()
                      .filter(live -> !live.isBeingDeleted())
                      .map(KubeObject::name)
                      .collect(toSet());
              for (KubeObject object : group) {
                if (!present.contains(object.name())) {
                  Verdict gone = Verdict.failed("it was deleted during the apply");
                  throw new WaitFailedException(
                      "the wait for " + object.ref() + " failed: " + gone.reason(),
                      null,
                      WaitReport.of(Map.of(object, gone)));
                }
              }
            });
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
