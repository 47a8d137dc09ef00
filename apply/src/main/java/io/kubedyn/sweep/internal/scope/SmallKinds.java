package io.kubedyn.sweep.internal.scope;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ObjectList;
import io.kubedyn.core.rest.ResourceClient;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Most kinds have few objects in the whole cluster, so one small page can stand for a list in each
 * namespace.
 */
public final class SmallKinds {
  private static final int FEWEST_NAMESPACES = 3;
  private static final int OBJECTS_PER_NAMESPACE = 15;
  private static final int LARGEST_PAGE = 500;

  private SmallKinds() {}

  /**
   * All that the client selects in the cluster; empty if each of these namespaces must be listed by
   * itself.
   */
  public static Optional<ObjectList> list(
      Connection connection, ResourceClient client, Set<String> namespaces) {
    // An API that computes its answer may not page it.
    if (namespaces.size() < FEWEST_NAMESPACES
        || !connection.transport().readsClusterWide()
        || !client.type().verbs().contains("watch")) {
      return Optional.empty();
    }
    try {
      return Optional.of(
              client
                  .inAllNamespaces()
                  .pageSize(Math.min(LARGEST_PAGE, OBJECTS_PER_NAMESPACE * namespaces.size()))
                  .firstPage())
          .filter(page -> page.continueToken().isEmpty());
    } catch (StatusException | UnavailableException | KindNotServedException e) {
      return Optional
          .empty(); // The lists of the namespaces may be allowed, and else say what is wrong.
    }
  }

  /** Places grouped by their type, in their order. */
  public static List<List<TypeInNamespace>> byType(Collection<TypeInNamespace> places) {
    return List.copyOf(
        places.stream()
            .collect(
                groupingBy(
                    place -> place.type().groupResource(), LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  /**
   * Reads each place, from one small page for its type where that will do.
   *
   * @param fromPage gets the place's own part of the page, and its version
   */
  public static <R> List<R> read(
      Connection connection,
      Collection<TypeInNamespace> places,
      Function<TypeInNamespace, ResourceClient> client,
      FromPage<R> fromPage,
      Function<TypeInNamespace, R> alone) {
    Map<String, ObjectList> pages = new ConcurrentHashMap<>();
    connection
        .operations()
        .forEach(
            byType(places).stream().filter(group -> group.size() >= FEWEST_NAMESPACES).toList(),
            group ->
                list(connection, client.apply(group.get(0)), namespacesOf(group))
                    .ifPresent(page -> pages.put(group.get(0).type().groupResource(), page)));
    return connection
        .operations()
        .map(
            List.copyOf(places),
            place -> {
              ObjectList page = pages.get(place.type().groupResource());
              return page == null
                  ? alone.apply(place)
                  : fromPage.apply(
                      place,
                      page.items().stream()
                          .filter(
                              object ->
                                  place.namespace().isEmpty()
                                      || object.namespace().equals(Optional.of(place.namespace())))
                          .toList(),
                      page.resourceVersion());
            });
  }

  public static Set<String> namespacesOf(List<TypeInNamespace> places) {
    return places.stream().map(TypeInNamespace::namespace).collect(toSet());
  }

  /** Makes the result for one place. */
  public interface FromPage<R> {
    R apply(TypeInNamespace place, List<KubeObject> objects, String version);
  }
}
