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
import io.kubedyn.delete.internal.request.ConditionalDelete;
import io.kubedyn.sweep.Gap;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Observation;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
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

  /** UIDs that are gone or going for certain: the owners, and dependents seen to go. */
  private final Set<String> condemned = new LinkedHashSet<>();

  private final Set<String> askedAbout = new HashSet<>();
  private final Map<String, KubeObject> remaining = new LinkedHashMap<>();
  private final Map<String, ObjectRef> dependents = new LinkedHashMap<>();
  private final Set<String> owners = new HashSet<>();
  private OwnershipSnapshot latest;

  /**
   * Takes the first snapshot, which must precede the deletes: those cut the links between objects.
   */
  public CascadeTracker(Cluster cluster, List<ObjectRef> places, boolean orphaning) {
    this.cluster = cluster;
    this.places = places;
    this.orphaning = orphaning;
    this.first = new OwnershipSnapshot(cluster, places);
    this.latest = first;
  }

  /** Follows an owner whose deletion the server has accepted. */
  public void follow(KubeObject owner) {
    owners.add(OwnerGraph.uid(owner));
    condemned.add(OwnerGraph.uid(owner));
    remaining.put(OwnerGraph.uid(owner), owner);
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
          condemned.add(owner.uid());
        }
      }
    }
  }

  /** Notes the dependents that the first snapshot shows, without waiting. */
  public void preview() {
    absorb(first);
  }

  public void awaitGone() {
    preview();
    Duration slice = FIRST_SLICE;
    while (!condemned.isEmpty()) {
      boolean clear = watchRemaining(slice);
      latest = new OwnershipSnapshot(cluster, places);
      traceStrangers();
      absorb(latest);
      if (remaining.isEmpty() && clear && isConclusive(latest)) {
        return;
      }
      if (!collectGarbage() && slice.compareTo(LONGEST_SLICE) < 0) {
        slice = slice.multipliedBy(2);
      }
      if (remaining.isEmpty() && clear) {
        cluster.connection().operations().pause("delete", FIRST_SLICE);
      }
    }
  }

  public OwnershipSnapshot first() {
    return first;
  }

  public boolean sawGo(KubeObject owner) {
    return owners.contains(OwnerGraph.uid(owner)) && !remaining.containsKey(OwnerGraph.uid(owner));
  }

  public Collection<KubeObject> remaining() {
    return remaining.values();
  }

  /** The dependents that are gone; or, with {@code expected}, also those still to go. */
  public List<ObjectRef> dependents(boolean expected) {
    return dependents.entrySet().stream()
        .filter(e -> expected || !remaining.containsKey(e.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  public List<Gap> gaps() {
    return latest.gaps();
  }

  /** Returns whether all that was known is gone. */
  private boolean watchRemaining(Duration slice) {
    List<KubeObject> awaited = List.copyOf(remaining.values());
    WaitReport report;
    try {
      report = cluster.waiter().unexplained().awaitAll(awaited, Conditions.deleted(), slice);
    } catch (WaitTimeoutException e) {
      report = e.report();
    }
    for (int i = 0; i < awaited.size(); i++) {
      String uid = OwnerGraph.uid(awaited.get(i));
      Observation seen = report.observations().get(i);
      if (seen.verdict().isMet()) {
        remaining.remove(uid);
        condemned.add(uid);
      } else {
        seen.object().ifPresent(object -> remaining.put(uid, object));
      }
    }
    return remaining.isEmpty();
  }

  private void absorb(OwnershipSnapshot snapshot) {
    for (KubeObject object : List.copyOf(remaining.values())) {
      String uid = OwnerGraph.uid(object);
      boolean gone =
          snapshot != first && snapshot.find(uid).isEmpty() && snapshot.covers(object.ref());
      if (gone || snapshot.find(uid).filter(KubeObject::isBeingDeleted).isPresent()) {
        condemned.add(uid);
      }
      if (gone) {
        remaining.remove(uid);
      }
    }
    Map<String, KubeObject> doomed = orphaning ? Map.of() : snapshot.doomedBy(condemned);
    for (String uid : List.copyOf(remaining.keySet())) {
      if (!condemned.contains(uid) && !doomed.containsKey(uid) && snapshot.find(uid).isPresent()) {
        remaining.remove(uid); // A living owner has adopted it.
        dependents.remove(uid);
      }
    }
    doomed.forEach(
        (uid, object) -> {
          remaining.put(uid, object);
          if (!owners.contains(uid)) {
            dependents.put(uid, object.ref());
          }
        });
  }

  /** A new object whose owner came and went between two snapshots may descend from ours. */
  private void traceStrangers() {
    for (KubeObject object : latest.objects()) {
      if (first.find(OwnerGraph.uid(object)).isEmpty()) {
        trace(object);
      }
    }
  }

  private void trace(KubeObject object) {
    for (OwnerReference owner : object.ownerReferences()) {
      if (!condemned.contains(owner.uid())
          && latest.find(owner.uid()).isEmpty()
          && askedAbout.add(owner.uid())
          && latest.isGone(object, owner)) {
        for (KubeObject state : first.historyOf(object, owner)) {
          trace(state);
          if (state.ownerReferences().stream().anyMatch(above -> condemned.contains(above.uid()))) {
            condemned.add(owner.uid());
          }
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
        remaining.values().stream()
            .filter(
                object ->
                    !object.isBeingDeleted()
                        && !condemned.contains(OwnerGraph.uid(object))
                        && latest.find(OwnerGraph.uid(object)).isPresent())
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
