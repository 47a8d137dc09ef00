package io.kubedyn.apply;

import static java.util.stream.Collectors.groupingBy;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.rest.ObjectList;
import io.kubedyn.core.rest.ResourceClient;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Reads what is stored before an apply. The one read serves hooks, policies and the report. */
final class LiveState {
  private static final ResourceType NAMESPACES =
      ResourceType.clusterScoped(GroupVersionKind.of("v1", "Namespace"), "namespaces");

  /** Up to this many gets go out at once, and cost no more time than a list. */
  private static final int FEW = 8;

  private static final int LARGEST_PAGE = 2000;

  private final ApplySettings settings;

  /** Each entry serves once: a retry needs the present state. */
  private final Map<ObjectRef, Optional<KubeObject>> listed = new ConcurrentHashMap<>();

  private final Map<String, Boolean> terminating = new ConcurrentHashMap<>();

  LiveState(ApplySettings settings) {
    this.settings = settings;
  }

  /**
   * The live object. Throws if it is on its way out: the server would accept the apply all the
   * same.
   */
  Optional<KubeObject> of(KubeObject desired, ResourceClient client) {
    Optional<KubeObject> live =
        Objects.requireNonNullElseGet(
            listed.remove(desired.ref()), () -> client.liveStateOf(desired));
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

  /** Reads ahead with one list for each kind and namespace where that is cheaper than gets. */
  void readAhead(List<KubeObject> objects) {
    // CRDs are few and huge, so a list would mostly fetch other people's schemas.
    List<List<KubeObject>> groups =
        objects.stream()
            .filter(object -> !object.gvk().groupKind().equals(Bundle.CRD))
            .collect(groupingBy(object -> List.of(object.gvk(), object.namespace())))
            .values()
            .stream()
            .filter(group -> group.size() > FEW)
            .toList();
    settings
        .operations()
        .forEach(
            groups,
            group -> {
              try {
                list(group);
              } catch (StatusException | UnavailableException | KindNotServedException e) {
                // Not allowed, or not possible: the gets will do, or will say what is wrong.
              }
            });
  }

  /**
   * Gives up once it has read twice as many objects as it wants, so a full namespace costs little.
   */
  private void list(List<KubeObject> group) {
    int budget = 2 * group.size() + FEW;
    ResourceClient client =
        settings
            .cluster
            .client(group.get(0).ref())
            .withoutWarnings()
            .pageSize(Math.min(budget, LARGEST_PAGE));
    Set<ObjectRef> wanted =
        group.stream()
            .map(
                object ->
                    Desired.placed(object, client.type().isNamespaced(), settings.namespace).ref())
            .collect(Collectors.toCollection(HashSet::new));
    for (ObjectList page = client.firstPage();
        ;
        page = client.nextPage(page.continueToken().get())) {
      page.items().stream()
          .filter(live -> wanted.remove(live.ref()))
          .forEach(live -> listed.put(live.ref(), Optional.of(live)));
      budget -= Math.max(1, page.items().size());
      if (page.continueToken().isEmpty()) {
        wanted.forEach(absent -> listed.put(absent, Optional.empty()));
      }
      if (page.continueToken().isEmpty() || wanted.isEmpty() || budget <= 0) {
        return;
      }
    }
  }

  static void refuseIfBeingDeleted(KubeObject desired, KubeObject live) {
    if (live.isBeingDeleted()) {
      String holders =
          live.finalizers().isEmpty()
              ? ""
              : ", held by the finalizers " + String.join(", ", live.finalizers());
      throw new Obstacle(
          desired.ref().toString(),
          desired + " is being deleted" + holders + "; apply again once it is gone",
          null);
    }
  }

  /** A user who may not read the namespace goes without this check. */
  private boolean isTerminating(String namespace) {
    try {
      return ResourceClient.of(settings.cluster.connection(), NAMESPACES)
          .metadataOnly()
          .get(namespace)
          .filter(KubeObject::isBeingDeleted)
          .isPresent();
    } catch (ForbiddenException | KindNotServedException e) {
      return false;
    }
  }
}
