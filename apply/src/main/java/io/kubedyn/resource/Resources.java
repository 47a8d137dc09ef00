package io.kubedyn.resource;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Handle;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.core.rest.ObjectList;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.sweep.Watch;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Selection;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.Waiter;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A handle on the objects of one kind, in the connection's default namespace unless told otherwise.
 *
 * <pre>{@code
 * List<KubeObject> web = kube.resources("pods").inNamespace("shop").selecting("app=web").list();
 * }</pre>
 *
 * <p>Each configuration method returns a new handle and sends no request; this one is not changed.
 *
 * <p>A method that sends requests throws {@link KindNotServedException} if the kind is not served,
 * {@link StatusException} if the server refuses, and {@link UnavailableException} or {@link
 * DeadlineException} if it does not answer. Watches and waits continue through outages.
 */
public final class Resources implements Handle {
  private final HandleSettings settings;

  private Resources(HandleSettings settings) {
    this.settings = settings;
  }

  /**
   * By a name as people type it: {@code deploy}, {@code Deployment}, {@code deployments.v1.apps}.
   *
   * @hidden
   */
  @Internal
  public static Resources on(Cluster cluster, String type) {
    return new Resources(HandleSettings.at(cluster, type));
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public static Resources on(Cluster cluster, GroupVersionKind gvk) {
    return new Resources(HandleSettings.at(cluster, gvk));
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public static Resources on(Cluster cluster, Class<? extends KubernetesObject> model) {
    return new Resources(HandleSettings.at(cluster, model));
  }

  /**
   * Selects a namespace. If the kind is cluster-scoped, using the returned handle throws {@link
   * InvalidInputException}.
   */
  @CheckReturnValue
  public Resources inNamespace(String namespace) {
    return with(
        a -> {
          a.namespace = Names.checkPathSegment("namespace", namespace);
          a.allNamespaces = false;
        });
  }

  /**
   * Lists, watches and waits across all namespaces. It changes nothing for a cluster-scoped kind.
   */
  @CheckReturnValue
  public Resources inAllNamespaces() {
    return with(
        a -> {
          a.namespace = null;
          a.allNamespaces = true;
        });
  }

  /**
   * Restricts lists, watches and waits by labels, in addition to any earlier selector.
   *
   * @param selector a label selector, such as {@code app=web,tier!=db}
   */
  @CheckReturnValue
  public Resources selecting(String selector) {
    return selecting(Selector.parse(selector));
  }

  /** As {@link #selecting(String)}. */
  @CheckReturnValue
  public Resources selecting(Selector selector) {
    return with(a -> a.labels = a.labels.and(selector));
  }

  /**
   * Restricts lists, watches and waits by fields, in addition to any earlier selector.
   *
   * @param selector a field selector as for kubectl, such as {@code status.phase!=Running}
   */
  @CheckReturnValue
  public Resources selectingFields(String selector) {
    return with(a -> a.fields = Settings.plus(a.fields, selector));
  }

  /**
   * Sets the size of the pages in which a list is read.
   *
   * @param objects the number of objects for each request, at least 1; 500 by default
   */
  @CheckReturnValue
  public Resources pageSize(int objects) {
    return with(a -> a.reading = client -> settings.reading.apply(client).pageSize(objects));
  }

  /** Reads only the metadata of objects, which is much cheaper. */
  @CheckReturnValue
  public Resources metadataOnly() {
    return with(a -> a.reading = client -> settings.reading.apply(client).metadataOnly());
  }

  /** Makes every write a dry run: the server checks it and stores nothing. */
  @CheckReturnValue
  public Resources dryRun() {
    return with(a -> a.dryRun = true);
  }

  /** Sets the name that the server records as the writer; {@code kubedyn} by default. */
  @CheckReturnValue
  public Resources fieldManager(String name) {
    return with(a -> a.fieldManager = Names.checkFieldManager(name));
  }

  /**
   * Returns a handle on the object with this name.
   *
   * @throws InvalidInputException if this handle has a label or field selector, which a request for
   *     one object cannot honour
   */
  @CheckReturnValue
  public Resource named(String name) {
    Names.checkPathSegment("name", name);
    if (!settings.labels.isEmpty()
        || settings.fields.stream().anyMatch(field -> !field.isBlank())) {
      throw new InvalidInputException(
          Printable.line(
              "%s \"%s\": a selector cannot apply to a named object; call named() on a handle without selectors, or keep them and add selectingFields(\"metadata.name=%s\")"
                  .formatted(settings.typeName, name, name)));
    }
    return new Resource(settings, name, null);
  }

  /**
   * Returns this handle with objects as instances of your class.
   *
   * @param <T> the model class
   * @param model any model class, such as a record with only the fields that you need
   */
  @CheckReturnValue
  public <T> TypedResources<T> as(Class<T> model) {
    return new TypedResources<>(this, new ModelType<>(settings.cluster.models(), model));
  }

  /**
   * Resolves the kind. Costs no request if discovery is cached.
   *
   * @return how the server serves the kind, including its plural name, scope and subresources
   * @throws KindNotServedException if the kind is not served
   */
  public ResourceType type() {
    return settings.type();
  }

  /**
   * Lists all selected objects. Costs one request for each {@linkplain #pageSize page}.
   *
   * @return the objects, as they were at one moment
   */
  public List<KubeObject> list() {
    return settings.call(ResourceClient::list).items();
  }

  /**
   * Reads the first page of the list. Costs one request.
   *
   * @return the objects, and a token for {@link #nextPage} if there are more
   */
  public ObjectList firstPage() {
    return settings.call(ResourceClient::firstPage);
  }

  /**
   * Reads a later page of the list. Costs one request.
   *
   * @param continueToken the token of the previous page, which is valid for some minutes
   * @return the objects, and a token if there are more
   * @throws StatusException with code 410 if the token has expired
   */
  public ObjectList nextPage(String continueToken) {
    return settings.call(client -> client.nextPage(continueToken));
  }

  /**
   * Lists the selected objects lazily, with one page in memory at a time. Costs one request for
   * each page that is consumed.
   *
   * @return the objects. Consuming the stream can fail as {@link #nextPage} does.
   */
  public Stream<KubeObject> stream() {
    return settings.client().stream();
  }

  /**
   * Creates an object. Costs one request.
   *
   * @param object the new object, with a name or with {@code generateName}
   * @return the object as stored
   * @throws ConflictException if an object with this name exists
   */
  public KubeObject create(KubeObject object) {
    return settings.call(client -> client.create(object));
  }

  /**
   * Watches the selected objects; see {@link Watch} for an example. Costs one list and one watch
   * stream, in the background. A kind that is not served yet is reported as a gap until it is.
   * Errors that retrying cannot fix are thrown by {@link Watch#next}.
   *
   * @return a watch that begins with the existing objects. The caller must close it.
   */
  public Watch watch() {
    return settings.watch(UnaryOperator.identity());
  }

  /**
   * Waits until at least one object is selected and all selected objects have met a condition, as
   * {@link Waiter} describes. Usually costs one list, and a watch stream if the condition is not
   * met yet.
   *
   * @param condition what each object must meet, such as {@code Conditions.ready()}
   * @param timeout the time limit; zero checks once
   * @return a report with the objects as they were when they met the condition
   * @throws WaitFailedException if the condition reports a failure for an object
   * @throws WaitTimeoutException if time runs out
   */
  public WaitReport awaitAll(Condition condition, Duration timeout) {
    Selection selection =
        Selection.of(settings.kind())
            .selecting(settings.labels)
            .selectingFields(String.join(",", settings.fields));
    if (settings.namespace != null) {
      selection = selection.inNamespace(settings.namespace);
    }
    return settings
        .cluster
        .waiter()
        .awaitAll(
            settings.allNamespaces ? selection.inAllNamespaces() : selection, condition, timeout);
  }

  @Override
  public String toString() {
    return settings.typeName;
  }

  KubeObject apply(KubeObject object) {
    ResourceType type = settings.type();
    if (!object.gvk().equals(type.gvk())) {
      throw new InvalidInputException(object + " is a " + object.gvk() + ", not a " + type.gvk());
    }
    ObjectResource handle = ObjectResource.on(settings.cluster, object);
    handle = settings.namespace == null ? handle : handle.inNamespace(settings.namespace);
    handle = settings.fieldManager == null ? handle : handle.fieldManager(settings.fieldManager);
    // A dry run that recreates has no answer of the server to show.
    return (settings.dryRun ? handle.dryRun() : handle).apply().object().orElse(object);
  }

  private Resources with(Consumer<HandleSettings> change) {
    return new Resources(settings.with(change));
  }
}
