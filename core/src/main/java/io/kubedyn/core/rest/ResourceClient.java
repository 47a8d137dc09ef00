package io.kubedyn.core.rest;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.ListerWatcher;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.http.ApiResponse;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * The HTTP verbs on one resource type, with no discovery.
 *
 * <pre>{@code
 * ResourceClient pods = ResourceClient.of(connection, podType).inNamespace("shop");
 * List<KubeObject> web = pods.selecting(Selector.parse("app=web")).list().items();
 * pods.dryRun().patch("web-0", Patch.merge("{\"metadata\":{\"labels\":{\"tier\":\"front\"}}}"));
 * }</pre>
 *
 * <p>Adjectives return a new client. A verb is one request, or one a page. It throws a {@link
 * StatusException} if the server refuses, {@link KindNotServedException} if it does not serve the
 * type, and {@link UnavailableException} or {@link DeadlineException} if it does not answer.
 */
public final class ResourceClient {
  private static final String JSON = "application/json";

  private final RequestTarget target;

  ResourceClient(RequestTarget target) {
    this.target = target;
  }

  /** A client in the connection's default namespace. An object that names its own goes there. */
  public static ResourceClient of(Connection connection, ResourceType type) {
    return new ResourceClient(new RequestTarget(connection, type));
  }

  public ResourceType type() {
    return target.type;
  }

  /**
   * Works in this namespace alone.
   *
   * @throws InvalidInputException if the type is cluster-scoped, where ignoring the namespace would
   *     reach further than was meant
   */
  public ResourceClient inNamespace(String namespace) {
    if (!target.type.isNamespaced()) {
      throw new InvalidInputException(
          target.type.groupResource()
              + " are cluster-scoped, so they are not in namespace "
              + namespace);
    }
    return with(
        t -> {
          t.namespace = Names.checkPathSegment("namespace", namespace);
          t.allNamespaces = false;
        });
  }

  /**
   * Works where this object lives, whatever the type's scope.
   *
   * @hidden
   */
  @Internal
  public ResourceClient beside(ObjectRef ref) {
    return ref.namespace()
        .filter(namespace -> target.type.isNamespaced())
        .map(this::inNamespace)
        .orElse(this);
  }

  /** Lists across all namespaces. */
  public ResourceClient inAllNamespaces() {
    return with(
        t -> {
          t.namespace = null;
          t.allNamespaces = true;
        });
  }

  /** Gets and writes a subresource, such as {@code status} or {@code scale}. */
  public ResourceClient subresource(String name) {
    return with(t -> t.subresource = Names.checkPathSegment("subresource", name));
  }

  /**
   * The subresource that it works on; empty for the object itself.
   *
   * @hidden
   */
  @Internal
  public String subresourceName() {
    return target.subresource;
  }

  /** Narrows lists and {@link #deleteCollection} by labels, on top of any earlier selector. */
  public ResourceClient selecting(Selector labels) {
    return with(t -> t.labels = t.labels.and(labels));
  }

  /** Narrows likewise to the objects whose field has this value, which is taken literally. */
  public ResourceClient selectingField(String field, String value) {
    if (!field.matches("[\\w.-]+")) {
      throw new InvalidInputException(
          "'" + field + "' is not the name of a field, such as status.phase");
    }
    return selectingFields(field + "=" + value.replaceAll("[\\\\,=]", "\\\\$0"));
  }

  /** Narrows likewise by a field selector in kubectl's syntax: {@code status.phase!=Running}. */
  public ResourceClient selectingFields(String selector) {
    return selector.replace(',', ' ').isBlank()
        ? this
        : with(t -> t.fields = Settings.plus(t.fields, selector.strip()));
  }

  /** Reads only the metadata of objects, which is much cheaper. */
  public ResourceClient metadataOnly() {
    return with(t -> t.metadataOnly = true);
  }

  /**
   * Keeps the warnings of lists and watches from the log and the listeners.
   *
   * @hidden
   */
  @Internal
  public ResourceClient withoutWarnings() {
    return with(t -> t.quiet = true);
  }

  /**
   * Runs a check before each attempt to write or delete one object, but not in a dry run.
   *
   * @hidden
   */
  @Internal
  public ResourceClient beforeEachWrite(Runnable check) {
    return with(t -> t.beforeWrite = check);
  }

  /** The number of objects to ask for at a time; 500 by default. */
  public ResourceClient pageSize(int objects) {
    if (objects < 1) {
      throw new IllegalArgumentException("a page holds at least 1 object, not " + objects);
    }
    return with(t -> t.pageSize = objects);
  }

  /** Has the server check every write, deletes included, and store nothing. */
  public ResourceClient dryRun() {
    return with(t -> t.dryRun = true);
  }

  /** Whom the server records as the writer. An apply names its own. */
  public ResourceClient fieldManager(String name) {
    return with(t -> t.fieldManager = Names.checkFieldManager(name));
  }

  /** What the server does about unknown fields; {@link FieldValidation#STRICT} by default. */
  public ResourceClient fieldValidation(FieldValidation validation) {
    return with(t -> t.validation = requireNonNull(validation, "validation"));
  }

  /** The object, or empty if the server says that there is none. Forbidden is not absent. */
  public Optional<KubeObject> get(String name) {
    return get(name, null);
  }

  /**
   * As {@link #get}, with the object's file and line in any error.
   *
   * @hidden
   */
  @Internal
  public Optional<KubeObject> liveStateOf(KubeObject object) {
    return get(object.name(), object);
  }

  private Optional<KubeObject> get(String name, @Nullable KubeObject source) {
    ApiRequest request =
        target.reading(target.object("GET", "get", name, source), "PartialObjectMetadata");
    try {
      return Optional.of(target.read(send(request).json()));
    } catch (NotFoundException e) {
      return Optional.empty();
    }
  }

