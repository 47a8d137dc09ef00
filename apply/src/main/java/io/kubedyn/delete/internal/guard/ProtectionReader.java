package io.kubedyn.delete.internal.guard;

import static io.kubedyn.delete.internal.owners.OwnerIndex.uid;
import static java.util.stream.Collectors.toCollection;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.discovery.DiscoveryGap;
import io.kubedyn.discovery.ServedTypes;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.sweep.Gap;
import io.kubedyn.sweep.internal.list.AllKindsList;
import io.kubedyn.sweep.internal.scope.SmallKinds;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Reads what a {@link RemovalPlan} must know. It lists the metadata of every kind, since any object
 * may have a keep mark, but only where the candidates could own something. It then follows the
 * owners of the protected objects upward.
 *
 * <p>A read that is forbidden becomes a gap. Any other failure is thrown. For one thread.
 */
final class ProtectionReader {
  /** The built-in kinds that hold data without being protected. */
  private static final List<String> OFTEN_KEPT = List.of("ConfigMap", "Secret");

  /** Their content tells what goes with them. */
  private static final Set<String> READ_IN_FULL = Set.of(Protection.VOLUME, Protection.API_BINDING);

  private final Cluster cluster;
  private final Protection protection;
  private final List<KubeObject> candidates;
  private final List<KubeObject> staying;

  /**
   * The kinds that had objects at the first read, which are the only further ones to read again;
   * null at the first.
   */
  @Nullable private final Set<String> occupiedAtFirst;

  private final Set<String> occupied = ConcurrentHashMap.newKeySet();
  private final boolean deletesContainers;
  private final SharedLists lists;

  /** The gaps behind which data may be. */
  private final Set<Gap> hiding = Collections.synchronizedSet(new LinkedHashSet<>());

  /** The garbage collector also follows a reference whose kind is in lower case. */
  private final Map<String, ResourceType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Map<String, KubeObject> others = new LinkedHashMap<>();
  private final Set<TypeInNamespace> listed = new HashSet<>();
  private final Set<String> followed = new HashSet<>();
  private final Set<Gap> gaps = Collections.synchronizedSet(new LinkedHashSet<>());
  private List<DiscoveryGap> brokenApis = List.of();

  ProtectionReader(
      Cluster cluster,
      DeletePolicy policy,
      List<KubeObject> candidates,
      List<KubeObject> staying,
      @Nullable Set<String> occupiedAtFirst) {
    this.cluster = cluster;
    this.protection = policy.protection;
    this.occupiedAtFirst = occupiedAtFirst;
    this.deletesContainers =
        protection.allowDataLoss()
            && candidates.stream().anyMatch(object -> Stage.of(object.gvk()) == Stage.FOUNDATIONS);
    this.lists =
        policy
            .fields
            .lists
            .filter(shared -> occupiedAtFirst == null && !deletesContainers)
            .orElseGet(SharedLists::new);
    this.candidates = candidates;
    this.staying = staying;
  }

  /**
   * Reads all that would go with the candidates that are {@code due}. Adds those to {@code kept}
   * for which that cannot be read.
   *
   * @param atHand lists of metadata that the caller needs anyway, and that are not repeated
   */
  RemovalPlan.Facts read(
      Map<String, String> kept, List<KubeObject> due, Supplier<List<AllKindsList.Found>> atHand) {
    List<KubeObject> deletable =
        due.stream()
            .filter(object -> !kept.containsKey(uid(object)) && protection.reason(object).isEmpty())
            .toList();
    if (deletable.isEmpty()) {
      return facts();
    }
    discover();
    for (AllKindsList.Found found : atHand.get()) {
      if (!READ_IN_FULL.contains(found.source().type().gvk().groupKind())) {
        place(found.source().type().gvk().groupKind(), found.source().namespace())
            .ifPresent(listed::add);
        relevant(found.objects().stream()).forEach(this::remember);
      }
    }
    list(placesOfProtectedObjects(deletable));
    followOwners();
    if (!protection.allowDataLoss()) {
      deletable.forEach(
          object ->
              UnseenDependents.reasonToKeep(object, List.copyOf(hiding))
                  .ifPresent(reason -> kept.put(uid(object), reason)));
    }
    // With data loss allowed, a container may go, and what it holds may be marked to be kept.
    while (list(contentsOf(new RemovalPlan(facts(), protection, kept).takenWith(deletable)))) {
      followOwners();
    }
    return facts();
  }

  /** The kinds that had objects; empty if there was no need to look. */
  Optional<Set<String>> occupied() {
    return listed.isEmpty() ? Optional.empty() : Optional.of(occupied);
  }

  List<Gap> gaps() {
    return List.copyOf(gaps);
  }

  private RemovalPlan.Facts facts() {
    return new RemovalPlan.Facts(candidates, staying, List.copyOf(others.values()), types);
  }

