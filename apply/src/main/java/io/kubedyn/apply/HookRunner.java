package io.kubedyn.apply;

import static java.util.stream.Collectors.joining;

import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Hook.DeletePolicy;
import io.kubedyn.apply.internal.input.Hook.Event;
import io.kubedyn.apply.internal.input.SortedInput;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.Deletion;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Removal;
import io.kubedyn.delete.internal.guard.RemovalSettings;
import io.kubedyn.delete.internal.run.DeleteLog;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.sweep.Gap;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Observation;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import io.kubedyn.wait.readiness.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import javax.annotation.Nullable;

/**
 * Runs the hooks of one apply, rollback or uninstall, and deletes them as their policies say. For
 * one thread.
 */
final class HookRunner {
  /** A hook that was written, under the name by which the report knows it. */
  private record Started(Hook hook, Change change) {
    KubeObject object() {
      return change.object().orElseThrow();
    }
  }

  private final RunContext run;
  private final ApplySettings settings;
  private final List<Hook> hooks;
  private final Set<Hook> expected = Collections.newSetFromMap(new IdentityHashMap<>());
  private final ReadyWait waits;

  /** The hooks of the present event that have succeeded. They are deleted only when it ends. */
  private final List<Started> succeeded = new ArrayList<>();

  /** The members that a hook could own; read at the first deletion of each event. */
  @Nullable private List<KubeObject> bystanders;

  HookRunner(RunContext run, List<Hook> hooks) {
    this.run = run;
    // Hooks are no members, so they do not get the set's label.
    this.settings = run.settings.with(s -> s.set = null);
    this.hooks = hooks;
    this.waits = new ReadyWait(run);
  }

  boolean has(Set<Event> events) {
    return !SortedInput.inOrder(hooks, events).isEmpty();
  }

  List<Integer> syncWaves() {
    return SortedInput.inOrder(hooks, Set.of(Event.SYNC)).stream()
        .map(group -> group.get(0).order())
        .toList();
  }

  /** Gives the hooks of these events their place in the report and in the count of the progress. */
  void expect(Set<Event> events) {
    SortedInput.inOrder(hooks, events).forEach(group -> expect(group, events));
  }

  void expectSyncWave(int wave) {
    expect(syncWave(wave), Set.of(Event.SYNC));
  }

  /** Reports the hooks that are not expected as skipped. */
  void skipOthers() {
    hooks.stream()
        .filter(hook -> !expected.contains(hook))
        .forEach(
            hook -> {
              // A review must also cover what runs only after a failure.
              boolean mayRun =
                  settings.dryRun
                      && !Collections.disjoint(
                          hook.events(),
                          Set.of(Event.SYNC_FAIL, Event.PRE_ROLLBACK, Event.POST_ROLLBACK));
              run.log.putAside(
                  (mayRun
                          ? described(hook, Action.SKIPPED)
                          : Change.about(hook.object(), Action.SKIPPED))
                      .withMessage(SortedInput.reasonToSkip(hook.events())));
            });
  }

  /** Runs each hook of these events once, and throws at the first that fails. */
  void run(Set<Event> events, Deadline deadline) {
    SortedInput.inOrder(hooks, events).forEach(group -> runGroup(group, events, deadline));
    endEvent(deadline);
  }

  void runSyncWave(int wave, Deadline deadline) {
    runGroup(syncWave(wave), Set.of(Event.SYNC), deadline);
  }

  /**
   * Runs Argo CD's SyncFail hooks. Their own failure is in the report, and does not replace the
   * first.
   */
  void runAfterFailure() {
    try {
      Deadline deadline = Deadline.after(settings.timeout);
      endEvent(deadline);
      run(Set.of(Event.SYNC_FAIL), deadline);
    } catch (KubeException e) {
      run.warn("after the failure: " + e.getMessage());
    }
  }

  /** Deletes in reverse order, so that a hook's account outlives its Job. */
  void endEvent(Deadline deadline) {
    while (!succeeded.isEmpty()) {
      cleanUp(succeeded.remove(succeeded.size() - 1), DeletePolicy.HOOK_SUCCEEDED, deadline);
    }
    bystanders = null;
  }

  private List<Hook> syncWave(int wave) {
    return SortedInput.inOrder(hooks, Set.of(Event.SYNC)).stream()
        .flatMap(List::stream)
        .filter(hook -> hook.order() == wave)
        .toList();
  }

  private void expect(List<Hook> group, Set<Event> events) {
    expected.addAll(group);
    group.forEach(hook -> run.log.expect(hook.object().ref(), eventOf(hook, events)));
    run.progress.add(group.size());
  }

