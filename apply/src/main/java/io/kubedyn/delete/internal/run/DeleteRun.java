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
import io.kubedyn.delete.internal.owners.CascadeTracker;
import io.kubedyn.delete.internal.owners.Orphans;
import io.kubedyn.delete.internal.owners.OwnershipSnapshot;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.sweep.Gap;
import io.kubedyn.wait.internal.Causes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** One call that deletes objects: what it sends, and the dependents that it follows. */
public final class DeleteRun {
  private static final int REMAINING_IN_MESSAGE = 20;

  /** Built-in kinds for which no controller of Kubernetes makes dependents. */
  private static final Set<String> PASSIVE =
      Set.of(
          "ConfigMap",
          "Secret",
          "ServiceAccount",
          "Role.rbac.authorization.k8s.io",
          "RoleBinding.rbac.authorization.k8s.io",
          "ClusterRole.rbac.authorization.k8s.io",
          "ClusterRoleBinding.rbac.authorization.k8s.io",
          "NetworkPolicy.networking.k8s.io");

  public final Cluster cluster;
  private final DeleteOptions options;

  /** Whether the server is to wait for the dependents of the present deletes. */
  private volatile boolean serverWaits;

  public final Journal journal;
  private final BiConsumer<KubeObject, Entry> listener;

  /** What the call is to delete, for a timeout that comes before any of it is followed. */
  private final List<KubeObject> targets = new ArrayList<>();

  private final Map<CascadeTracker, List<KubeObject>> ownersByTracker = new LinkedHashMap<>();

  /** All kinds, before the first of the provisional steps. */
  @Nullable private OwnershipSnapshot atStart;

  private final List<ObjectRef> unconfirmed = new ArrayList<>();

  /**
   * Whether all that the provisional steps deleted was of a kind that runs nothing, owned nothing,
   * and went at once.
   */
  private boolean leftNothing = true;

  public DeleteRun(Cluster cluster, DeleteOptions options, Journal journal) {
    this(cluster, options, journal, (object, entry) -> {});
  }

  /** The listener hears of each object's outcome once the journal has it. */
  public DeleteRun(
      Cluster cluster,
      DeleteOptions options,
      Journal journal,
      BiConsumer<KubeObject, Entry> listener) {
    this.cluster = cluster;
    this.options = options;
    this.journal = journal;
    this.listener = listener;
  }

  public DeleteOptions options() {
    return serverWaits ? options.with(Propagation.FOREGROUND) : options;
  }

  public void record(KubeObject object, Outcome outcome, String reason) {
    record(object, Entry.about(object, outcome).withMessage(reason));
  }

  public void recordFailure(KubeObject object, KubeException failure) {
    record(object, Entry.failed(object, failure));
  }

  private void record(KubeObject object, Entry entry) {
    journal.put(entry);
    listener.accept(object, entry);
  }

