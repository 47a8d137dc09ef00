package io.kubedyn.apply.internal.run;

import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.apply.internal.write.IrreversibleChanges;
import io.kubedyn.apply.internal.write.Match;
import io.kubedyn.apply.internal.write.MemoryBudget;
import io.kubedyn.apply.internal.write.ObjectApplier;
import io.kubedyn.apply.internal.write.ObjectRules;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.fields.OwnedFields;
import io.kubedyn.internal.fields.PreviousState;
import io.kubedyn.internal.fields.ScaleDown;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Bundle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts one object back as it was before a failed apply. For one use. */
final class Restoration {
  private final Execution run;
  private final WriteRules rules;
  private final KubeObject before;
  private final KubeObject baseline;
  private final Entry written;
  private final boolean wasRemoved;
  private final MemoryBudget room;
  private final List<String> notes = new ArrayList<>();

  /**
   * {@code wasRemoved} says that the apply deleted the object, and may not have created it again.
   */
  Restoration(Execution run, Step.Restore step, boolean wasRemoved, MemoryBudget room) {
    this.run = run;
    this.rules = run.settings.writes();
    this.before = step.before().object();
    this.baseline = rules.adoption().migrated(before);
    this.written = step.written();
    this.wasRemoved = wasRemoved && written.object().isEmpty();
    this.room = room;
  }

  /** Returns the object's line; empty if the write was refused, and so has left nothing to undo. */
  Optional<Entry> run() {
    boolean wasRefused = written.outcome() == Outcome.FAILED;
    if (before.gvk().groupKind().equals(Bundle.CRD)) {
      return wasRefused
          ? Optional.empty()
          : Optional.of(
              Entry.skipped(
                  before,
                  "a CRD is not rolled back, since stored objects may need its new schema"));
    }
    try {
      Entry restored = room.spend(before, this::restore);
      ScaleDown.note(restored.object().orElseThrow(), before).ifPresent(notes::add);
      notes.addAll(StuckPods.replace(run, restored.object().orElseThrow()));
      return Optional.of(restored.withMessage(String.join("; ", notes)))
          .filter(entry -> !wasRefused || entry.outcome() != Outcome.UNCHANGED);
    } catch (NotOurs e) {
      return Optional.of(Entry.skipped(before, "someone else has deleted or replaced it"));
    } catch (KubeException e) {
      return Optional.of(Entry.failed(before, e));
    }
  }

  private Entry restore() {
    Entry restored;
    try {
      restored = apply(true);
    } catch (StatusException e) {
      if (!ServerMessages.isAllocated(e.status().message())) {
        throw e;
      }
      restored = apply(false);
      notes.add("its former port or address is taken, so it has another");
    }
    KubeObject stored = restored.object().orElseThrow();
    if (!PreviousState.withFormerOwners(before, stored, rules.fieldManager()).equals(stored)) {
      Edits.untilWritten(
          run.cluster.connection(),
          run.cluster
              .client(before.ref())
              .fieldManager(rules.fieldManager())
              .beforeEachWrite(run.inventory::beforeWrite),
          before.name(),
          live -> PreviousState.withFormerOwners(before, live, rules.fieldManager()));
    }
    return restored;
  }

  private Entry apply(boolean withAllocations) {
    // An immutable field can only be put back in the way in which it was changed. What the apply
    // itself has started may be stopped.
    List<Match> recreated =
        written.is(Entry.Flag.RECREATED)
                || wasRemoved
                || (written.outcome() == Outcome.FAILED && rules.objects().mayRecreate(before))
            ? Settings.plus(
                rules.objects().recreated(),
                new Match(
                    object -> true,
                    Optional.of(KindName.of(before.gvk().groupKind()))
                        .filter(kind -> written.is(Entry.Flag.RECREATED)),
                    Optional.empty()))
            : List.of();
    ObjectRules only =
        new ObjectRules(
            List.of(
                (object, live) -> previousState(live, withAllocations),
                (former, live) ->
                    IrreversibleChanges.keptIn(former, live, rules.protection().allowDataLoss())),
            rules.objects().leftToOthers(),
            List.of(),
            List.of(),
            recreated,
            List.of());
    String set =
        OwnedFields.ownedPart(baseline, rules.fieldManager()).labels().get(SetMarks.PART_OF);
    return new ObjectApplier(
            run.writes,
            rules.forRestoring(only),
            (object, live) -> set == null ? object : object.withLabel(SetMarks.PART_OF, set),
            (desired, live) -> {
              if (live.map(found -> !isOurs(found)).orElse(!wasRemoved)) {
                throw new NotOurs();
              }
              return desired;
            })
        .apply(before);
  }

  private boolean isOurs(KubeObject live) {
    return live.uid().equals(written.object().orElse(before).uid())
        || (wasRemoved && ManagedFields.isAppliedBy(live, rules.fieldManager()));
  }

  private KubeObject previousState(Optional<KubeObject> live, boolean withAllocations) {
    PreviousState previous =
        PreviousState.of(
            baseline,
            live.orElse(null),
            rules.fieldManager(),
            run.cluster.mapper().resolve(before.gvk()));
    notes.clear();
    notes.addAll(previous.notes());
    return withAllocations
        ? PreviousState.withAllocations(previous.object(), before, live)
        : previous.object();
  }

  private static final class NotOurs extends RuntimeException {}
}
