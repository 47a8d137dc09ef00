package io.kubedyn.sweep.internal.scope;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.discovery.DiscoveryGap;
import io.kubedyn.discovery.ServedTypes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a sweep covers. Each method that narrows it returns a new scope. */
public final class Scope extends Settings<Scope> implements WatchScope {
  private static final ResourceType CRDS =
      ResourceType.clusterScoped(
          GroupVersionKind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
          "customresourcedefinitions");

  /**
   * For APIs that compute their answer, such as metrics: one that hangs must not hold up the rest.
   */
  private static final Duration LONGEST_REQUEST = Duration.ofSeconds(15);

  private final Cluster cluster;

  /** Empty for the whole cluster. */
  private List<String> namespaces;

  private Selector selector = Selector.everything();
  private List<String> included = List.of();
  private List<String> excluded = List.of();
  private Predicate<ResourceType> filter = type -> true;
  private boolean metadataOnly;

  /** Every kind in the connection's default namespace. */
  public Scope(Cluster cluster) {
    this.cluster = cluster;
    this.namespaces = List.of(cluster.connection().defaultNamespace());
  }

  /** These namespaces; with none, the whole cluster. */
  public Scope in(Collection<String> names) {
    return with(
        s ->
            s.namespaces =
                names.stream()
                    .map(name -> Names.checkPathSegment("namespace", name))
                    .distinct()
                    .toList());
  }

  public Scope selecting(Selector labels) {
    return with(s -> s.selector = selector.and(labels));
  }

  public Scope including(List<String> names) {
    return with(s -> s.included = Stream.concat(included.stream(), names.stream()).toList());
  }

  public Scope excluding(List<String> names) {
    return with(s -> s.excluded = Stream.concat(excluded.stream(), names.stream()).toList());
  }

  public Scope where(Predicate<ResourceType> test) {
    return with(s -> s.filter = filter.and(test));
  }

  public Scope metadataOnly() {
    return with(s -> s.metadataOnly = true);
  }

  @Override
  public Cluster cluster() {
    return cluster;
  }

  public Selector selector() {
    return selector;
  }

  /** This scope with its names resolved, once: a kind that is later removed is then no error. */
  public Scope resolved() {
    Set<String> only = groupResources(included);
    Set<String> never = groupResources(excluded);
    return with(
        s -> {
          s.included = List.copyOf(only);
          s.filter =
              filter.and(
                  type ->
                      (only.isEmpty() || only.contains(type.groupResource()))
                          && !never.contains(type.groupResource()));
        });
  }

  /**
   * What is served now. A sweep by the cache would miss the kinds that others have installed, and
   * so would one of a server that is still starting.
   */
  public ServedTypes discover() {
    cluster.distrustDiscovery();
    return cluster.mapper().types();
  }

  @Override
  public ResourceClient trigger() {
    return ResourceClient.of(cluster.connection(), CRDS).metadataOnly();
  }

  @Override
  public List<TypeInNamespace> sources(ServedTypes served) {
    return sources(served, "watch");
  }

  /** For a resolved scope. */
  public List<TypeInNamespace> sources(ServedTypes served, String verb) {
    List<ResourceType> types =
        served.types().stream()
            .filter(type -> type.verbs().contains("list") && type.verbs().contains(verb))
            .filter(filter)
            .toList();
    // Events are served in two groups, as the same objects.
    boolean coreEvents =
        served.types().stream().anyMatch(type -> type.groupResource().equals("events"));
    List<TypeInNamespace> sources = new ArrayList<>();
    for (ResourceType type : types) {
      boolean twin =
          coreEvents
              && type.groupResource().equals("events.events.k8s.io")
              && (included.isEmpty() || included.contains("events"));
      if (!twin && namespaces.isEmpty()) {
        sources.add(new TypeInNamespace(type, ""));
      } else if (!twin && type.isNamespaced()) {
        namespaces.forEach(namespace -> sources.add(new TypeInNamespace(type, namespace)));
      }
    }
    return sources;
  }

  /** For a resolved scope. Where the kinds are named, an API that is broken holds none of them. */
  @Override
  public List<DiscoveryGap> gaps(ServedTypes served) {
    return served.gaps().stream()
        .filter(
            gap ->
                included.isEmpty()
                    || included.stream().anyMatch(name -> name.endsWith("." + gap.group())))
        .toList();
  }

  /** Nobody asked for a deprecated kind by name here, so its warning is not passed on. */
  @Override
  public ResourceClient client(TypeInNamespace source) {
    Connection connection = cluster.connection().withMaxRetries(3);
    ResourceClient client = source.client(connection).selecting(selector).withoutWarnings();
    return metadataOnly ? client.metadataOnly() : client;
  }

  public Deadline listDeadline(TypeInNamespace source) {
    return source.type().verbs().contains("watch")
        ? Deadline.never()
        : Deadline.after(LONGEST_REQUEST);
  }

  /** Some APIs ignore selectors. */
  @Override
  public boolean selects(KubeObject object) {
    return selector.matches(object.labels())
        && (namespaces.isEmpty() || object.namespace().map(namespaces::contains).orElse(true));
  }

  private Set<String> groupResources(List<String> names) {
    return names.stream()
        .map(name -> cluster.mapper().resolve(name).groupResource())
        .collect(toSet());
  }

  @Override
  public String toString() {
    return "all kinds in "
        + (namespaces.isEmpty() ? "the cluster" : String.join(", ", namespaces))
        + (selector.isEmpty() ? "" : " matching " + selector);
  }
}
