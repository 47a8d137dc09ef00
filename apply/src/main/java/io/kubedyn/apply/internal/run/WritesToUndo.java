package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.inventory.UndoLog;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.order.Identity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Completes the journal of a failed apply for its rollback: with the writes whose outcome it does
 * not know, and with those of an earlier run that died.
 */
final class WritesToUndo {
  private final Execution run;
  private final Journal failed;
  private final UndoLog log;
  private final Journal all = new Journal(false);

  private WritesToUndo(Execution run, Journal failed) {
    this.run = run;
    this.failed = failed;
    this.log = run.inventory.undoLog();
  }

  /** A line for each member that may have been written, and as its read the state to go back to. */
  static Journal of(Execution run, Journal failed, List<ObjectRef> input) {
    WritesToUndo writes = new WritesToUndo(run, failed);
    // The earlier run may have had another input. What a plan's earlier phases applied stays.
    Set<Identity> applied = run.writes.members().stream().map(Identity::of).collect(toSet());
    List<ObjectRef> members =
        List.copyOf(
            Stream.concat(
                    input.stream(),
                    writes.log.hasUnfinishedRun()
                        ? run.inventory.members().stream()
                            .map(KubeObject::ref)
                            .filter(ref -> !applied.contains(Identity.of(ref)))
                        : Stream.empty())
                .collect(
                    toMap(Identity::of, ref -> ref, (first, next) -> first, LinkedHashMap::new))
                .values());
    members.forEach(member -> writes.all.expect(member, ""));
    run.settings.operations().forEach(members, writes::add);
    return writes.all;
  }

  private void add(ObjectRef member) {
    Optional<Entry> entry = failed.get(Journal.Key.of(member));
    Optional<Journal.Read> read = failed.readOf(member);
    if (failed.wasRemoved(member)) {
      all.noteRemoved(member);
    }
    if (log.hasUnfinishedRun() && addOfEarlierRun(member, entry)) {
      return;
    }
    if (read.isEmpty()) {
      return;
    }
    Entry written = entry.orElse(Entry.of(member, Outcome.FAILED));
    if (read.get().live().isEmpty() && written.object().isEmpty()) {
      // The server has not refused the create, so it may have carried it out.
      if (written.failure().filter(StatusException.class::isInstance).isEmpty()) {
        live(member)
            .filter(found -> ManagedFields.isAppliedBy(found, run.settings.writes().fieldManager()))
            .ifPresent(this::addCreated);
      }
    } else {
      all.noteRead(read.get());
      all.put(written);
    }
  }

  /** Returns whether the earlier run has left a trace of this member. */
  private boolean addOfEarlierRun(ObjectRef member, Optional<Entry> entry) {
    Optional<KubeObject> saved = log.savedState(member);
    if (saved.isEmpty() && !log.isAdded(member)) {
      return false;
    }
    Optional<KubeObject> now = entry.flatMap(Entry::object).or(() -> live(member));
    if (saved.isEmpty()) {
      now.filter(run.inventory::hasMember).ifPresent(this::addCreated);
      return true;
    }
    all.noteRead(new Journal.Read(saved.get(), saved));
    Entry written = Entry.of(member, Outcome.CONFIGURED);
    if (now.filter(run.inventory::hasMember).isPresent()) {
      written =
          written
              .withObject(now.get())
              .with(Entry.Flag.RECREATED, !now.get().uid().equals(saved.get().uid()));
    } else if (run.settings.writes().objects().mayRecreate(saved.get())
        || run.hasHookNamedAs(member)) {
      all.noteRemoved(member);
    }
    all.put(written);
    return true;
  }

  private void addCreated(KubeObject live) {
    all.noteRead(new Journal.Read(live, Optional.empty()));
    all.put(Entry.about(live, Outcome.CREATED).withObject(live).with(Entry.Flag.BRAND_NEW));
  }

  private Optional<KubeObject> live(ObjectRef member) {
    return run.cluster
        .typeInAnyVersion(member.gvk())
        .flatMap(
            type ->
                ResourceClient.of(run.cluster.connection(), type)
                    .beside(member)
                    .get(member.name()));
  }
}
