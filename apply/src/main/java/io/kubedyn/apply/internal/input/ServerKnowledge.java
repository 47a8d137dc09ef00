package io.kubedyn.apply.internal.input;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.rest.ResourceClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What the check of the input asks of the server. None of it writes. */
public final class ServerKnowledge {
  private final Cluster cluster;
  private final Map<GroupVersionKind, Optional<ResourceType>> types = new HashMap<>();

  public ServerKnowledge(Cluster cluster) {
    this.cluster = cluster;
  }

  /** The type of a kind, if it is known to be served. */
  public Optional<ResourceType> type(GroupVersionKind gvk) {
    if (types.isEmpty()) {
      // Fails here if the server cannot be reached, instead of once for each kind.
      var unused = cluster.mapper().types();
    }
    return types.computeIfAbsent(gvk, this::find);
  }

  /**
   * Why the server would refuse an object's name, found by a dry run. Each kind has its own rule.
   */
  public Optional<String> objectionToName(KubeObject object) {
    try {
      type(object.gvk())
          .ifPresent(type -> ResourceClient.of(cluster.connection(), type).dryRun().create(object));
      return Optional.empty();
    } catch (StatusException e) {
      return e.status().causes().stream()
          .filter(cause -> cause.field().equals("metadata.name"))
          .map(ApiStatus.Cause::toString)
          .findFirst();
    } catch (UnavailableException | KindNotServedException e) {
      return Optional.empty();
    }
  }

  private Optional<ResourceType> find(GroupVersionKind gvk) {
    try {
      return cluster.mapper().find(gvk);
    } catch (UnavailableException | ForbiddenException e) {
      // A broken group harms only its own objects, when their stage comes.
      return Optional.empty();
    }
  }
}
