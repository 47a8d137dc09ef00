package io.kubedyn.delete.internal.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.delete.internal.owners.CascadeTracker;
import io.kubedyn.delete.internal.owners.Orphans;
import io.kubedyn.delete.internal.owners.OwnershipSnapshot;
import io.kubedyn.delete.internal.request.ConditionalDelete;
import io.kubedyn.wait.internal.Causes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** One call that deletes objects: its deadline, the dependents that it follows, and its report. */
public final class DeleteRun {
  private static final int REMAINING_IN_MESSAGE = 20;

  public final Cluster cluster;
  public final DeleteOptions options;
  public final DeleteLog log;

  /** What the call is to delete, for a timeout that comes before any of it is followed. */
  private final List<KubeObject> targets = new ArrayList<>();

  private final Map<CascadeTracker, List<KubeObject>> ownersByTracker = new LinkedHashMap<>();

  /** All kinds, before the first of the provisional steps. */
  @Nullable private OwnershipSnapshot atStart;

  private final List<ObjectRef> unconfirmed = new ArrayList<>();

  public DeleteRun(Cluster cluster, DeleteOptions options, boolean dryRun) {
    this(cluster, options, new DeleteLog(dryRun, entry -> {}));
  }

  public DeleteRun(Cluster cluster, DeleteOptions options, DeleteLog log) {
    this.cluster = cluster;
    this.options = options;
    this.log = log;
  }

  /**
   * Runs the work under one deadline.
   *
   * @throws DeleteException with the report, if it throws
   */
  public DeleteReport run(String subject, Duration timeout, Runnable work) {
    Operations operations = cluster.connection().operations();
    Deadline deadline = operations.deadline(timeout);
    return operations.run(
        "delete",
        subject,
        () -> {
          try {
            return operations.within(
                deadline,
                () -> {
                  work.run();
                  return report();
                });
          } catch (KubeException e) {
            DeleteReport report = report();
            List<KubeObject> left =
                !report.remaining().isEmpty() || log.isDryRun()
                    ? report.remaining()
                    : targets.stream()
                        .filter(
                            object ->
                                Stream.of(
                                        Deletion.Outcome.DELETED,
                                        Deletion.Outcome.ABSENT,
                                        Deletion.Outcome.SKIPPED)
                                    .noneMatch(outcome -> log.is(object.ref(), outcome)))
                        .toList();
            throw new DeleteException(
                report,
                e instanceof DeadlineException && !left.isEmpty()
                    ? timedOut(subject, deadline, left, e)
                    : e);
          }
        });
  }

  /** Takes note of objects that are to go, so that a timeout can name them. */
  public void expect(List<KubeObject> objects) {
    targets.addAll(objects);
  }

  /** Deletes an object that the user named, with no guard, and waits for all that it owns. */
  public void deleteAndAwait(ObjectRef ref, Optional<KubeObject> live) {
    List<KubeObject> objects = live.stream().toList();
    expect(objects);
    if (live.isEmpty()) {
      log.put(ref, Deletion.Outcome.ABSENT, "");
    }
    CascadeTracker tracker =
        follow(
            objects,
            live.isEmpty() ? List.of(ref) : List.of(),
            false,
            () -> live.ifPresent(this::deleteNamed));
    if (!log.isDryRun()) {
      tracker.awaitGone();
    }
  }

  /**
   * Reads what some objects own, has them deleted, and follows those that were.
   *
   * @param absent names that were asked for and not found, whose dependents may linger
   * @param provisional whether {@link #awaitAllGone} will follow. Only the kinds that had objects
   *     at the start are then read again
   */
  public CascadeTracker follow(
      List<KubeObject> objects, List<ObjectRef> absent, boolean provisional, Runnable deletes) {
    boolean orphaning = options.propagation() == Propagation.ORPHAN;
    cluster.distrustDiscovery();
    List<ObjectRef> places =
        Stream.concat(objects.stream().map(KubeObject::ref), absent.stream()).toList();
    OwnershipSnapshot first = null;
    Set<String> kinds = Set.of();
    if (provisional && !orphaning) {
      if (atStart == null) {
        atStart =
            new OwnershipSnapshot(
                cluster,
                Stream.concat(places.stream(), targets.stream().map(KubeObject::ref)).toList(),
                Set.of());
        log.addGaps(atStart.gaps());
        first = atStart;
      }
      kinds =
          Stream.concat(
                  atStart.occupiedKinds().stream(),
                  places.stream().map(ref -> ref.gvk().groupKind()))
              .collect(toSet());
      unconfirmed.addAll(places);
    }
    CascadeTracker tracker =
        new CascadeTracker(
            cluster,
            places,
            orphaning,
            first == null ? new OwnershipSnapshot(cluster, places, kinds) : first,
            kinds);
    ownersByTracker.put(tracker, objects);
    if (orphaning && !log.isDryRun()) {
      Orphans.release(cluster, tracker.first(), objects, options);
    }
    deletes.run();
    objects.stream()
        .filter(object -> !log.is(object.ref(), Deletion.Outcome.SKIPPED))
        .forEach(tracker::follow);
    absent.forEach(tracker::followAbsent);
    tracker.preview();
    return tracker;
  }

