package io.kubedyn.resource;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Handle;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.core.rest.LogOptions;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.DependentTree;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.edit.CheckedWrites;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.logs.PodLogs;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.sweep.Watch;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.Waiter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * A handle on one object, by name: reads, changes, watches and deletes it.
 *
 * <pre>{@code
 * Resource web = kube.resources("deploy").inNamespace("shop").named("web");
 * web.patch(Patch.merge("{\"spec\":{\"replicas\":3}}"));
 * web.await(Conditions.ready(), Duration.ofMinutes(2));
 * web.deleteAndAwait(Duration.ofMinutes(1));
 * }</pre>
 *
 * <p>Each configuration method returns a new handle and sends no request; this one is not changed.
 * Methods that send requests can also throw the exceptions listed for {@link Resources}.
 */
public sealed class Resource implements Handle permits ObjectResource {
  final HandleSettings settings;
  private final String name;

  /**
   * The object that the handle was made from. With a UID, waits, writes and deletes are for it
   * alone.
   */
  @Nullable private final KubeObject given;

  Resource(HandleSettings settings, String name, @Nullable KubeObject given) {
    this.settings = settings;
    this.name = name;
    this.given = given;
  }

  /** Makes every write and delete a dry run: the server checks it and stores nothing. */
  @CheckReturnValue
  public Resource dryRun() {
    return with(a -> a.dryRun = true);
  }

  /** Sets the name that the server records as the writer; {@code kubedyn} by default. */
  @CheckReturnValue
  public Resource fieldManager(String name) {
    return with(a -> a.fieldManager = Names.checkFieldManager(name));
  }

  /**
   * Gets and writes the status subresource, the only way to change a status where there is one. An
   * edit, update or patch that changes the status without it, or the spec through it, throws {@link
   * InvalidInputException}, because the server would drop the change.
   *
   * <ul>
   *   <li>To check this, {@code update} and {@code patch} first read the object, if their body
   *       holds a part that the server would drop.
   *   <li>It is no error if that part is unchanged, or if it is in an object that was read and has
   *       no {@code resourceVersion}.
   *   <li>If {@code status()} did not store a change to the metadata, that is reported after the
   *       write.
   *   <li>{@code create} and {@code apply} ignore a status.
   * </ul>
   */
  @CheckReturnValue
  public Resource status() {
    return subresource("status");
  }

  /**
   * Returns a handle that reads and writes a subresource. Watching, waiting, deleting and reading
   * dependents through it throw {@link InvalidInputException}.
   *
   * @param subresource its name, such as {@code scale}
   */
  @CheckReturnValue
  public Resource subresource(String subresource) {
    return with(a -> a.subresource = Names.checkPathSegment("subresource", subresource));
  }

  /**
   * Reads the object. Costs one request.
   *
   * @return the object; empty only if the server says that it does not exist
   * @throws ForbiddenException if the caller may not read it
   */
  public final Optional<KubeObject> get() {
    return call(client -> client.get(name));
  }

  /**
   * Replaces the whole object. If it was made from a typed model, the fields that the model lacks
   * are kept, which costs a get.
   *
   * <p>Costs one request, and a get before it if the server might drop a part (see {@link
   * #status()}).
   *
   * @param object the new content, with this handle's name
   * @return the object as stored
   * @throws NotFoundException if there is no such object
   * @throws ConflictException if it has a {@code resourceVersion} and the stored object has changed
   *     since
   * @throws InvalidInputException if it has another name, or the server would drop a change
   */
  public final KubeObject update(KubeObject object) {
    if (!object.name().equals(name)) {
      throw new InvalidInputException(
          "cannot update " + this + " with " + object + ", which has another name");
    }
    return call(client -> writes(client).update(object));
  }

