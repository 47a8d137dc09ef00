package io.kubedyn.wait.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.ResourceClient;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Finds a workload's pods, and the workloads of an owner. */
public final class Workloads {
  static final ResourceType PODS = type("v1", "Pod");
  static final ResourceType REPLICA_SETS = type("apps/v1", "ReplicaSet");
  static final ResourceType REVISIONS = type("apps/v1", "ControllerRevision");

  private static final List<ResourceType> CONTROLLERS =
      List.of(
          type("apps/v1", "Deployment"),
          type("apps/v1", "StatefulSet"),
          type("apps/v1", "DaemonSet"),
          type("batch/v1", "Job"),
          REPLICA_SETS);

  private Workloads() {}

  /** The first page of what a workload's selector matches; nothing for other kinds. */
  static List<KubeObject> selected(KubeObject workload, ResourceType type, Connection connection) {
    if (CONTROLLERS.stream()
            .noneMatch(kind -> kind.gvk().groupKind().equals(workload.gvk().groupKind()))
        || !(workload.get("spec.selector").orElse(null) instanceof JsonObject selector)) {
      return List.of();
    }
    return ResourceClient.of(connection, type)
        .beside(workload.ref())
        .selecting(Selector.fromLabelSelector(selector))
        .firstPage()
        .items();
  }

  /** The workloads and pods that an object owns directly, as far as the user may list them. */
  static List<KubeObject> ownedBy(KubeObject owner, Connection connection) {
    return connection
        .operations()
        .map(
            Settings.plus(CONTROLLERS, PODS),
            type -> {
              ResourceClient client =
                  ResourceClient.of(connection, type).inAllNamespaces().beside(owner.ref());
              try {
                return client.stream().filter(object -> owns(owner, object)).toList();
              } catch (ForbiddenException e) {
                return List.<KubeObject>of();
              }
            })
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  static boolean owns(KubeObject owner, KubeObject object) {
    return object.ownerReferences().stream()
        .anyMatch(reference -> owner.uid().equals(Optional.of(reference.uid())));
  }

  /**
   * Whether a pod has all that a workload's template asks for now. Admission may have added more.
   */
  static boolean matchesTemplate(KubeObject workload, KubeObject pod) {
    return Stream.of("spec", "metadata.labels", "metadata.annotations")
        .allMatch(
            path ->
                contains(
                    pod.get(path).orElse(null),
                    workload.get("spec.template." + path).orElse(null)));
  }

  /**
   * Whether someone has taken back a change since it was written. Others may add to a pod template,
   * as {@code kubectl rollout restart} does.
   *
   * @param formerSpec the spec before that change, if it is known
   */
  public static boolean isUndone(
      KubeObject written, KubeObject live, Optional<JsonElement> formerSpec) {
    if (live.generation().orElse(0) <= written.generation().orElse(0)) {
      return false;
    }
    JsonElement ours = written.get("spec.template").orElse(null);
    JsonElement now = live.get("spec.template").orElse(null);
    if (ours == null) {
      return formerSpec.isPresent() && formerSpec.equals(live.get("spec"));
    }
    JsonElement former = Json.at(formerSpec.orElse(null), "template");
    return !contains(now, ours) || (Json.equal(now, former) && !Json.equal(ours, former));
  }

  private static boolean contains(@Nullable JsonElement whole, @Nullable JsonElement part) {
    if (part instanceof JsonObject map) {
      return map.keySet().stream().allMatch(key -> contains(Json.at(whole, key), map.get(key)));
    }
    if (part instanceof JsonArray list
        && whole instanceof JsonArray all
        && !Json.objects(list).isEmpty()) {
      return list.asList().stream()
          .allMatch(wanted -> all.asList().stream().anyMatch(each -> contains(each, wanted)));
    }
    return Json.isEmpty(part) || Json.equal(whole, part);
  }

  /** The statuses of a pod's containers, the init containers first. */
  static List<JsonObject> containers(KubeObject pod) {
    JsonElement status = pod.get("status").orElse(null);
    return Stream.of("initContainerStatuses", "containerStatuses")
        .flatMap(list -> Json.objects(status, list).stream())
        .toList();
  }

  private static ResourceType type(String apiVersion, String kind) {
    return ResourceType.namespaced(
        GroupVersionKind.of(apiVersion, kind), kind.toLowerCase(Locale.ROOT) + "s");
  }
}