  /** Looks in every kind for what the provisional steps have left, and waits for it. */
  public void awaitAllGone() {
    if (atStart != null) {
      CascadeTracker all =
          new CascadeTracker(cluster, List.copyOf(unconfirmed), false, atStart, Set.of());
      ownersByTracker.keySet().forEach(all::inherit);
      ownersByTracker.put(all, List.of());
      atStart = null;
      unconfirmed.clear();
      all.awaitGone();
    }
  }

  /** A client for an object's type and namespace, which stores nothing in a dry run. */
  public ResourceClient client(KubeObject object) {
    ResourceClient client = cluster.client(object.ref());
    return log.isDryRun() ? client.dryRun() : client;
  }

  /** Sends a delete, unless that would do harm, and translates the answer. */
  public Deletion.Outcome send(KubeObject object, Supplier<DeleteOutcome> delete) {
    // Repeating a foreground delete can put back the finalizer that the collector has removed.
    if (object.isBeingDeleted()
        && options.propagation() == Propagation.FOREGROUND
        && options.isPropagationAlone()) {
      return Deletion.Outcome.DELETING;
    }
    try {
      return switch (delete.get()) {
        case DELETED -> Deletion.Outcome.DELETED;
        case DELETING -> log.isDryRun() ? Deletion.Outcome.DELETED : Deletion.Outcome.DELETING;
        case ABSENT -> Deletion.Outcome.ABSENT;
      };
    } catch (KindNotServedException removedMeanwhile) {
      return Deletion.Outcome.ABSENT;
    }
  }

  private void deleteNamed(KubeObject object) {
    try {
      log.add(
          object, send(object, () -> ConditionalDelete.byUid(client(object), object, options)), "");
    } catch (KubeException e) {
      log.addFailure(object, e);
      throw e;
    }
  }

  private DeleteReport report() {
    List<KubeObject> remaining = new ArrayList<>();
    ownersByTracker.forEach(
        (tracker, owners) -> {
          log.addGaps(tracker.gaps());
          log.addDependents(tracker.dependents(log.isDryRun()));
          remaining.addAll(tracker.remaining());
          owners.stream()
              .filter(
                  owner ->
                      log.is(owner.ref(), Deletion.Outcome.DELETING)
                          && (log.isDryRun() || tracker.sawGo(owner)))
              .forEach(owner -> log.put(owner.ref(), Deletion.Outcome.DELETED, ""));
        });
    return log.report(log.isDryRun() ? List.of() : remaining);
  }

  private static DeadlineException timedOut(
      String subject, Deadline deadline, List<KubeObject> remaining, KubeException cause) {
    String lines =
        remaining.stream()
            .limit(REMAINING_IN_MESSAGE)
            .map(object -> "\n" + object.ref() + ": " + holders(object))
            .collect(joining());
    int more = remaining.size() - REMAINING_IN_MESSAGE;
    return new DeadlineException(
        "timed out after "
            + deadline
            + " deleting "
            + subject
            + "; still there:"
            + lines
            + (more > 0 ? "\nand " + more + " more" : ""),
        cause);
  }

  private static String holders(KubeObject object) {
    List<String> causes = Causes.inObject(object);
    if (!causes.isEmpty()) {
      return String.join("; ", causes);
    }
    return (object.isBeingDeleted() ? "it is being deleted" : "it is not being deleted yet")
        + (object.finalizers().isEmpty()
            ? ""
            : ", and has the finalizers " + String.join(", ", object.finalizers()));
  }
}
