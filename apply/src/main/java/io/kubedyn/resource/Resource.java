package io.kubedyn.resource;

import io.kubedyn.apply.internal.edit.CheckedWrites;
import io.kubedyn.apply.internal.edit.Edits;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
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
import io.kubedyn.delete.internal.request.ConditionalDelete;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.sweep.Watch;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Waiter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * One object, by name.
 *
 * <pre>{@code
 * Resource web = kube.resources("deploy").inNamespace("shop").named("web");
 * web.patch(Patch.merge("{\"spec\":{\"replicas\":3}}"));
 * web.await(Conditions.ready(), Duration.ofMinutes(2));
 * web.deleteAndAwait(Duration.ofMinutes(1));
 * }</pre>
 *
 * <p>Adjectives return a new handle and do no I/O. Verbs fail as those of {@link Resources} do.
 */
public sealed class Resource permits ObjectResource {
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

  /** Has the server check every write, deletes included, and store nothing. */
  public Resource dryRun() {
    return with(a -> a.dryRun = true);
  }

  /** Whom the server records as the writer; {@code kubedyn} by default. */
  public Resource fieldManager(String name) {
    return with(a -> a.fieldManager = Names.checkFieldManager(name));
  }

  /**
   * Gets and writes the status subresource, the only way to change a status where there is one. An
   * edit, update or patch that changes the status without it, or the spec through it, throws {@link
   * InvalidInputException}, because the server would drop the change.
   */
  public Resource status() {
    return subresource("status");
  }

  /** Gets and writes a subresource, such as {@code scale}. Other verbs are refused on it. */
  public Resource subresource(String subresource) {
    return with(a -> a.subresource = Names.checkPathSegment("subresource", subresource));
  }

  /** The object, or empty if the server says that there is none. */
  public final Optional<KubeObject> get() {
    return call(client -> client.get(name));
  }

  /**
   * Replaces the object whole. From a typed model this drops the fields that the model lacks;
   * {@link #edit(Class, Consumer)} does not.
   *
   * @throws ConflictException if it has a {@code resourceVersion} and has changed since
   */
  public final KubeObject update(KubeObject object) {
    if (!object.name().equals(name)) {
      throw new InvalidInputException(
          "cannot update " + this + " with " + object + ", which has another name");
    }
    return call(client -> writes(client).update(object));
  }

  /**
   * Reads the object, changes it, and sends the difference, if there is any. If someone else writes
   * in between, it starts over, so the function may run several times.
   *
   * @throws NotFoundException if there is no such object
   */
  public final KubeObject edit(UnaryOperator<KubeObject> change) {
    return call(client -> writes(client).edit(change));
  }

  /**
   * As {@link #edit(UnaryOperator)}, through a model. Fields that the model lacks survive, inside
   * lists too.
   */
  public final <T> KubeObject edit(Class<T> model, Consumer<T> change) {
    return edit(
        live -> Edits.throughModel(live, settings.cluster.models(), model, Edits.inPlace(change)));
  }

  /** This handle in a type of yours, which may be a record with only the fields that you need. */
  public final <T> TypedResource<T> as(Class<T> model) {
    return new TypedResource<>(this, new ModelType<>(settings.cluster.models(), model));
  }

  /**
   * Patches the object, and returns it as stored.
   *
   * @throws InvalidInputException for a strategic merge on a custom resource
   */
  public final KubeObject patch(Patch patch) {
    return call(client -> writes(client).patch(patch));
  }

  /**
   * Posts an object to the {@linkplain #subresource subresource}, such as a TokenRequest to {@code
   * token} or an Eviction to {@code eviction}. The object gets this handle's name.
   *
   * @return the server's answer: the filled-in object, or a Status
   * @throws InvalidInputException if the handle names no subresource
   * @throws UnavailableException if a disruption budget still refuses an eviction after the retries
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

  /** As {@link #log(LogOptions)}, for the whole log of the pod's only container. */
  public final String log() {
    return log(LogOptions.defaults());
  }

  /**
   * A pod's log as it is now, in one request. To follow a log, use the official client.
   *
   * @throws NotFoundException if there is no such pod
   * @throws InvalidInputException if the kind has no log
   */
  public final String log(LogOptions options) {
    return subresource("log").call(client -> client.log(name, options));
  }

  /** Sets the replicas of any kind that has the scale subresource, and returns its Scale. */
  public final KubeObject scale(int replicas) {
    return subresource("scale").patch(Patch.merge("{\"spec\":{\"replicas\":" + replicas + "}}"));
  }

  /** Watches whatever has this name. */
  public final Watch watch() {
    return whole("watch").watch(client -> client.selectingField("metadata.name", name));
  }

  /**
   * Waits for the object to meet a condition, as {@link Waiter} describes.
   *
   * @return the state that met it; empty if the object's absence did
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
   * As {@link #await}, without blocking, as {@link Waiter#awaitAsync(ObjectRef, Condition,
   * Duration)} describes. Only resolving the kind may block.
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

  /** Deletes the object, and leaves its dependents to follow in the background. */
  public final DeleteOutcome delete() {
    return delete(DeleteOptions.defaults());
  }

  /**
   * Deletes the object, without waiting for it to go. That there is none is an outcome, not an
   * error.
   *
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

  /** As {@link #deleteAndAwait(DeleteOptions, Duration)}, with the default options. */
  public final DeleteReport deleteAndAwait(Duration timeout) {
    return deleteAndAwait(DeleteOptions.defaults(), timeout);
  }

  /**
   * Deletes the object, and returns only when it and everything that it owns, transitively, is
   * gone. It never removes a finalizer. Costs a metadata list of every kind before the delete, and
   * again after it.
   *
   * @throws DeleteException if the delete is refused, or time runs out; it names what remains
   */
  public final DeleteReport deleteAndAwait(DeleteOptions options, Duration timeout) {
    DeleteRun run = new DeleteRun(whole("delete").cluster, options, settings.dryRun);
    return run.run(
        toString(),
        Durations.positive("timeout", timeout),
        () -> {
          Optional<KubeObject> live = live();
          ResourceType type = settings.type();
          run.deleteAndAwait(
              live.map(KubeObject::ref).orElseGet(() -> ref(type.gvk(), Optional.of(type))), live);
        });
  }

  /** What the object owns, transitively; empty if there is no such object. Deletes nothing. */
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
