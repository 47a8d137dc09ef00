package io.kubedyn.release.internal.record;

import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.store.StateSecrets;

/** Reads records from the cluster. */
public final class RecordStore {
  private RecordStore() {}

  /** A client for the records' Secrets. */
  public static ResourceClient secrets(Connection connection) {
    return ResourceClient.of(connection, StateSecrets.SECRETS)
        .selecting(Selector.of("owner", "helm"))
        .fieldManager("kubedyn-release");
  }

  /** Throws if a record is corrupt. */
  public static History history(Connection connection, ReleaseName release) {
    return new History(
        release,
        secrets(connection)
            .inNamespace(release.namespace())
            .selecting(Selector.of("name", release.name()))
            .stream()
            .filter(secret -> secret.name().startsWith(release.prefix() + ".v"))
            .map(ReleaseRecord::read)
            .toList());
  }
}
