package io.kubedyn.sweep.internal.list;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.rest.ObjectList;
import io.kubedyn.discovery.ServedTypes;
import io.kubedyn.sweep.Gap;
import io.kubedyn.sweep.SweepResult;
import io.kubedyn.sweep.internal.scope.Scope;
import io.kubedyn.sweep.internal.scope.SmallKinds;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One concurrent list of everything in a scope. */
public final class AllKindsList {
  /**
   * What one type and namespace held.
   *
   * @param exact whether the server applied the selector itself
   */
  public record Found(
      TypeInNamespace source, List<KubeObject> objects, String resourceVersion, boolean exact) {}

  private record Read(Optional<Found> found, List<Gap> gaps) {}

  private final List<Found> found = new ArrayList<>();
  private final List<Gap> gaps;
  private final Map<String, ResourceType> types = new HashMap<>();

  /**
   * Lists the kinds that also offer this verb. Costs discovery, and a list for each type and
   * namespace.
   */
  public static AllKindsList of(Scope scope, String verb) {
    return scope
        .cluster()
        .connection()
        .operations()
        .run("sweep", scope.toString(), () -> new AllKindsList(scope, verb));
  }

  private AllKindsList(Scope unresolved, String verb) {
    ServedTypes served = unresolved.discover();
    Scope scope = unresolved.resolved();
    served.types().forEach(type -> types.put(type.gvk().groupKind(), type));
    this.gaps = new ArrayList<>(scope.gaps(served).stream().map(Gap::of).toList());
    for (Read read :
        SmallKinds.read(
            scope.cluster().connection(),
            scope.sources(served, verb),
            scope::client,
            (source, objects, version) -> found(scope, source, objects, version),
            source -> read(scope, source))) {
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

  /** How a kind was served when the lists began, whether or not it was listed. */
  public Optional<ResourceType> typeOf(String groupKind) {
    return Optional.ofNullable(types.get(groupKind));
  }

  /** Each object once, though it be served under two kinds. */
  public List<KubeObject> objects() {
    Set<String> uids = new HashSet<>();
    return found.stream()
        .flatMap(source -> source.objects().stream())
        .filter(object -> object.uid().map(uids::add).orElse(true))
        .toList();
  }

  public SweepResult toResult() {
    return new SweepResult(objects(), gaps);
  }

  private static Read found(
      Scope scope, TypeInNamespace source, List<KubeObject> objects, String version) {
    List<KubeObject> selected = objects.stream().filter(scope::selects).toList();
    return new Read(
        Optional.of(new Found(source, selected, version, selected.size() == objects.size())),
        List.of());
  }

  private static Read read(Scope scope, TypeInNamespace source) {
    Connection connection = scope.cluster().connection();
    try {
      ObjectList list =
          connection.operations().within(scope.listDeadline(source), scope.client(source)::list);
      return found(scope, source, list.items(), list.resourceVersion());
    } catch (KindNotServedException removedMeanwhile) {
      return new Read(Optional.empty(), List.of());
    } catch (KubeException e) {
      if (e instanceof CancelledException
          || e instanceof ConfigException
          || Failures.isFromCode(e)
          || connection.operations().deadline().hasPassed()) {
        throw e;
      }
      Gap gap = Gap.of(source.type().groupResource(), source.namespace(), e);
      boolean tenant =
          gap.isForbidden() && source.namespace().isEmpty() && source.type().isNamespaced();
      // A user who may not list everywhere still gets what is in their own namespace.
      return new Read(
          tenant
              ? read(scope, new TypeInNamespace(source.type(), connection.defaultNamespace()))
                  .found()
              : Optional.empty(),
          List.of(gap));
    }
  }
}
