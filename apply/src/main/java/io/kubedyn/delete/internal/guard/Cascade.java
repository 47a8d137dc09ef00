package io.kubedyn.delete.internal.guard;

import static io.kubedyn.delete.internal.owners.OwnerIndex.uid;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Dag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * What goes with what. The garbage collector takes an object with its last owner. An object also
 * goes with any of its containers: its namespace, its CRD or APIBinding, a claim's volume, and the
 * claim of a volume whose reclaim policy is Delete. Controllers also delete a Service's Endpoints
 * and an account's token Secrets, which have no owner reference. Objects are known by UID.
 */
final class Cascade {
  private static final String ACCOUNT_OF_TOKEN = "kubernetes.io/service-account.name";

  private final Map<String, KubeObject> objects = new LinkedHashMap<>();
  private final Map<String, ResourceType> typesByKind;
  private final Map<String, List<String>> containers = new HashMap<>();
  private final Map<String, List<String>> contents = new HashMap<>();
  private final OwnerIndex owners;

  /**
   * Builds the graph.
   *
   * @param states oldest first, if an object is given more than once
   */
  Cascade(List<KubeObject> states, Map<String, ResourceType> typesByKind) {
    this.typesByKind = typesByKind;
    states.forEach(state -> objects.merge(uid(state), state, Cascade::merged));
    this.owners = new OwnerIndex(objects.values().stream().filter(this::isCollectable).toList());
    Map<String, List<String>> byKey = new HashMap<>();
    objects.forEach((uid, object) -> keysHeldBy(object).forEach(key -> add(byKey, key, uid)));
    objects.forEach(
        (uid, object) ->
            keysOf(object)
                .flatMap(key -> byKey.getOrDefault(key, List.of()).stream())
                .forEach(
                    container -> {
                      add(containers, uid, container);
                      add(contents, container, uid);
                    }));
  }

  KubeObject get(String uid) {
    return requireNonNull(objects.get(uid));
  }

  /** These objects and all that would go with them, each with what directly makes it go. */
  Map<String, List<String>> takenWith(Set<String> deleted) {
    Set<String> taken = deleted;
    // An owner that goes with a container no longer keeps its dependents, so this repeats.
    while (true) {
      Set<String> staying = provenToStay(taken);
      Set<String> next =
          Dag.reach(
              deleted,
              uid ->
                  Stream.concat(
                      contents.getOrDefault(uid, List.of()).stream(),
                      dependentsOf(uid)
                          .filter(dependent -> ownersOf(dependent).noneMatch(staying::contains))));
      if (next.size() == taken.size()) {
        return next.stream()
            .collect(
                toMap(
                    uid -> uid,
                    uid -> causes(uid, next, staying),
                    (a, b) -> a,
                    LinkedHashMap::new));
      }
      taken = next;
    }
  }

  /** These objects and their known owners, at any depth. */
  Set<String> withOwners(List<String> uids) {
    return Dag.reach(uids, uid -> ownersOf(uid).filter(objects::containsKey));
  }

  /** The resources, as in {@code widgets.example.com}, whose objects all go with this one. */
  static List<String> resourcesHeldBy(KubeObject object) {
    return switch (object.gvk().groupKind()) {
      case Bundle.CRD -> List.of(object.name());
      case Protection.API_BINDING ->
          Json.objects(object.get("status.boundResources").orElse(null)).stream()
              .map(bound -> Json.text(bound, "resource") + "." + Json.text(bound, "group"))
              .toList();
      default -> List.of();
    };
  }

  private List<String> causes(String uid, Set<String> taken, Set<String> staying) {
    return Stream.concat(
            containers.getOrDefault(uid, List.of()).stream(),
            isCollectable(get(uid)) && ownersOf(uid).noneMatch(staying::contains)
                ? ownersOf(uid)
                : Stream.<String>empty())
        .filter(taken::contains)
        .toList();
  }

