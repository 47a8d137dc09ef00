package io.kubedyn.core.rest;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import com.google.gson.JsonObject;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.Handle;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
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
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.annotation.Nullable;

/**
 * Sends get, list, create, update, patch and delete requests for one resource type. It does not use
 * discovery.
 *
 * <pre>{@code
 * ResourceClient pods = ResourceClient.of(connection, podType).inNamespace("shop");
 * List<KubeObject> web = pods.selecting(Selector.parse("app=web")).list().items();
 * pods.dryRun().patch("web-0", Patch.merge("{\"metadata\":{\"labels\":{\"tier\":\"front\"}}}"));
 * }</pre>
 *
 * <p>Each configuration method returns a new client and sends nothing; this client is not changed.
 * The request counts below do not include retries. Every method that sends a request can throw:
 *
 * <ul>
 *   <li>{@link StatusException} if the server refuses the request, for example {@link
 *       ForbiddenException};
 *   <li>{@link KindNotServedException} if the server does not serve the type;
 *   <li>{@link UnavailableException} or {@link DeadlineException} if the server does not answer;
 *   <li>{@link CancelledException} if the thread is interrupted or the connection is closed;
 *   <li>{@link InvalidInputException} if a name is malformed, or the call does not fit this
 *       client's settings.
 * </ul>
 *
 * <ul>
 *   <li>{@code get} is empty only when the server says that the object does not exist.
 *   <li>{@code list} reads pages of 500 and starts again if its token expires. {@code stream} holds
 *       one page at a time, and fails on an expired token, because going on would mix older and
 *       newer states.
 *   <li>{@code list} has a limit on its size. Any list is refused after 1,000 empty pages in a row.
 *   <li>Writes refuse unknown fields, unless {@code fieldValidation} says otherwise.
 *   <li>Deletes propagate in the background unless told otherwise. {@code deleteCollection} needs a
 *       selector.
 *   <li>Names that are empty, {@code .} or {@code ..}, or hold {@code /} or {@code %}, are refused
 *       before anything is sent. So are a namespace for a cluster-scoped type, and writing back an
 *       object read with {@code metadataOnly}.
 * </ul>
 */
public final class ResourceClient implements Handle {
  private static final String JSON = "application/json";

  private final RequestTarget target;

  ResourceClient(RequestTarget target) {
    this.target = target;
  }