  private void runGroup(List<Hook> group, Set<Event> events, Deadline deadline) {
    if (settings.dryRun) {
      run.within(
          deadline,
          () ->
              group.forEach(
                  hook -> {
                    var unused = earlierRun(hook.object());
                    finish(
                        hook,
                        described(hook, Action.CREATED)
                            .unvalidated()
                            .asHook(eventOf(hook, events)));
                  }));
      return;
    }
    List<Started> started = new ArrayList<>();
    try {
      group.forEach(hook -> started.add(start(hook, eventOf(hook, events), deadline)));
      waits.awaitAll(
          started.stream().filter(HookRunner::isAwaited).map(Started::object).toList(),
          settings
              .readiness
              .with("Job.batch", HookRunner::jobHasEnded)
              .with("Pod", HookRunner::podHasEnded),
          waits.limit(deadline));
    } catch (KubeException e) {
      fail(started, e);
      throw e;
    }
    started.forEach(done -> finish(done.hook(), done.change()));
    succeeded.addAll(started);
  }

  /** The report shows the hook's content, for a review. It is no difference from the cluster. */
  private Change described(Hook hook, Action action) {
    Change change = new ChangeFactory(settings).foreseen(hook.object(), action, null);
    return change
        .withDiff(change.fields(), "")
        .withSecretDigest(new SecretDigests(settings.cluster).of(hook.object(), null));
  }

  /**
   * The live object of a hook's name. Throws if it is someone else's, which the hook would
   * overwrite and then delete.
   */
  private Optional<KubeObject> earlierRun(KubeObject hook) {
    Optional<KubeObject> live =
        settings
            .cluster
            .typeInAnyVersion(hook.gvk())
            .filter(type -> !isGenerated(hook))
            .flatMap(
                type ->
                    ResourceClient.of(settings.cluster.connection(), type)
                        .beside(hook.ref())
                        .metadataOnly()
                        .liveStateOf(hook));
    SetParent parent = run.parent;
    if (live.filter(
            found ->
                !Hook.isAnnotated(found)
                    && Stage.of(hook.gvk()) != Stage.FOUNDATIONS
                    && (parent == null
                        || !parent.set.hasMember(found, parent.inventory().managers())))
        .isPresent()) {
      throw new InvalidInputException(
          hook
              + " is a hook, but an object with its name exists and is not a hook; rename the hook, or delete that object");
    }
    return live;
  }

  private static boolean isGenerated(KubeObject hook) {
    return hook.string("metadata.generateName").equals(Optional.of(hook.name()));
  }

  private Started start(Hook hook, String event, Deadline deadline) {
    KubeObject given = hook.object();

    KubeObject object =
        isGenerated(given)
            ? given.withName(given.name() + UUID.randomUUID().toString().substring(0, 5))
            : given;
    try {
      return settings
          .operations()
          .within(
              deadline,
              () -> {
                run.progress.stage(event + " hook " + object.ref());
                Optional<KubeObject> live = earlierRun(given);
                if (live.isPresent()
                    && !Hook.isAnnotated(live.get())
                    && Stage.of(given.gvk()) == Stage.FOUNDATIONS) {
                  // A namespace or CRD that was there before serves the hook's purpose, and must
                  // not become deletable.
                  return new Started(
                      new Hook(given, hook.events(), hook.order(), Set.of(), false),
                      Change.of(live.get(), Action.UNCHANGED).asHook(event));
                }
                if (hook.policies().contains(DeletePolicy.BEFORE_HOOK_CREATION)) {
                  live.flatMap(old -> delete(old, deadline))
                      .ifPresent(
                          reason ->
                              run.warn(
                                  object.ref()
                                      + " was not deleted before it ran as a hook: "
                                      + reason));
                }
                Change change =
                    new ObjectApplier(settings, settings.liveState(), run)
                        .apply(object)
                        .asHook(event);
                if (change.action() != Action.CREATED && runsPods(object)) {
                  run.warn(
                      object.ref()
                          + " is left from an earlier run, and was not run again; give it the delete policy before-hook-creation");
                }
                return new Started(hook, change);
              });
    } catch (KubeException e) {
      finish(hook, Change.failed(object, e).asHook(event));
      throw e;
    }
  }

