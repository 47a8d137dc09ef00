package io.kubedyn.delete.internal.guard;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.wait.Waiter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** How one use of the {@link Deleter} differs from another. Each method returns a new policy. */
public final class DeletePolicy {
  /** What must be gone before the next step begins. */
  enum Await {
    NOTHING,
    /** The objects themselves, unless no step follows. */
    OBJECTS,
    /** The objects and all that they own. */
    DEPENDENTS
  }

  /** How long a step is waited for, unless the caller says. */
  public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);

  static final class Fields extends Settings<Fields> {
    Await await = Await.NOTHING;
    Duration patience = DEFAULT_PATIENCE;
    Function<Cluster, Waiter> waiter = Cluster::waiter;
    Function<KubeObject, Optional<String>> objection = object -> Optional.empty();
    Function<List<KubeObject>, Dependencies> order = objects -> Dependencies.none();
    Function<List<KubeObject>, List<ResourceClient>> collections = objects -> List.of();
    Predicate<KubeObject> goesToo = object -> false;
    Optional<String> ownerUid = Optional.empty();
    Optional<SharedLists> lists = Optional.empty();
    Runnable beforeWrite = () -> {};
    Consumer<String> beforeStep = description -> {};

    List<ObjectRef> absent = List.of();
    Optional<ObjectRef> record = Optional.empty();
    Runnable deleteRecord = () -> {};
  }

  final Protection protection;
  final Fields fields;

  private DeletePolicy(Protection protection, Fields fields) {
    this.protection = protection;
    this.fields = fields;
  }

  /** Deletes what is not protected, and waits for nothing. */
  public static DeletePolicy of(Protection protection) {
    return new DeletePolicy(protection, new Fields());
  }

  /**
   * Waits for each step's objects to be gone, unless no step follows.
   *
   * @param patience how long a step is waited for, before those objects go that need not wait for
   *     it
   */
  public DeletePolicy awaitingObjects(Duration patience, Supplier<Waiter> waiter) {
    return with(
        f -> {
          f.await = Await.OBJECTS;
          f.patience = patience;
          f.waiter = cluster -> waiter.get();
        });
  }

  /** As {@link #awaitingObjects}, but also for all that they own, and also after the last step. */
  public DeletePolicy awaitingDependents(Duration patience) {
    return with(
        f -> {
          f.await = Await.DEPENDENTS;
          f.patience = patience;
        });
  }

  /** Also waits for what is left of these objects, which were asked for and do not exist. */
  public DeletePolicy alsoFollowing(List<ObjectRef> absent) {
    return with(f -> f.absent = absent);
  }

  /** Keeps an object for a reason of the caller's. It is asked again if the object changes. */
  public DeletePolicy unless(Function<KubeObject, Optional<String>> objection) {
    return with(f -> f.objection = objection);
  }

  /** Takes backwards the waves and dependencies that are read from all objects that go or stay. */
  public DeletePolicy inOrder(Function<List<KubeObject>, Dependencies> order) {
    return with(f -> f.order = order);
  }

  /** Deletes each of the collections that hold exactly some of the objects with one request. */
  public DeletePolicy byCollection(Function<List<KubeObject>, List<ResourceClient>> collections) {
    return with(f -> f.collections = collections);
  }

  /** Does not count on these objects as surviving owners, since others may be deleting them. */
  public DeletePolicy alongWith(Predicate<KubeObject> goesToo) {
    return with(f -> f.goesToo = goesToo);
  }

  /** The objects are this owner's, so it and its pods are not someone else's workload. */
  public DeletePolicy forOwner(KubeObject owner) {
    return with(f -> f.ownerUid = owner.uid());
  }

  /** Takes its first look at the cluster together with other deletions. */
  public DeletePolicy sharing(SharedLists lists) {
    return with(f -> f.lists = Optional.of(lists));
  }

  /** Runs a check before each attempt to write, which stops it by throwing. */
  public DeletePolicy beforeWrite(Runnable check) {
    return with(f -> f.beforeWrite = check);
  }

  /** Gives a listener the description of each step, before it begins. */
  public DeletePolicy beforeStep(Consumer<String> listener) {
    return with(f -> f.beforeStep = listener);
  }

  /**
   * Has the record of the objects deleted before the last step. If it is skipped, its namespace
   * stays too.
   */
  public DeletePolicy endingWith(ObjectRef record, Runnable delete) {
    return with(
        f -> {
          f.record = Optional.of(record);
          f.deleteRecord = delete;
        });
  }

  Optional<String> reasonToKeep(KubeObject object) {
    return fields.objection.apply(object).or(() -> protection.reason(object));
  }

  private DeletePolicy with(Consumer<Fields> change) {
    return new DeletePolicy(protection, fields.with(change));
  }
}
