package io.kubedyn.apply.internal.applyset;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.inventory.Found;
import io.kubedyn.apply.internal.inventory.UndoLog;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.store.StateSecrets;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A set's undo log. Its parent names the added members, and says whether there are saved states,
 * which lie in Secrets. Each step is recorded there before the write that relies on it.
 */
final class SetUndoLog implements UndoLog {
  private static final FieldPath PHASE = FieldPath.of("metadata", "annotations", "kubedyn.io/undo");
  private static final FieldPath ADDED =
      FieldPath.of("metadata", "annotations", "kubedyn.io/added");

  /** The saved states are those to go back to. */
  private static final String OPEN = "open";

  /** The saved states are out of date, and some may be left. */
  private static final String CLOSING = "closing";

  private final StateSecrets states;
  private final Runnable writeParent;
  private final Supplier<Collection<String>> namespaces;
  private final Set<Identity> saved = ConcurrentHashMap.newKeySet();
  private final Lock transition = new ReentrantLock();
  private volatile String phase = "";
  private volatile Set<String> added = Set.of();
  private volatile boolean wanted;
  private volatile boolean begun;
  private boolean inherited;

  /** {@code writeParent} takes the lock, and stores what {@link #writeTo} gives. */
  SetUndoLog(StateSecrets states, Runnable writeParent, Supplier<Collection<String>> namespaces) {
    this.states = states;
    this.writeParent = writeParent;
    this.namespaces = namespaces;
  }

  void readFrom(Optional<KubeObject> parent) {
    phase = parent.flatMap(found -> found.get(PHASE)).map(Json::text).orElse("");
    added =
        Annotations.words(parent.flatMap(found -> found.get(ADDED)).map(Json::text).orElse(""))
            .collect(toSet());
    inherited = phase.equals(OPEN);
    begun = inherited;
  }

  KubeObject writeTo(KubeObject parent) {
    KubeObject result = phase.isEmpty() ? parent.without(PHASE) : parent.with(PHASE, phase);
    return added.isEmpty()
        ? result.without(ADDED)
        : result.with(ADDED, String.join(",", new TreeSet<>(added)));
  }

  /** Notes which of the coming members are added. {@code recorded} are the names in the parent. */
  void cover(List<ObjectRef> coming, Found found, Set<String> recorded) {
    Set<String> names = new HashSet<>(added);
    if (wanted && !begun) {
      // What a run without a rollback has left is part of the state to go back to.
      names.retainAll(coming.stream().map(SetContents::nameOf).collect(toSet()));
    }
    for (ObjectRef member : coming) {
      String name = SetContents.nameOf(member);
      if (!found.existing().contains(Identity.of(member))) {
        if (!recorded.contains(name)) {
          names.add(name);
        }
      } else if (!inherited) {
        names.remove(name);
      }
    }
    added = names;
  }

  /** Notes that all members are now those of a good version. Returns whether that is news. */
  boolean settle() {
    boolean changes = !added.isEmpty();
    added = Set.of();
    return changes;
  }

  /**
   * Opens the log with the call's first write, so that an apply which changes nothing writes
   * nothing.
   */
  void beforeWrite() {
    if (wanted && !begun) {
      transition.lock();
      try {
        if (!begun) {
          clear();
          enter(OPEN);
          begun = true;
        }
      } finally {
        transition.unlock();
      }
    }
  }

  @Override
  public void begin() {
    wanted = true;
  }

  @Override
  public void save(KubeObject live, Consumer<String> warn) {
    Identity identity = Identity.of(live.ref());
    if (!wanted || saved.contains(identity) || isAdded(live.ref())) {
      return;
    }
    try {
      if (savedState(live.ref()).isEmpty()) {
        states.save(live);
      }
    } catch (StatusException e) {
      warn.accept(
          "a rollback after a crash could not restore "
              + live.ref()
              + ", since its state cannot be saved: "
              + e.status().message());
    }
    saved.add(identity);
  }

  @Override
  public boolean hasUnfinishedRun() {
    return inherited;
  }

  @Override
  public Optional<KubeObject> savedState(ObjectRef member) {
    try {
      return inherited ? states.find(member) : Optional.empty();
    } catch (ForbiddenException e) {
      return Optional.empty();
    }
  }

  @Override
  public boolean isAdded(ObjectRef member) {
    return added.contains(SetContents.nameOf(member));
  }

  @Override
  public void end() {
    wanted = false;
    if (phase.equals(OPEN)) {
      enter(CLOSING);
    }
    clear();
  }

  private void clear() {
    if (phase.equals(CLOSING)) {
      try {
        states.deleteAll(namespaces.get());
      } catch (ForbiddenException e) {
        // Whoever may not list Secrets has saved none that could be read again.
      }
      enter("");
      saved.clear();
      inherited = false;
      begun = false;
    }
  }

  private void enter(String next) {
    phase = next;
    writeParent.run();
  }
}
