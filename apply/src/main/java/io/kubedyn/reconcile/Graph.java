package io.kubedyn.reconcile;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.ObjectRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Which of a pass's components wait for which. Components are known by their positions. */
final class Graph {
  private final List<Component> components;
  private final String defaultNamespace;
  private final Map<Integer, Integer> depths = new HashMap<>();
  private final Map<List<String>, Integer> positions = new HashMap<>();
  private final Map<Integer, Set<Integer>> dependents = new HashMap<>();

  /** Throws {@link InvalidInputException} for a component that is given twice, or a cycle. */
  Graph(List<Component> components, String defaultNamespace) {
    this.components = components;
    this.defaultNamespace = defaultNamespace;
    for (int i = 0; i < components.size(); i++) {
      if (positions.put(key(components.get(i).ref()), i) != null) {
        throw new InvalidInputException(components.get(i) + " is given twice as a component");
      }
    }
    Set<Integer> sound = new HashSet<>();
    for (int i = 0; i < components.size(); i++) {
      refuseCycle(i, new ArrayList<>(), sound);
      for (int needed : needs(i)) {
        dependents.computeIfAbsent(needed, n -> new TreeSet<>()).add(i);
      }
    }
  }

  /** Empty for an outside object. */
  Optional<Integer> positionOf(ObjectRef ref) {
    return Optional.ofNullable(positions.get(key(ref)));
  }

  List<Integer> needs(int component) {
    return components.get(component).fields.dependencies.stream()
        .flatMap(dependency -> positionOf(dependency.ref()).stream())
        .distinct()
        .toList();
  }

  /**
   * Greater than that of each dependency, and at least what {@code floors} gives. For one thread.
   */
  int depthOf(int component, IntUnaryOperator floors) {
    Integer known = depths.get(component);
    if (known == null) {
      known =
          needs(component).stream()
              .mapToInt(needed -> depthOf(needed, floors) + 1)
              .reduce(floors.applyAsInt(component), Math::max);
      depths.put(component, known);
    }
    return known;
  }

  Set<Integer> dependentsOf(int component) {
    return dependents.getOrDefault(component, Set.of());
  }

  private void refuseCycle(int component, List<Integer> path, Set<Integer> sound) {
    if (path.contains(component)) {
      String cycle =
          Stream.concat(
                  path.subList(path.indexOf(component), path.size()).stream(), Stream.of(component))
              .map(i -> components.get(i).ref().toString())
              .collect(joining(" -> "));
      throw new InvalidInputException("the components depend on each other in a cycle: " + cycle);
    }
    if (!sound.contains(component)) {
      path.add(component);
      needs(component).forEach(needed -> refuseCycle(needed, path, sound));
      path.remove(path.size() - 1);
      sound.add(component);
    }
  }

  private List<String> key(ObjectRef ref) {
    return List.of(ref.gvk().groupKind(), ref.namespace().orElse(defaultNamespace), ref.name());
  }
}
