package io.kubedyn.apply.internal.applyset;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Selector;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.discovery.DiscoveryGap;
import io.kubedyn.discovery.ServedTypes;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import io.kubedyn.sweep.internal.scope.WatchScope;
import java.util.List;

/** The members of a set, in the kinds and namespaces that its parent records at the time. */
public final class SetScope implements WatchScope {
  private final Cluster cluster;
  private final ApplySet set;

  /** Only grows, so that a member's deletion is seen although the parent has shrunk by then. */
  private volatile SetContents contents = SetContents.EMPTY;

  public SetScope(Cluster cluster, ApplySet set) {
    this.cluster = cluster;
    this.set = set;
  }

  @Override
  public Cluster cluster() {
    return cluster;
  }

  @Override
  public ResourceClient trigger() {
    return parents().selectingField("metadata.name", set.name());
  }

  @Override
  public List<TypeInNamespace> sources(ServedTypes served) {
    SetContents known =
        contents.plus(
            parents().get(set.name()).map(SetContents::readFrom).orElse(SetContents.EMPTY));
    contents = known;
    return served.types().stream()
        .filter(type -> known.groupKinds().contains(type.gvk().groupKind()))
        .flatMap(type -> known.places(set, type))
        .toList();
  }

  @Override
  public List<DiscoveryGap> gaps(ServedTypes served) {
    return served.gaps().stream()
        .filter(
            gap ->
                contents.groupKinds().stream().anyMatch(kind -> kind.endsWith("." + gap.group())))
        .toList();
  }

  @Override
  public ResourceClient client(TypeInNamespace source) {
    return source.client(cluster.connection()).selecting(Selector.of(SetMarks.PART_OF, set.id()));
  }

  /** Controllers copy the label to what they make, but do not apply it. */
  @Override
  public boolean selects(KubeObject object) {
    return !ManagedFields.appliersOf(object, SetMarks.MEMBER_LABEL).isEmpty();
  }

  @Override
  public String toString() {
    return set.toString();
  }

  private ResourceClient parents() {
    return ResourceClient.of(cluster.connection(), PruneSet.CONFIG_MAPS)
        .inNamespace(set.namespace());
  }
}