  /**
   * A pod's log as it is now, in one request. It must fit the connection's {@code
   * maxResponseBytes}.
   *
   * @throws NotFoundException if there is no such pod
   */
  public String log(String name, LogOptions options) {
    ApiRequest request = subresource("log").target.object("GET", "get", name, null);
    return send(options.addTo(request).header("Accept", "application/json, */*")).text();
  }

  /** All the selected objects, as of one moment, read in pages. */
  public ObjectList list() {
    return target.connection.operations().run("list", target.toString(), new Pager(target)::all);
  }

  /** The first page of the list. */
  public ObjectList firstPage() {
    return new Pager(target).page("");
  }

  /** A later page. A token lasts some minutes; then it is a {@link StatusException} with 410. */
  public ObjectList nextPage(String continueToken) {
    return new Pager(target).page(continueToken);
  }

  /**
   * The list as a lazy stream that holds one page at a time. It fails as {@link #nextPage} does.
   */
  public Stream<KubeObject> stream() {
    return new Pager(target).stream();
  }

  /**
   * Creates an object, or posts it to the subresource of the object that it names. A create whose
   * answer is lost is not sent again.
   *
   * @throws ConflictException if the name is taken
   */
  public KubeObject create(KubeObject object) {
    return write("POST", "create", object);
  }

  /**
   * Replaces an object whole.
   *
   * @throws ConflictException if it has a {@code resourceVersion} and has changed since
   */
  public KubeObject update(KubeObject object) {
    return write("PUT", "update", object);
  }

  /**
   * Patches an object.
   *
   * @throws NotFoundException if it does not exist, unless the patch is an apply
   * @throws InvalidInputException for a strategic merge on a kind that takes none
   */
  public PatchResult patch(String name, Patch patch) {
    KubeObject applied = patch.applied().orElse(null);
    RequestTarget aimed = applied == null ? target : target.holding(applied);
    ApiRequest request = aimed.object("PATCH", applied == null ? "patch" : "apply", name, applied);
    try {
      ApiResponse response = send(patch.addTo(aimed.writing(request, patch.isRepeatable())));
      return new PatchResult(written(response), response.code() == 201, response.warnings());
    } catch (StatusException e) {
      if (e.status().code() == 415 && patch.isStrategic()) {
        throw new InvalidInputException(
            target.type.groupResource()
                + " take no strategic merge patch, as only built-in kinds do; use a merge patch, a JSON patch or an apply",
            e);
      }
      throw e;
    }
  }

  /** Deletes an object with {@link DeleteOptions#defaults()}. */
  public DeleteOutcome delete(String name) {
    return delete(name, DeleteOptions.defaults());
  }

  /**
   * Deletes an object, without waiting for it to go.
   *
   * @throws ConflictException if a precondition does not hold
   */
  public DeleteOutcome delete(String name, DeleteOptions options) {
    ApiRequest request =
        target
            .object("DELETE", "delete", name, null)
            .body(JSON, options.toBody(target.dryRun))
            .repeatable(target.dryRun || options.isRepeatable());
    try {
      JsonObject answer = send(request).json();
      noteCrdWrite(name);
      return Json.at(answer, "metadata", "deletionTimestamp") == null
          ? DeleteOutcome.DELETED
          : DeleteOutcome.DELETING;
    } catch (NotFoundException e) {
      return DeleteOutcome.ABSENT;
    }
  }

  /**
   * Deletes the selected objects of one namespace in one request, and returns those that the server
   * names. The server offers this neither for Namespaces nor across them.
   *
   * @throws InvalidInputException if there is no selector; to delete every object on purpose,
   *     select with {@code selectingFields("metadata.name!=")}
   */
  public List<KubeObject> deleteCollection(DeleteOptions options) {
    if (target.labels.isEmpty() && target.fields.isEmpty()) {
      throw new InvalidInputException("refusing to delete all " + target + ": give a selector");
    }
    if (target.allNamespaces && target.type.isNamespaced()) {
      throw new InvalidInputException(
          "cannot delete " + target + " in one request: name one namespace");
    }
    ApiRequest request =
        target
            .collection("DELETE", "delete")
            .body(JSON, options.toBody(target.dryRun))
            .repeatable(target.dryRun);
    List<KubeObject> deleted =
        Json.objects(send(request).json(), "items").stream().map(target::read).toList();
    deleted.forEach(object -> noteCrdWrite(object.name()));
    return deleted;
  }

  @Override
  public String toString() {
    return target.toString();
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public ListerWatcher listerWatcher() {
    return new RestListerWatcher(target);
  }

  RequestTarget target() {
    return target;
  }

  private KubeObject write(String method, String verb, KubeObject object) {
    RequestTarget aimed = target.holding(object);
    ApiRequest request =
        aimed.object(method, verb, object.name(), object).body(JSON, object.toJson());
    return written(send(aimed.writing(request, false)));
  }

  private KubeObject written(ApiResponse response) {
    KubeObject object = target.read(response.json());
    noteCrdWrite(object.name());
    return object;
  }

  /** A CRD is named {@code plural.group}, and writing it changes what that group serves. */
  private void noteCrdWrite(String name) {
    if (!target.dryRun
        && target.type.groupResource().equals("customresourcedefinitions.apiextensions.k8s.io")) {
      target.connection.transport().staleTypes().mark(name.substring(name.indexOf('.') + 1));
    }
  }

  private ApiResponse send(ApiRequest request) {
    return target.connection.transport().send(request);
  }

  private ResourceClient with(Consumer<RequestTarget> change) {
    return new ResourceClient(target.with(change));
  }
}
