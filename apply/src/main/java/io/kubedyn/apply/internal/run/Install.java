package io.kubedyn.apply.internal.run;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Input;
import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.apply.internal.input.Preflight;
import io.kubedyn.apply.internal.input.RuleCheck;
import io.kubedyn.apply.internal.inventory.Found;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.steps.Executor;
import io.kubedyn.apply.internal.steps.HookPlanner;
import io.kubedyn.apply.internal.steps.InstallPlanner;
import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.apply.internal.steps.StepGraph;
import io.kubedyn.apply.internal.steps.Transition;
import io.kubedyn.apply.internal.write.Membership;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.internal.fields.ScaleDown;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One install or upgrade, without its prune: check the input, record it in the inventory, plan, run
 * the plan, and after a failure undo it.
 */
final class Install {
  private final RunSettings settings;
  private final Inventory inventory;
  private final Journal journal;
  private final List<Entry> earlier;
  private final Input input;
  private final List<ObjectRef> members;
  private final Execution run;
  private final MemberWriter writer;

  /** Whether the checks have passed, so that something may have been written. */
  private boolean begun;

  private Transition transition = Transition.UPGRADE;
  private Dependees dependees = Dependees.NONE;

  /**
   * Checks the input.
   *
   * @param earlier the members that a plan's earlier phases applied in the same target
   * @throws KubeException if the input has a fault
   */
  Install(
      RunSettings settings,
      List<KubeObject> objects,
      Inventory inventory,
      Precondition precondition,
      List<Entry> earlier,
      DryRunState dryRunState,
      Journal journal,
      Deadline deadline) {
    this.settings = settings;
    this.inventory = inventory;
    this.journal = journal;
    this.earlier = earlier;
    this.input = check(objects, deadline);
    this.members = Stream.concat(earlier.stream().map(Entry::ref), input.refs().stream()).toList();
    this.run = new Execution(settings, input, members, inventory, precondition, journal, deadline);
    this.writer =
        new MemberWriter(
            run,
            input.members(),
            (desired, live) -> {
              if (settings.dryRun() || settings.rollsBack()) {
                journal.noteRead(new Journal.Read(desired, live));
              }
              return precondition.check(desired, live);
            },
            dryRunState);
    run.progress.add(input.members().size());
  }

  /** Returns only if every member was applied. */
  void run() {
    try {
      run.within(this::prepare);
      StepGraph graph =
          InstallPlanner.plan(
              input, transition, missingFoundations(), settings.waits().readyTimeout().isPresent());
      run.announce(graph, member -> true);
      run.checkHooks(graph);
      ReadyWait waits = new ReadyWait(run, settings.waits(), dependees);
      run.run(
          graph,
          new Executor()
              .on(Step.Apply.class, batch -> apply(batch.stream().map(Step.Apply::member).toList()))
              .onSome(
                  Step.Await.class,
                  batch ->
                      waits.await(
                          batch,
                          batch.get(0).reason() == Step.Await.Reason.END
                              ? run.deadline().remaining()
                              : settings.waits().limit(run.deadline())))
              .onlyIf(this::mayRun));
      journal.entries().stream()
          .filter(entry -> entry.outcome() == Outcome.NOT_ATTEMPTED)
          .findFirst()
          .ifPresent(
              entry -> {
                throw new KubeException("the apply ended with no outcome for " + entry.ref());
              });
    } catch (KubeException e) {
      input.refs().forEach(ref -> journal.expect(ref, ""));
      boolean wasInterrupted =
          settings.undo() == RunSettings.Undo.ON_FAILURE_OR_INTERRUPT && Thread.interrupted();
      try {
        if (begun && (wasInterrupted ? run.mayGoOn() : run.mayGoOnAfter(e) && hasWritten())) {
          afterFailure();
        }
      } finally {
        if (wasInterrupted) {
          Thread.currentThread().interrupt();
        }
      }
      throw e;
    }
  }

  private boolean hasWritten() {
    return journal.entries().stream()
        .map(Entry::outcome)
        .anyMatch(outcome -> outcome.isApplied() || outcome.isFailure());
  }

