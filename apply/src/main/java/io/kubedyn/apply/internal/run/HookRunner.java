package io.kubedyn.apply.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Hook.Event;
import io.kubedyn.apply.internal.input.SortedInput;
import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.apply.internal.steps.Step.RunHook;
import io.kubedyn.apply.internal.write.Entries;
import io.kubedyn.apply.internal.write.Marks;
import io.kubedyn.apply.internal.write.Membership;
import io.kubedyn.apply.internal.write.ObjectApplier;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.Bystanders;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Observation;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import io.kubedyn.wait.readiness.State;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Runs and deletes the hooks of one graph. For one thread. */
final class HookRunner {
  private static final Set<Event> AFTER_FAILURE =
      Set.of(Event.SYNC_FAIL, Event.PRE_ROLLBACK, Event.POST_ROLLBACK);

  private final Execution run;
  private final Journal journal;
  private final WriteRules rules;
  private final WaitRules waits;
  private final List<Hook> hooks;

  /**
   * The members that a hook could own. Members are written between events, so each event reads them
   * again.
   */
  private final Map<String, List<KubeObject>> bystandersByEvent = new HashMap<>();

  HookRunner(Execution run, List<Hook> hooks) {
    this.run = run;
    this.journal = run.journal;
    this.rules = run.settings.writes().forHooks();
    this.waits = run.settings.waits();
    this.hooks = hooks;
  }

  /** Throws if one of the planned hooks is not allowed, and reports the others as skipped. */
  void check(List<RunHook> planned) {
    Set<Hook> due = planned.stream().map(RunHook::hook).collect(toSet());
    for (Hook hook : hooks) {
      if (!due.contains(hook)) {
        // A review must also cover what runs only after a failure.
        boolean mayRun = journal.isDryRun() && !Collections.disjoint(hook.events(), AFTER_FAILURE);
        journal.putAside(
            (mayRun
                    ? foreseen(hook).with(Outcome.SKIPPED)
                    : Entry.about(hook.object(), Outcome.SKIPPED))
                .withMessage(SortedInput.reasonToSkip(hook.events())));
      }
    }

    planned.forEach(
        step ->
            run.precondition.checkHook(() -> foreseen(step.hook()).asHook(step.event()), false));
  }

  /** Starts these hooks, and waits for all of them to end. Throws if one fails. */
  void run(List<RunHook> group) {
    if (journal.isDryRun()) {
      run.within(
          () ->
              group.forEach(
                  step ->
                      finish(
                          step,
                          foreseen(step.hook())
                              .with(Entry.Flag.UNVALIDATED)
                              .withMessage(noteIfInUse(step.hook().object()).orElse("")))));
      return;
    }
    Map<RunHook, Entry> started = new LinkedHashMap<>();
    try (HookLogs logs = new HookLogs(run)) {
      group.forEach(step -> started.put(step, start(step)));
      started.values().stream()
          .map(entry -> entry.object().orElseThrow())
          .filter(HookRunner::runsPods)
          .forEach(logs::follow);
      // Helm waits only for Jobs and Pods, and Argo CD for any kind to be healthy.
      new ReadyWait(run, waits.forHooks(), Dependees.NONE)
          .awaitAll(
              group.stream()
                  .filter(step -> step.hook().ofArgo() || runsPods(step.hook().object()))
                  .map(step -> requireNonNull(started.get(step)).object().orElseThrow())
                  .toList(),
              waits
                  .readiness()
                  .with("Job.batch", HookRunner::jobHasEnded)
                  .with("Pod", HookRunner::podHasEnded),
              waits.limit(run.deadline()));
    } catch (KubeException e) {
      started.forEach((step, entry) -> finish(step, afterFailure(entry, e)));
      throw e;
    }
    started.forEach(this::finish);
  }

  void delete(List<Step.DeleteHook> batch) {
    for (Step.DeleteHook step : batch) {
      Entry entry = journal.get(step.run().key()).orElseThrow();
      if (!journal.isDryRun() && !entry.is(Entry.Flag.SETTLED)) {
        String outcome =
            run.settings
                .operations()
                .within(
                    run.deadline(),
                    () ->
                        delete(step.run(), entry.object().orElseThrow(), DeleteOptions.defaults()))
                .map(reason -> "not deleted, as " + reason)
                .orElse("deleted");
        journal.put(
            step.run().key(),
            entry
                .with(Entry.Flag.SETTLED)
                .withMessage(
                    entry.message().isEmpty() ? outcome : entry.message() + "; " + outcome));
      }
    }
  }

