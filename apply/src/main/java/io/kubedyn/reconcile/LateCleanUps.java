package io.kubedyn.reconcile;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.reconcile.internal.cache.Packed;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs the clean-up step for owners that no finalizer held. The step needs an owner's content, so
 * this keeps what the last pass saw. That is not stored in the cluster, since it may be secret.
 *
 * <p>Calls for one name must not overlap.
 */
final class LateCleanUps {
  private enum State {
    DUE,
    /** The finalizer has held it. Whoever removes that now wants to skip the step. */
    FINALIZING,
    DONE
  }

  private record Seen(Packed owner, State state) {}

  private final ReconcileSettings settings;

  /** By name, and then by UID. */
  private final Map<ObjectRef, Map<String, Seen>> seen = new ConcurrentHashMap<>();

  LateCleanUps(ReconcileSettings settings) {
    this.settings = settings;
  }

  /** Takes in who has this name now. Returns the UIDs of those that went with no finalizer. */
  Set<String> update(ObjectRef name, Optional<KubeObject> present) {
    if (settings.cleanUp != null) {
      present.ifPresent(owner -> remember(name, owner));
    }
    Map<String, Seen> others = new HashMap<>(ownersOf(name));
    present.flatMap(KubeObject::uid).ifPresent(others::remove);
    Set<String> unfinalized = new HashSet<>();
    others.forEach(
        (uid, last) -> {
          if (last.state() == State.FINALIZING) {
            forget(name, uid);
          } else {
            unfinalized.add(uid);
          }
        });
    return unfinalized;
  }

  /** Runs the step, unless it has succeeded. {@code gone} has only the owner's name and UID. */
  void run(KubeObject gone) {
    String uid = gone.uid().orElseThrow();
    Seen last = ownersOf(gone.ref()).get(uid);
    if (last == null) {
      Callbacks.log()
          .warn("{} has gone without its finalizer, and its clean-up may not have run", gone.ref());
    } else if (last.state() == State.DUE) {
      requireNonNull(settings.cleanUp).accept(last.owner().unpack());
      ownersOf(gone.ref()).put(uid, new Seen(last.owner(), State.DONE));
    }
  }

  /** Whether the step has yet to succeed for an earlier owner of this one's name. */
  boolean isDueBefore(KubeObject owner) {
    String uid = owner.uid().orElseThrow();
    return ownersOf(owner.ref()).entrySet().stream()
        .anyMatch(each -> each.getValue().state() == State.DUE && !each.getKey().equals(uid));
  }

  void forget(ObjectRef name, String uid) {
    seen.computeIfPresent(
        name,
        (unused, owners) -> {
          owners.remove(uid);
          return owners.isEmpty() ? null : owners;
        });
  }

  private void remember(ObjectRef name, KubeObject owner) {
    seen.computeIfAbsent(name, unused -> new HashMap<>())
        .merge(
            owner.uid().orElseThrow(),
            new Seen(
                new Packed(owner), settings.isFinalizing(owner) ? State.FINALIZING : State.DUE),
            (earlier, later) -> earlier.state() == State.DUE ? later : earlier);
  }

  private Map<String, Seen> ownersOf(ObjectRef name) {
    return seen.getOrDefault(name, Map.of());
  }
}
