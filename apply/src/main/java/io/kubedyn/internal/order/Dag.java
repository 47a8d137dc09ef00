package io.kubedyn.internal.order;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Nodes that need other nodes. It is immutable, and keeps the order in which they were given. */
public final class Dag<K> {
  private final Map<K, Set<K>> needs = new LinkedHashMap<>();
  private final Map<K, List<K>> dependents = new HashMap<>();

  /** A need that is not among the nodes is left out. */
  public Dag(Collection<K> nodes, Function<K, ? extends Collection<K>> needsOf) {
    nodes.forEach(node -> needs.put(node, new LinkedHashSet<>()));
    needs.forEach(
        (node, needed) ->
            needsOf.apply(node).stream()
                .filter(needs::containsKey)
                .filter(needed::add)
                .forEach(
                    other ->
                        dependents.computeIfAbsent(other, key -> new ArrayList<>()).add(node)));
  }

  /** These nodes and all that can be reached from them, nearest first. It ends on cycles too. */
  public static <K> Set<K> reach(Collection<K> start, Function<K, Stream<K>> next) {
    Set<K> reached = new LinkedHashSet<>(start);
    Deque<K> queue = new ArrayDeque<>(start);
    for (K node = queue.poll(); node != null; node = queue.poll()) {
      next.apply(node).filter(reached::add).forEach(queue::add);
    }
    return reached;
  }

  public Set<K> needsOf(K node) {
    return Collections.unmodifiableSet(needs.getOrDefault(node, Set.of()));
  }

  public List<K> dependentsOf(K node) {
    return Collections.unmodifiableList(dependents.getOrDefault(node, List.of()));
  }

  /**
   * Each node's depth, which is greater than that of all it needs, and at least its floor. A node
   * on a cycle, or behind one, has none.
   */
  public Map<K, Integer> depths(ToIntFunction<K> floor) {
    Map<K, Integer> depths = new HashMap<>();
    Walk walk = new Walk();
    var unused =
        reach(
            walk.first(),
            node -> {
              depths.put(
                  node,
                  needsOf(node).stream()
                      .mapToInt(needed -> requireNonNull(depths.get(needed)) + 1)
                      .reduce(floor.applyAsInt(node), Math::max));
              return walk.finish(node).stream();
            });
    return depths;
  }

  /** One cycle, with its first node again at the end; empty if there is none. */
  public List<K> cycle() {
    Predicate<K> blocked = Predicate.not(depths(node -> 0)::containsKey);
    Set<K> seen = new LinkedHashSet<>();
    K next = needs.keySet().stream().filter(blocked).findFirst().orElse(null);
    if (next == null) {
      return List.of();
    }
    while (seen.add(next)) {
      next = needsOf(next).stream().filter(blocked).findFirst().orElseThrow();
    }
    return Stream.concat(seen.stream().dropWhile(Predicate.not(next::equals)), Stream.of(next))
        .toList();
  }

  public Walk walk() {
    return new Walk();
  }

  /** One pass through the graph, which tells whose turn has come. It takes many threads. */
  public final class Walk {
    private final Map<K, Integer> finishedNeeds = new HashMap<>();

    private Walk() {}

    /** The nodes that need nothing. */
    public List<K> first() {
      return needs.keySet().stream().filter(node -> needsOf(node).isEmpty()).toList();
    }

    /** Returns the nodes that were waiting only for this one. Call it once for each. */
    public synchronized List<K> finish(K node) {
      return dependentsOf(node).stream()
          .filter(next -> finishedNeeds.merge(next, 1, Integer::sum) == needsOf(next).size())
          .toList();
    }
  }
}
