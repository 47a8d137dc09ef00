package io.kubedyn.reconcile;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.order.Dag;
import io.kubedyn.internal.order.Identity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which of a pass's components wait for which. Components are known by their positions. */
final class ComponentOrder {
  final Dag<Integer> graph;
  private final String defaultNamespace;
  private final Map<Identity, Integer> positions = new LinkedHashMap<>();

  /** Throws {@link InvalidInputException} for a component that is given twice, or a cycle. */
  ComponentOrder(List<Component> components, String defaultNamespace) {
    this.defaultNamespace = defaultNamespace;
    for (int i = 0; i < components.size(); i++) {
      if (positions.put(key(components.get(i).ref()), i) != null) {
        throw new InvalidInputException(components.get(i) + " is given twice as a component");
      }
    }
    this.graph =
        new Dag<>(
            positions.values(),
            i ->
                components.get(i).dependencies().stream()
                    .flatMap(ref -> positionOf(ref).stream())
                    .toList());
    List<Integer> cycle = graph.cycle();
    if (!cycle.isEmpty()) {
      throw new InvalidInputException(
          "the components depend on each other in a cycle: "
              + cycle.stream()
                  .map(i -> components.get(i).ref().toString())
                  .collect(joining(" -> ")));
    }
  }

  /** Empty for an outside object. */
  Optional<Integer> positionOf(ObjectRef ref) {
    return Optional.ofNullable(positions.get(key(ref)));
  }

  private Identity key(ObjectRef ref) {
    return new Identity(
        ref.gvk().groupKind(), ref.namespace().orElse(defaultNamespace), ref.name());
  }
}
