package io.kubedyn.resource;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.ObjectList;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.sweep.Watch;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Selection;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.Waiter;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The objects of one kind, in the connection's default namespace unless told otherwise.
 *
 * <pre>{@code
 * List<KubeObject> web = kube.resources("pods").inNamespace("shop").selecting("app=web").list();
 * }</pre>
 *
 * <p>Adjectives return a new handle and do no I/O. A verb throws {@link KindNotServedException} if
 * the kind is not served, and otherwise fails as {@link ResourceClient} does.
 */
public final class Resources {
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
   * In this namespace. If the kind is cluster-scoped, the verb throws {@link
   * InvalidInputException}.
   */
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
  public Resources inAllNamespaces() {
    return with(
        a -> {
          a.namespace = null;
          a.allNamespaces = true;
        });
  }

  /** Narrows lists, watches and waits by labels, on top of any earlier selector. */
  public Resources selecting(String selector) {
    return selecting(Selector.parse(selector));
  }

  /** As {@link #selecting(String)}. */
  public Resources selecting(Selector selector) {
    return with(a -> a.labels = a.labels.and(selector));
  }

  /** Narrows likewise by a field selector in kubectl's syntax: {@code status.phase!=Running}. */
  public Resources selectingFields(String selector) {
    return with(a -> a.fields = Settings.plus(a.fields, selector));
  }

  /** The number of objects to ask for at a time; 500 by default. */
  public Resources pageSize(int objects) {
    return with(a -> a.reading = client -> settings.reading.apply(client).pageSize(objects));
  }

  /** Reads only the metadata of objects, which is much cheaper. */
  public Resources metadataOnly() {
    return with(a -> a.reading = client -> settings.reading.apply(client).metadataOnly());
  }

  /** Has the server check every write, and store nothing. */
  public Resources dryRun() {
    return with(a -> a.dryRun = true);
  }

  /** Whom the server records as the writer; {@code kubedyn} by default. */
  public Resources fieldManager(String name) {
    return with(a -> a.fieldManager = Names.checkFieldManager(name));
  }

  /** The object of this name. Selectors do not apply to it. */
  public Resource named(String name) {
    return new Resource(
        settings.with(
            a -> {
              a.labels = Selector.everything();
              a.fields = List.of();
            }),
        Names.checkPathSegment("name", name),
        null);
  }

  /** This handle in a type of yours, which may be a record with only the fields that you need. */
  public <T> TypedResources<T> as(Class<T> model) {
    return new TypedResources<>(this, new ModelType<>(settings.cluster.models(), model));
  }

  /** How the server serves this kind. */
  public ResourceType type() {
    return settings.type();
  }

  /** All the selected objects, as of one moment. */
  public List<KubeObject> list() {
    return settings.call(ResourceClient::list).items();
  }

  /** The first page of the list. */
  public ObjectList firstPage() {
    return settings.call(ResourceClient::firstPage);
  }

  /** A later page, as {@link ResourceClient#nextPage} describes. */
  public ObjectList nextPage(String continueToken) {
    return settings.call(client -> client.nextPage(continueToken));
  }

  /** The list as a lazy stream that holds one page at a time. */
  public Stream<KubeObject> stream() {
    return settings.client().stream();
  }

  /**
   * Creates an object, which may leave its name to {@code generateName}.
   *
   * @throws ConflictException if the name is taken
   */
  public KubeObject create(KubeObject object) {
    return settings.call(client -> client.create(object));
  }

  /** Watches the selected objects. A kind that is not served yet is a gap, until it is. */
  public Watch watch() {
    return settings.watch(UnaryOperator.identity());
  }

  /**
   * Waits until there is at least one selected object and all have met the condition, as {@link
   * Waiter} describes.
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

  private Resources with(Consumer<HandleSettings> change) {
    return new Resources(settings.with(change));
  }
}
