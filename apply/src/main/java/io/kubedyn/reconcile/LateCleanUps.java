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
import javax.annotation.Nullable;

/**
 * Runs the clean-up step for owners that no finalizer held. The step needs an owner's content, so
 * this keeps its last known state. That is not stored in the cluster, since it may be secret.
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

  /** By name, and then by UID. Guarded by this. */
  private final Map<ObjectRef, Map<String, Seen>> seen = new HashMap<>();

  LateCleanUps(ReconcileSettings settings) {
    this.settings = settings;
  }

  /** Takes in an owner that a pass is working on. */
  synchronized void remember(KubeObject owner) {
    if (settings.cleanUp != null) {
      seen.computeIfAbsent(owner.ref(), unused -> new HashMap<>())
          .compute(owner.uid().orElseThrow(), (uid, known) -> newerOf(known, owner));
    }
  }

  /** Takes in a change that may get no pass, such as one to the status. */
  synchronized void refresh(KubeObject owner) {
    if (owner.uid().filter(ownersOf(owner.ref())::containsKey).isPresent()) {
      remember(owner);
    }
  }

  /** Takes in who has this name now. Returns the UIDs of those that went with no finalizer. */
  synchronized Set<String> update(ObjectRef name, Optional<KubeObject> present) {
    present.ifPresent(this::remember);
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
    Seen last;
    synchronized (this) {
      last = ownersOf(gone.ref()).get(uid);
    }
    if (last == null) {
      Callbacks.log()
          .warn("{} has gone without its finalizer, and its clean-up may not have run", gone.ref());
    } else if (last.state() == State.DUE) {
      requireNonNull(settings.cleanUp).accept(last.owner().unpack());
      synchronized (this) {
        ownersOf(gone.ref()).put(uid, new Seen(last.owner(), State.DONE));
      }
    }
  }

  /** The UID of an earlier owner of this one's name, for which the step has yet to succeed. */
  synchronized Optional<String> dueBefore(KubeObject owner) {
    return ownersOf(owner.ref()).entrySet().stream()
        .filter(each -> each.getValue().state() == State.DUE)
        .map(Map.Entry::getKey)
        .filter(uid -> !owner.uid().equals(Optional.of(uid)))
        .findFirst();
  }

  synchronized void forget(ObjectRef name, String uid) {
    seen.computeIfPresent(
        name,
        (unused, owners) -> {
          owners.remove(uid);
          return owners.isEmpty() ? null : owners;
        });
  }

  private Seen newerOf(@Nullable Seen known, KubeObject owner) {
    return known != null && (known.state() != State.DUE || known.owner().isAsNewAs(owner))
        ? known
        : new Seen(new Packed(owner), settings.isFinalizing(owner) ? State.FINALIZING : State.DUE);
  }

  private Map<String, Seen> ownersOf(ObjectRef name) {
    return seen.getOrDefault(name, Map.of());
  }
}
