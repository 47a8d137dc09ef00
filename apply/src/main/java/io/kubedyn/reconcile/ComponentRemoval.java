package io.kubedyn.reconcile;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.delete.internal.request.ConditionalDelete;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.internal.retry.Races;
import io.kubedyn.reconcile.ComponentResult.Outcome;
import io.kubedyn.sweep.Gap;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * Removes one component: a disabled one, one of an owner that is being deleted, or one that is no
 * longer declared.
 */
final class ComponentRemoval {
  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final KubeObject wanted;
  private final ResourceClient client;
  private final String why;
  private final boolean outlasted;
  private final DeleteOptions options;

  /**
   * {@code outlasted} is whether the removal of something else waits for it, in which case its pods
   * must be gone too.
   */
  ComponentRemoval(
      ReconcileSettings settings,
      PassReads reads,
      Owner owner,
      KubeObject placed,
      ResourceType type,
      String why,
      boolean outlasted) {
    this.settings = settings;
    this.reads = reads;
    this.owner = owner;
    this.wanted = placed;
    this.why = why;
    this.outlasted = outlasted;
    this.client = ResourceClient.of(settings.cluster.connection(), type).beside(placed.ref());
    boolean mayRunPods =
        EnumSet.of(Stage.WORKLOADS, Stage.CUSTOM_RESOURCES).contains(Stage.of(type.gvk()));
    this.options =
        outlasted && mayRunPods
            ? DeleteOptions.of(Propagation.FOREGROUND)
            : DeleteOptions.defaults();
  }

  /** To disable a component is to name it, so no guard applies. */
  ComponentResult ofDisabled() {
    // Without a cache, the caller answers for how fresh its owner is.
    return remove(live -> settings.cache != null && isOwnerStale() ? staleOwner() : delete(live));
  }

  ComponentResult ofTerminatingOwner() {
    return remove(
        live -> {
          Optional<String> mark = KeepMarks.find(live, KeepMarks.Purpose.UNINSTALL);
          return mark.isEmpty() ? delete(live) : kept(live, "it has " + mark.get());
        });
  }

  private ComponentResult kept(KubeObject live, String reason) {
    // The garbage collector would take it with its owner.
    if (owner.object.isBeingDeleted()) {
      reads.writing(
          live.ref(), () -> Edits.write(client, live, OwnerMarks.unmarked(live)), Optional::of);
    }
    return result(Outcome.SKIPPED, true, why + ", but " + reason, live);
  }

  private boolean isOwnerStale() {
    return owner
        .confirm()
        .filter(now -> now.generation().equals(owner.object.generation()) || now.isBeingDeleted())
        .isEmpty();
  }

  private ComponentResult staleOwner() {
    return result(Outcome.BLOCKED, false, "its owner has changed since it was read", null);
  }

  /** The result has the object only if the guard keeps it. */
  ComponentResult ofFormer(List<KubeObject> staying) {
    Protection protection =
        new Protection(KeepMarks.Purpose.PRUNE, settings.allowDataLoss, List.of());
    return remove(
        live -> {
          Optional<String> kept = protection.reason(live);
          if (kept.isPresent()) {
            return kept(live, kept.get());
          }
          if (isOwnerStale()) {
            return staleOwner();
          }
          Journal journal = new Journal(false);
          DeletePolicy policy =
              DeletePolicy.of(protection)
                  .unless(
                      object ->
                          owner.marks.owns(object)
                              ? Optional.empty()
                              : Optional.of("it is no longer this owner's"));
          Entry entry =
              reads.writing(
                  live.ref(),
                  () ->
                      Deleter.deleteOne(settings.cluster, options, journal, live, staying, policy),
                  done -> Optional.empty());
          String gaps =
              Gap.describe(journal.gaps()).stream().map(gap -> "; " + gap).collect(joining());
          return switch (entry.outcome()) {
            case SKIPPED -> kept(live, entry.message());
            case DELETING -> result(Outcome.DELETED, false, why + gaps, null);
            default -> result(Outcome.DELETED, true, why + gaps, null);
          };
        });
  }

  private ComponentResult remove(Function<KubeObject, ComponentResult> ours) {
    return Races.retry(
        settings.cluster.connection(),
        () -> {
          KubeObject live =
              reads.componentForSure(client, wanted, owner.marks::owns, outlasted).orElse(null);
          if (live == null) {
            return result(Outcome.UNCHANGED, true, why, null);
          }
          if (!owner.marks.owns(live)) {
            return result(
                Outcome.SKIPPED, true, why + ", and the live object is not this owner's", null);
          }
          return live.isBeingDeleted()
              ? result(Outcome.UNCHANGED, false, why + ", and still being deleted", null)
              : ours.apply(live);
        });
  }

  private ComponentResult delete(KubeObject live) {
    DeleteOutcome outcome =
        reads.writing(
            live.ref(),
            () -> ConditionalDelete.ifUnchanged(client, live, options),
            done -> Optional.empty());
    return result(
        outcome == DeleteOutcome.ABSENT ? Outcome.UNCHANGED : Outcome.DELETED,
        outcome != DeleteOutcome.DELETING,
        why,
        null);
  }

  private ComponentResult result(
      Outcome outcome, boolean ready, String reason, @Nullable KubeObject object) {
    return new ComponentResult(wanted, outcome, ready, reason, object, null);
  }
}
