package io.kubedyn.apply.internal.applyset;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.discovery.DiscoveryGap;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.discovery.ServedTypes;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.sweep.internal.scope.SmallKinds;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds the members of a set, in the kinds and namespaces that its parent records. */
final class Members {
  private final Cluster cluster;
  private final SetContents contents;
  private final ApplySet set;

  Members(Cluster cluster, ApplySet set, SetContents contents) {
    this.cluster = cluster;
    this.set = set;
    this.contents = contents;
  }

  /**
   * The metadata of all that has the set's label. One that is served under two groups comes twice.
   */
  List<KubeObject> list() {
    List<TypeInNamespace> places =
        new TreeSet<>(contents.groupKinds())
            .stream()
                .flatMap(kind -> typeOf(kind).stream())
                .flatMap(type -> contents.places(set, type))
                .toList();
    return SmallKinds.read(
            cluster.connection(),
            places,
            this::client,
            (place, objects, version) -> objects,
            place -> list(client(place)))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private ResourceClient client(TypeInNamespace place) {
    return place
        .client(cluster.connection())
        .metadataOnly()
        .withoutWarnings()
        .selecting(Selector.of(SetMarks.PART_OF, set.id()));
  }

  private List<KubeObject> list(ResourceClient client) {
    try {
      return client.list().items();
    } catch (KindNotServedException e) {
      // The kind is dropped from the parent for good, so one 404 is not enough.
      cluster.distrustDiscovery();
      if (typeOf(client.type().gvk().groupKind()).isPresent()) {
        throw new UnavailableException(
            "cannot list the members of " + set + ": " + e.getMessage(), e);
      }
      return List.of();
    }
  }

  /**
   * Empty only if the kind is known to be gone, because it is then dropped from the parent for
   * good.
   */
  private Optional<ResourceType> typeOf(String groupKind) {
    RestMapper mapper = cluster.mapper();
    Predicate<ResourceType> wanted =
        type -> type.gvk().groupKind().equals(BuiltInKinds.inPresentGroup(groupKind));
    if (mapper.types().types().stream().noneMatch(wanted)) {
      cluster.distrustDiscovery();
    }
    ServedTypes served = mapper.types();
    Optional<ResourceType> type = served.types().stream().filter(wanted).findFirst();
    String group = groupKind.contains(".") ? groupKind.substring(groupKind.indexOf('.') + 1) : "";
    Optional<DiscoveryGap> gap =
        served.gaps().stream().filter(g -> g.group().equals(group)).findFirst();
    if (type.isEmpty() && gap.isPresent()) {
      throw new UnavailableException(
          "cannot prune " + set + ": it may hold a " + groupKind + ", and " + gap.get(), null);
    }
    return type;
  }
}
