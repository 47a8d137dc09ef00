package io.kubedyn.apply;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.order.Identity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.Nullable;

/** What one run has done so far. It can report at any point, and takes many threads. */
final class ApplyLog {
  /** A hook may run at two events of one apply. */
  private record Key(Identity object, String event) {}

  /** What an object was before the run first wrote it, and what was to be sent. */
  record Read(KubeObject desired, Optional<KubeObject> live) {}

  private final boolean dryRun;
  private final Map<Key, ObjectRef> order = new LinkedHashMap<>();
  private final Map<Key, Change> changes = new HashMap<>();
  private final Map<Identity, Read> reads = new HashMap<>();
  private final List<Change> leading = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  @Nullable private KubeException firstFailure;

  ApplyLog(boolean dryRun) {
    this.dryRun = dryRun;
  }

  /** Gives an object its place in the report. The event is empty unless it is a hook. */
  synchronized void expect(ObjectRef ref, String event) {
    order.putIfAbsent(new Key(Identity.of(ref), event), ref);
  }

  /** Records the outcome for the object that was expected under this name. */
  synchronized void put(ObjectRef ref, Change change) {
    String event = change.hook().orElse("");
    expect(ref, event);
    changes.put(new Key(Identity.of(ref), event), change);
    noteFailure(change);
  }

  /** Records an object that is faulty or skipped, and may have no name or another's. */
  synchronized void putAside(Change change) {
    leading.add(change);
    noteFailure(change);
  }

  synchronized Optional<Change> changeOf(Identity member) {
    return Optional.ofNullable(changes.get(new Key(member, "")));
  }

  synchronized void markUnverified(ObjectRef ref) {
    changes.computeIfPresent(new Key(Identity.of(ref), ""), (key, change) -> change.unverified());
  }

  /** The first state that was read stands, since a later one may show the run's own write. */
  synchronized void noteRead(Read read) {
    reads.merge(
        Identity.of(read.desired().ref()),
        read,
        (first, next) -> first.live().isPresent() ? first : next);
  }

  synchronized Optional<Read> readOf(ObjectRef ref) {
    return Optional.ofNullable(reads.get(Identity.of(ref)));
  }

  synchronized void warn(String warning) {
    warnings.add(warning);
  }

  synchronized boolean hasFailure() {
    return firstFailure != null;
  }

  synchronized void throwFirstFailure() {
    if (firstFailure != null) {
      throw firstFailure;
    }
  }

  synchronized ApplyReport report() {
    List<Change> done = new ArrayList<>(leading);
    List<ObjectRef> notAttempted = new ArrayList<>();
    order.forEach(
        (key, ref) ->
            Optional.ofNullable(changes.get(key))
                .ifPresentOrElse(done::add, () -> notAttempted.add(ref)));
    return new ApplyReport(dryRun, done, notAttempted, warnings);
  }

  private void noteFailure(Change change) {
    if (firstFailure == null) {
      firstFailure = change.failure().orElse(null);
    }
  }
}