  /** The hook as it would be sent now. */
  private Entry foreseen(Hook hook) {
    KubeObject base =
        earlierRun(hook.object()).filter(live -> !isDeletedFirst(hook, live)).orElse(null);
    return described(new ObjectApplier(run.writes, rules).amended(hook.object(), base));
  }

  /** The report shows the hook's content, for a review. It is no difference from the cluster. */
  private Entry described(KubeObject sent) {
    Entries entries = new Entries(run.cluster, true, rules);
    Entry entry = entries.foreseen(sent, Outcome.CREATED, null);
    return entries.withDigest(entry.withDiff(entry.changes(), ""), sent, null);
  }

  /**
   * A Job or Pod that is left would count as this run's, or refuse the change, whatever the policy
   * says.
   */
  private boolean isDeletedFirst(Hook hook, KubeObject live) {
    return !rules.protection().holdsData(live.gvk())
        && (runsPods(live) || hook.policies().contains(Hook.DeletePolicy.BEFORE_HOOK_CREATION));
  }

  /**
   * The live object of a hook's name. Throws if it is someone else's, which the hook would
   * overwrite and then delete.
   */
  private Optional<KubeObject> earlierRun(KubeObject hook) {
    Optional<KubeObject> live =
        run.cluster
            .typeInAnyVersion(hook.gvk())
            .filter(type -> !isGenerated(hook))
            .flatMap(
                type ->
                    ResourceClient.of(run.cluster.connection(), type)
                        .beside(hook.ref())
                        .liveStateOf(hook));
    if (live.isEmpty() || Stage.of(hook.gvk()) == Stage.FOUNDATIONS) {
      return live;
    }
    new Membership(run.writes, rules)
        .holderOf(live.get())
        .ifPresent(
            holder -> {
              throw Membership.refusal(holder, hook);
            });
    boolean isOurs =
        run.inventory.hasMember(live.get())
            || (sharesName(hook)
                && (rules.ownership().takesOver()
                    || (run.inventory.location().isEmpty()
                        && ManagedFields.isAppliedBy(live.get(), rules.fieldManager()))));
    if (!Annotations.isHook(live.get()) && !isOurs) {
      throw new InvalidInputException(
          hook
              + " is a hook, but an object with its name exists and is not a hook; rename the hook, or delete that object");
    }
    if (!Annotations.isHook(live.get()) && !rules.protection().holdsData(hook.gvk())) {
      KeepMarks.find(live.get(), KeepMarks.Purpose.HOOK)
          .ifPresent(
              mark -> {
                throw new InvalidInputException(
                    hook
                        + " is a hook, and would replace a member that has "
                        + mark
                        + "; rename the hook");
              });
    }
    return live;
  }

  private boolean sharesName(KubeObject hook) {
    return run.writes.members().stream()
        .map(Identity::of)
        .anyMatch(Identity.of(hook.ref())::equals);
  }

  private Entry start(RunHook step) {
    KubeObject given = step.hook().object();
    KubeObject object =
        isGenerated(given)
            ? given.withName(given.name() + UUID.randomUUID().toString().substring(0, 5))
            : given;
    try {
      return run.settings.operations().within(run.deadline(), () -> write(step, object));
    } catch (KubeException e) {
      finish(step, Entry.failed(object, e));
      throw e;
    }
  }

  private Entry write(RunHook step, KubeObject object) {
    run.progress.stage(step.event() + " hook " + object.ref());
    Optional<KubeObject> live = earlierRun(step.hook().object());
    Optional<String> leftAsItIs = live.flatMap(this::noteIfLeft);
    if (leftAsItIs.isPresent()) {
      return Entry.about(live.get(), Outcome.UNCHANGED)
          .withObject(live.get())
          .withMessage(leftAsItIs.get())
          .with(Entry.Flag.SETTLED);
    }
    if (live.isPresent()) {
      makeRoom(step, live.get());
    }
    boolean afterFailure =
        AFTER_FAILURE.stream().map(Event::toString).anyMatch(step.event()::equals);
    return new ObjectApplier(
            run.writes,
            rules,
            Marks.NONE,
            (desired, base) -> {
              run.precondition.checkHook(
                  () ->
                      described(desired.withName(step.hook().object().name())).asHook(step.event()),
                  afterFailure);
              return desired;
            })
        .apply(object);
  }

  /**
   * Empty if the hook is to replace the object that has its name. Otherwise the text is for the
   * report.
   */
  private Optional<String> noteIfLeft(KubeObject live) {
    // A namespace, CRD or claim that was there before serves the hook's purpose, and must not
    // become deletable.
    if (!Annotations.isHook(live) && rules.protection().holdsData(live.gvk())) {
      return Optional.of("");
    }
    return Annotations.isHook(live) ? noteIfInUse(live) : Optional.empty();
  }

