package io.kubedyn.internal.order;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a set of objects says about itself: the kinds that it defines, and so its order. */
public final class Bundle {
  public static final String CRD = "CustomResourceDefinition.apiextensions.k8s.io";

  public static final String API_SERVICE = "APIService.apiregistration.k8s.io";

  public static final ResourceType CRDS =
      ResourceType.clusterScoped(
          GroupVersionKind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
          "customresourcedefinitions");

  private final Map<String, KubeObject> crdsByGroupKind = new HashMap<>();
  private final Set<String> aggregatedApiVersions = new HashSet<>();

  private final List<KubeObject> objects;

  public Bundle(List<KubeObject> objects) {
    this.objects = objects;
    for (KubeObject object : objects) {
      String kind = object.gvk().groupKind();
      if (kind.equals(CRD)) {
        crdsByGroupKind.put(definedKind(object), object);
      }
      aggregatedApiVersion(object).ifPresent(aggregatedApiVersions::add);
    }
  }

  /** The group and kind that a CRD defines, as {@link GroupVersionKind#groupKind()} writes them. */
  public static String definedKind(KubeObject crd) {
    return crd.string("spec.names.kind").orElse("") + "." + crd.string("spec.group").orElse("");
  }

  /** What an APIService hands to another server. */
  public static Optional<String> aggregatedApiVersion(KubeObject object) {
    if (!object.gvk().groupKind().equals(API_SERVICE)) {
      return Optional.empty();
    }
    return object.string("spec.service.name").map(service -> apiVersionOf(object));
  }

  private static String apiVersionOf(KubeObject apiService) {
    return apiService.string("spec.group").orElse("")
        + "/"
        + apiService.string("spec.version").orElse("");
  }

  /** The objects' kinds, less those that they define: waiting for those first would never end. */
  public static List<GroupVersionKind> neededKinds(List<KubeObject> objects) {
    Bundle bundle = new Bundle(objects);
    Set<String> registered =
        objects.stream()
            .filter(object -> object.gvk().groupKind().equals(API_SERVICE))
            .map(Bundle::apiVersionOf)
            .collect(toSet());
    return objects.stream()
        .map(KubeObject::gvk)
        .distinct()
        .filter(gvk -> bundle.crdOf(gvk).isEmpty() && !registered.contains(gvk.apiVersion()))
        .toList();
  }

  /** The set's own CRD for a kind. */
  public Optional<KubeObject> crdOf(GroupVersionKind gvk) {
    return Optional.ofNullable(crdsByGroupKind.get(gvk.groupKind()));
  }

  public Stage stageOf(GroupVersionKind gvk) {
    return aggregatedApiVersions.contains(gvk.apiVersion()) ? Stage.AGGREGATED : Stage.of(gvk);
  }

  /** As they were given. */
  public List<KubeObject> objects() {
    return objects;
  }
}
