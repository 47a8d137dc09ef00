package io.kubedyn.internal.store;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.request.ConditionalDelete;
import java.io.IOException;
import java.util.Base64;
import java.util.Collection;
import java.util.Optional;

/**
 * Keeps objects' states in Secrets, so that they outlive the process. Each lies in its object's
 * namespace, and holds the object's JSON, gzipped.
 */
public final class StateSecrets {
  public static final ResourceType SECRETS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Secret"), "secrets");
  private static final String LABEL = "kubedyn.io/saved-for";

  /** Far more than the server stores of one object. */
  private static final int LARGEST_STATE = 16 << 20;

  private final Connection connection;
  private final String purpose;
  private final String home;
  private final Runnable beforeWrite;

  /**
   * Sends nothing.
   *
   * @param purpose tells these states from others of the same objects; a label value
   * @param home the namespace for objects that have none
   */
  public StateSecrets(Connection connection, String purpose, String home, Runnable beforeWrite) {
    this.connection = connection;
    this.purpose = purpose;
    this.home = home;
    this.beforeWrite = beforeWrite;
  }

  /** Replaces any state that was saved for the object. */
  public void save(KubeObject object) {
    KubeObject secret =
        KubeObject.of("v1", "Secret", nameOf(object.ref()))
            .withLabel(LABEL, purpose)
            .with("type", "kubedyn.io/saved-state")
            .with("data.object", Base64.getEncoder().encodeToString(Gzip.pack(object.toJson())));
    client(object.ref()).patch(secret.name(), Patch.apply(secret, "kubedyn-state").force());
  }

  public Optional<KubeObject> find(ObjectRef ref) {
    return client(ref)
        .get(nameOf(ref))
        .map(StateSecrets::unpack)
        .filter(object -> Identity.of(object.ref()).equals(Identity.of(ref)));
  }

  public void delete(ObjectRef ref) {
    client(ref).metadataOnly().get(nameOf(ref)).ifPresent(this::delete);
  }

  /** Deletes all states of this purpose in some namespaces. */
  public void deleteAll(Collection<String> namespaces) {
    connection
        .operations()
        .forEach(
            namespaces.stream()
                .flatMap(
                    namespace ->
                        ResourceClient.of(connection, SECRETS)
                            .inNamespace(namespace)
                            .metadataOnly()
                            .selecting(Selector.of(LABEL, purpose))
                            .stream())
                .toList(),
            this::delete);
  }

  private void delete(KubeObject secret) {
    var unused = ConditionalDelete.byUid(client(secret.ref()), secret, DeleteOptions.defaults());
  }

  private ResourceClient client(ObjectRef ref) {
    return ResourceClient.of(connection, SECRETS)
        .inNamespace(ref.namespace().orElse(home))
        .beforeEachWrite(beforeWrite);
  }

  private String nameOf(ObjectRef ref) {
    return "kubedyn-state-" + Hashes.hex(purpose + " " + Identity.of(ref));
  }

  private static KubeObject unpack(KubeObject secret) {
    try {
      return KubeObject.fromJson(
          Gzip.unpack(
              Base64.getDecoder().decode(secret.string("data.object").orElse("")), LARGEST_STATE));
    } catch (IOException | InvalidInputException e) {
      throw new InvalidInputException(
          secret + " should hold an object's former state, but is corrupt; delete it", e);
    }
  }
}