  /**
   * The objects that the garbage collector surely leaves. An owner that could not be read, or is on
   * its way out, is no proof that its dependents stay.
   */
  private Set<String> provenToStay(Set<String> taken) {
    Predicate<String> alive = uid -> !taken.contains(uid) && !get(uid).isBeingDeleted();
    return Dag.reach(
        objects.keySet().stream().filter(alive).filter(uid -> !isCollectable(get(uid))).toList(),
        uid -> dependentsOf(uid).filter(alive));
  }

  /** The collector never takes a cluster-scoped object that names a namespaced owner. */
  private boolean isCollectable(KubeObject object) {
    List<OwnerReference> references = object.ownerReferences();
    return !references.isEmpty()
        && (object.namespace().isPresent()
            || references.stream()
                .map(owner -> typesByKind.get(OwnerIndex.groupKind(owner)))
                .noneMatch(type -> type != null && type.isNamespaced()));
  }

  private Stream<String> ownersOf(String uid) {
    return get(uid).ownerReferences().stream().map(OwnerReference::uid);
  }

  private Stream<String> dependentsOf(String uid) {
    return owners.ownedBy(uid).stream().map(OwnerIndex::uid);
  }

  /** An object and its container have a key in common. */
  private Stream<String> keysOf(KubeObject object) {
    List<String> keys = new ArrayList<>();
    String kind = object.gvk().groupKind();
    object.namespace().ifPresent(namespace -> keys.add("namespace " + namespace));
    Optional.ofNullable(typesByKind.get(kind))
        .ifPresent(type -> keys.add("resource " + type.groupResource()));
    if (kind.equals(Protection.CLAIM)) {
      keys.add("volume of " + claimName(object));
      object.string("spec.volumeName").ifPresent(name -> keys.add("volume " + name));
    } else if (kind.equals(Protection.VOLUME)
        && object.string("spec.persistentVolumeReclaimPolicy").equals(Optional.of("Delete"))) {
      keys.add("claim " + claimName(object));
    } else if (kind.equals("Endpoints")) {
      keys.add("service " + inNamespaceOf(object, object.name()));
    } else if (kind.equals("Secret") && object.annotations().containsKey(ACCOUNT_OF_TOKEN)) {
      keys.add("account " + inNamespaceOf(object, object.annotations().get(ACCOUNT_OF_TOKEN)));
    }
    return keys.stream();
  }

  private static Stream<String> keysHeldBy(KubeObject object) {
    return switch (object.gvk().groupKind()) {
      case Protection.NAMESPACE -> Stream.of("namespace " + object.name());
      case Protection.CLAIM -> Stream.of("claim " + claimName(object));
      case "Service" -> Stream.of("service " + inNamespaceOf(object, object.name()));
      case "ServiceAccount" -> Stream.of("account " + inNamespaceOf(object, object.name()));
      case Protection.VOLUME ->
          Stream.of("volume " + object.name(), "volume of " + claimName(object));
      default -> resourcesHeldBy(object).stream().map(resource -> "resource " + resource);
    };
  }

  /** Of a claim, or of the claim that a volume is bound to. */
  private static String claimName(KubeObject object) {
    String holder =
        object.gvk().groupKind().equals(Protection.CLAIM) ? "metadata" : "spec.claimRef";
    return object.string(holder + ".namespace").orElse("")
        + "/"
        + object.string(holder + ".name").orElse("");
  }

  private static String inNamespaceOf(KubeObject object, @Nullable String name) {
    return object.namespace().orElse("") + "/" + name;
  }

  /** The later metadata, without losing content that only the earlier state has. */
  private static KubeObject merged(KubeObject earlier, KubeObject later) {
    return later.isMetadataOnly() && !earlier.isMetadataOnly()
        ? earlier.with("metadata", later.get("metadata").orElse(null))
        : later;
  }

  private static void add(Map<String, List<String>> lists, String key, String uid) {
    lists.computeIfAbsent(key, k -> new ArrayList<>()).add(uid);
  }
}
