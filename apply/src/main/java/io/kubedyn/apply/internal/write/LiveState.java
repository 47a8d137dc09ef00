package io.kubedyn.apply.internal.write;

import static java.util.stream.Collectors.groupingBy;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.retry.TransientFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads what is stored before an apply. The one read serves hooks, policies and the report. */
final class LiveState {
  private static final ResourceType NAMESPACES =
      ResourceType.clusterScoped(GroupVersionKind.of("v1", "Namespace"), "namespaces");

  /** A list of larger objects would hold them all in memory twice. */
  private static final int HEAVIEST_LISTED = 128 << 10;

  private final Cluster cluster;
  private final String defaultNamespace;
  private final Duration listLife;
  private final Map<ObjectRef, Listing> listings = new ConcurrentHashMap<>();
  private final Map<ObjectRef, Optional<KubeObject>> readAhead = new ConcurrentHashMap<>();
  private volatile Deadline fresh = Deadline.after(Duration.ZERO);
  private final Map<String, Boolean> terminating = new ConcurrentHashMap<>();

  LiveState(Cluster cluster, String defaultNamespace, Duration listLife) {
    this.cluster = cluster;
    this.defaultNamespace = defaultNamespace;
    this.listLife = listLife;
  }

  /**
   * The live object. Throws if it is on its way out: the server would accept the apply all the
   * same.
   */
  Optional<KubeObject> of(KubeObject desired, ResourceClient client) {
    Optional<KubeObject> early = readAhead.remove(desired.ref());
    // An absence may be old, since a create is on condition that the object is still absent.
    Optional<KubeObject> live =
        early != null && (early.isEmpty() || !fresh.hasPassed()) ? early : read(desired, client);
    listings.remove(desired.ref());
    if (live.isPresent()) {
      refuseIfBeingDeleted(desired, live.get());
      if (desired
          .namespace()
          .filter(namespace -> terminating.computeIfAbsent(namespace, this::isTerminating))
          .isPresent()) {
        throw new KubeException(
            desired + " is about to be deleted with its namespace, which is terminating");
      }
    }
    return live;
  }

  /** Reads an object before its turn. That read also serves its write, unless it is old by then. */
  Optional<KubeObject> readAhead(KubeObject desired, ResourceClient client) {
    if (readAhead.isEmpty()) {
      fresh = Deadline.after(listLife);
    }
    Optional<KubeObject> live = read(desired, client);
    readAhead.put(desired.ref(), live);
    return live;
  }

  /** For when others may have written since, as a hook or a controller does. */
  void distrust() {
    fresh = Deadline.after(Duration.ZERO);
  }

  private Optional<KubeObject> read(KubeObject desired, ResourceClient client) {
    Listing listing = listings.remove(desired.ref());
    return listing == null
        ? client.liveStateOf(desired)
        : listing.take(desired.ref(), () -> client.liveStateOf(desired));
  }

  /**
   * Has these objects read with one list for each kind and namespace, where that is cheaper than
   * gets.
   */
  void expect(List<KubeObject> objects) {
    objects.stream()
        // CRDs are few and huge, so a list would mostly fetch other people's schemas.
        .filter(object -> !object.gvk().groupKind().equals(Bundle.CRD))
        .filter(object -> object.weight() < HEAVIEST_LISTED)
        .collect(groupingBy(object -> List.of(object.gvk(), object.namespace())))
        .values()
        .stream()
        .filter(group -> group.size() > Listing.FEW_IN_A_NAMESPACE)
        .forEach(this::expectTogether);
  }

  private void expectTogether(List<KubeObject> group) {
    try {
      ResourceClient client = cluster.client(group.get(0).ref());
      boolean namespaced = client.type().isNamespaced();
      List<ObjectRef> refs =
          group.stream()
              .map(object -> Desired.placed(object, namespaced, defaultNamespace).ref())
              .toList();
      Listing listing = new Listing(client, refs, listLife);
      refs.stream()
          .filter(ref -> Listing.isWorthIt(client.type(), refs.size()))
          .forEach(ref -> listings.put(ref, listing));
    } catch (StatusException | UnavailableException | KindNotServedException e) {
      // Each object's own apply will say what is wrong.
    }
  }

  static void refuseIfBeingDeleted(KubeObject desired, KubeObject live) {
    if (live.isBeingDeleted()) {
      String holders =
          live.finalizers().isEmpty()
              ? ""
              : ", held by the finalizers " + String.join(", ", live.finalizers());
      throw new TransientFailure(
          desired.ref().toString(),
          desired + " is being deleted" + holders + "; apply again once it is gone",
          null);
    }
  }

  /** A user who may not read the namespace goes without this check. */
  private boolean isTerminating(String namespace) {
    try {
      return ResourceClient.of(cluster.connection(), NAMESPACES)
          .metadataOnly()
          .get(namespace)
          .filter(KubeObject::isBeingDeleted)
          .isPresent();
    } catch (ForbiddenException | KindNotServedException e) {
      return false;
    }
  }
}
