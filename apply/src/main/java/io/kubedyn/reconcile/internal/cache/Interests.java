package io.kubedyn.reconcile.internal.cache;

import io.kubedyn.core.ObjectRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which owners to tell of a change to what. An owner's interests are those of its last pass, and of
 * the one under way.
 */
public final class Interests {
  private final Map<Object, Set<ObjectRef>> ownersBySubject = new HashMap<>();
  private final Map<ObjectRef, Set<Object>> subjectsByOwner = new HashMap<>();

  public synchronized void add(ObjectRef owner, Object subject) {
    ownersBySubject.computeIfAbsent(subject, unused -> new HashSet<>()).add(owner);
    subjectsByOwner.computeIfAbsent(owner, unused -> new HashSet<>()).add(subject);
  }

  /** Drops an owner's other interests, and returns the subjects that then interest nobody. */
  public synchronized List<Object> retain(ObjectRef owner, Set<Object> subjects) {
    List<Object> abandoned = new ArrayList<>();
    for (Object subject : List.copyOf(subjectsByOwner.getOrDefault(owner, Set.of()))) {
      if (!subjects.contains(subject)) {
        subjectsByOwner.computeIfPresent(
            owner, (unused, all) -> all.remove(subject) && all.isEmpty() ? null : all);
        if (ownersBySubject.computeIfPresent(
                subject, (unused, all) -> all.remove(owner) && all.isEmpty() ? null : all)
            == null) {
          abandoned.add(subject);
        }
      }
    }
    return abandoned;
  }

  public synchronized List<ObjectRef> ownersOf(Object subject) {
    return List.copyOf(ownersBySubject.getOrDefault(subject, Set.of()));
  }
}
