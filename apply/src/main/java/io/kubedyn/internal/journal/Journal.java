package io.kubedyn.internal.journal;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.sweep.Gap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** What one call has done so far. It can be read at any point, and takes many threads. */
public final class Journal {
  /**
   * Names a line. A hook may run at two events of one call.
   *
   * @param hook the event; empty for an object that is no hook
   */
  public record Key(Identity object, String hook) {
    public static Key of(ObjectRef member) {
      return new Key(Identity.of(member), "");
    }

    public static Key of(Entry entry) {
      return new Key(Identity.of(entry.ref()), entry.hook());
    }
  }

  /** What an object was before the call first wrote it, and what was to be sent. */
  public record Read(KubeObject desired, Optional<KubeObject> live) {}

  private final boolean dryRun;
  private final List<Entry> aside = new ArrayList<>();
  private final Map<Key, Entry> entries = new LinkedHashMap<>();
  private final Map<Identity, Read> reads = new HashMap<>();
  private final Set<Identity> removed = new HashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<Gap> gaps = new LinkedHashSet<>();
  private final Set<ObjectRef> dependents = new LinkedHashSet<>();
  private List<KubeObject> remaining = List.of();
  @Nullable private KubeException firstFailure;
  @Nullable private Journal rollback;

  public Journal(boolean dryRun) {
    this.dryRun = dryRun;
  }

  public boolean isDryRun() {
    return dryRun;
  }

  /** Gives an object its place in the order of the lines, unless it has one. */
  public synchronized void expect(ObjectRef ref, String hook) {
    entries.putIfAbsent(
        new Key(Identity.of(ref), hook), Entry.of(ref, Outcome.NOT_ATTEMPTED).asHook(hook));
  }

  public void put(Entry entry) {
    put(Key.of(entry), entry);
  }

  /** For an object that was expected under another name than it has, such as a generated one. */
  public synchronized void put(Key key, Entry entry) {
    entries.put(key, entry);
    entry.failure().ifPresent(this::fail);
  }

  /** Records an object that is faulty or left out, and so may have no name or another's. */
  public synchronized void putAside(Entry entry) {
    aside.add(entry);
    entry.failure().ifPresent(this::fail);
  }

  /** Empty until the object has been attempted. */
  public synchronized Optional<Entry> get(Key key) {
    return Optional.ofNullable(entries.get(key))
        .filter(entry -> entry.outcome() != Outcome.NOT_ATTEMPTED);
  }

  public boolean is(ObjectRef member, Outcome outcome) {
    return get(Key.of(member)).filter(entry -> entry.outcome() == outcome).isPresent();
  }

  /** Changes a line, if there is one. */
  public synchronized void update(Key key, UnaryOperator<Entry> change) {
    entries.computeIfPresent(key, (same, entry) -> change.apply(entry));
  }

  /** Every line: first those put aside, then the others in the order in which they got a place. */
  public synchronized List<Entry> entries() {
    return Stream.concat(aside.stream(), entries.values().stream()).toList();
  }

  /** The first state that was read stands, since a later one may show the call's own write. */
  public synchronized void noteRead(Read read) {
    reads.merge(
        Identity.of(read.desired().ref()),
        read,
        (first, next) -> first.live().isPresent() ? first : next);
  }

  public synchronized Optional<Read> readOf(ObjectRef ref) {
    return Optional.ofNullable(reads.get(Identity.of(ref)));
  }

  /** Notes that the call has deleted a member to make room, and may not have created it again. */
  public synchronized void noteRemoved(ObjectRef member) {
    removed.add(Identity.of(member));
  }

  public synchronized boolean wasRemoved(ObjectRef member) {
    return removed.contains(Identity.of(member));
  }

  public synchronized void warn(String warning) {
    warnings.add(warning);
  }

  public synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }

  public synchronized void addGaps(Collection<Gap> found) {
    gaps.addAll(found);
  }

  /** What could not be read. */
  public synchronized List<Gap> gaps() {
    return List.copyOf(gaps);
  }

  public synchronized void addDependents(Collection<ObjectRef> found) {
    dependents.addAll(found);
  }

  /** What went with the deleted objects, and has no line of its own. */
  public synchronized List<ObjectRef> dependents() {
    return dependents.stream().filter(ref -> !entries.containsKey(Key.of(ref))).toList();
  }

  public synchronized void setRemaining(List<KubeObject> objects) {
    remaining = List.copyOf(objects);
  }

  /** What was still there when a wait for a deletion ended early. */
  public synchronized List<KubeObject> remaining() {
    return remaining;
  }

  /** Only the first failure is kept. */
  public synchronized void fail(KubeException failure) {
    if (firstFailure == null) {
      firstFailure = failure;
    }
  }

  public synchronized Optional<KubeException> firstFailure() {
    return Optional.ofNullable(firstFailure);
  }

  public synchronized void throwFirstFailure() {
    if (firstFailure != null) {
      throw firstFailure;
    }
  }

  /** Begins the journal of what is done to undo this call. */
  public synchronized Journal beginRollback() {
    rollback = new Journal(false);
    return rollback;
  }

  public synchronized Optional<Journal> rollback() {
    return Optional.ofNullable(rollback);
  }

  /**
   * Adds what a part of the call did, which has ended. The lines that are kept replace those for
   * the same objects.
   */
  public synchronized void add(Journal part, Predicate<Entry> kept) {
    part.firstFailure().ifPresent(this::fail);
    part.aside.stream().filter(kept).forEach(this::putAside);
    part.entries.forEach(
        (key, entry) -> {
          if (kept.test(entry)) {
            put(key, entry);
          }
        });
    part.reads.values().forEach(this::noteRead);
    warnings.addAll(part.warnings);
    gaps.addAll(part.gaps);
    rollback = part.rollback;
  }
}
