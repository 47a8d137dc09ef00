package io.kubedyn.sweep.internal.scope;

import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;

/**
 * The objects of one type in one namespace: what one list or one watch covers.
 *
 * @param namespace empty for all namespaces, and for a cluster-scoped type
 */
public record TypeInNamespace(ResourceType type, String namespace) {
  public ResourceClient client(Connection connection) {
    ResourceClient client = ResourceClient.of(connection, type);
    return namespace.isEmpty() ? client.inAllNamespaces() : client.inNamespace(namespace);
  }

  /** The same whichever version the type is served at. */
  public String key() {
    return type.groupResource() + "/" + namespace;
  }
}