  private void discover() {
    cluster.distrustDiscovery();
    ServedTypes served = cluster.mapper().types();
    served.types().forEach(type -> types.put(type.gvk().groupKind(), type));
    brokenApis = served.gaps();
    brokenApis.stream()
        .filter(gap -> !isRemovedToo(gap))
        .map(Gap::of)
        .filter(Gap::mayHideObjects)
        .forEach(this::hide);
    for (KindName kind : protection.kinds()) {
      if (typesOf(kind).findAny().isEmpty()) {
        List<DiscoveryGap> broken =
            brokenApis.stream().filter(gap -> kind.mayBeIn(gap.group())).toList();
        broken.forEach(this::noteOrThrow);
        if (broken.isEmpty() && protection.addedKinds().contains(kind)) {
          throw new InvalidInputException(
              "cannot protect " + kind + ": the server has no such kind; check the name");
        }
      }
    }
  }

  /** A namespaced object can own only in its namespace, and a cluster-scoped one anywhere. */
  private List<TypeInNamespace> placesOfProtectedObjects(List<KubeObject> deletable) {
    Set<String> namespaces =
        deletable.stream()
            .map(object -> object.namespace().orElse(""))
            .collect(toCollection(TreeSet::new));
    return types.values().stream()
        .filter(type -> type.verbs().contains("delete") && !type.gvk().kind().equals("Event"))
        .filter(
            type ->
                occupiedAtFirst == null
                    || occupiedAtFirst.contains(type.gvk().groupKind())
                    || isForData(type))
        .flatMap(
            type ->
                (namespaces.contains("")
                        ? Stream.of("")
                        : namespaces.stream().filter(namespace -> type.isNamespaced()))
                    .map(namespace -> new TypeInNamespace(type, namespace)))
        .toList();
  }

  private boolean isForData(ResourceType type) {
    return protection.holdsData(type.gvk()) || OFTEN_KEPT.contains(type.gvk().groupKind());
  }

  private void hide(Gap gap) {
    gaps.add(gap);
    hiding.add(gap);
  }

  private List<TypeInNamespace> contentsOf(List<KubeObject> taken) {
    List<TypeInNamespace> places = new ArrayList<>();
    for (KubeObject object : taken) {
      List<String> resources = Cascade.resourcesHeldBy(object);
      String kind = object.gvk().groupKind();
      if (kind.equals(Protection.NAMESPACE)) {
        brokenApis.stream().filter(gap -> !isRemovedToo(gap)).forEach(this::noteOrThrow);
        types.values().stream()
            .filter(type -> type.isNamespaced() && type.verbs().contains("delete"))
            .forEach(type -> places.add(new TypeInNamespace(type, object.name())));
      } else if (kind.equals(Protection.CLAIM)) {
        place(Protection.VOLUME, "").ifPresent(places::add);
      } else if (!resources.isEmpty()) {
        types.values().stream()
            .filter(type -> resources.contains(type.groupResource()))
            .forEach(type -> places.add(new TypeInNamespace(type, "")));
      }
    }
    return places;
  }

  /** Returns whether any of the places was new. */
  private boolean list(List<TypeInNamespace> places) {
    Set<TypeInNamespace> wanted = new HashSet<>(places);
    List<TypeInNamespace> unread =
        places.stream()
            .filter(place -> place.type().verbs().contains("list"))
            .filter(
                place ->
                    place.namespace().isEmpty()
                        || !(wanted.contains(everywhere(place))
                            || listed.contains(everywhere(place))))
            .filter(listed::add)
            .toList();
    SmallKinds.read(
            cluster.connection(),
            unread,
            this::client,
            (place, objects, version) -> relevant(objects.stream()),
            this::listRelevant)
        .forEach(found -> found.forEach(this::remember));
    return !unread.isEmpty();
  }

  private List<KubeObject> listRelevant(TypeInNamespace place) {
    try {
      return lists.get(protection, place, () -> relevant(client(place).stream()));
    } catch (ForbiddenException e) {
      Gap gap = Gap.of(place.type().groupResource(), place.namespace(), e);
      gaps.add(gap);
      if (isForData(place.type()) || !BuiltInKinds.isGroup(place.type().gvk().group())) {
        hide(gap);
      }

      // A user who may not list everywhere may still list where the call's own objects are.
      return place.namespace().isEmpty() && place.type().isNamespaced()
          ? Stream.concat(candidates.stream(), staying.stream())
              .flatMap(
                  object ->
                      object.gvk().groupKind().equals(Protection.NAMESPACE)
                          ? Stream.of(object.name())
                          : object.namespace().stream())
              .distinct()
              .flatMap(
                  namespace -> listRelevant(new TypeInNamespace(place.type(), namespace)).stream())
              .toList()
          : List.of();
    } catch (KindNotServedException e) {
      throwIfStillServed(place.type(), e);
      return List.of();
    }
  }

