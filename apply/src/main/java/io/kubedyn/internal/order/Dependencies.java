package io.kubedyn.internal.order;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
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
  private final Map<Identity, Integer> depths;

  private final List<Remark> faults = new ArrayList<>();
  private final Map<Identity, KubeObject> external = new LinkedHashMap<>();

  /**
   * Reads the annotations. What is malformed is a fault, and otherwise counts as absent.
   *
   * @param placed the objects, each in its namespace
   */
  public Dependencies(List<KubeObject> placed) {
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
                      if (!objects.containsKey(needed)) {
                        external.putIfAbsent(needed, object);
                      } else if (waveOf(needed) > waveOf(identity)) {
                        faults.add(
                            new Remark(
                                object,
                                "it depends on "
                                    + needed
                                    + ", which is in a later wave, so they form a cycle"));
                      }
                    }));
    Dag<Identity> graph = new Dag<>(objects.keySet(), this::needsOf);
    this.depths = graph.depths(object -> 0);
    List<Identity> cycle = graph.cycle();
    if (!cycle.isEmpty()) {
      faults.add(
          new Remark(
              requireNonNull(objects.get(cycle.get(0))),
              "its dependencies form a cycle: "
                  + cycle.stream().map(Identity::toString).collect(joining(" -> "))
                  + "; remove one of them"));
    }
  }

  /** No order at all. */
  public static Dependencies none() {
    return new Dependencies(List.of());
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

  /** What is depended on and is not among the objects, each with one object that depends on it. */
  public Map<Identity, KubeObject> external() {
    return external;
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

  /**
   * The groups in which these objects are deleted: the last wave first, and within a wave the
   * deepest dependents first. What holds other objects is in the last group, whatever its wave.
   */
  public List<List<ObjectRef>> backwards(Collection<ObjectRef> refs) {
    Map<Boolean, List<ObjectRef>> holdsOthers =
        refs.stream().collect(partitioningBy(ref -> Stage.of(ref.gvk()) == Stage.FOUNDATIONS));
    TreeMap<Identity, List<ObjectRef>> groups = new TreeMap<>(order().reversed());
    requireNonNull(holdsOthers.get(false))
        .forEach(
            ref -> groups.computeIfAbsent(Identity.of(ref), first -> new ArrayList<>()).add(ref));
    List<ObjectRef> last = groups.isEmpty() ? new ArrayList<>() : groups.pollLastEntry().getValue();
    last.addAll(requireNonNull(holdsOthers.get(true)));
    return Stream.concat(groups.values().stream(), Stream.of(last)).toList();
  }

  /** An object needs its namespace and its CRD. Those come no later than it does, as in Argo CD. */
  private void addContainers(Bundle bundle) {
    objects.forEach(
        (identity, object) ->
            Stream.concat(
                    Stream.of(identity.home()),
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
}
