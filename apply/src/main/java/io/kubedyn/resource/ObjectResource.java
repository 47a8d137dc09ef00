package io.kubedyn.resource;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.Change;
import io.kubedyn.apply.ObjectMatcher;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.CheckedWrites;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.retry.TransientRetry;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A {@link Resource} that was made from an object, and so can also create, update and apply it.
 *
 * <pre>{@code
 * Change change = kube.resource(deployment).fieldManager("shop").apply();
 * }</pre>
 *
 * <p>If the object has a UID, waits, writes and deletes apply only to the object with that UID: a
 * write to a newer object with the same name throws {@link ConflictException}. The namespace of a
 * cluster-scoped object is ignored, as kubectl ignores it.
 */
public final class ObjectResource extends Resource {
  private final KubeObject object;
  private final boolean force;

  private ObjectResource(HandleSettings settings, KubeObject object, boolean force) {
    super(settings, object.name(), object);
    this.object = object;
    this.force = force;
  }

  /**
   * In the object's namespace, or else the connection's default.
   *
   * @hidden
   */
  @Internal
  public static ObjectResource on(Cluster cluster, KubeObject object) {
    return new ObjectResource(
        HandleSettings.at(cluster, object.gvk())
            .with(settings -> settings.reading = client -> client.beside(object.ref())),
        object.mappedBy(cluster.models()),
        false);
  }

  /**
   * Sets the namespace of an object that names none.
   *
   * @throws InvalidInputException if the object names a different namespace
   */
  @CheckReturnValue
  public ObjectResource inNamespace(String namespace) {
    Names.checkPathSegment("namespace", namespace);
    if (object.namespace().filter(own -> !own.equals(namespace)).isPresent()) {
      throw new InvalidInputException(object + " names another namespace than " + namespace);
    }
    return new ObjectResource(
        settings.with(a -> a.namespace = namespace), object.withNamespace(namespace), force);
  }

  @Override
  @CheckReturnValue
  public ObjectResource dryRun() {
    return new ObjectResource(super.dryRun().settings, object, force);
  }

  @Override
  @CheckReturnValue
  public ObjectResource fieldManager(String name) {
    return new ObjectResource(super.fieldManager(name).settings, object, force);
  }

  /** Makes {@link #apply()} take over the fields that other managers own. */
  @CheckReturnValue
  public ObjectResource force() {
    return new ObjectResource(settings, object, true);
  }

  /**
   * Creates the object. Costs one request.
   *
   * @return the object as stored
   * @throws ConflictException if an object with this name exists
   */
  public KubeObject create() {
    return settings.call(client -> client.create(object));
  }

  /**
   * Replaces the stored object with this one. Costs the same as {@link #update(KubeObject)}.
   *
   * @return the object as stored
   * @throws NotFoundException if there is no such object
   * @throws ConflictException if this object has a {@code resourceVersion} or UID, and the stored
   *     one has changed or been replaced
   */
  public KubeObject update() {
    return update(object);
  }

  /**
   * Applies the whole object by server-side apply, as the {@link Applier} does. To apply only a
   * part, use {@link Patch#apply} with a separate field manager.
   *
   * <p>Usually costs one get, and one patch unless the object is known to match already.
   *
   * @return whether the object was created or changed, and whether its generation increased
   * @throws ConflictException if another manager owns a field with a different value and {@link
   *     #force()} is not set, or the stored object has a different UID
   */
  public Change apply() {
    ResourceClient client = settings.client(); // Refuses a namespace for a cluster-scoped kind.
    Applier applier = Applier.on(settings.cluster).ignoringAnnotations();
    applier = settings.fieldManager == null ? applier : applier.fieldManager(settings.fieldManager);
    applier = force ? applier.force() : applier;
    applier = settings.dryRun ? applier.dryRun() : applier;
    return object.uid().isPresent() ? applyToSame(applier, client) : applyWith(applier);
  }

  /**
   * Creates a Job, passes its log on, and returns when it has ended. A Job that fails is a result,
   * and no exception. A dry run only validates it.
   *
   * <pre>{@code
   * JobResult result = kube.resource(job).run(Duration.ofMinutes(10), System.out::println);
   * }</pre>
   *
   * @param log gets each line of the pods' default container, on the calling thread
   * @throws ConflictException if a Job has this name; use {@code generateName}
   * @throws WaitTimeoutException if time runs out. It says why, and the Job goes on.
   */
  public JobResult run(Duration timeout, Consumer<String> log) {
    return new JobRunner(settings).run(object, timeout, log, false);
  }

  /**
   * As {@link #run}, and then deletes the Job and its pods, also after a timeout or an interrupt.
   */
  public JobResult runAndDelete(Duration timeout, Consumer<String> log) {
    return new JobRunner(settings).run(object, timeout, log, true);
  }

  /**
   * An applier drops the UID, so that exports can be applied. Here each write is instead on
   * condition that the object is as it was read, or still absent.
   */
  private Change applyToSame(Applier applier, ResourceClient client) {
    CheckedWrites writes = writes(client);
    Applier checking =
        applier.amending(
            (desired, live) -> {
              live.ifPresent(writes::requireSame);
              return desired;
            });
    if (settings.dryRun) {
      return applyWith(checking);
    }
    KubeObject placed =
        Desired.placed(object, client.type().isNamespaced(), settings.namespaceOrDefault());
    Supplier<Change> attempt =
        () -> {
          Optional<KubeObject> live = client.liveStateOf(placed).map(writes::requireSame);
          return live.isEmpty() || live.get().isBeingDeleted() || placed.isMetadataOnly()
              ? applyWith(checking.createOnly(ObjectMatcher.any()))
              : applier.applyOver(placed, live, false);
        };
    Connection connection = settings.cluster.connection();
    return new TransientRetry(connection, TransientRetry.DEFAULT_PATIENCE, why -> {})
        .retry(attempt, TransientRetry::commonObstacle);
  }

  private Change applyWith(Applier applier) {
    try {
      return applier.apply(object).changes().get(0);
    } catch (ApplyException e) {
      throw e.getCause() instanceof KubeException cause ? cause : e;
    }
  }
}
