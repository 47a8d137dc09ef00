package io.kubedyn.sweep;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ObjectList;
import io.kubedyn.discovery.ServedTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One concurrent list of everything in a scope.
 *
 * @hidden
 */
@Internal
public final class Survey {
  /**
   * What one shelf held.
   *
   * @param exact whether the server applied the selector itself
   * @hidden
   */
  @Internal
  public record Found(
      Shelf shelf, List<KubeObject> objects, String resourceVersion, boolean exact) {}

  private record Read(Optional<Found> found, List<Gap> gaps) {}

  private final List<Found> found = new ArrayList<>();
  private final List<Gap> gaps;
  private final Map<String, ResourceType> types = new HashMap<>();

  /** Lists the kinds that also offer this verb. Costs discovery, and a list for each shelf. */
  public static Survey of(Scope scope, String verb) {
    return scope
        .cluster()
        .connection()
        .operations()
        .run("sweep", scope.toString(), () -> new Survey(scope, verb));
  }

  private Survey(Scope unresolved, String verb) {
    ServedTypes served = unresolved.discover();
    Scope scope = unresolved.resolved();
    served.types().forEach(type -> types.put(type.gvk().groupKind(), type));
    this.gaps = new ArrayList<>(scope.gaps(served));
    for (Read read :
        scope
            .cluster()
            .connection()
            .operations()
            .map(scope.shelves(served, verb), shelf -> read(scope, shelf))) {
      read.found().ifPresent(found::add);
      gaps.addAll(read.gaps());
    }
  }

  public List<Found> found() {
    return found;
  }

  public List<Gap> gaps() {
    return gaps;
  }

  /** How a kind was served when the survey began, whether or not it was listed. */
  public Optional<ResourceType> typeOf(String groupKind) {
    return Optional.ofNullable(types.get(groupKind));
  }

  /** Each object once, though it be served under two kinds. */
  public List<KubeObject> objects() {
    Set<String> uids = new HashSet<>();
    return found.stream()
        .flatMap(shelf -> shelf.objects().stream())
        .filter(object -> object.uid().map(uids::add).orElse(true))
        .toList();
  }

  public SweepResult toResult() {
    return new SweepResult(objects(), gaps);
  }

  private static Read read(Scope scope, Shelf shelf) {
    Connection connection = scope.cluster().connection();
    try {
      ObjectList list =
          connection.operations().within(scope.listDeadline(shelf), scope.client(shelf)::list);
      List<KubeObject> selected = list.items().stream().filter(scope::selects).toList();
      return new Read(
          Optional.of(
              new Found(
                  shelf, selected, list.resourceVersion(), selected.size() == list.items().size())),
          List.of());
    } catch (KindNotServedException removedMeanwhile) {
      return new Read(Optional.empty(), List.of());
    } catch (KubeException e) {
      if (e instanceof CancelledException
          || e instanceof ConfigException
          || connection.operations().deadline().hasPassed()) {
        throw e;
      }
      Gap gap = Gap.of(shelf.type().groupResource(), shelf.namespace(), e);
      boolean tenant =
          gap.isForbidden() && shelf.namespace().isEmpty() && shelf.type().isNamespaced();
      // A user who may not list everywhere still gets what is in their own namespace.
      return new Read(
          tenant
              ? read(scope, new Shelf(shelf.type(), connection.defaultNamespace())).found()
              : Optional.empty(),
          List.of(gap));
    }
  }
}
