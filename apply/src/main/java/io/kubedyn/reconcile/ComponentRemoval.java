package io.kubedyn.reconcile;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.delete.internal.guard.SharedLists;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.internal.retry.Races;
import io.kubedyn.reconcile.ComponentResult.Outcome;
import io.kubedyn.sweep.Gap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * Removes one component through the guard: one that is disabled or no longer declared, or whose
 * owner is being deleted.
 */
final class ComponentRemoval {
  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final KubeObject wanted;
  private final ResourceClient client;
  private final String why;
  private final boolean outlasted;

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
  }

  /**
   * The result has the object only if it is kept.
   *
   * @param objection a reason of the caller's to keep it
   */
  ComponentResult remove(
      List<KubeObject> staying,
      SharedLists lists,
      Function<KubeObject, Optional<String>> objection) {
    Protection protection = protection(settings, owner);
    return ifOurs(
        live ->
            protection
                .reason(live)
                .or(() -> objection.apply(live))
                .map(reason -> kept(live, reason))
                .orElseGet(
                    () ->
                        owner.isCurrent()
                            ? delete(live, staying, guard(settings, owner, lists))
                            : result(
                                Outcome.BLOCKED,
                                false,
                                "its owner has changed since it was read",
                                null)));
  }

  /**
   * The controller of a custom resource with a finalizer takes it down in its own order. A
   * foreground deletion would take the dependents away under that controller.
   */
  private DeleteOptions optionsFor(KubeObject live) {
    Stage stage = Stage.of(live.gvk());
    return outlasted
            && (stage == Stage.WORKLOADS
                || (stage == Stage.CUSTOM_RESOURCES && live.finalizers().isEmpty()))
        ? DeleteOptions.of(Propagation.FOREGROUND)
        : DeleteOptions.defaults();
  }

  /** A claim may have two components as its owners, and each must not count on the other. */
  static DeletePolicy guard(ReconcileSettings settings, Owner owner, SharedLists lists) {
    return DeletePolicy.of(protection(settings, owner))
        .forOwner(owner.object)
        .sharing(lists)
        .alongWith(owner.marks::owns)
        .unless(
            object ->
                owner.marks.owns(object)
                    ? Optional.empty()
                    : Optional.of("it is no longer this owner's"));
  }

  private static Protection protection(ReconcileSettings settings, Owner owner) {
    return settings.protection(
        owner.object.isBeingDeleted() ? KeepMarks.Purpose.UNINSTALL : KeepMarks.Purpose.PRUNE);
  }

  /** Takes the owner's marks off a component that outlives it. */
  ComponentResult release() {
    return ifOurs(live -> left(live, OwnerMarks.unmarked(live), why));
  }

  private ComponentResult delete(KubeObject live, List<KubeObject> staying, DeletePolicy policy) {
    Journal journal = new Journal(false);
    Entry entry =
        reads.writing(
            live.ref(),
            () ->
                Deleter.deleteOne(
                    settings.cluster, optionsFor(live), journal, live, staying, policy),
            done -> Optional.empty());
    String gaps = Gap.describe(journal.gaps()).stream().map(gap -> "; " + gap).collect(joining());
    return switch (entry.outcome()) {
      case SKIPPED -> kept(live, entry.message());
      case DELETING -> result(Outcome.DELETED, false, why + gaps, null);
      case ABSENT -> result(Outcome.UNCHANGED, true, why, null);
      default -> result(Outcome.DELETED, true, why + gaps, null);
    };
  }

  /**
   * The garbage collector must not take it with its owner, and there may be no pass between now and
   * then.
   */
  private ComponentResult kept(KubeObject live, String reason) {
    boolean isLastChance = owner.object.isBeingDeleted() && !settings.isFinalizing(owner.object);
    return left(
        live,
        isLastChance ? OwnerMarks.unmarked(live) : owner.marks.withoutReference(live),
        why + ", but " + reason);
  }

  private ComponentResult left(KubeObject live, KubeObject safe, String reason) {
    KubeObject stored =
        safe.equals(live)
            ? live
            : reads.writing(live.ref(), () -> Edits.write(client, live, safe), Optional::of);
    return result(Outcome.SKIPPED, true, reason, stored);
  }

  private ComponentResult ifOurs(Function<KubeObject, ComponentResult> work) {
    return Races.retry(
        settings.cluster.connection(),
        () -> {
          // Once the finalizer is gone, no later pass can correct what the cache had wrong.
          KubeObject live =
              (owner.object.isBeingDeleted()
                      ? client.liveStateOf(wanted)
                      : reads.componentForSure(client, wanted, owner.marks::owns, outlasted))
                  .orElse(null);
          if (live == null) {
            return result(Outcome.UNCHANGED, true, why, null);
          }
          if (!owner.marks.owns(live)) {
            return result(
                Outcome.SKIPPED, true, why + ", and the live object is not this owner's", null);
          }
          return live.isBeingDeleted()
              ? result(Outcome.UNCHANGED, false, why + ", and still being deleted", null)
              : work.apply(live);
        });
  }

  private ComponentResult result(
      Outcome outcome, boolean ready, String reason, @Nullable KubeObject object) {
    return new ComponentResult(wanted, outcome, ready, reason, object, null);
  }
}
