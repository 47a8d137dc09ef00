package io.kubedyn.reconcile;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Selector;
import io.kubedyn.reconcile.internal.cache.Stores;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finishes the deletion of owners that went without a pass, because they had lost their finalizer.
 * Each has left its {@link OwnerRecord}, which names the components and tells how it was deleted.
 *
 * @hidden
 */
@Internal
public final class GoneOwners {
  private final ReconcileSettings settings;
  private final String finalizer;
  private final Stores stores;
  private final LateCleanUps cleanUps;

  /** For each name, the UIDs of the owners on whose record the garbage collector has acted. */
  private final Map<ObjectRef, Set<String>> suspects = new ConcurrentHashMap<>();

  /** Starts to watch the records. {@code reconciler} has a finalizer and a cache. */
  public GoneOwners(Reconciler reconciler) {
    this.stores = requireNonNull(reconciler.settings.cache).stores;
    this.finalizer = requireNonNull(reconciler.settings.finalizer);
    this.cleanUps = new LateCleanUps(reconciler.settings);
    this.settings =
        reconciler.settings.with(
            s -> {
              // The cache's notes on this name are those of the owner that has it now.
              s.cache = null;
              s.ownerIsGone = true;
              s.cleanUp = s.cleanUp == null ? null : cleanUps::run;
              // The recorded labels may be old, so the owner may have been another operator's.
              s.allowDataLoss = false;
            });
    stores.observeOwners(cleanUps::refresh);
    Set<String> namespaces =
        settings.cluster.mapper().resolve(stores.scope.ownerKind()).isNamespaced()
            ? stores.scope.namespaces()
            : Set.of(OwnerRecord.CLUSTER_NAMESPACE);
    Selector records = Selector.of(OwnerRecord.LABEL, "true");
    namespaces.forEach(
        namespace -> stores.observe(OwnerRecord.KIND, namespace, records, this::note));
  }

  /**
   * Makes a pass over each former owner of this name that has left its record. A failure is in the
   * results, so that it need not hold up the present owner. Calls for one name must not overlap.
   *
   * @param present the owner that has the name now, as cached
   */
  public List<ReconcileResult> finish(ObjectRef name, Optional<KubeObject> present) {
    Set<String> uids = new HashSet<>(cleanUps.update(name, present));
    uids.addAll(suspects.getOrDefault(name, Set.of()));
    // If it is gone too, the cache will tell.
    present.flatMap(KubeObject::uid).ifPresent(uids::remove);
    List<ReconcileResult> results = new ArrayList<>();
    for (String uid : uids) {
      KubeObject owner = ComponentRecord.stub(name).with("metadata.uid", uid);
      try {
        finishIfGone(owner).ifPresent(results::add);
      } catch (KubeException e) {
        results.add(Pass.failed(settings, owner, Attempts.failed(owner, e)));
      }
    }
    return results;
  }

  /**
   * Says that the user's code is about to get this owner. Throws while the clean-up of an earlier
   * owner of its name is due, which could remove what that code makes.
   */
  public void admit(KubeObject owner) {
    cleanUps.remember(owner);
    String earlier = cleanUps.dueBefore(owner).orElse(null);
    if (earlier != null) {
      throw new KubeException(
          "the clean-up of an earlier owner of this name has not succeeded; see the operator's log,"
              + " or skip it by removing the finalizer of "
              + new OwnerRecord(settings, owner.with("metadata.uid", earlier)).ref());
    }
  }

  private Optional<ReconcileResult> finishIfGone(KubeObject owner) {
    KubeObject live = settings.cluster.client(owner.ref()).get(owner.name()).orElse(null);
    boolean isOthers = live != null && !stores.scope.owners().matches(live.labels());
    if (isOthers) {
      // What is outside the cluster under this name is now another operator's.
      cleanUps.forget(owner.ref(), owner.uid().orElseThrow());
    }
    if (live == null || !live.uid().equals(owner.uid())) {
      return finishDeletionOf(owner);
    }
    // The cache does not tell when an owner goes that it does not select.
    return isOthers && suspects.containsKey(owner.ref())
        ? Optional.of(new ReconcileResult(live, List.of(), settings.recheckKindsAfter, false))
        : Optional.empty();
  }

  private Optional<ReconcileResult> finishDeletionOf(KubeObject owner) {
    OwnerRecord record = new OwnerRecord(settings, owner);
    KubeObject live = record.readForSure().orElse(null);
    if (live != null && record.isProtected(live)) {
      if (!stores.scope.owners().matches(OwnerRecord.ownersLabelsIn(live))) {
        // As the owner would have, it waits for its own operator, which may have a clean-up to do.
        forget(owner);
        return Optional.empty();
      }
      KubeObject lastState =
          ComponentRecord.parse(OwnerRecord.componentsIn(live).orElse("[]"), owner)
              .writeTo(FinalizerEdits.with(Owner.needingRecord(owner), finalizer))
              .with("metadata.deletionTimestamp", Instant.now().toString());
      ReconcileResult result = new Reconciler(settings).reconcile(lastState, List.of());
      if (result.components().stream().allMatch(ComponentResult::isReady)) {
        forget(owner);
      }
      return Optional.of(result);
    }
    // It is a copy, or its first pass did not end. So it says nothing of any component.
    if (live != null) {
      record.release(live, finalizer, false);
    }
    forget(owner);
    return Optional.empty();
  }

  private void forget(KubeObject owner) {
    String uid = owner.uid().orElseThrow();
    setSuspect(owner.ref(), uid, false);
    cleanUps.forget(owner.ref(), uid);
  }

  private void note(KubeObject record) {
    GroupVersionKind kind = stores.scope.ownerKind();
    OwnerMarks.NamedOwner owner = OwnerMarks.annotatedOwnerOf(record).orElse(null);
    ObjectRef named = owner == null ? null : owner.ref().orElse(null);
    if (owner == null || named == null || !named.gvk().groupKind().equals(kind.groupKind())) {
      return;
    }
    // A copy may be in another namespace than the one that it names.
    ObjectRef name =
        ObjectRef.of(
            kind, named.namespace().flatMap(unused -> record.namespace()).orElse(""), named.name());
    boolean isSuspect =
        record.isBeingDeleted()
            ? record.finalizers().contains(finalizer)
            : record.ownerReferences().isEmpty();
    setSuspect(name, owner.uid(), isSuspect);
    if (isSuspect) {
      stores.tell(name);
    }
  }

  private void setSuspect(ObjectRef name, String uid, boolean isSuspect) {
    suspects.compute(
        name,
        (unused, known) -> {
          Set<String> uids = new HashSet<>(known == null ? Set.of() : known);
          if (isSuspect) {
            uids.add(uid);
          } else {
            uids.remove(uid);
          }
          return uids.isEmpty() ? null : Set.copyOf(uids);
        });
  }
}
