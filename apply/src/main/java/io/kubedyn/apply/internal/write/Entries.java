package io.kubedyn.apply.internal.write;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.internal.fields.Diff;
import io.kubedyn.internal.fields.LocalApply;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.fields.OwnedFields;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.order.Bundle;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** Turns an object's states before and after into its line of the journal. */
public final class Entries {
  record Written(KubeObject object, boolean created, List<String> warnings) {}

  private final Cluster cluster;
  private final boolean dryRun;
  private final WriteRules rules;

  public Entries(Cluster cluster, boolean dryRun, WriteRules rules) {
    this.cluster = cluster;
    this.dryRun = dryRun;
    this.rules = rules;
  }

  Entry unchanged(KubeObject desired, KubeObject live) {
    return Entry.about(desired, Outcome.UNCHANGED).withObject(live);
  }

  Entry created(KubeObject desired, Written written) {
    // What was asked for, since the server's defaults and allocations are noise.
    Entry created =
        dryRun ? foreseen(desired, Outcome.CREATED, null) : Entry.about(desired, Outcome.CREATED);
    return created
        .with(Entry.Flag.BRAND_NEW, written.created())
        .withObject(written.object())
        .withWarnings(written.warnings())
        .with(Entry.Flag.GENERATION_ROSE, written.object().generation().isPresent());
  }

  /** {@code differs} is for a difference outside our manager's fields, such as a repair. */
  Entry updated(
      KubeObject desired, KubeObject before, Written written, ResourceType type, boolean differs) {
    KubeObject after = written.object();
    if (written.created() || !before.uid().equals(after.uid())) {
      return created(desired, written);
    }

    boolean changed =
        differs
            || OwnedFields.changed(
                rules.adoption().migrated(before), after, rules.fieldManager(), type);
    List<ManagedFields.Move> moves = ManagedFields.moves(before, after, rules.fieldManager());
    Entry entry =
        Entry.about(desired, changed || !moves.isEmpty() ? Outcome.CONFIGURED : Outcome.UNCHANGED)
            .withObject(after)
            .withWarnings(written.warnings())
            .withMoves(moves);
    if (!changed) {
      return entry;
    }
    boolean ownStatus =
        desired.get("status").isPresent() && !type.subresources().contains("status");
    Diff diff =
        ownStatus
            ? new Diff(desired.ref(), before, after)
            : new Diff(desired.ref(), before.without("status"), after.without("status"));
    boolean rose = after.generation().orElse(0) > before.generation().orElse(0);
    return described(entry, diff)
        .with(Entry.Flag.GENERATION_ROSE, rose)
        .withFormerSpec(
            rose && !before.gvk().groupKind().equals(Bundle.CRD)
                ? before.get("spec")
                : Optional.empty());
  }

  /** For a dry run that has no answer of the server to show. */
  public Entry foreseen(KubeObject desired, Outcome outcome, @Nullable KubeObject live) {
    return described(
        Entry.about(desired, outcome),
        new Diff(
            desired.ref(),
            live == null ? null : OwnedFields.ownedPart(live, rules.fieldManager()),
            desired.without("status")));
  }

  /**
   * For a dry run that cannot ask the server: what the apply would make of the live object, as far
   * as can be told here.
   */
  public Entry predicted(KubeObject desired, @Nullable KubeObject live) {
    Entry entry =
        live == null
            ? foreseen(desired, Outcome.CREATED, null)
            : described(
                Entry.about(desired, Outcome.CONFIGURED),
                new Diff(
                    desired.ref(),
                    live.without("status"),
                    new LocalApply(
                            desired,
                            live,
                            rules.fieldManager(),
                            cluster.mapper().resolve(live.gvk()))
                        .without(List.of())
                        .without("status")));
    return withDigest(entry.with(Entry.Flag.UNVALIDATED), desired, live);
  }

  /** The line of an object that a dry run would delete, with the content that would go. */
  public Entry wouldPrune(KubeObject live) {
    return withDigest(
        described(
            Entry.about(live, Outcome.DELETED), new Diff(live.ref(), live.without("status"), null)),
        null,
        live);
  }

  /** Lets a review tell one value of a Secret from another. */
  public Entry withDigest(Entry entry, @Nullable KubeObject desired, @Nullable KubeObject live) {
    return entry.withSecretDigest(
        rules.reviewKey().map(key -> SecretDigests.of(key, desired, live)).orElse(""));
  }

  private Entry described(Entry entry, Diff diff) {
    return entry.withDiff(
        diff.fields(), dryRun ? diff.unified(cluster.connection().operations().deadline()) : "");
  }
}
