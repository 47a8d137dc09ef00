package io.kubedyn.delete.internal.owners;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.sweep.Gap;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Observation;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Follows the deletion of some owners until they and all that they own are gone.
 *
 * <p>It takes a snapshot, watches what it found, and takes another. It ends only on a snapshot that
 * began when all it knew of was gone and found nothing new. The owners' finalizers are not relied
 * on: they wait only for dependents that block, of kinds that the garbage collector has noticed.
 */
public final class CascadeTracker {
  private static final Duration FIRST_SLICE = Duration.ofMillis(500);
  private static final Duration LONGEST_SLICE = Duration.ofSeconds(8);

  private final Cluster cluster;
  private final List<ObjectRef> places;
  private final OwnershipSnapshot first;
  private final boolean orphaning;
  private final Set<String> kinds;
  private final CascadeState state = new CascadeState();

  /** Unknown owners whose history has been read, at the cost of a request each. */
  private final Set<String> traced = new HashSet<>();

  private OwnershipSnapshot latest;

  /**
   * Begins from a snapshot that precedes the deletes, since those cut the links between objects.
   *
   * @param kinds the only kinds that later snapshots read; empty for all
   */
  public CascadeTracker(
      Cluster cluster,
      List<ObjectRef> places,
      boolean orphaning,
      OwnershipSnapshot first,
      Set<String> kinds) {
    this.cluster = cluster;
    this.places = places;
    this.orphaning = orphaning;
    this.first = first;
    this.latest = first;
    this.kinds = kinds;
  }

  /** Also follows whatever is left of all that another tracker has seen go. */
  public void inherit(CascadeTracker earlier) {
    earlier.state.certain().forEach(state::gone);
  }

  /** Follows an owner whose deletion the server has accepted. */
  public void follow(KubeObject owner) {
    state.ownerDeleted(owner);
  }

  /** Follows what is left of earlier owners of this name, as after a wait that timed out. */
  public void followAbsent(ObjectRef ref) {
    for (KubeObject object : first.objects()) {
      for (OwnerReference owner : object.ownerReferences()) {
        // The links through vanished owners are lost, but controllers name what they make for its
        // owner.
        boolean ours =
            owner.name().equals(ref.name())
                ? owner.kind().equals(ref.gvk().kind())
                : owner.name().startsWith(ref.name() + "-");
        if (ours
            && (ref.namespace().isEmpty() || ref.namespace().equals(object.namespace()))
            && first.isGone(object, owner)) {
          state.gone(owner.uid());
        }
      }
    }
  }

  /** Notes the dependents that the first snapshot shows, without waiting. */
  public void preview() {
    state.expect(doomedIn(first));
  }

  /** After it has thrown, as at a deadline, it can be called again and goes on from there. */
  public void awaitGone() {
    preview();
    Duration slice = FIRST_SLICE;
    while (!state.certain().isEmpty()) {
      boolean clear = watchRemaining(slice);
      latest = new OwnershipSnapshot(cluster, places, kinds);
      traceStrangers();
      absorbLatest();
      if (state.remaining().isEmpty() && clear && isConclusive(latest)) {
        return;
      }
      if (!collectGarbage() && slice.compareTo(LONGEST_SLICE) < 0) {
        slice = slice.multipliedBy(2);
      }
      if (state.remaining().isEmpty() && clear) {
        cluster.connection().operations().pause("delete", FIRST_SLICE);
      }
    }
  }

  public OwnershipSnapshot first() {
    return first;
  }

  public boolean sawGo(KubeObject owner) {
    return state.sawGo(owner);
  }

  public Collection<KubeObject> remaining() {
    return state.remaining();
  }

  /** The dependents that are gone; or, with {@code expected}, also those still to go. */
  public List<ObjectRef> dependents(boolean expected) {
    return state.dependents(expected);
  }

  public List<Gap> gaps() {
    return latest.gaps();
  }

  /** Returns whether all that was known is gone. */
  private boolean watchRemaining(Duration slice) {
    List<KubeObject> awaited = state.remaining();
    WaitReport report;
    try {
      report = cluster.waiter().unexplained().awaitAll(awaited, Conditions.deleted(), slice);
    } catch (WaitTimeoutException e) {
      report = e.report();
    }
    for (int i = 0; i < awaited.size(); i++) {
      Observation seen = report.observations().get(i);
      if (seen.verdict().isMet()) {
        state.gone(OwnerIndex.uid(awaited.get(i)));
      } else {
        seen.object().ifPresent(state::seen);
      }
    }
    return state.remaining().isEmpty();
  }

  private void absorbLatest() {
    state.compare(latest::find, latest::covers);
    Map<String, KubeObject> doomed = doomedIn(latest);
    state.release(uid -> !doomed.containsKey(uid) && latest.find(uid).isPresent());
    state.expect(doomed);
  }

  private Map<String, KubeObject> doomedIn(OwnershipSnapshot snapshot) {
    return orphaning ? Map.of() : snapshot.doomedBy(state.certain());
  }

  /** A new object whose owner came and went between two snapshots may descend from ours. */
  private void traceStrangers() {
    for (KubeObject object : latest.objects()) {
      if (first.find(OwnerIndex.uid(object)).isEmpty()) {
        trace(object);
      }
    }
  }

  private void trace(KubeObject object) {
    for (OwnerReference owner : object.ownerReferences()) {
      if (!state.isCertain(owner.uid())
          && latest.find(owner.uid()).isEmpty()
          && traced.add(owner.uid())) {
        try {
          traceOwner(object, owner);
        } catch (RuntimeException e) {
          traced.remove(owner.uid()); // Not answered, so the next call must ask again.
          throw e;
        }
      }
    }
  }

  private void traceOwner(KubeObject dependent, OwnerReference owner) {
    if (latest.isGone(dependent, owner)) {
      for (KubeObject past : first.historyOf(dependent, owner)) {
        trace(past);
        if (past.ownerReferences().stream().anyMatch(above -> state.isCertain(above.uid()))) {
          state.gone(owner.uid());
        }
      }
    }
  }

  /** A kind that could be read before and cannot now may hide a dependent. */
  private boolean isConclusive(OwnershipSnapshot snapshot) {
    return snapshot.gaps().stream()
        .noneMatch(gap -> !first.gaps().contains(gap) && first.hasRead(gap));
  }

  /**
   * Deletes what has lost all its owners and is still not being deleted. The garbage collector
   * would do the same, but takes up to half a minute to notice a new kind. Returns whether there
   * was any.
   */
  private boolean collectGarbage() {
    List<KubeObject> garbage =
        state.remaining().stream()
            .filter(
                object ->
                    !object.isBeingDeleted()
                        && !state.isCertain(OwnerIndex.uid(object))
                        && latest.find(OwnerIndex.uid(object)).isPresent())
            .filter(
                object ->
                    object.ownerReferences().stream()
                        .noneMatch(owner -> latest.keeps(object, owner)))
            .toList();
    return cluster.connection().operations().map(garbage, this::collect).contains(true);
  }

  private boolean collect(KubeObject object) {
    // With the version, so that an owner which was added a moment ago still saves it.
    DeleteOptions options =
        DeleteOptions.of(
            object.finalizers().contains("orphan") ? Propagation.ORPHAN : Propagation.BACKGROUND);
    try {
      ConditionalDelete.ifUnchanged(cluster.client(object.ref()), object, options);
      return true;
    } catch (StatusException | UnavailableException | KindNotServedException e) {
      return false; // It is the collector's job in any case.
    }
  }
}