  /**
   * Reads the object, changes it, and sends the difference. If someone else writes in between, it
   * starts again. Each attempt costs one get, and one patch if there is a difference.
   *
   * <pre>{@code
   * web.edit(live -> live.withLabel("tier", "front"));
   * }</pre>
   *
   * @param change gets the live object and returns the changed one. It may run several times.
   * @return the object as stored
   * @throws NotFoundException if there is no such object
   * @throws ConflictException if the conflicts last as long as the connection's request timeout
   * @throws InvalidInputException if the function changes the kind, namespace or name, or the
   *     server would drop the change (see {@link #status()})
   */
  public final KubeObject edit(UnaryOperator<KubeObject> change) {
    return call(client -> writes(client).edit(change));
  }

  /**
   * Like {@link #edit(UnaryOperator)}, with a typed model and at the same cost. Fields that the
   * model does not have are kept, also inside lists.
   *
   * <pre>{@code
   * web.edit(V1Deployment.class, deployment -> deployment.getSpec().setPaused(false));
   * }</pre>
   *
   * @param <T> the model class
   * @param model the class to read the object as
   * @param change changes the model in place. It may run several times. For each absent field that
   *     the model shows as false, 0 or an initial value, it also runs on a model with another value
   *     there, to see whether it sets that field.
   * @return the object as stored
   * @throws NotFoundException if there is no such object
   * @throws InvalidInputException if the object does not fit the class, or a list is changed so
   *     that it is unclear which element the unknown fields belong to
   */
  public final <T> KubeObject edit(Class<T> model, Consumer<T> change) {
    return edit(
        live -> Edits.throughModel(live, settings.cluster.models(), model, Edits.inPlace(change)));
  }

  /**
   * Returns this handle with objects as instances of your class.
   *
   * @param <T> the model class
   * @param model any model class, such as a record with only the fields that you need
   */
  @CheckReturnValue
  public final <T> TypedResource<T> as(Class<T> model) {
    return new TypedResource<>(this, new ModelType<>(settings.cluster.models(), model));
  }

  /**
   * Patches the object. Costs one request. A get comes first if the server might drop a part (see
   * {@link #status()}), or to check the UID before a subresource is patched.
   *
   * @param patch a merge, JSON, strategic merge or apply patch
   * @return the object as stored
   * @throws NotFoundException if there is no such object, unless the patch is an apply
   * @throws InvalidInputException for a strategic merge on a custom resource, or if the server
   *     would drop a change
   */
  public final KubeObject patch(Patch patch) {
    return call(client -> writes(client).patch(patch));
  }

  /**
   * Posts an object to the {@linkplain #subresource subresource}, such as a TokenRequest to {@code
   * token} or an Eviction to {@code eviction}. Costs one request.
   *
   * @param body the object to post. It gets this handle's name.
   * @return the server's answer: the filled-in object, or a Status
   * @throws InvalidInputException if the handle names no subresource, or the body has another name
   * @throws StatusException if a disruption budget refuses an eviction; {@link #evict} retries
   */
  public final KubeObject create(KubeObject body) {
    if (settings.subresource.isEmpty()) {
      throw new InvalidInputException(
          "name the subresource of "
              + this
              + " to post to; to create the object itself, use Resources.create");
    }
    if (!body.name().isEmpty() && !body.name().equals(name)) {
      throw new InvalidInputException(
          "cannot post " + body + " to " + this + ", which has another name");
    }
    return call(client -> writes(client).post(body.withName(name)));
  }

  /** Calls {@link #log(LogOptions)} with the default options. */
  public final String log() {
    return log(LogOptions.defaults());
  }

  /**
   * Reads the log of a pod, a Job or a workload as one text. For a pod it costs one request.
   *
   * @param options which container and which part of the log to read
   * @return the lines of {@link #logLines}, as they are now
   * @throws NotFoundException if there is no such object
   * @throws InvalidInputException if the object has no pods
   */
  public final String log(LogOptions options) {
    if (options.follows() || settings.type().subresources().contains("log")) {
      return subresource("log").call(client -> client.log(name, options));
    }
    try (Stream<String> lines = logLines(options)) {
      return lines.map(line -> line + "\n").collect(joining());
    }
  }