  private List<KubeObject> relevant(Stream<KubeObject> objects) {
    return objects
        .filter(
            object -> {
              occupied.add(object.gvk().groupKind());
              return isRelevant(object) || (deletesContainers && Finalizers.needController(object));
            })
        .toList();
  }

  /** A 404 from one API server of several, or from one that is starting, is no proof of absence. */
  private void throwIfStillServed(ResourceType type, KindNotServedException missing) {
    cluster.distrustDiscovery();
    if (cluster.typeInAnyVersion(type.gvk()).isPresent()) {
      throw new UnavailableException(String.valueOf(missing.getMessage()), missing);
    }
  }

  /** What is protected, and what may take a protected object with it other than by owning it. */
  private boolean isRelevant(KubeObject object) {
    return (protection.holdsData(object.gvk()) && !Protection.isEphemeral(object))
        || protection.reasonForBystander(object).isPresent();
  }

  /** Reads the owners of all that is known, level by level. */
  private void followOwners() {
    List<KubeObject> level =
        Stream.of(
                candidates.stream().filter(this::isRelevant),
                staying.stream(),
                others.values().stream())
            .flatMap(objects -> objects)
            .toList();
    Map<String, KubeObject> known = new HashMap<>();
    Stream.of(candidates, staying, others.values())
        .flatMap(Collection::stream)
        .forEach(object -> known.put(uid(object), object));
    while (!level.isEmpty()) {
      List<KubeObject> next = new ArrayList<>();
      Map<TypeInNamespace, Set<String>> missing = new LinkedHashMap<>();
      for (KubeObject dependent : level) {
        for (OwnerReference owner : dependent.ownerReferences()) {
          KubeObject atHand = known.get(owner.uid());
          Optional<TypeInNamespace> place =
              atHand == null ? placeOf(owner, dependent) : Optional.empty();
          if ((atHand != null || place.isPresent()) && followed.add(owner.uid())) {
            Optional.ofNullable(atHand).ifPresent(next::add);
            place.ifPresent(
                p -> missing.computeIfAbsent(p, k -> new TreeSet<>()).add(owner.name()));
          }
        }
      }
      for (List<KubeObject> found :
          operations()
              .map(List.copyOf(missing.entrySet()), e -> readOwners(e.getKey(), e.getValue()))) {
        found.forEach(this::remember);
        next.addAll(found);
      }
      level = next;
    }
  }

  /** Empty where no such owner can exist. */
  private Optional<TypeInNamespace> placeOf(OwnerReference owner, KubeObject dependent) {
    ResourceType type = types.get(OwnerIndex.groupKind(owner));
    if (type == null) {
      brokenApis.stream()
          .filter(gap -> owner.apiVersion().startsWith(gap.group() + "/"))
          .forEach(this::noteOrThrow);
      return Optional.empty();
    }
    return type.isNamespaced()
        ? dependent.namespace().map(namespace -> new TypeInNamespace(type, namespace))
        : Optional.of(new TypeInNamespace(type, ""));
  }

  private List<KubeObject> readOwners(TypeInNamespace place, Set<String> names) {
    try {
      return NamedReads.read(client(place), names);
    } catch (ForbiddenException e) {
      hide(Gap.of(place.type().groupResource(), place.namespace(), e));
    } catch (KindNotServedException e) {
      throwIfStillServed(place.type(), e);
    }
    return List.of();
  }

  private void remember(KubeObject object) {
    others.put(uid(object), object);
  }

  private void noteOrThrow(DiscoveryGap gap) {
    if (!gap.isForbidden()) {
      throw new UnavailableException(gap.toString(), null);
    }
    hide(Gap.of(gap));
  }

  /** A broken API that the same call removes must not keep the call from doing so. */
  private boolean isRemovedToo(DiscoveryGap gap) {
    return candidates.stream()
        .anyMatch(object -> RemovalStep.groupServedBy(object).equals(Optional.of(gap.group())));
  }

  private ResourceClient client(TypeInNamespace place) {
    ResourceClient client = place.client(cluster.connection()).withoutWarnings();
    return READ_IN_FULL.contains(place.type().gvk().groupKind()) ? client : client.metadataOnly();
  }

  private Optional<TypeInNamespace> place(String groupKind, String namespace) {
    return Optional.ofNullable(types.get(groupKind))
        .map(type -> new TypeInNamespace(type, type.isNamespaced() ? namespace : ""));
  }

  private Stream<ResourceType> typesOf(KindName kind) {
    return types.values().stream().filter(type -> kind.matches(type.gvk()));
  }

  private static TypeInNamespace everywhere(TypeInNamespace place) {
    return new TypeInNamespace(place.type(), "");
  }

  private Operations operations() {
    return cluster.connection().operations();
  }
}
