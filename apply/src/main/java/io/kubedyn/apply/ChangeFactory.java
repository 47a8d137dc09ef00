package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.delete.internal.run.DeleteLog;
import io.kubedyn.internal.fields.Diff;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.fields.OwnedFields;
import java.util.List;
import javax.annotation.Nullable;

/** Turns an object's states before and after into its line of the report. */
final class ChangeFactory {
  record Written(KubeObject object, boolean created, List<String> warnings) {}

  private final ApplySettings settings;

  ChangeFactory(ApplySettings settings) {
    this.settings = settings;
  }

  Change unchanged(KubeObject desired, KubeObject live) {
    return Change.about(desired, Action.UNCHANGED).withObject(live);
  }

  Change created(KubeObject desired, Written written) {
    // What was asked for, since the server's defaults and allocations are noise.
    Change created =
        settings.dryRun
            ? foreseen(desired, Action.CREATED, null)
            : Change.about(desired, Action.CREATED);
    return created
        .brandNew(written.created())
        .withObject(written.object())
        .withWarnings(written.warnings())
        .withGenerationRose(written.object().generation().isPresent());
  }

  /** {@code differs} is for a difference outside our manager's fields, such as a repair. */
  Change updated(
      KubeObject desired, KubeObject before, Written written, ResourceType type, boolean differs) {
    KubeObject after = written.object();
    if (written.created() || !before.uid().equals(after.uid())) {
      return created(desired, written);
    }

    boolean changed =
        differs
            || OwnedFields.changed(
                settings.adoption().migrated(before), after, settings.fieldManager, type);
    List<FieldMove> moves =
        ManagedFields.moves(before, after, settings.fieldManager).stream()
            .map(move -> new FieldMove(move.path(), move.from(), move.to()))
            .toList();
    Change change =
        Change.about(desired, changed || !moves.isEmpty() ? Action.CONFIGURED : Action.UNCHANGED)
            .withObject(after)
            .withWarnings(written.warnings())
            .withMoves(moves);
    if (!changed) {
      return change;
    }
    boolean ownStatus =
        desired.get("status").isPresent() && !type.subresources().contains("status");
    Diff diff =
        ownStatus
            ? new Diff(desired.ref(), before, after)
            : new Diff(desired.ref(), before.without("status"), after.without("status"));
    return described(change, diff)
        .withGenerationRose(after.generation().orElse(0) > before.generation().orElse(0));
  }

  /** For a dry run that has no answer of the server to show. */
  Change foreseen(KubeObject desired, Action action, @Nullable KubeObject live) {
    return described(
        Change.about(desired, action),
        new Diff(
            desired.ref(),
            live == null ? null : OwnedFields.ownedPart(live, settings.fieldManager),
            desired.without("status")));
  }

  Change pruned(KubeObject live) {
    Change change = Change.about(live, Action.PRUNED);
    return settings.dryRun
        ? described(change, new Diff(live.ref(), live.without("status"), null))
            .withSecretDigest(new SecretDigests(settings.cluster).of(null, live))
        : change;
  }

  Change removed(DeleteLog.Entry entry) {
    return switch (entry.outcome()) {
      case DELETED, DELETING -> pruned(entry.object());
      case ABSENT -> Change.skipped(entry.object(), "it was already gone");
      case SKIPPED -> Change.skipped(entry.object(), entry.reason());
      case FAILED -> Change.failed(entry.object(), requireNonNull(entry.failure()));
    };
  }

  private Change described(Change change, Diff diff) {
    return change.withDiff(
        diff.fields().stream()
            .map(field -> new FieldChange(field.path(), field.before(), field.after()))
            .toList(),
        settings.dryRun ? diff.unified(settings.operations().deadline()) : "");
  }
}