  private Optional<String> noteIfInUse(KubeObject hook) {
    return run.hooksInUse.contains(Identity.of(hook.ref()))
        ? Optional.of(
            "kept from an earlier install, whose workloads may use its values; delete it to have it made again")
        : Optional.empty();
  }

  /** Deals with what has the hook's name: its last run, or a member. */
  private void makeRoom(RunHook step, KubeObject live) {
    if (!Annotations.isHook(live)) {
      run.inventory.beforeWrite();
      new Membership(run.writes, rules).beforeChange(live);
      journal.noteRead(new Journal.Read(live, Optional.of(live)));
      journal.noteRemoved(live.ref());
    }
    if (!runsPods(live)
        && !step.hook().policies().contains(Hook.DeletePolicy.BEFORE_HOOK_CREATION)) {
      return;
    }
    // Two runs of one task must not overlap, so the pods of an unfinished one go first.
    boolean isAtWork =
        live.gvk().groupKind().equals("Job.batch") && live.integer("status.active").orElse(0) > 0;
    delete(
            step,
            live,
            isAtWork
                ? DeleteOptions.defaults().with(Propagation.FOREGROUND)
                : DeleteOptions.defaults())
        .ifPresent(
            reason -> {
              if (runsPods(live)) {
                throw new KubeException(
                    live.ref()
                        + " is left from an earlier run, and is not deleted, as "
                        + reason
                        + "; delete it, so that the hook can run");
              }
              journal.warn(live.ref() + " was not deleted before it ran as a hook: " + reason);
            });
  }

  /** What became of a hook that was started, when its group has failed. */
  private static Entry afterFailure(Entry started, KubeException failure) {
    WaitReport seen =
        failure instanceof WaitFailedException e
            ? e.report()
            : failure instanceof WaitTimeoutException e ? e.report() : null;
    Verdict verdict =
        seen == null
            ? Verdict.pending("its outcome is not known")
            : seen.observations().stream()
                .filter(one -> one.ref().equals(started.ref()))
                .map(Observation::verdict)
                .findFirst()
                .orElse(Verdict.met(""));
    // One that is still at work when another fails has not failed itself.
    boolean failed = verdict.isFailed() || failure instanceof WaitTimeoutException;
    return verdict.isMet()
        ? started
        : started
            .with(failed ? Outcome.FAILED : Outcome.STARTED)
            .withFailure(failure)
            .withMessage(verdict.reason());
  }

  private void finish(RunHook step, Entry entry) {
    journal.put(step.key(), entry.asHook(step.event()));
    run.progress.done(entry.asHook(step.event()));
  }

  /**
   * Deletes through the guard, and waits until the object is gone. Returns why it stays instead.
   */
  private Optional<String> delete(RunHook step, KubeObject live, DeleteOptions options) {
    DeletePolicy policy =
        DeletePolicy.of(rules.protection().during(KeepMarks.Purpose.HOOK))
            .beforeWrite(run.inventory::beforeWrite)
            .unless(
                object ->
                    rules.protection().holdsData(object.gvk())
                        ? Optional.of("a " + object.kind() + " is never deleted as a hook")
                        : Optional.empty());
    List<KubeObject> staying =
        bystandersByEvent.computeIfAbsent(
            step.event(),
            event ->
                Bystanders.of(
                    hooks.stream().map(Hook::object).toList(),
                    run.writes.members(),
                    run.cluster,
                    journal));
    Entry deleted = Deleter.deleteOne(run.cluster, options, journal, live, staying, policy);
    if (deleted.outcome() == Outcome.DELETING) {
      waits.waiter().get().await(live, Conditions.deleted(), waits.limit(run.deadline()));
    }
    return deleted.outcome() == Outcome.SKIPPED ? Optional.of(deleted.message()) : Optional.empty();
  }

  /** A Job that is suspended counts as ready, but has not run. */
  private static Assessment jobHasEnded(KubeObject job) {
    Assessment usual = Readiness.standard().assess(job);
    return usual.state() != State.CURRENT || JobOutcome.of(job).isPresent()
        ? usual
        : Assessment.inProgress("it has not completed: " + usual.reason());
  }

  private static boolean isGenerated(KubeObject hook) {
    return hook.string("metadata.generateName").equals(Optional.of(hook.name()));
  }

  private static boolean runsPods(KubeObject object) {
    return Set.of("Job.batch", "Pod").contains(object.gvk().groupKind());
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
