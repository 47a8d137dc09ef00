package io.kubedyn.delete.internal.owners;

import static java.util.stream.Collectors.toCollection;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * What is known of each object in a cascading deletion, by UID. Does no I/O. Telling it the same
 * thing twice changes nothing, so a step that failed halfway can be repeated.
 */
final class CascadeState {
  private enum Stage {
    /** All its owners are going, but a living owner can still adopt it. */
    EXPECTED,
    DELETING,
    GONE
  }

  /** The object is null for an owner that is known only from references to it. */
  private record Tracked(@Nullable KubeObject object, boolean isOwner, Stage stage) {}

  private final Map<String, Tracked> byUid = new LinkedHashMap<>();

  /** The server has accepted the deletion of an owner. */
  void ownerDeleted(KubeObject owner) {
    byUid.put(OwnerIndex.uid(owner), new Tracked(owner, true, Stage.DELETING));
  }

  void gone(String uid) {
    byUid.merge(
        uid,
        new Tracked(null, true, Stage.GONE),
        (known, unused) -> new Tracked(known.object, known.isOwner, Stage.GONE));
  }

  /** A newer state of an object that remains. */
  void seen(KubeObject object) {
    byUid.computeIfPresent(
        OwnerIndex.uid(object),
        (uid, known) ->
            known.stage == Stage.GONE
                ? known
                : new Tracked(
                    object, known.isOwner, object.isBeingDeleted() ? Stage.DELETING : known.stage));
  }

  /**
   * Compares what remains with a snapshot that was taken after the deletes.
   *
   * @param covered whether the snapshot would hold an object if it existed; if not, it remains
   */
  void compare(Function<String, Optional<KubeObject>> snapshot, Predicate<ObjectRef> covered) {
    for (KubeObject object : remaining()) {
      Optional<KubeObject> found = snapshot.apply(OwnerIndex.uid(object));
      if (found.isPresent()) {
        seen(found.get());
      } else if (covered.test(object.ref())) {
        gone(OwnerIndex.uid(object));
      }
    }
  }

  /** Adds dependents that will go. What is known already stays as it is. */
  void expect(Map<String, KubeObject> dependents) {
    dependents.forEach(
        (uid, object) -> byUid.putIfAbsent(uid, new Tracked(object, false, Stage.EXPECTED)));
  }

  /** Forgets the dependents that a living owner has adopted, unless they are going already. */
  void release(Predicate<String> adopted) {
    byUid
        .entrySet()
        .removeIf(e -> e.getValue().stage == Stage.EXPECTED && adopted.test(e.getKey()));
  }

  /** The UIDs that are gone or going for certain. */
  Set<String> certain() {
    return byUid.keySet().stream()
        .filter(this::isCertain)
        .collect(toCollection(LinkedHashSet::new));
  }

  boolean isCertain(String uid) {
    Tracked known = byUid.get(uid);
    return known != null && known.stage != Stage.EXPECTED;
  }

  boolean sawGo(KubeObject owner) {
    Tracked known = byUid.get(OwnerIndex.uid(owner));
    return known != null && known.isOwner && known.object != null && known.stage == Stage.GONE;
  }

  List<KubeObject> remaining() {
    return objects(known -> known.stage != Stage.GONE).toList();
  }

  /** The dependents that are gone; or, with {@code expected}, also those still to go. */
  List<ObjectRef> dependents(boolean expected) {
    return objects(known -> !known.isOwner && (expected || known.stage == Stage.GONE))
        .map(KubeObject::ref)
        .toList();
  }

  private Stream<KubeObject> objects(Predicate<Tracked> chosen) {
    return byUid.values().stream().filter(chosen).flatMap(known -> Stream.ofNullable(known.object));
  }
}