  /**
   * Creates a client for the connection's default namespace. An object that has its own namespace
   * is written to that namespace. Sends nothing.
   *
   * @param connection the connection to send requests on
   * @param type the resource type, from a {@code RestMapper} or built by hand
   * @return a client with the default settings
   */
  public static ResourceClient of(Connection connection, ResourceType type) {
    return new ResourceClient(new RequestTarget(connection, type));
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public ResourceType type() {
    return target.type;
  }

  /**
   * Works only in this namespace.
   *
   * @throws InvalidInputException if the name is malformed, or the type is cluster-scoped. Ignoring
   *     the namespace could affect more objects than you intended.
   */
  @CheckReturnValue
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
  @CheckReturnValue
  public ResourceClient inAllNamespaces() {
    return with(
        t -> {
          t.namespace = null;
          t.allNamespaces = true;
        });
  }

  /** Gets and writes a subresource, such as {@code status} or {@code scale}. */
  @CheckReturnValue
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

  /** Limits lists and {@link #deleteCollection} by labels, in addition to earlier selectors. */
  @CheckReturnValue
  public ResourceClient selecting(Selector labels) {
    return with(t -> t.labels = t.labels.and(labels));
  }

  /**
   * Limits lists and {@link #deleteCollection} to objects whose field has this value, in addition
   * to earlier selectors.
   *
   * @param field a field that the server can select by, such as {@code status.phase}
   * @param value the exact value; special characters are escaped for you
   * @throws InvalidInputException if {@code field} is not a field name
   * @hidden
   */
  @Internal
  public ResourceClient selectingField(String field, String value) {
    if (!field.matches("[\\w.-]+")) {
      throw new InvalidInputException(
          "'" + field + "' is not the name of a field, such as status.phase");
    }
    return selectingFields(field + "=" + value.replaceAll("[\\\\,=]", "\\\\$0"));
  }

  /**
   * Limits lists and {@link #deleteCollection} by fields, in addition to earlier selectors.
   *
   * @param selector a field selector in kubectl's syntax, such as {@code status.phase!=Running};
   *     blank text changes nothing
   */
  @CheckReturnValue
  public ResourceClient selectingFields(String selector) {
    return selector.replace(',', ' ').isBlank()
        ? this
        : with(t -> t.fields = Settings.plus(t.fields, selector.stripLeading()));
  }

  /** Reads only the metadata of objects, which is much cheaper. */
  @CheckReturnValue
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

  /**
   * Sets the page size of lists.
   *
   * @param objects the most objects to ask for in one request; at least 1, and 500 by default
   */
  @CheckReturnValue
  public ResourceClient pageSize(int objects) {
    if (objects < 1) {
      throw new IllegalArgumentException("a page holds at least 1 object, not " + objects);
    }
    return with(t -> t.pageSize = objects);
  }

  /** Makes every write and delete a dry run: the server checks it and stores nothing. */
  @CheckReturnValue
  public ResourceClient dryRun() {
    return with(t -> t.dryRun = true);
  }

  /**
   * Sets the field manager of creates, updates and patches. {@link Patch#apply} uses its own.
   *
   * @param name the name that the server records as the owner of the written fields; 1 to 128
   *     printable characters
   */
  @CheckReturnValue
  public ResourceClient fieldManager(String name) {
    return with(t -> t.fieldManager = Names.checkFieldManager(name));
  }

  /** What the server does about unknown fields; {@link FieldValidation#STRICT} by default. */
  @CheckReturnValue
  public ResourceClient fieldValidation(FieldValidation validation) {
    return with(t -> t.validation = requireNonNull(validation, "validation"));
  }

  /**
   * Reads one object, in one request.
   *
   * @param name the object's name
   * @return the object, or empty if the server says that it does not exist
   * @throws ForbiddenException if the user may not read it; this is never reported as empty
   */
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
   * Reads a pod's current log, in one request. The log must fit the connection's {@code
   * maxResponseBytes}.
   *
   * <pre>{@code
   * String tail = pods.log("web-0", LogOptions.defaults().tailLines(50));
   * }</pre>
   *
   * @param name the pod's name
   * @param options which container and which lines to read
   * @return the text of the log
   * @throws NotFoundException if the pod does not exist
   */
  public String log(String name, LogOptions options) {
    if (options.follows()) {
      throw new InvalidInputException("a log that is followed is not one text; call logLines");
    }
    ApiRequest request = subresource("log").target.object("GET", "get", name, null);
    return send(options.addTo(request).header("Accept", "application/json, */*")).text();
  }

  /**
   * Reads a pod's log as a stream. It goes on after a dropped connection, with no line lost or
   * repeated. It holds only the lines that have not been taken yet.
   *
   * @param name the pod's name
   * @param options which container to read, and where to begin
   * @return the lines, without their line breaks. Close the stream to stop early. Its operations
   *     throw {@link NotFoundException} if the pod does not exist, and {@link UnavailableException}
   *     after five minutes of outage.
   */
  public Stream<String> logLines(String name, LogOptions options) {
    LogFollower lines = new LogFollower(this, name, options);
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(lines, Spliterator.ORDERED), false)
        .onClose(lines::close);
  }

  /**
   * Reads all selected objects as one consistent snapshot. Sends one request per {@linkplain
   * #pageSize page}. If the continue token expires, the list starts again, at most twice.
   *
   * @return all the objects, with no continue token
   * @throws KubeException if the pages together pass the connection's limit on whole lists, which
   *     is 64 MiB unless {@code maxResponseBytes} is higher; use {@link #stream()} or {@link
   *     #metadataOnly()} then
   */
  public ObjectList list() {
    return target.connection.operations().run("list", target.toString(), new Pager(target)::all);
  }

