package io.kubedyn.apply;

import static java.util.stream.Collectors.groupingBy;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What a set of objects says about itself: the kinds that it defines, and so its order. */
final class Bundle {
  static final String CRD = "CustomResourceDefinition.apiextensions.k8s.io";

  private final Map<String, KubeObject> crdsByGroupKind = new HashMap<>();
  private final Set<String> aggregatedApiVersions = new HashSet<>();

  Bundle(List<KubeObject> objects) {
    for (KubeObject object : objects) {
      String kind = object.gvk().groupKind();
      if (kind.equals(CRD)) {
        crdsByGroupKind.put(definedKind(object), object);
      }
      aggregatedApiVersion(object).ifPresent(aggregatedApiVersions::add);
    }
  }

  /** The group and kind that a CRD defines, as {@link GroupVersionKind#groupKind()} writes them. */
  static String definedKind(KubeObject crd) {
    return crd.string("spec.names.kind").orElse("") + "." + crd.string("spec.group").orElse("");
  }

  /** What an APIService hands to another server. */
  static Optional<String> aggregatedApiVersion(KubeObject object) {
    if (!object.gvk().groupKind().equals("APIService.apiregistration.k8s.io")) {
      return Optional.empty();
    }
    return object
        .string("spec.service.name")
        .map(
            service ->
                object.string("spec.group").orElse("")
                    + "/"
                    + object.string("spec.version").orElse(""));
  }

  /** The set's own CRD for a kind. */
  Optional<KubeObject> crdOf(GroupVersionKind gvk) {
    return Optional.ofNullable(crdsByGroupKind.get(gvk.groupKind()));
  }

  Stage stageOf(GroupVersionKind gvk) {
    return aggregatedApiVersions.contains(gvk.apiVersion()) ? Stage.AGGREGATED : Stage.of(gvk);
  }

  /** The objects by stage, each stage in the given order. */
  Map<Stage, List<KubeObject>> inStages(Collection<KubeObject> objects) {
    return objects.stream()
        .collect(
            groupingBy(
                object -> stageOf(object.gvk()),
                () -> new EnumMap<>(Stage.class),
                Collectors.toList()));
  }
}