  /**
   * Streams the log of a pod, or of all the pods of a Job or a workload. It goes on after a dropped
   * connection, with no line lost or repeated, and holds only a few lines in memory.
   *
   * <p>A Job's attempts come one after another. Where a workload has several pods, or a Job runs
   * several at once, each line begins with {@code [pod/NAME/CONTAINER]}. With {@link
   * LogOptions#follow()}, the stream ends when the container or the Job has ended, or the workload
   * is gone.
   *
   * @return the lines, without their line breaks. The caller must close the stream. Its operations
   *     throw {@link UnavailableException} after five minutes of outage.
   * @throws NotFoundException if there is no such object
   */
  public final Stream<String> logLines(LogOptions options) {
    return PodLogs.of(settings.cluster, existing("read the log of"), options);
  }

  /**
   * Has a workload replace its pods, as {@code kubectl rollout restart} does. It does not wait; use
   * {@link #await} with {@code Conditions.ready()}.
   *
   * @return the workload as stored
   * @throws InvalidInputException if it has no pod template, is paused, or replaces no pods when
   *     its template changes
   */
  public final KubeObject restart() {
    // A manager of its own, so that the next apply leaves the mark and does not restart it again.
    return (whole("restart").fieldManager == null ? fieldManager("kubedyn-rollout") : this)
        .edit(live -> Restart.of(live, Instant.now()));
  }

  /**
   * Evicts a pod, and waits until it is gone. While a disruption budget refuses, it tries again. A
   * dry run tries once.
   *
   * @throws DeleteException with the report, if the eviction fails or time runs out. It names any
   *     budget that still refuses.
   * @throws InvalidInputException if this is not a pod
   */
  public final DeleteReport evict(Duration timeout) {
    ResourceType type = requireKind("Pod", "evict");
    return new Evictions(settings.cluster, settings.dryRun)
        .evict(ref(type.gvk(), Optional.of(type)), this::live, timeout);
  }

  /** Calls {@link #drain(Duration, Predicate)}, and lets no pod lose anything. */
  public final DeleteReport drain(Duration timeout) {
    return drain(timeout, pod -> false);
  }

  /**
   * Marks a node unschedulable, and {@linkplain #evict evicts} its pods. A DaemonSet's pods and
   * mirror pods are skipped. To undo the mark, remove {@code spec.unschedulable}.
   *
   * @param mayLose says whether a pod may go although it has no controller to replace it, or data
   *     in an {@code emptyDir}. If one may not, nothing is changed.
   * @throws DeleteException with the report, if a pod may not go, an eviction fails or time runs
   *     out
   * @throws InvalidInputException if this is not a node
   */
  public final DeleteReport drain(Duration timeout, Predicate<KubeObject> mayLose) {
    var unused = requireKind("Node", "drain");
    return new Evictions(settings.cluster, settings.dryRun).drain(this, name, mayLose, timeout);
  }

  /**
   * Sets the number of replicas, without waiting for them. Costs one patch, and a get before it if
   * the handle was made from an object with a UID.
   *
   * @param replicas the desired number
   * @return the Scale object as stored
   * @throws NotFoundException if there is no such object
   * @throws InvalidInputException if the kind has no {@code scale} subresource
   */
  public final KubeObject scale(int replicas) {
    return subresource("scale").patch(Patch.merge("{\"spec\":{\"replicas\":" + replicas + "}}"));
  }

  /**
   * Watches whichever object has this name, now or later. Costs one list and one watch stream, in
   * the background. Errors from the server are thrown by {@link Watch#next}.
   *
   * @return a watch that begins with the object, if it exists. The caller must close it.
   * @throws InvalidInputException if the handle names a subresource
   */
  public final Watch watch() {
    return whole("watch").watch(client -> client.selectingField("metadata.name", name));
  }

