package io.kubedyn.release.internal.record;

import io.kubedyn.apply.internal.applyset.PruneSet;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.store.StateSecrets;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads records from the cluster. */
public final class RecordStore {
  private static final Selector OF_HELM = Selector.of("owner", "helm");

  private RecordStore() {}

  /** A client for the records' Secrets. */
  public static ResourceClient secrets(Connection connection) {
    return ResourceClient.of(connection, StateSecrets.SECRETS)
        .selecting(OF_HELM)
        .fieldManager("kubedyn-release");
  }

  /** Throws if a record is corrupt, or if Helm keeps the release's records elsewhere. */
  public static History history(Connection connection, ReleaseName release) {
    List<ReleaseRecord> records =
        recordsIn(secrets(connection), release).map(ReleaseRecord::read).toList();
    if (records.isEmpty()) {
      refuseOtherDriver(
          release,
          isInConfigMaps(connection, release)
              ? "configmap"
              : System.getenv().getOrDefault("HELM_DRIVER", ""));
    }
    return new History(release, records);
  }

  /** A release of another driver would look new, and an install would replace its values. */
  static void refuseOtherDriver(ReleaseName release, String driver) {
    if (!Set.of("", "secret", "secrets").contains(driver)) {
      throw new InvalidInputException(
          "the records of "
              + release
              + " are those of HELM_DRIVER="
              + Printable.line(driver)
              + ", and kubedyn reads only records in Secrets; go on with Helm, or unset that variable if the release is new");
    }
  }

  private static boolean isInConfigMaps(Connection connection, ReleaseName release) {
    try {
      return recordsIn(
              ResourceClient.of(connection, PruneSet.CONFIG_MAPS).selecting(OF_HELM).metadataOnly(),
              release)
          .findAny()
          .isPresent();
    } catch (ForbiddenException e) {
      return false; // A Role for releases need not grant this.
    }
  }

  private static Stream<KubeObject> recordsIn(ResourceClient store, ReleaseName release) {
    return store
        .inNamespace(release.namespace())
        .selecting(Selector.of("name", release.name()))
        .stream()
        .filter(record -> record.name().startsWith(release.prefix() + ".v"));
  }
}
