package io.kubedyn.discovery;

import com.google.gson.JsonObject;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the discovery documents of all server versions. Versions come in order of preference. */
final class Documents {
  private Documents() {}

  static boolean isAggregated(JsonObject root) {
    return Json.text(root, "kind").equals("APIGroupDiscoveryList");
  }

  /** From an APIGroupDiscoveryList, v2 or v2beta1. */
  static List<ApiVersion> aggregated(JsonObject root) {
    List<ApiVersion> versions = new ArrayList<>();
    for (JsonObject group : Json.objects(root, "items")) {
      for (JsonObject version : Json.objects(group, "versions")) {
        versions.add(aggregated(Json.text(group, "metadata", "name"), version));
      }
    }
    return versions;
  }

  /** The versions that an old server's APIVersions or APIGroupList names, without their kinds. */
  static List<ApiVersion> listed(JsonObject root) {
    List<ApiVersion> versions = new ArrayList<>();
    for (String version : Json.strings(root, "versions")) {
      versions.add(ApiVersion.of("", version, List.of()));
    }
    for (JsonObject group : Json.objects(root, "groups")) {
      Set<String> names = new LinkedHashSet<>();
      names.add(Json.text(group, "preferredVersion", "version"));
      Json.objects(group, "versions").forEach(version -> names.add(Json.text(version, "version")));
      names.remove("");
      names.forEach(name -> versions.add(ApiVersion.of(Json.text(group, "name"), name, List.of())));
    }
    return versions;
  }

  /** From an APIResourceList, in which {@code pods/log} stands beside {@code pods}. */
  static ApiVersion resourceList(String group, String version, JsonObject list) {
    List<JsonObject> resources = new ArrayList<>();
    Map<String, List<String>> subresources = new HashMap<>();
    for (JsonObject resource : Json.objects(list, "resources")) {
      String[] name = Json.text(resource, "name").split("/", 2);
      if (name.length == 1) {
        resources.add(resource);
      } else {
        subresources.computeIfAbsent(name[0], parent -> new ArrayList<>()).add(name[1]);
      }
    }
    List<ApiVersion.Kind> kinds = new ArrayList<>();
    for (JsonObject resource : resources) {
      TypeNames names =
          new TypeNames(
              Json.text(resource, "kind"),
              Json.text(resource, "name"),
              Json.text(resource, "singularName"),
              Json.strings(resource, "shortNames"));
      kind(
              group,
              version,
              names,
              Json.isTrue(resource, "namespaced"),
              Json.strings(resource, "verbs"),
              subresources.getOrDefault(names.plural(), List.of()))
          .ifPresent(kinds::add);
    }
    return ApiVersion.of(group, version, kinds);
  }

  private static ApiVersion aggregated(String group, JsonObject json) {
    String version = Json.text(json, "version");
    if (Json.text(json, "freshness").equals("Stale")) {
      String reason = "the server cannot reach it; see the APIService " + version + "." + group;
      return ApiVersion.unread(new DiscoveryGap(group, version, reason, null));
    }
    List<ApiVersion.Kind> kinds = new ArrayList<>();
    for (JsonObject resource : Json.objects(json, "resources")) {
      TypeNames names =
          new TypeNames(
              Json.text(resource, "responseKind", "kind"),
              Json.text(resource, "resource"),
              Json.text(resource, "singularResource"),
              Json.strings(resource, "shortNames"));
      List<String> subresources = new ArrayList<>();
      for (JsonObject subresource : Json.objects(resource, "subresources")) {
        subresources.add(Json.text(subresource, "subresource"));
      }
      boolean namespaced = Json.text(resource, "scope").equals("Namespaced");
      kind(group, version, names, namespaced, Json.strings(resource, "verbs"), subresources)
          .ifPresent(kinds::add);
    }
    return ApiVersion.of(group, version, kinds);
  }

  /** Empty for what no request could address, such as an entry that only holds subresources. */
  private static Optional<ApiVersion.Kind> kind(
      String group,
      String version,
      TypeNames names,
      boolean namespaced,
      List<String> verbs,
      List<String> subresources) {
    try {
      GroupVersionKind gvk = GroupVersionKind.of(group, version, names.kind());
      ResourceType type =
          namespaced
              ? ResourceType.namespaced(gvk, names.plural())
              : ResourceType.clusterScoped(gvk, names.plural());
      return Optional.of(
          new ApiVersion.Kind(type.withVerbs(verbs).withSubresources(subresources), names));
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }
}