  /** Records what became of a group that failed, and cleans up as Helm does. */
  private void fail(List<Started> group, KubeException failure) {
    WaitReport seen =
        failure instanceof WaitFailedException e
            ? e.report()
            : failure instanceof WaitTimeoutException e ? e.report() : null;
    List<Started> failed = new ArrayList<>();
    for (Started started : group) {
      Verdict verdict =
          seen == null
              ? Verdict.pending("its outcome is not known")
              : seen.observations().stream()
                  .filter(one -> one.ref().equals(started.object().ref()))
                  .map(Observation::verdict)
                  .findFirst()
                  .orElse(Verdict.met(""));
      if (verdict.isMet()) {
        succeeded.add(started);
        finish(started.hook(), started.change());
        continue;
      }
      Started unmet =
          new Started(
              started.hook(),
              Change.failed(started.object(), failure)
                  .withMessage(verdict.reason())
                  .withObject(started.object())
                  .asHook(started.change().hook().orElseThrow()));
      finish(unmet.hook(), unmet.change());
      // One that is still at work when another fails has not failed itself.
      if (verdict.isFailed() || failure instanceof WaitTimeoutException) {
        failed.add(unmet);
      }
    }
    List<Started> earlier = List.copyOf(succeeded);
    succeeded.clear();
    if (failure instanceof CancelledException) {
      return;
    }
    try {
      Deadline deadline = Deadline.after(settings.timeout);
      failed.forEach(started -> cleanUp(started, DeletePolicy.HOOK_FAILED, deadline));
      earlier.forEach(started -> cleanUp(started, DeletePolicy.HOOK_SUCCEEDED, deadline));
    } catch (KubeException e) {
      run.warn("the hooks were not all cleaned up: " + e.getMessage());
    }
  }

  private void finish(Hook hook, Change change) {
    run.log.put(hook.object().ref(), change);
    run.progress.done(change);
  }

  private void cleanUp(Started started, DeletePolicy policy, Deadline deadline) {
    if (started.hook().policies().contains(policy)) {
      String outcome =
          settings
              .operations()
              .within(deadline, () -> delete(started.object(), deadline))
              .map(reason -> "not deleted, as " + reason)
              .orElse("deleted");
      run.log.put(
          started.hook().object().ref(),
          started
              .change()
              .withMessage(
                  started.change().message().map(text -> text + "; ").orElse("") + outcome));
    }
  }

  /**
   * Deletes through the guard, and waits until the object is gone. Returns why it stays instead.
   */
  private Optional<String> delete(KubeObject live, Deadline deadline) {
    AtomicReference<String> spared = new AtomicReference<>();
    DeleteLog log =
        new DeleteLog(
            false,
            entry ->
                spared.set(entry.outcome() == Deletion.Outcome.SKIPPED ? entry.reason() : null));
    RemovalSettings rules =
        new RemovalSettings(
            settings.protection(KeepMarks.Purpose.UNINSTALL), RemovalSettings.Await.NOTHING);
    rules.beforeWrite = run::beforeWrite;
    rules.objection =
        object ->
            object.gvk().groupKind().equals(Bundle.CRD)
                ? Optional.of("a CRD is never deleted as a hook")
                : Optional.empty();
    if (bystanders == null) {
      bystanders =
          Bystanders.of(
              hooks.stream().map(Hook::object).toList(), run.members(), settings.cluster, log);
    }
    try {
      new Removal(
              new DeleteRun(settings.cluster, DeleteOptions.defaults(), log),
              rules,
              List.of(live),
              bystanders)
          .removeAll();
    } finally {
      Gap.describe(log.gaps()).forEach(run::warn);
    }
    if (spared.get() == null && log.is(live.ref(), Deletion.Outcome.DELETING)) {
      settings.waiter().await(live, Conditions.deleted(), waits.limit(deadline));
    }
    return Optional.ofNullable(spared.get());
  }

  private static String eventOf(Hook hook, Set<Event> events) {
    return hook.events().stream()
        .filter(events::contains)
        .map(Event::toString)
        .collect(joining(","));
  }

  /** Helm waits only for Jobs and Pods, and Argo CD for any kind to be healthy. */
  private static boolean isAwaited(Started started) {
    return started.hook().ofArgo() || runsPods(started.object());
  }

  private static boolean runsPods(KubeObject object) {
    return Set.of("Job.batch", "Pod").contains(object.gvk().groupKind());
  }

  /** A Job that is suspended counts as ready, but has not run. */
  private static Assessment jobHasEnded(KubeObject job) {
    Assessment usual = Readiness.standard().assess(job);
    return usual.state() != State.CURRENT
            || Conditions.status("Complete").evaluate(Optional.of(job)).isMet()
        ? usual
        : Assessment.inProgress("it has not completed: " + usual.reason());
  }

  private static Assessment podHasEnded(KubeObject pod) {
    String phase = pod.string("status.phase").orElse("unknown");
    return phase.equals("Succeeded")
        ? Assessment.current("it has succeeded")
        : phase.equals("Failed")
            ? Assessment.failed("its phase is Failed")
            : Assessment.inProgress("its phase is " + phase);
  }
}
