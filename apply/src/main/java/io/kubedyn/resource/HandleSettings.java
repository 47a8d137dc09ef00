package io.kubedyn.resource;

import static java.util.Objects.requireNonNull;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.sweep.Watch;
import io.kubernetes.client.common.KubernetesObject;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/** What a handle refers to. The type is resolved anew by each verb, from the mapper's cache. */
final class HandleSettings extends Settings<HandleSettings> {
  final Cluster cluster;
  final String typeName;
  private final Function<RestMapper, ResourceType> resolver;

  /** Null where the kind is named in a way that only the server can tell. */
  @Nullable GroupVersionKind gvk;

  /** Null for the connection's default. */
  @Nullable String namespace;

  boolean allNamespaces;
  Selector labels = Selector.everything();
  List<String> fields = List.of();
  String subresource = "";
  boolean dryRun;
  @Nullable String fieldManager;
  UnaryOperator<ResourceClient> reading = UnaryOperator.identity();

  private HandleSettings(
      Cluster cluster, String typeName, Function<RestMapper, ResourceType> resolver) {
    this.cluster = cluster;
    this.typeName = typeName;
    this.resolver = resolver;
  }

  static HandleSettings at(Cluster cluster, String typeName) {
    return new HandleSettings(
        cluster, requireNonNull(typeName, "type"), mapper -> mapper.resolve(typeName));
  }

  static HandleSettings at(Cluster cluster, GroupVersionKind gvk) {
    return new HandleSettings(cluster, gvk.groupKind(), mapper -> mapper.resolve(gvk))
        .with(settings -> settings.gvk = gvk);
  }

  static HandleSettings at(Cluster cluster, Class<? extends KubernetesObject> model) {
    return GroupVersionKind.ofBuiltInModel(model)
        .or(() -> ModelKinds.declaredBy(model))
        .map(gvk -> at(cluster, gvk))
        .orElseGet(
            () ->
                new HandleSettings(
                    cluster,
                    model.getSimpleName(),
                    mapper -> ModelKinds.byClassName(model, mapper)));
  }

  ResourceType type() {
    return resolver.apply(cluster.mapper());
  }

  /**
   * Without asking the server where possible, so that a wait can begin before the kind is served.
   */
  GroupVersionKind kind() {
    return gvk != null ? gvk : type().gvk();
  }

  ResourceClient client() {
    ResourceClient client =
        reading.apply(ResourceClient.of(cluster.connection(), type()).selecting(labels));
    if (namespace != null) {
      client = client.inNamespace(namespace);
    } else if (allNamespaces) {
      client = client.inAllNamespaces();
    }
    for (String field : fields) {
      client = client.selectingFields(field);
    }
    client = subresource.isEmpty() ? client : client.subresource(subresource);
    client = fieldManager == null ? client : client.fieldManager(fieldManager);
    return dryRun ? client.dryRun() : client;
  }

  /** Runs a verb, and once more if the cached type proves stale. Nothing is done on a 404. */
  <T> T call(Function<ResourceClient, T> verb) {
    ResourceClient client = client();
    try {
      return verb.apply(client);
    } catch (KindNotServedException e) {
      ResourceClient fresh = client();
      if (fresh.type().equals(client.type())) {
        throw e;
      }
      return verb.apply(fresh);
    }
  }

  Watch watch(UnaryOperator<ResourceClient> narrow) {
    return Watch.ofOneType(
        cluster.connection(),
        typeName,
        allNamespaces ? "" : namespaceOrDefault(),
        () -> narrow.apply(client()));
  }

  String namespaceOrDefault() {
    return namespace == null ? cluster.connection().defaultNamespace() : namespace;
  }
}
