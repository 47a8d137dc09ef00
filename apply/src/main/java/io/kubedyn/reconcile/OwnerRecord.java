package io.kubedyn.reconcile;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.retry.Races;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A ConfigMap that an owner owns, for what the owner itself cannot keep. Its data outlasts a
 * replace of the owner. Its owner reference is lost if the owner is deleted without its dependents,
 * which nothing else shows for long.
 *
 * <p>An operator that may not use ConfigMaps does without it.
 */
final class OwnerRecord {
  private static final ResourceType CONFIG_MAPS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "ConfigMap"), "configmaps");

  private final Connection connection;
  private final ResourceClient client;
  private final KubeObject empty;

  /** {@code namespace} is for an owner that has none. */
  OwnerRecord(ReconcileSettings settings, KubeObject owner, String namespace) {
    String uid = owner.uid().orElseThrow();
    this.connection = settings.cluster.connection();
    this.client =
        ResourceClient.of(connection, CONFIG_MAPS)
            .inNamespace(owner.namespace().orElse(namespace))
            .fieldManager(settings.fieldManager);
    this.empty =
        KubeObject.of("v1", "ConfigMap", "kubedyn-owner-" + uid)
            .with(
                "metadata.ownerReferences",
                List.of(
                    Map.of(
                        "apiVersion",
                        owner.apiVersion(),
                        "kind",
                        owner.kind(),
                        "name",
                        owner.name(),
                        "uid",
                        uid)));
  }

  Optional<KubeObject> read() {
    try {
      return client.get(empty.name());
    } catch (ForbiddenException e) {
      return Optional.empty();
    }
  }

  /** Creates it if need be. */
  void edit(UnaryOperator<KubeObject> change) {
    try {
      var unused =
          Races.retry(
              connection,
              () ->
                  client
                      .get(empty.name())
                      .map(live -> Edits.write(client, live, change.apply(live)))
                      .orElseGet(() -> client.create(change.apply(empty))));
    } catch (ForbiddenException e) {
      Callbacks.log().warn("Cannot keep an owner's record: {}", e.getMessage());
    }
  }

  /** Has the garbage collector delete it with its owner after all. */
  void tieToOwner() {
    edit(
        live ->
            live.with(
                "metadata.ownerReferences", empty.get("metadata.ownerReferences").orElseThrow()));
  }
}
