package io.kubedyn.delete.internal.owners;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.watch.ListWatch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.sweep.Gap;
import io.kubedyn.sweep.internal.list.AllKindsList;
import io.kubedyn.sweep.internal.scope.Scope;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The metadata of everything that some owners could own, read at about one moment. */
public final class OwnershipSnapshot {
  private final Cluster cluster;
  private final AllKindsList lists;
  private final Map<String, KubeObject> byUid = new LinkedHashMap<>();
  private final Map<String, Boolean> living = new HashMap<>();
  public final OwnerIndex graph;

  /**
   * A namespaced owner can own only in its namespace, and a cluster-scoped one anywhere.
   *
   * @param kinds the only kinds to read; empty for all
   */
  public OwnershipSnapshot(Cluster cluster, Collection<ObjectRef> owners, Set<String> kinds) {
    this.cluster = cluster;
    boolean everywhere = owners.stream().anyMatch(owner -> owner.namespace().isEmpty());
    Set<String> namespaces =
        everywhere
            ? Set.of()
            : owners.stream()
                .flatMap(owner -> owner.namespace().stream())
                .collect(toCollection(TreeSet::new));
    Scope scope =
        new Scope(cluster)
            .in(namespaces)
            .metadataOnly()
            .where(type -> kinds.isEmpty() || kinds.contains(type.gvk().groupKind()));
    this.lists =
        cluster.shared(
            List.of(OwnershipSnapshot.class, namespaces, kinds),
            "list " + scope,
            AllKindsList.class,
            () -> AllKindsList.of(scope, "delete"));
    lists.objects().forEach(object -> byUid.put(OwnerIndex.uid(object), object));
    this.graph = new OwnerIndex(byUid.values().stream().filter(this::isCollectable).toList());
  }

  /** The kinds that had an object. */
  public Set<String> occupiedKinds() {
    return byUid.values().stream().map(object -> object.gvk().groupKind()).collect(toSet());
  }

  /** What each list that succeeded held. */
  public List<AllKindsList.Found> found() {
    return lists.found();
  }

  public List<Gap> gaps() {
    return lists.gaps();
  }

  Collection<KubeObject> objects() {
    return byUid.values();
  }

  Optional<KubeObject> find(String uid) {
    return Optional.ofNullable(byUid.get(uid));
  }

  public Map<String, KubeObject> doomedBy(Collection<String> owners) {
    return graph.doomedBy(owners, this::keeps);
  }

  /** Whether the object would be here if it existed. */
  boolean covers(ObjectRef ref) {
    if (listOf(ref).isPresent()) {
      return true;
    }
    boolean broken =
        gaps().stream()
            .anyMatch(
                gap ->
                    gap.subject().equals(ref.gvk().apiVersion())
                        || gap.subject().startsWith(ref.gvk().group() + "/"));
    return !broken && typeOf(ref.gvk()).isEmpty(); // Its kind has been removed.
  }

  /** Whether what is a gap now could be read in this snapshot. */
  boolean hasRead(Gap gap) {
    return lists.found().stream()
        .map(found -> found.source().type())
        .anyMatch(
            type ->
                gap.subject().equals(type.groupResource())
                    || gap.subject().equals(type.gvk().apiVersion()));
  }

  /** Whether an owner is known to exist no more. */
  boolean isGone(KubeObject dependent, OwnerReference owner) {
    return find(owner.uid()).isEmpty() && !keeps(dependent, owner);
  }

  /** The states that an owner went through since this snapshot, if it has come and gone. */
  List<KubeObject> historyOf(KubeObject dependent, OwnerReference owner) {
    return refOf(dependent, owner)
        .flatMap(
            ref ->
                listOf(ref)
                    .map(
                        found -> {
                          KubeObject stub =
                              KubeObject.of(owner.apiVersion(), owner.kind(), owner.name())
                                  .with("metadata.uid", owner.uid())
                                  .with("metadata.resourceVersion", found.resourceVersion());
                          return ListWatch.history(
                              ResourceClient.of(cluster.connection(), found.source().type())
                                  .beside(ref)
                                  .metadataOnly(),
                              stub);
                        }))
        .orElse(List.of());
  }

  /** Whether an owner keeps its dependent alive. One that cannot be read is taken to. */
  boolean keeps(KubeObject dependent, OwnerReference owner) {
    return living.computeIfAbsent(
        owner.uid(),
        uid -> {
          try {
            return find(uid)
                .or(() -> read(dependent, owner))
                .filter(
                    live ->
                        !(live.isBeingDeleted()
                            && live.finalizers().contains("foregroundDeletion")))
                .isPresent();
          } catch (ForbiddenException | KindNotServedException | InvalidInputException e) {
            return true;
          }
        });
  }

  /** An owner that the lists lack may be cluster-scoped, or newer than they are. */
  private Optional<KubeObject> read(KubeObject dependent, OwnerReference owner) {
    ObjectRef ref =
        refOf(dependent, owner).orElseThrow(() -> new KindNotServedException(owner.toString()));
    return ResourceClient.of(cluster.connection(), typeOf(ref.gvk()).orElseThrow())
        .beside(ref)
        .metadataOnly()
        .get(ref.name())
        .filter(live -> OwnerIndex.uid(live).equals(owner.uid()));
  }

  /** The collector never takes a cluster-scoped object that names a namespaced owner. */
  private boolean isCollectable(KubeObject object) {
    return object.namespace().isPresent()
        || object.ownerReferences().stream()
            .noneMatch(owner -> typeOf(owner).filter(ResourceType::isNamespaced).isPresent());
  }

  private Optional<AllKindsList.Found> listOf(ObjectRef ref) {
    return lists.found().stream()
        .filter(found -> found.source().type().gvk().groupKind().equals(ref.gvk().groupKind()))
        .filter(
            found ->
                found.source().namespace().isEmpty()
                    || ref.namespace().equals(Optional.of(found.source().namespace())))
        .findFirst();
  }

  private Optional<ObjectRef> refOf(KubeObject dependent, OwnerReference owner) {
    return typeOf(owner)
        .map(
            type ->
                ObjectRef.of(
                    type.gvk(),
                    type.isNamespaced() ? dependent.namespace().orElse("") : "",
                    owner.name()));
  }

  private Optional<ResourceType> typeOf(OwnerReference owner) {
    try {
      return typeOf(GroupVersionKind.of(owner.apiVersion(), owner.kind()));
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }

  private Optional<ResourceType> typeOf(GroupVersionKind gvk) {
    return lists.typeOf(gvk.groupKind());
  }
}
