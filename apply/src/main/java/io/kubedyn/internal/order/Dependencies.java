package io.kubedyn.internal.order;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The order that sync waves and {@code depends-on} give a set of objects. Does no I/O. */
public final class Dependencies {
  public static final String WAVE = "argocd.argoproj.io/sync-wave";
  public static final String DEPENDS_ON = "config.kubernetes.io/depends-on";

  private static final Pattern REFERENCE =
      Pattern.compile("([^/\\s]*)/(?:namespaces/([^/\\s]+)/)?([^/\\s]+)/([^/\\s]+)");

  private final Map<Identity, KubeObject> objects = new LinkedHashMap<>();
  private final Map<Identity, Integer> waves = new HashMap<>();
  private final Map<Identity, Set<Identity>> needs = new HashMap<>();

  /** The length of the longest chain of dependencies below each object that is on no cycle. */
  private final Map<Identity, Integer> depths = new HashMap<>();

  private final List<Remark> faults = new ArrayList<>();

  /**
   * Reads the annotations. What is malformed is a fault, and otherwise counts as absent.
   *
   * @param placed the objects, each in its namespace
   * @param earlier what else may be depended on
   */
  public Dependencies(List<KubeObject> placed, Set<Identity> earlier) {
    placed.forEach(object -> objects.put(Identity.of(object.ref()), object));
    objects.forEach(
        (identity, object) -> {
          try {
            waves.put(identity, Annotations.integer(object, WAVE));
            needs.put(identity, new LinkedHashSet<>(declared(object)));
          } catch (InvalidInputException e) {
            faults.add(new Remark(object, String.valueOf(e.getMessage())));
          }
        });
    addContainers(new Bundle(placed));
    objects.forEach(
        (identity, object) ->
            needsOf(identity)
                .forEach(
                    needed -> {
                      if (!objects.containsKey(needed) && !earlier.contains(needed)) {
                        faults.add(
                            new Remark(
                                object,
                                "it depends on "
                                    + needed
                                    + ", which is not among the input's objects, or is a hook; add it, or fix "
                                    + DEPENDS_ON));
                      } else if (objects.containsKey(needed) && waveOf(needed) > waveOf(identity)) {
                        faults.add(
                            new Remark(
                                object,
                                "it depends on "
                                    + needed
                                    + ", which is in a later wave, so they form a cycle"));
                      }
                    }));
    measureDepths();
  }

  /** No order at all, for an apply that does not follow annotations. */
  public static Dependencies none() {
    return new Dependencies(List.of(), Set.of());
  }

  /** The objects that this one's annotation names. Throws if it is malformed. */
  private static List<Identity> declared(KubeObject object) {
    return Annotations.words(object.annotations().getOrDefault(DEPENDS_ON, ""))
        .map(
            word -> {
              Matcher parts = REFERENCE.matcher(word);
              if (!parts.matches()) {
                throw new InvalidInputException(
                    DEPENDS_ON
                        + " has \""
                        + word
                        + "\"; write GROUP/namespaces/NAMESPACE/KIND/NAME, or GROUP/KIND/NAME");
              }
              return new Identity(
                  parts.group(3) + (parts.group(1).isEmpty() ? "" : "." + parts.group(1)),
                  Objects.requireNonNullElse(parts.group(2), ""),
                  parts.group(4));
            })
        .toList();
  }

  public List<Remark> faults() {
    return faults;
  }

  public int waveOf(Identity object) {
    return waves.getOrDefault(object, 0);
  }

  /** What must be ready before the object is applied. */
  public Set<Identity> needsOf(Identity object) {
    return needs.getOrDefault(object, Set.of());
  }

  /** Orders objects by wave, and then after what they depend on. */
  public Comparator<Identity> order() {
    return Comparator.comparingInt(this::waveOf)
        .thenComparingInt(object -> depths.getOrDefault(object, 0));
  }

  /** An object needs its namespace and its CRD. Those come no later than it does, as in Argo CD. */
  private void addContainers(Bundle bundle) {
    objects.forEach(
        (identity, object) ->
            Stream.concat(
                    Stream.of(new Identity("Namespace", "", identity.namespace())),
                    bundle.crdOf(object.gvk()).map(crd -> Identity.of(crd.ref())).stream())
                .filter(objects::containsKey)
                .forEach(
                    container -> {
                      waves.put(container, Math.min(waveOf(container), waveOf(identity)));
                      if (!needsOf(container).isEmpty()) {
                        needs
                            .computeIfAbsent(identity, key -> new LinkedHashSet<>())
                            .add(container);
                      }
                    }));
  }

  private void measureDepths() {
    Map<Identity, List<Identity>> dependents = new HashMap<>();
    Map<Identity, Integer> open = new HashMap<>();
    Deque<Identity> free = new ArrayDeque<>();
    for (Identity object : objects.keySet()) {
      List<Identity> needed = needsOf(object).stream().filter(objects::containsKey).toList();
      needed.forEach(
          other -> dependents.computeIfAbsent(other, key -> new ArrayList<>()).add(object));
      open.put(object, needed.size());
      if (needed.isEmpty()) {
        free.add(object);
      }
    }
    for (Identity next = free.poll(); next != null; next = free.poll()) {
      depths.put(
          next,
          needsOf(next).stream()
              .mapToInt(needed -> depths.getOrDefault(needed, -1) + 1)
              .max()
              .orElse(0));
      dependents.getOrDefault(next, List.of()).stream()
          .filter(dependent -> open.merge(dependent, -1, Integer::sum) == 0)
          .forEach(free::add);
    }
    objects.keySet().stream()
        .filter(object -> !depths.containsKey(object))
        .findFirst()
        .ifPresent(this::reportCycleBelow);
  }

  private void reportCycleBelow(Identity start) {
    Set<Identity> seen = new LinkedHashSet<>();
    Identity next = start;
    while (seen.add(next)) {
      next =
          needsOf(next).stream()
              .filter(needed -> objects.containsKey(needed) && !depths.containsKey(needed))
              .findFirst()
              .orElseThrow();
    }
    List<Identity> path = List.copyOf(seen);
    String cycle =
        path.subList(path.indexOf(next), path.size()).stream()
            .map(Identity::toString)
            .collect(joining(" -> "));
    faults.add(
        new Remark(
            requireNonNull(objects.get(next)),
            "its dependencies form a cycle: " + cycle + " -> " + next + "; remove one of them"));
  }
}