  private void prepare() {
    for (Hook hook : input.hooks()) {
      if (inventory.isRecord(hook.object().ref())) {
        throw new InvalidInputException(
            hook.object()
                + " is a hook, and has the name of the parent of "
                + inventory
                + "; rename the set");
      }
    }
    inventory.open(input.refs(), run.progress::waiting);
    new RuleCheck(run.cluster, settings.writes(), settings.others()).run(input);
    dependees = Dependees.find(run, input, earlier);
    // A dry run writes nothing anyway, and continueOnError asks for all that can be done.
    Found found = writer.readAll(!settings.dryRun() && !settings.continuesOnError());
    if (settings.rollsBack()) {
      inventory.undoLog().begin();
    }
    begun = true;
    if (inventory.cover(
        input.refs(),
        found,
        settings.writes().fieldManager(),
        run.progress::waiting,
        this::writeHome)) {
      writer.distrustReads();
    }
    // What an unfinished uninstall has backed up is out of date from now on.
    UninstallRecord.of(settings, inventory, input.hooks(), new Journal(journal.isDryRun()))
        .ifPresent(UninstallRecord::delete);
    boolean isInstall =
        inventory
            .isInstall()
            .orElseGet(() -> found.installed().isEmpty() && !hasEarlierPhaseFoundMembers());
    transition = settings.transition().orElse(isInstall ? Transition.INSTALL : Transition.UPGRADE);
    if (transition == Transition.INSTALL) {
      run.hooksInUse = HooksInUse.find(run, input);
    }
  }

  private boolean hasEarlierPhaseFoundMembers() {
    Membership membership = new Membership(run.writes, settings.writes());
    return earlier.stream()
        .filter(entry -> entry.outcome() != Outcome.CREATED)
        .flatMap(entry -> entry.object().stream())
        .anyMatch(live -> membership.showsInstall(live, live));
  }

  private void apply(List<Member> batch) {
    writer.apply(batch);
    if (transition == Transition.ROLLBACK) {
      run.within(() -> batch.forEach(this::finishRollback));
    }
  }

  private void finishRollback(Member member) {
    Optional<Entry> entry = journal.get(Journal.Key.of(member.ref()));
    entry
        .flatMap(Entry::object)
        .map(
            restored ->
                Stream.concat(
                        ScaleDown.note(restored, member.object()).stream(),
                        settings.dryRun()
                            ? Stream.<String>empty()
                            : StuckPods.replace(run, restored).stream())
                    .toList())
        .filter(notes -> !notes.isEmpty())
        .ifPresent(notes -> journal.put(entry.orElseThrow().withMessage(String.join("; ", notes))));
  }

  private boolean mayRun(Step step) {
    if (step instanceof Step.Apply) {
      return true;
    }
    writer.distrustReads();
    return journal.firstFailure().isEmpty();
  }

  private Input check(List<KubeObject> objects, Deadline deadline) {
    Input checked;
    try {
      checked =
          settings
              .operations()
              .within(
                  deadline,
                  () ->
                      Preflight.check(
                          settings.cluster(),
                          objects,
                          settings.order(),
                          settings.writes(),
                          journal));
    } catch (KubeException e) {
      objects.forEach(object -> journal.expect(object.ref(), ""));
      throw e;
    }
    if (journal.firstFailure().isPresent()) {
      checked.refs().forEach(ref -> journal.expect(ref, ""));
      journal.throwFirstFailure();
    }
    return checked;
  }

  /** Applies the input's part of what the inventory is stored in. */
  private void writeHome() {
    for (Predicate<ObjectRef> part :
        List.<Predicate<ObjectRef>>of(inventory::isHome, inventory::isRecord)) {
      writer.apply(input.members().stream().filter(member -> part.test(member.ref())).toList());
    }
    journal.throwFirstFailure();
  }

  private List<Member> missingFoundations() {
    return settings
        .operations()
        .within(
            run.deadline(),
            () ->
                settings
                    .operations()
                    .map(
                        InstallPlanner.foundations(input, transition),
                        member ->
                            Optional.of(member)
                                .filter(
                                    wanted ->
                                        run.cluster
                                            .client(wanted.ref())
                                            .metadataOnly()
                                            .get(wanted.ref().name())
                                            .isEmpty()))
                    .stream()
                    .flatMap(Optional::stream)
                    .toList());
  }

  /**
   * Runs Argo CD's SyncFail hooks, and the rollback. Their own failures are in the report, and do
   * not replace the first.
   */
  private void afterFailure() {
    try {
      run.renewDeadline();
      run.run(HookPlanner.plan(input.hooks(), Set.of(Hook.Event.SYNC_FAIL)), new Executor());
    } catch (KubeException e) {
      journal.warn("after the failure: " + e.getMessage());
    }
    if (settings.rollsBack()) {
      Execution undo =
          new Execution(
              settings,
              input,
              members,
              inventory,
              run.precondition,
              journal.beginRollback(),
              Deadline.after(settings.timeout()));
      new Rollback(undo, journal)
          .run(
              Stream.concat(
                      input.refs().stream(),
                      input.hooks().stream().map(hook -> hook.object().ref()))
                  .toList(),
              transition == Transition.INSTALL ? List.of() : input.hooks());
    }
  }
}