  /**
   * Waits for the object to meet a condition, as {@link Waiter} describes. Usually costs one list,
   * and a watch stream if the condition is not met yet.
   *
   * @param condition what to wait for, such as {@code Conditions.ready()}
   * @param timeout the time limit; zero checks once
   * @return the state that met the condition; empty if it was met because the object does not exist
   * @throws WaitFailedException if the condition reports a failure
   * @throws WaitTimeoutException if time runs out
   */
  public final Optional<KubeObject> await(Condition condition, Duration timeout) {
    Waiter waiter = whole("wait for").cluster.waiter();
    if (given != null) {
      return waiter.await(given, condition, timeout);
    }
    return waiter.await(
        ref(settings.kind(), settings.cluster.mapper().find(settings.kind())), condition, timeout);
  }

  /**
   * Like {@link #await} and at the same cost, but without blocking; see {@link
   * Waiter#awaitAsync(ObjectRef, Condition, Duration)}. Only resolving the kind may block.
   *
   * @param condition what to wait for
   * @param timeout the time limit; zero checks once
   * @return a future with the result or the exception of {@link #await}. Cancel it to end the wait.
   */
  public final CompletableFuture<Optional<KubeObject>> awaitAsync(
      Condition condition, Duration timeout) {
    Waiter waiter = whole("wait for").cluster.waiter();
    return given != null
        ? waiter.awaitAsync(given, condition, timeout)
        : waiter.awaitAsync(
            ref(settings.kind(), settings.cluster.mapper().find(settings.kind())),
            condition,
            timeout);
  }

  /**
   * Deletes the object, without waiting for it to be gone. The garbage collector deletes its
   * dependents in the background. Costs one request.
   *
   * @return whether the object is deleted, is still being deleted, or did not exist
   * @throws ForbiddenException if the caller may not delete it
   */
  public final DeleteOutcome delete() {
    return delete(DeleteOptions.defaults());
  }

  /**
   * Deletes the object, without waiting for it to be gone. Costs one request.
   *
   * @param options the propagation policy, grace period and preconditions
   * @return whether the object is deleted, is still being deleted, or did not exist
   * @throws ConflictException if a precondition does not hold
   */
  public final DeleteOutcome delete(DeleteOptions options) {
    return whole("delete")
        .call(
            client ->
                given == null
                    ? client.delete(name, options)
                    : ConditionalDelete.byUid(client, given, options));
  }

  /**
   * Calls {@link #deleteAndAwait(DeleteOptions, Duration)} with the default options.
   *
   * @param timeout the time limit for deleting and waiting
   * @return what happened to the object, and the dependents that were deleted with it
   * @throws DeleteException if the delete is refused, or time runs out
   */
  public final DeleteReport deleteAndAwait(Duration timeout) {
    return deleteAndAwait(DeleteOptions.defaults(), timeout);
  }

  /**
   * Deletes the object, and returns only when it and everything that it owns, directly or
   * indirectly, is gone. It never removes a finalizer.
   *
   * <p>Costs discovery, a get, a delete, and a metadata list of every kind before and after the
   * delete. While something remains, it watches that and repeats the lists.
   *
   * <ul>
   *   <li>It follows owners by UID. If the object is already absent, as on a second try, it waits
   *       for two groups: objects that still name it as owner, and objects whose missing owner is
   *       named {@code NAME-…}, where {@code NAME} is this object's name. It cannot trace other
   *       links through owners that are gone. For those, wait for the first try's {@code
   *       remaining()}.
   *   <li>It lists the metadata of every kind in the owner's namespace, or in the cluster for a
   *       cluster-scoped owner, before the delete and after it. While something remains it watches
   *       that, and lists again at intervals that grow from 0.5 to 8 s.
   *   <li>Kinds that it could not read are in {@code gaps()}. It then deletes in the foreground, so
   *       that the server waits for the dependents that block their owner, as those of all built-in
   *       workloads do.
   *   <li>The garbage collector takes up to half a minute to notice a new CRD. So kubedyn itself
   *       deletes a dependent that has lost all its owners and is not being deleted yet, by UID and
   *       version. Before an orphaning delete, it removes the owner reference from custom
   *       resources.
   * </ul>
   *
   * @param options the propagation policy, grace period and preconditions
   * @param timeout the time limit for deleting and waiting
   * @return what happened to the object, and the dependents that were deleted with it
   * @throws DeleteException if the delete is refused, or time runs out; after a timeout it names
   *     what remains
   */
  public final DeleteReport deleteAndAwait(DeleteOptions options, Duration timeout) {
    DeleteRun run = new DeleteRun(whole("delete").cluster, options, new Journal(settings.dryRun));
    return DeleteReport.ofCall(
        run,
        toString(),
        Durations.positive("timeout", timeout),
        () -> {
          Optional<KubeObject> live = live();
          ResourceType type = settings.type();
          run.deleteAndAwait(
              live.map(KubeObject::ref).orElseGet(() -> ref(type.gvk(), Optional.of(type))), live);
        });
  }