  /** Runs the work under one deadline, and completes the journal. A timeout names what remains. */
  public void within(String subject, Duration timeout, Runnable work) {
    Operations operations = cluster.connection().operations();
    Deadline deadline = operations.deadline(timeout);
    try {
      operations.runWithin(
          deadline,
          () -> {
            operations.runThroughOutages(work);
            complete();
          });
    } catch (KubeException e) {
      complete();
      List<KubeObject> left =
          !journal.remaining().isEmpty() || journal.isDryRun()
              ? journal.remaining()
              : targets.stream()
                  .filter(
                      object ->
                          Stream.of(Outcome.DELETED, Outcome.ABSENT, Outcome.SKIPPED)
                              .noneMatch(outcome -> journal.is(object.ref(), outcome)))
                  .toList();
      throw e instanceof DeadlineException && !left.isEmpty()
          ? timedOut(subject, deadline, left, e)
          : e;
    }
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
      journal.put(Entry.of(ref, Outcome.ABSENT));
    }
    CascadeTracker tracker =
        follow(
            objects,
            live.isEmpty() ? List.of(ref) : List.of(),
            false,
            () -> live.ifPresent(this::deleteNamed));
    if (!journal.isDryRun()) {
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
      OwnershipSnapshot start = atStart(places);
      first = unconfirmed.isEmpty() ? start : null;
      kinds =
          Stream.concat(
                  start.occupiedKinds().stream(), places.stream().map(ref -> ref.gvk().groupKind()))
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
    if (orphaning && !journal.isDryRun()) {
      Orphans.release(cluster, tracker.first(), objects, options);
    }
    // Where the dependents cannot all be seen, only the owner's own end can show that they are
    // gone.
    serverWaits =
        !orphaning
            && (atStart == null ? tracker.first() : atStart)
                .gaps().stream().anyMatch(Gap::mayHideObjects);
    try {
      deletes.run();
    } finally {
      serverWaits = false;
    }
    objects.stream()
        .filter(object -> !journal.is(object.ref(), Outcome.SKIPPED))
        .forEach(tracker::follow);
    absent.forEach(tracker::followAbsent);
    tracker.preview();
    leftNothing &=
        absent.isEmpty()
            && tracker.dependents(true).isEmpty()
            && tracker.first().gaps().isEmpty()
            && objects.stream()
                .allMatch(
                    object ->
                        PASSIVE.contains(object.gvk().groupKind())
                            && !journal.is(object.ref(), Outcome.DELETING));
    return tracker;
  }

  /**
   * All kinds, where the call's objects and these could own something. They are read once, for the
   * guard and for the wait.
   */
  public OwnershipSnapshot atStart(List<ObjectRef> places) {
    if (atStart == null) {
      atStart =
          new OwnershipSnapshot(
              cluster,
              Stream.concat(places.stream(), targets.stream().map(KubeObject::ref)).toList(),
              Set.of());
      journal.addGaps(atStart.gaps());
    }
    return atStart;
  }

  /**
   * Looks for what the provisional steps have left, and waits for it. Where they can have left
   * nothing, it reads only the kinds that had objects.
   */
  public void awaitAllGone() {
    if (atStart != null) {
      CascadeTracker all =
          new CascadeTracker(
              cluster,
              List.copyOf(unconfirmed),
              false,
              atStart,
              leftNothing ? atStart.occupiedKinds() : Set.of());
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
    return journal.isDryRun() ? client.dryRun() : client;
  }

  /** Sends a delete, unless that would do harm, and translates the answer. */
  public Outcome send(KubeObject object, Supplier<DeleteOutcome> delete) {
    // Repeating a foreground delete can put back the finalizer that the collector has removed.
    if (object.isBeingDeleted()
        && options().propagation() == Propagation.FOREGROUND
        && options.isPropagationAlone()) {
      return Outcome.DELETING;
    }
    try {
      return switch (delete.get()) {
        case DELETED -> Outcome.DELETED;
        case DELETING -> journal.isDryRun() ? Outcome.DELETED : Outcome.DELETING;
        case ABSENT -> Outcome.ABSENT;
      };
    } catch (KindNotServedException removedMeanwhile) {
      return Outcome.ABSENT;
    }
  }

  private void deleteNamed(KubeObject object) {
    try {
      record(
          object,
          send(object, () -> ConditionalDelete.byUid(client(object), object, options())),
          "");
    } catch (KubeException e) {
      recordFailure(object, e);
      throw e;
    }
  }

  private void complete() {
    List<KubeObject> remaining = new ArrayList<>();
    ownersByTracker.forEach(
        (tracker, owners) -> {
          journal.addGaps(tracker.gaps());
          journal.addDependents(tracker.dependents(journal.isDryRun()));
          remaining.addAll(tracker.remaining());
          owners.stream()
              .filter(
                  owner ->
                      journal.is(owner.ref(), Outcome.DELETING)
                          && (journal.isDryRun() || tracker.sawGo(owner)))
              .forEach(owner -> journal.put(Entry.about(owner, Outcome.DELETED)));
        });
    journal.setRemaining(journal.isDryRun() ? List.of() : remaining);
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
