package io.kubedyn.plan;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which kinds a phase needs from the server. */
final class NeededKinds {
  private NeededKinds() {}

  /** The objects' kinds, less those that they define: waiting for those first would never end. */
  static List<GroupVersionKind> of(List<KubeObject> objects) {
    Set<String> groupKinds = new HashSet<>();
    Set<String> apiVersions = new HashSet<>();
    for (KubeObject object : objects) {
      String kind = object.gvk().groupKind();
      if (kind.equals("CustomResourceDefinition.apiextensions.k8s.io")) {
        groupKinds.add(spec(object, "names.kind") + "." + spec(object, "group"));
      } else if (kind.equals("APIService.apiregistration.k8s.io")) {
        apiVersions.add(spec(object, "group") + "/" + spec(object, "version"));
      }
    }
    return objects.stream()
        .map(KubeObject::gvk)
        .distinct()
        .filter(gvk -> !groupKinds.contains(gvk.groupKind()))
        .filter(gvk -> !apiVersions.contains(gvk.apiVersion()))
        .toList();
  }

  private static String spec(KubeObject object, String field) {
    return object.string("spec." + field).orElse("");
  }
}
