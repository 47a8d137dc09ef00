package io.kubedyn.delete.internal.owners;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.request.ConditionalDelete;
import java.util.List;
import java.util.Map;

/** Cuts dependents loose ahead of an orphaning delete. */
public final class Orphans {
  private Orphans() {}

  /**
   * The garbage collector does this only for the kinds that it has noticed. It would take the
   * dependents of a new kind once it does, though they were meant to stay.
   */
  public static void release(
      Cluster cluster, OwnershipSnapshot snapshot, List<KubeObject> owners, DeleteOptions options) {
    for (KubeObject owner : owners) {
      // A dry run first, so that a delete which would be refused cuts nothing.
      if (ConditionalDelete.byUid(cluster.client(owner.ref()).dryRun(), owner, options)
          != DeleteOutcome.ABSENT) {
        String uid = OwnerIndex.uid(owner);
        cluster
            .connection()
            .operations()
            .forEach(
                snapshot.graph.ownedBy(uid).stream()
                    .filter(dependent -> dependent.gvk().group().contains("."))
                    .toList(),
                dependent -> release(cluster, dependent, uid));
      }
    }
  }

  private static void release(Cluster cluster, KubeObject dependent, String owner) {
    ResourceClient client = cluster.client(dependent.ref());
    try {
      List<String> uids =
          client.metadataOnly().get(dependent.name()).stream()
              .flatMap(live -> live.ownerReferences().stream())
              .map(OwnerReference::uid)
              .toList();
      if (uids.contains(owner)) {
        String path = "/metadata/ownerReferences/" + uids.indexOf(owner);
        client.patch(
            dependent.name(),
            Patch.json(
                Json.write(
                    Models.toTree(
                        List.of(
                            Map.of("op", "test", "path", path + "/uid", "value", owner),
                            Map.of("op", "remove", "path", path))))));
      }
    } catch (ForbiddenException | NotFoundException e) {
      // Left to the collector.
    }
  }
}
