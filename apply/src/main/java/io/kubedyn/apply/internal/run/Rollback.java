package io.kubedyn.apply.internal.run;

import static java.util.Objects.requireNonNull;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.steps.Executor;
import io.kubedyn.apply.internal.steps.RollbackPlanner;
import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.apply.internal.steps.StepGraph;
import io.kubedyn.apply.internal.write.ObjectApplier;
import io.kubedyn.apply.internal.write.ObjectRules;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.delete.internal.guard.Bystanders;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.fields.OwnedFields;
import io.kubedyn.internal.fields.PreviousState;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Undoes one failed apply, from what it read before it wrote. For one use. */
final class Rollback {
  private final Execution run;
  private final Journal failed;
  private final Journal journal;
  private final RunSettings settings;
  private final WriteRules rules;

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
  void run(List<Hook> hooks) {
    failed.entries().stream()
        .filter(entry -> !entry.hook().isEmpty() && entry.outcome() != Outcome.NOT_ATTEMPTED)
        .forEach(hook -> journal.putAside(skipped(hook, "what a hook did cannot be undone")));
    StepGraph graph =
        RollbackPlanner.plan(
            failed, hooks, settings::orderOf, settings.waits().readyTimeout().isPresent());
    Map<Identity, Entry> written = new HashMap<>();
    failed.entries().stream()
        .filter(Entry::isOfMember)
        .forEach(entry -> written.put(Identity.of(entry.ref()), entry));
    List<ObjectRef> due = graph.steps().stream().flatMap(step -> step.members().stream()).toList();
    if (due.isEmpty()) {
      return;
    }
    Function<ObjectRef, Entry> entryOf = ref -> requireNonNull(written.get(Identity.of(ref)));

    run.announce(graph, ref -> entryOf.apply(ref).outcome() != Outcome.FAILED);
    run.progress.add(due.size());
    try {
      run.within(() -> run.progress.stage("rolling back"));
      run.run(
          graph,
          new Executor()
              .on(
                  Step.Restore.class,
                  batch -> run.within(() -> settings.operations().forEach(batch, this::restore)))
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
    } catch (KubeException e) {
      journal.fail(e);
    }
  }

  /**
   * A wave that does not become ready delays the later ones. It neither stops them nor uses up the
   * time for their writes.
   */
  private List<Step.Await> await(List<Step.Await> batch) {
    ReadyWait waits = new ReadyWait(run, List.of());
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

  private void restore(Step.Restore step) {
    KubeObject before = step.before().object();
    Entry written = step.written();
    boolean wasRefused = written.outcome() == Outcome.FAILED;
    if (before.gvk().groupKind().equals(Bundle.CRD)) {
      if (!wasRefused) {
        record(
            Entry.skipped(
                before, "a CRD is not rolled back, since stored objects may need its new schema"));
      }
      return;
    }
    // An immutable field can only be put back in the way in which it was changed.
    boolean replaced =
        written.is(Entry.Flag.RECREATED) || (wasRefused && rules.objects().mayRecreate(before));
    Optional<String> uid = written.object().orElse(before).uid();
    KubeObject baseline = rules.adoption().migrated(before);
    AtomicReference<List<String>> notes = new AtomicReference<>(List.of());
    BiFunction<KubeObject, Optional<KubeObject>, KubeObject> previousState =
        (object, live) -> {
          if (live.isEmpty() ? !replaced : !live.get().uid().equals(uid)) {
            throw new NotOurs();
          }
          PreviousState previous =
              PreviousState.of(
                  baseline,
                  live.orElse(null),
                  rules.fieldManager(),
                  run.cluster.mapper().resolve(before.gvk()));
          notes.set(previous.notes());
          return previous.object();
        };
    String set =
        OwnedFields.ownedPart(baseline, rules.fieldManager()).labels().get(SetMarks.PART_OF);
    ObjectRules only =
        new ObjectRules(
            List.of(previousState),
            List.of(),
            List.of(),
            List.of(),
            replaced ? rules.objects().recreated() : List.of(),
            List.of());
    try {
      Entry restored =
          new ObjectApplier(
                  run.writes,
                  rules.forRestoring(only),
                  (object, live) -> set == null ? object : object.withLabel(SetMarks.PART_OF, set),
                  Precondition.NONE)
              .apply(before);
      restored.object().ifPresent(stored -> handBack(before, stored));
      // A write that the server refused has left nothing to undo.
      if (!wasRefused || restored.outcome() != Outcome.UNCHANGED) {
        record(restored.withMessage(String.join("; ", notes.get())));
      }
    } catch (NotOurs e) {
      record(Entry.skipped(before, "someone else has deleted or replaced it"));
    } catch (KubeException e) {
      record(Entry.failed(before, e));
    }
  }

  private void handBack(KubeObject before, KubeObject restored) {
    if (!PreviousState.withFormerOwners(before, restored, rules.fieldManager()).equals(restored)) {
      Edits.untilWritten(
          run.cluster.connection(),
          run.cluster
              .client(before.ref())
              .fieldManager(rules.fieldManager())
              .beforeEachWrite(run.inventory::beforeWrite),
          before.name(),
          live -> PreviousState.withFormerOwners(before, live, rules.fieldManager()));
    }
  }

  private void delete(List<Entry> created) {
    List<KubeObject> going = new ArrayList<>();
    for (Entry entry : created) {
      if (entry.is(Entry.Flag.BRAND_NEW)) {
        going.add(entry.object().orElseThrow());
      } else if (entry.failure().filter(StatusException.class::isInstance).isEmpty()) {
        record(skipped(entry, "it is not known to have been created by this apply"));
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

  private static final class NotOurs extends RuntimeException {}
}
