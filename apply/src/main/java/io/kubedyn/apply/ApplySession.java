package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.applyset.SetChangedException;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Several applies to one target that count as one: they share the lock of their set and one prune
 * at the end, and a dry run knows what the earlier ones would have created. For one thread.
 *
 * @hidden
 */
@Internal
public final class ApplySession implements AutoCloseable {
  private record Input(ApplySettings settings, List<KubeObject> objects) {}

  private final String runId;
  private final DryRunState dryRunState = new DryRunState();
  private final List<Input> inputs = new ArrayList<>();

  /** The report of each input that was applied in full. A prune needs one for every input. */
  private final List<ApplyReport> reports = new ArrayList<>();

  @Nullable private SetParent parent;
  @Nullable private ApplySettings pruneSettings;
  private long lastAppliedAt;

  /** Sessions with one {@code runId} share a lock, in case two addresses lead to one cluster. */
  public ApplySession(String runId) {
    this.runId = runId;
  }

  /** A session of one input. */
  static ApplyReport applyAndPrune(ApplySettings settings, List<KubeObject> objects) {
    try (ApplySession session =
        new ApplySession(settings.set == null ? "" : UUID.randomUUID().toString())) {
      session.pruneWith(settings);
      ApplyReport applied = session.apply(settings, objects);
      try {
        return applied.followedBy(session.prune(List.of()));
      } catch (ApplyException e) {
        throw e.after(applied);
      }
    }
  }

  /** Sets how the prune is done, unless that is set already. */
  void pruneWith(ApplySettings settings) {
    if (pruneSettings == null && settings.set != null) {
      pruneSettings = settings;
    }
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

  /**
   * Applies without pruning.
   *
   * @throws ApplyException with the report
   */
  ApplyReport apply(ApplySettings settings, List<KubeObject> objects) {
    if (parent == null && settings.set != null && !objects.isEmpty()) {
      parent = new SetParent(settings.set, settings.cluster.connection(), settings.dryRun, runId);
    }
    Input input = new Input(settings, objects);
    inputs.add(input);
    lastAppliedAt = System.nanoTime();
    return underLock(
        settings, "apply", objects.size() + " objects", deadline -> applyOnce(input, deadline));
  }

  /**
   * Prunes, if the applies were to, applied something, and all succeeded.
   *
   * @param all sessions whose objects are never pruned, in case two addresses lead to one cluster
   * @throws ApplyException with what was pruned
   */
  public ApplyReport prune(Collection<ApplySession> all) {
    SetParent recorded = parent;
    ApplySettings settings = pruneSettings;
    List<ApplySession> sessions = Stream.concat(Stream.of(this), all.stream()).distinct().toList();
    List<ApplySession> twins =
        sessions.stream().filter(other -> other.equals(this) || hasTheParentOf(other)).toList();
    // Whichever of those with one parent applied last prunes for all of them.
    if (recorded == null
        || settings == null
        || sessions.stream().anyMatch(session -> session.reports.size() < session.inputs.size())
        || twins.stream().anyMatch(twin -> twin.lastAppliedAt - lastAppliedAt > 0)) {
      return ApplyReport.empty(settings != null && settings.dryRun);
    }
    return underLock(
        settings,
        "prune",
        recorded.set.toString(),
        deadline ->
            new Pruning(settings, recorded)
                .run(
                    twins.stream().flatMap(twin -> twin.applied().stream()).toList(),
                    twins.stream()
                        .flatMap(twin -> twin.inputs.stream())
                        .map(input -> input.settings().fieldManager)
                        .collect(toSet()),
                    sessions.stream().flatMap(session -> session.applied().stream()).toList(),
                    deadline));
  }

  /** Gives up the lock. */
  @Override
  public void close() {
    if (parent != null) {
      parent.close();
    }
  }

  /**
   * Runs work that takes the lock at its first write. If another run has come between, all that
   * this one has read is out of date: it waits for the lock, applies its earlier inputs again, and
   * repeats the work. The report then also has what those applies changed.
   */
  private ApplyReport underLock(
      ApplySettings settings, String name, String subject, Function<Deadline, ApplyReport> work) {
    Deadline deadline = Deadline.after(settings.timeout);
    return settings
        .operations()
        .run(
            name,
            subject,
            () -> {
              ApplyReport repeated = ApplyReport.empty(settings.dryRun);
              int done = reports.size();
              for (boolean again = false; ; again = true) {
                try {
                  if (again) {
                    awaitLock(settings, deadline);
                    reports.clear();
                    for (Input input : inputs.subList(0, done)) {
                      repeated = repeated.followedBy(applyOnce(input, deadline).withoutUnchanged());
                    }
                  }
                  return repeated.followedBy(work.apply(deadline));
                } catch (SetChangedException e) {
                  Interrupts.check(name);
                } catch (ApplyException e) {
                  throw e.after(repeated);
                }
              }
            });
  }

  private void awaitLock(ApplySettings settings, Deadline deadline) {
    try {
      var unused =
          settings
              .operations()
              .within(deadline, () -> requireNonNull(parent).lock(settings.progress(0)::waiting));
    } catch (KubeException e) {
      throw new ApplyException(ApplyReport.empty(settings.dryRun), e);
    }
  }

  private ApplyReport applyOnce(Input input, Deadline deadline) {
    ApplyReport report =
        ApplyRun.run(
            input.settings(),
            input.objects(),
            input.settings().set == null ? null : parent,
            applied().stream().filter(Change::isOfMember).toList(),
            dryRunState,
            deadline);
    reports.add(report);
    return report;
  }

  private List<Change> applied() {
    return reports.stream().flatMap(report -> report.changes().stream()).toList();
  }

  private boolean hasTheParentOf(ApplySession other) {
    return parentUid().isPresent() && parentUid().equals(other.parentUid());
  }

  private Optional<String> parentUid() {
    return Optional.ofNullable(parent).flatMap(SetParent::stored).flatMap(KubeObject::uid);
  }
}
