package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.inventory.OvertakenException;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Several applies to one target that count as one: they share the lock of their inventory and one
 * prune at the end, and a dry run knows what the earlier ones would have created. For one thread.
 */
public final class ApplyGroup implements AutoCloseable {
  private record Part(RunSettings settings, Precondition precondition, List<KubeObject> objects) {}

  private final DryRunState dryRunState;
  private final List<Part> parts = new ArrayList<>();

  /** The lines of each part that was applied in full. A prune needs them for every part. */
  private final List<List<Entry>> finished = new ArrayList<>();

  private final Inventory inventory;
  private long lastAppliedAt;

  /** The group closes the inventory. */
  public ApplyGroup(Inventory inventory) {
    this(inventory, new DryRunState());
  }

  /** For a group whose dry run follows that of another. */
  public ApplyGroup(Inventory inventory, DryRunState dryRunState) {
    this.dryRunState = dryRunState;
    this.inventory = inventory;
  }

  /** Whether nothing has been applied. */
  public boolean isEmpty() {
    return applied().isEmpty();
  }

  /** Whether an earlier dry run would have created or changed what serves this kind. */
  public boolean wouldDefine(GroupVersionKind gvk) {
    return dryRunState.providerOf(gvk).isPresent();
  }

  /** Whether an earlier dry run would have deleted this object, and created it anew. */
  public boolean wouldRecreate(ObjectRef ref) {
    return dryRunState.wouldRecreate(ref);
  }

  /** Applies without pruning. Throws the first failure. */
  public void apply(
      RunSettings settings, Precondition precondition, List<KubeObject> objects, Journal journal) {
    Part part = new Part(settings, precondition, objects);
    parts.add(part);
    lastAppliedAt = System.nanoTime();
    underLock(settings, journal, (attempt, deadline) -> applyOnce(part, attempt, deadline));
  }

  /**
   * Whether it is for this group to prune. All applies must have succeeded, and of the groups that
   * share an inventory, the one that applied last prunes for all.
   *
   * @param all the groups of a plan, since two addresses may lead to one cluster
   */
  public boolean isDueToPrune(List<ApplyGroup> all) {
    return inventory.location().isPresent()
        && !parts.isEmpty()
        && all.stream().allMatch(group -> group.finished.size() == group.parts.size())
        && twins(all).stream().noneMatch(twin -> twin.lastAppliedAt - lastAppliedAt > 0);
  }

  /** Prunes. What any of the groups applied stays. Throws the first failure. */
  public void prune(
      RunSettings settings, PruneLimits limits, List<ApplyGroup> all, Journal journal) {
    List<ApplyGroup> twins = twins(all);
    underLock(
        settings,
        journal,
        (attempt, deadline) ->
            settings
                .operations()
                .runWithin(
                    deadline,
                    () ->
                        new Pruning(settings, inventory, limits, attempt)
                            .run(
                                twins.stream().flatMap(twin -> twin.applied().stream()).toList(),
                                twins.stream()
                                    .flatMap(twin -> twin.parts.stream())
                                    .map(part -> part.settings().writes().fieldManager())
                                    .collect(toSet()),
                                all.stream().flatMap(group -> group.applied().stream()).toList())));
  }

  /** Gives up the lock. */
  @Override
  public void close() {
    inventory.close();
  }

  @Override
  public String toString() {
    return inventory.toString();
  }

  /**
   * Runs work that takes the lock at its first write. If another run has come between, all that
   * this one has read is out of date: it waits for the lock, applies its earlier parts again, and
   * repeats the work. The journal then also gets what those applies changed.
   */
  private void underLock(
      RunSettings settings, Journal journal, BiConsumer<Journal, Deadline> work) {
    Deadline deadline = Deadline.after(settings.timeout());
    List<Part> done = List.copyOf(parts.subList(0, finished.size()));
    for (boolean again = false; ; again = true) {
      try {
        if (again) {
          settings.operations().runWithin(deadline, () -> inventory.lock(settings.waiting()));
          finished.clear();
          done.forEach(
              part ->
                  attempt(
                      journal,
                      entry ->
                          entry.outcome() != Outcome.UNCHANGED
                              && entry.outcome() != Outcome.SKIPPED,
                      attempt -> applyOnce(part, attempt, deadline)));
        }
        attempt(journal, entry -> true, attempt -> work.accept(attempt, deadline));
        return;
      } catch (OvertakenException e) {
        Interrupts.check("apply");
      }
    }
  }

  /** An attempt that is overtaken has written nothing, and leaves nothing in the journal. */
  private static void attempt(Journal journal, Predicate<Entry> kept, Consumer<Journal> work) {
    Journal attempt = new Journal(journal.isDryRun());
    try {
      work.accept(attempt);
    } catch (KubeException e) {
      journal.add(attempt, entry -> true);
      throw e;
    }
    journal.add(attempt, kept);
  }

  private void applyOnce(Part part, Journal journal, Deadline deadline) {
    new Install(
            part.settings(),
            part.objects(),
            inventory,
            part.precondition(),
            applied().stream().filter(Entry::isOfMember).toList(),
            dryRunState,
            journal,
            deadline)
        .run();
    finished.add(journal.entries());
  }

  private List<Entry> applied() {
    return finished.stream().flatMap(List::stream).toList();
  }

  private List<ApplyGroup> twins(List<ApplyGroup> all) {
    return all.stream()
        .filter(
            other ->
                other.equals(this)
                    || (recordUid().isPresent() && recordUid().equals(other.recordUid())))
        .toList();
  }

  private Optional<String> recordUid() {
    return inventory.stored().flatMap(KubeObject::uid);
  }
}