  /**
   * Reads the first page of the list, in one request. A page that is larger than the connection's
   * {@code maxResponseBytes} is requested again with fewer objects.
   *
   * @return the page, with a token for {@link #nextPage} if there are more
   */
  public ObjectList firstPage() {
    return new Pager(target).page("");
  }

  /**
   * Reads a later page, at the same cost as {@link #firstPage()}.
   *
   * @param continueToken the previous page's {@link ObjectList#continueToken()}
   * @return the page, with a token if there are more
   * @throws StatusException with code 410 if the token has expired, which takes some minutes
   */
  public ObjectList nextPage(String continueToken) {
    return new Pager(target).page(continueToken);
  }

  /**
   * Lists lazily, and keeps only one page in memory. Sends one request per page, when the stream
   * reaches that page. The stream's operations throw what {@link #nextPage} throws.
   *
   * @return the selected objects; the stream does not need to be closed
   */
  public Stream<KubeObject> stream() {
    return new Pager(target).stream();
  }

  /**
   * Creates an object, in one request. With a {@linkplain #subresource subresource}, it posts to
   * that subresource of the named object. If the response is lost, the request is not sent again.
   *
   * @param object the object to create
   * @return the object that the server returned
   * @throws ConflictException if an object with this name exists
   * @throws NotFoundException if the namespace does not exist
   * @throws InvalidInputException if the object is of another kind or namespace than this client,
   *     or was read as metadata only
   */
  public KubeObject create(KubeObject object) {
    return write("POST", "create", object);
  }

  /**
   * Replaces a whole object, in one request.
   *
   * @param object the new content
   * @return the object that the server returned
   * @throws ConflictException if it has a {@code resourceVersion} and the stored object has changed
   *     since
   * @throws NotFoundException if it does not exist, unless its kind can be created by an update
   * @throws InvalidInputException as {@link #create} does
   */
  public KubeObject update(KubeObject object) {
    return write("PUT", "update", object);
  }

  /**
   * Patches or applies an object, in one request.
   *
   * @param name the object's name
   * @param change the patch
   * @return the resulting object, whether it was created, and the server's warnings
   * @throws NotFoundException if the object does not exist, unless the patch is an apply
   * @throws ConflictException if an apply changes another manager's fields without {@link
   *     Patch#force()}, or the patch has an outdated {@code resourceVersion}
   * @throws InvalidInputException if the kind does not support a strategic merge patch
   */
  public PatchResult patch(String name, Patch change) {
    Patch patch = change.mappedBy(target.connection.models());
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

  /**
   * Deletes an object with {@link DeleteOptions#defaults()}, in one request. Does not wait until it
   * is gone.
   *
   * @param name the object's name
   * @return whether the object is gone, is still being deleted, or did not exist
   */
  public DeleteOutcome delete(String name) {
    return delete(name, DeleteOptions.defaults());
  }

  /**
   * Deletes an object, in one request. Does not wait until it is gone.
   *
   * @param name the object's name
   * @param options the propagation policy, grace period and preconditions
   * @return whether the object is gone, is still being deleted, or did not exist
   * @throws ConflictException if a precondition is not met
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
   * Deletes the selected objects, in one request. The server supports this neither for Namespace
   * objects nor across namespaces. To delete every object on purpose, select with {@code
   * selectingFields("metadata.name!=")}.
   *
   * @param options how to delete each object
   * @return the objects that the server lists in its response
   * @throws InvalidInputException if there is no selector, or the type is namespaced and this
   *     client is for all namespaces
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

  private KubeObject write(String method, String verb, KubeObject given) {
    KubeObject object = given.mappedBy(target.connection.models());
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

  /**
   * The definitions of the columns that the server prints for an object.
   *
   * @hidden
   */
  @Internal
  public List<JsonObject> columns(String name) {
    return Json.objects(
        target
            .connection
            .transport()
            .send(
                target
                    .object("GET", "read the columns of", name, null)
                    .header("Accept", "application/json;as=Table;g=meta.k8s.io;v=v1")
                    .query("includeObject", "None")
                    .quiet(true))
            .json(),
        "columnDefinitions");
  }
}
