package io.kubedyn.delete.internal.guard;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.sweep.Gap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Reads the members that must not go with an object which is deleted in the middle of an apply. */
public final class Bystanders {
  private Bystanders() {}

  /** The live state of those members that one of these objects could own. */
  public static List<KubeObject> of(
      List<KubeObject> going, List<ObjectRef> members, Cluster cluster, Journal journal) {
    Set<Identity> names = going.stream().map(object -> Identity.of(object.ref())).collect(toSet());
    Set<String> namespaces = names.stream().map(Identity::namespace).collect(toSet());
    Map<ObjectRef, Set<String>> namesByPlace = new LinkedHashMap<>();
    for (ObjectRef member : members) {
      if (!names.contains(Identity.of(member))
          && (namespaces.contains("") || namespaces.contains(member.namespace().orElse("")))) {
        namesByPlace
            .computeIfAbsent(
                ObjectRef.of(member.gvk(), member.namespace().orElse(""), ""),
                place -> new TreeSet<>())
            .add(member.name());
      }
    }
    return cluster
        .connection()
        .operations()
        .map(
            List.copyOf(namesByPlace.entrySet()),
            place -> read(cluster, place.getKey(), place.getValue(), journal))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static List<KubeObject> read(
      Cluster cluster, ObjectRef place, Set<String> names, Journal journal) {
    ResourceType type = cluster.typeInAnyVersion(place.gvk()).orElse(null);
    try {
      return type == null
          ? List.of()
          : NamedReads.read(
              ResourceClient.of(cluster.connection(), type).beside(place).metadataOnly(), names);
    } catch (ForbiddenException e) {
      journal.addGaps(
          List.of(Gap.of(requireNonNull(type).groupResource(), place.namespace().orElse(""), e)));
      return List.of();
    }
  }
}