  /**
   * Finds what the object owns, directly or indirectly. Deletes nothing.
   *
   * <p>Costs a get, discovery, and a metadata list of every kind: in the object's namespace, or in
   * the whole cluster for a cluster-scoped object.
   *
   * @return the tree of dependents, with what could not be read; empty if there is no such object
   */
  public final Optional<DependentTree> dependents() {
    return live().map(owner -> DependentTree.read(settings.cluster, owner));
  }

  @Override
  public final String toString() {
    return settings.typeName
        + " "
        + (settings.namespace == null ? "" : settings.namespace + "/")
        + name;
  }

  final CheckedWrites writes(ResourceClient client) {
    return new CheckedWrites(
        settings.cluster.connection(),
        client,
        name,
        given == null ? null : given.uid().orElse(null));
  }

  private ResourceType requireKind(String groupKind, String verb) {
    ResourceType type = whole(verb).type();
    if (!type.gvk().groupKind().equals(groupKind)) {
      throw new InvalidInputException("cannot " + verb + " " + this + ": it is not a " + groupKind);
    }
    return type;
  }

  private KubeObject existing(String verb) {
    return whole(verb)
        .call(
            client ->
                writes(client)
                    .requireSame(
                        client.get(name).orElseThrow(() -> Edits.notFound(verb, client, name))));
  }

  private Optional<KubeObject> live() {
    Optional<String> uid = Optional.ofNullable(given).flatMap(KubeObject::uid);
    return whole("read the dependents of")
        .call(client -> client.metadataOnly().get(name))
        .filter(live -> uid.isEmpty() || uid.equals(live.uid()));
  }

  private ObjectRef ref(GroupVersionKind gvk, Optional<ResourceType> type) {
    if (type.isPresent()) {
      var unused = settings.client(); // Refuses a namespace for a cluster-scoped kind.
    }
    boolean namespaced = type.map(ResourceType::isNamespaced).orElse(true);
    if (namespaced && settings.allNamespaces) {
      throw new InvalidInputException(
          this + ": name one namespace; only lists and watches span them all");
    }
    return ObjectRef.of(
        gvk,
        namespaced
            ? Optional.ofNullable(given)
                .flatMap(KubeObject::namespace)
                .orElseGet(settings::namespaceOrDefault)
            : "",
        name);
  }

  private <T> T call(Function<ResourceClient, T> verb) {
    if (!settings.subresource.isEmpty()
        && !settings.type().subresources().contains(settings.subresource)) {
      throw new InvalidInputException(
          settings.type().groupResource()
              + " have no subresource "
              + settings.subresource
              + "; they have "
              + settings.type().subresources());
    }
    return settings.call(verb);
  }

  private HandleSettings whole(String verb) {
    if (!settings.subresource.isEmpty()) {
      throw new InvalidInputException(
          "cannot " + verb + " the subresource " + settings.subresource + " of " + this);
    }
    return settings;
  }

  private Resource with(Consumer<HandleSettings> change) {
    return new Resource(settings.with(change), name, given);
  }
}
