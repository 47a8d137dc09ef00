package io.kubedyn.delete.internal.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.delete.internal.owners.CascadeTracker;
import io.kubedyn.delete.internal.owners.Orphans;
import io.kubedyn.delete.internal.owners.OwnerGraph;
import io.kubedyn.delete.internal.request.ConditionalDelete;
import io.kubedyn.sweep.Gap;
import io.kubedyn.wait.internal.Causes;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** One call that deletes objects by UID, in one or more rounds, and its report. */
public final class DeleteRun {
  private static final int REMAINING_IN_MESSAGE = 20;

  private final Cluster cluster;
  private final Operations operations;
  private final DeleteOptions options;
  private final boolean dryRun;
  private final Map<ObjectRef, Deletion> deletions = new LinkedHashMap<>();
  private final Set<ObjectRef> dependents = new LinkedHashSet<>();
  private final Set<Gap> gaps = new LinkedHashSet<>();
  private List<KubeObject> remaining = List.of();

  public DeleteRun(Cluster cluster, DeleteOptions options, boolean dryRun) {
    this.cluster = cluster;
    this.operations = cluster.connection().operations();
    this.options = options;
    this.dryRun = dryRun;
  }

  /**
   * Runs the rounds under one deadline.
   *
   * @throws DeleteException with the report, if they throw
   */
  public DeleteReport run(String subject, Duration timeout, Runnable rounds) {
    Deadline deadline = operations.deadline(timeout);
    return operations.run(
        "delete",
        subject,
        () -> {
          try {
            return operations.within(
                deadline,
                () -> {
                  rounds.run();
                  return report();
                });
          } catch (KubeException e) {
            throw new DeleteException(
                report(),
                e instanceof DeadlineException && !remaining.isEmpty()
                    ? timedOut(subject, deadline, e)
                    : e);
          }
        });
  }

  public void noteGaps(Collection<Gap> found) {
    gaps.addAll(found);
  }

  /** Reports as skipped what {@link DataLoss} would spare, and returns the rest. */
  public List<KubeObject> spareData(List<KubeObject> objects) {
    Map<ObjectRef, String> spared = DataLoss.toSpare(cluster, objects);
    spared.forEach(this::noteSkipped);
    return objects.stream().filter(object -> !spared.containsKey(object.ref())).toList();
  }

  public void noteSkipped(ObjectRef ref, String why) {
    note(ref, Deletion.Outcome.SKIPPED, why);
  }

  public void noteAbsent(ObjectRef ref) {
    note(ref, Deletion.Outcome.ABSENT, "");
  }

  /**
   * Deletes live objects, and throws the first failure once all were tried.
   *
   * @param absent names that were asked for and not found, whose dependents may linger
   * @param await whether to return only when they and their dependents are gone
   * @param collections types whose selected objects may go in one request each
   */
  public void delete(
      List<KubeObject> objects,
      List<ObjectRef> absent,
      boolean await,
      List<ResourceClient> collections) {
    absent.forEach(this::noteAbsent);
    List<ObjectRef> places =
        Stream.concat(objects.stream().map(KubeObject::ref), absent.stream()).toList();
    if (places.isEmpty() || !(await || dryRun)) {
      send(objects, collections);
      return;
    }
    boolean orphaning = options.propagation() == Propagation.ORPHAN;
    cluster.distrustDiscovery();
    CascadeTracker tracker = new CascadeTracker(cluster, places, orphaning);
    try {
      if (orphaning && !dryRun) {
        Orphans.release(cluster, tracker.first(), objects, options);
      }
      send(objects, collections);
      objects.forEach(tracker::follow);
      absent.forEach(tracker::followAbsent);
      if (dryRun) {
        tracker.preview();
      } else {
        tracker.awaitGone();
      }
    } finally {
      conclude(objects, tracker);
    }
  }

  private void send(List<KubeObject> objects, List<ResourceClient> collections) {
    Set<ObjectRef> done = ConcurrentHashMap.newKeySet();
    operations.forEach(
        collections,
        collection ->
            deleteCollection(collection)
                .forEach(
                    object -> {
                      done.add(object.ref());
                      note(object.ref(), Deletion.Outcome.DELETING, "");
                    }));
    List<KubeObject> rest =
        objects.stream().filter(object -> !done.contains(object.ref())).toList();
    rest.forEach(object -> note(object.ref(), Deletion.Outcome.FAILED, "not attempted"));
    Set<String> uids = objects.stream().map(OwnerGraph::uid).collect(toSet());
    Optional<KubeException> failure =
        operations.map(rest, object -> deleteOne(object, uids)).stream()
            .flatMap(Optional::stream)
            .findFirst();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private List<KubeObject> deleteCollection(ResourceClient client) {
    try {
      return (dryRun ? client.dryRun() : client).deleteCollection(options);
    } catch (StatusException | KindNotServedException e) {
      return List.of(); // Its objects are then deleted one by one, which tells what is wrong.
    }
  }

  private Optional<KubeException> deleteOne(KubeObject object, Set<String> going) {
    try {
      note(object.ref(), outcomeOf(object), "");
      return Optional.empty();
    } catch (KubeException e) {
      List<OwnerReference> owners = object.ownerReferences();
      if (e instanceof ForbiddenException
          && options.propagation() != Propagation.ORPHAN
          && !owners.isEmpty()
          && owners.stream().allMatch(owner -> going.contains(owner.uid()))) {
        // It inherited the labels, and the collector takes it with its owners.
        note(object.ref(), Deletion.Outcome.DELETING, "");
        return Optional.empty();
      }
      note(object.ref(), Deletion.Outcome.FAILED, String.valueOf(e.getMessage()));
      return Optional.of(e);
    }
  }

  private Deletion.Outcome outcomeOf(KubeObject object) {
    // Repeating a foreground delete can put back the finalizer that the collector has removed.
    if (object.isBeingDeleted()
        && options.propagation() == Propagation.FOREGROUND
        && options.isPropagationAlone()) {
      return Deletion.Outcome.DELETING;
    }
    try {
      ResourceClient client = cluster.client(object.ref());
      return switch (ConditionalDelete.byUid(dryRun ? client.dryRun() : client, object, options)) {
        case DELETED -> Deletion.Outcome.DELETED;
        case DELETING -> dryRun ? Deletion.Outcome.DELETED : Deletion.Outcome.DELETING;
        case ABSENT -> Deletion.Outcome.ABSENT;
      };
    } catch (KindNotServedException removedMeanwhile) {
      return Deletion.Outcome.ABSENT;
    }
  }

  private void conclude(List<KubeObject> objects, CascadeTracker tracker) {
    gaps.addAll(tracker.gaps());
    dependents.addAll(tracker.dependents(dryRun));
    remaining = dryRun ? List.of() : List.copyOf(tracker.remaining());
    for (KubeObject object : objects) {
      Deletion deletion = deletions.get(object.ref());
      if (deletion != null
          && deletion.outcome() == Deletion.Outcome.DELETING
          && (dryRun || tracker.sawGo(object))) {
        note(object.ref(), Deletion.Outcome.DELETED, "");
      }
    }
  }

  private synchronized void note(ObjectRef ref, Deletion.Outcome outcome, String reason) {
    deletions.put(ref, new Deletion(ref, outcome, reason));
  }

  private synchronized DeleteReport report() {
    return new DeleteReport(
        dryRun,
        deletions.values(),
        dependents.stream().filter(ref -> !deletions.containsKey(ref)).toList(),
        remaining,
        gaps);
  }

  private DeadlineException timedOut(String subject, Deadline deadline, KubeException cause) {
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
