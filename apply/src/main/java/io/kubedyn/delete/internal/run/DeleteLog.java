package io.kubedyn.delete.internal.run;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.sweep.Gap;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** What one call has deleted so far. It can report at any point, and takes many threads. */
public final class DeleteLog {
  /** What became of one object. */
  public record Entry(
      KubeObject object,
      Deletion.Outcome outcome,
      String reason,
      @Nullable KubeException failure) {}

  private final boolean dryRun;
  private final Consumer<Entry> listener;
  private final Map<ObjectRef, Deletion> deletions = new LinkedHashMap<>();
  private final Set<ObjectRef> dependents = new LinkedHashSet<>();
  private final Set<Gap> gaps = new LinkedHashSet<>();

  public DeleteLog(boolean dryRun, Consumer<Entry> listener) {
    this.dryRun = dryRun;
    this.listener = listener;
  }

  public boolean isDryRun() {
    return dryRun;
  }

  public void add(KubeObject object, Deletion.Outcome outcome, String reason) {
    put(object.ref(), outcome, reason);
    listener.accept(new Entry(object, outcome, reason, null));
  }

  public void addFailure(KubeObject object, KubeException failure) {
    String reason = String.valueOf(failure.getMessage());
    put(object.ref(), Deletion.Outcome.FAILED, reason);
    listener.accept(new Entry(object, Deletion.Outcome.FAILED, reason, failure));
  }

  /** Sets an outcome without telling the listener. */
  public synchronized void put(ObjectRef ref, Deletion.Outcome outcome, String reason) {
    deletions.put(ref, new Deletion(ref, outcome, reason));
  }

  public synchronized boolean is(ObjectRef ref, Deletion.Outcome outcome) {
    Deletion deletion = deletions.get(ref);
    return deletion != null && deletion.outcome() == outcome;
  }

  public synchronized void addGaps(Collection<Gap> found) {
    gaps.addAll(found);
  }

  public synchronized List<Gap> gaps() {
    return List.copyOf(gaps);
  }

  synchronized void addDependents(Collection<ObjectRef> found) {
    dependents.addAll(found);
  }

  synchronized DeleteReport report(List<KubeObject> remaining) {
    return new DeleteReport(
        dryRun,
        deletions.values(),
        dependents.stream().filter(ref -> !deletions.containsKey(ref)).toList(),
        remaining,
        gaps);
  }
}
