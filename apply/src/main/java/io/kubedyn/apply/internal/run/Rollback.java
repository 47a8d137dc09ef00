package io.kubedyn.apply.internal.run;

import static java.util.Objects.requireNonNull;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.steps.Executor;
import io.kubedyn.apply.internal.steps.RollbackPlanner;
import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.apply.internal.steps.StepGraph;
import io.kubedyn.apply.internal.write.MemoryBudget;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.delete.internal.guard.Bystanders;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Undoes one failed apply, from what it read before it wrote. For one use. */
final class Rollback {
  private final Execution run;
  private final Journal failed;
  private final Journal journal;
  private final RunSettings settings;
  private final WriteRules rules;
  private final MemoryBudget room = new MemoryBudget();

  /** For all the waits between the writes together. */
  private final Deadline forWaves;

  Rollback(Execution run, Journal failed) {
    this.run = run;
    this.failed = failed;
    this.journal = run.journal;
    this.settings = run.settings;
    this.rules = settings.writes();
    this.forWaves = Deadline.after(settings.timeout());
  }

  /** A failure goes into the journal, since the caller has the first one to throw. */
  void run(List<ObjectRef> members, List<Hook> hooks) {
    failed.entries().stream()
        .filter(entry -> !entry.hook().isEmpty() && entry.outcome() != Outcome.NOT_ATTEMPTED)
        .forEach(
            hook ->
                journal.putAside(
                    skipped(hook, "what a hook did cannot be undone").asHook(hook.hook())));
    try {
      undo(
          settings.operations().within(run.deadline(), () -> WritesToUndo.of(run, failed, members)),
          hooks);
    } catch (KubeException e) {
      journal.fail(e);
    }
    try {
      // What could not be put back is left for the next rollback.
      if (journal.firstFailure().stream()
          .allMatch(
              failure ->
                  failure instanceof WaitTimeoutException
                      || failure instanceof WaitFailedException)) {
        run.renewDeadline();
        run.within(run.inventory.undoLog()::end);
      }
    } catch (KubeException e) {
      journal.warn("the saved states are left until the next apply: " + e.getMessage());
    }
  }

  private void undo(Journal writes, List<Hook> hooks) {
    StepGraph graph =
        RollbackPlanner.plan(
            writes, hooks, settings::orderOf, settings.waits().readyTimeout().isPresent());
    Map<Identity, Entry> written = new HashMap<>();
    writes.entries().stream()
        .filter(Entry::isOfMember)
        .forEach(entry -> written.put(Identity.of(entry.ref()), entry));
    List<ObjectRef> due = graph.steps().stream().flatMap(step -> step.members().stream()).toList();
    if (due.isEmpty()) {
      return;
    }
    Function<ObjectRef, Entry> entryOf = ref -> requireNonNull(written.get(Identity.of(ref)));

    run.announce(graph, ref -> entryOf.apply(ref).outcome() != Outcome.FAILED);
    run.progress.add(due.size());
    run.within(() -> run.progress.stage("rolling back"));
    run.run(
        graph,
        new Executor()
            .on(
                Step.Restore.class,
                batch ->
                    run.within(
                        () ->
                            settings
                                .operations()
                                .forEach(
                                    batch,
                                    step ->
                                        new Restoration(
                                                run,
                                                step,
                                                writes.wasRemoved(step.before().ref()),
                                                room)
                                            .run()
                                            .ifPresent(this::record))))
            .on(
                Step.Delete.class,
                batch ->
                    run.within(
                        () ->
                            batch.forEach(
                                step -> delete(step.members().stream().map(entryOf).toList()))))
            .onSome(Step.Await.class, this::await)
            // One object that cannot be put back must not keep the others on the failed version.
            .onlyIf(
                step ->
                    journal.firstFailure().isEmpty()
                        || !(step instanceof Step.RunHook || isLastWait(step))));
  }

  /**
   * A wave that does not become ready delays the later ones. It neither stops them nor uses up the
   * time for their writes.
   */
  private List<Step.Await> await(List<Step.Await> batch) {
    ReadyWait waits = new ReadyWait(run, settings.waits(), Dependees.NONE);
    if (isLastWait(batch.get(0))) {
      return waits.await(batch, Duration.ZERO);
    }
    try {
      return run.besideTheDeadline(() -> waits.await(batch, settings.waits().limit(forWaves)));
    } catch (KubeException e) {
      if (!run.mayGoOnAfter(e)) {
        throw e;
      }
      journal.warn("went on without waiting further: " + e.getMessage());
      return batch;
    }
  }

  private static boolean isLastWait(Step step) {
    return step instanceof Step.Await await && await.reason() == Step.Await.Reason.END;
  }

  private void delete(List<Entry> created) {
    List<KubeObject> going = new ArrayList<>();
    for (Entry entry : created) {
      if (!entry.is(Entry.Flag.BRAND_NEW)) {
        record(skipped(entry, "it is not known to have been created by this apply"));
      } else if (!run.inventory.undoLog().isAdded(entry.ref())
          && !run.inventory.isRecord(entry.ref())) {
        record(
            skipped(entry, "the former version holds it too, and its former state is not known"));
      } else {
        going.add(entry.object().orElseThrow());
      }
    }
    if (!going.isEmpty()) {
      new Deleter(
              new DeleteRun(
                  run.cluster,
                  DeleteOptions.defaults(),
                  journal,
                  (object, entry) -> run.progress.done(entry)))
          .delete(
              going,
              Bystanders.of(going, run.writes.members(), run.cluster, journal),
              settings
                  .deleting(KeepMarks.Purpose.UNINSTALL)
                  .inOrder(settings::orderOf)
                  .beforeWrite(run.inventory::beforeWrite)
                  .unless(this::reasonToKeep));
    }
  }

  private Optional<String> reasonToKeep(KubeObject object) {
    if (run.inventory.isRecord(object.ref()) || run.inventory.isHome(object.ref())) {
      return Optional.of("the prune set is recorded there");
    }
    if (ManagedFields.othersOwnData(object, rules.fieldManager())) {
      return Optional.of("another manager has put data in it");
    }
    return ManagedFields.isAppliedBy(object, rules.fieldManager())
        ? Optional.empty()
        : Optional.of("another manager has taken it over");
  }

  private static Entry skipped(Entry written, String why) {
    return Entry.of(written.ref(), Outcome.SKIPPED).withOrigin(written.origin()).withMessage(why);
  }

  private void record(Entry entry) {
    journal.put(entry);
    run.progress.done(entry);
  }
}
