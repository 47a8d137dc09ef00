package io.kubedyn.reconcile;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.internal.retry.Races;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A ConfigMap that an owner owns, for what the owner itself cannot keep. Its data outlasts a
 * replace of the owner. Its owner reference is lost if the owner is deleted without its dependents,
 * which nothing else shows for long.
 *
 * <p>An operator that may not use ConfigMaps does without it, unless a deletion depends on it.
 */
final class OwnerRecord {
  private static final ResourceType CONFIG_MAPS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "ConfigMap"), "configmaps");

  private static final String PREFIX = "kubedyn-owner-";
  private static final String COMPONENTS = "data.components";

  private final Connection connection;
  private final String namespace;
  private final ResourceClient client;
  private final KubeObject empty;

  /** {@code namespace} is for an owner that has none. */
  OwnerRecord(ReconcileSettings settings, KubeObject owner, String namespace) {
    String uid = owner.uid().orElseThrow();
    this.connection = settings.cluster.connection();
    this.namespace = owner.namespace().orElse(namespace);
    this.client =
        ResourceClient.of(connection, CONFIG_MAPS)
            .inNamespace(this.namespace)
            .fieldManager(settings.fieldManager);
    this.empty =
        KubeObject.of("v1", "ConfigMap", PREFIX + uid)
            .with("metadata.labels", settings.labels())
            .withOwner(owner);
  }

  /** An operator for ConfigMaps must not take it for an owner, which would get a record too. */
  static boolean isOne(ObjectRef ref) {
    return ref.gvk().equals(CONFIG_MAPS.gvk()) && ref.name().startsWith(PREFIX);
  }

  /** Creates it if it is missing, also after someone has deleted it. Throws if that is refused. */
  void keep(PassReads reads, ComponentRecord components) {
    KubeObject placed = empty.withNamespace(namespace);
    UnaryOperator<KubeObject> change = live -> live.with(COMPONENTS, components.toText());
    try {
      if (reads
          .component(client, placed)
          .filter(live -> change.apply(live).equals(live))
          .isEmpty()) {
        var unused = reads.writing(placed.ref(), () -> write(change), Optional::of);
      }
    } catch (StatusException | UnavailableException e) {
      throw Failures.reworded(
          e, "cannot write the owner's record, which its deletion needs: " + e.getMessage());
    }
  }

  /** The components as of the last pass, for an owner that has lost its own list. */
  Optional<String> components() {
    return read().flatMap(live -> live.string(COMPONENTS));
  }

  Optional<KubeObject> read() {
    try {
      return readForSure();
    } catch (ForbiddenException e) {
      return Optional.empty();
    }
  }

  /** As {@link #read}, but throws if that is forbidden. */
  Optional<KubeObject> readForSure() {
    return client.get(empty.name());
  }

  /** Creates it if need be. */
  void edit(UnaryOperator<KubeObject> change) {
    try {
      var unused = write(change);
    } catch (ForbiddenException e) {
      warn(e);
    }
  }

  /** For one that the garbage collector will not delete. */
  void delete() {
    try {
      read().ifPresent(live -> ConditionalDelete.byUid(client, live, DeleteOptions.defaults()));
    } catch (ForbiddenException e) {
      warn(e);
    }
  }

  private KubeObject write(UnaryOperator<KubeObject> change) {
    return Races.retry(
        connection,
        () ->
            client
                .get(empty.name())
                .map(live -> Edits.write(client, live, change.apply(live)))
                .orElseGet(() -> client.create(change.apply(empty))));
  }

  private static void warn(ForbiddenException refusal) {
    Callbacks.log().warn("Cannot keep an owner's record: {}", refusal.getMessage());
  }
}
