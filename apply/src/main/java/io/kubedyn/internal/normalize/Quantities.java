package io.kubedyn.internal.normalize;

import static java.util.Map.entry;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.internal.json.Json;
import io.kubernetes.client.custom.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes quantities in one form, so that {@code 1000m}, {@code "1"} and {@code 1} compare equal.
 * Only the schema tells a quantity from text that looks like one, so whatever is not listed is
 * text.
 */
public final class Quantities {
  private static final List<String> RESOURCES =
      List.of("resources.limits.*", "resources.requests.*");

  private static final List<String> POD_SPEC =
      all(
          RESOURCES,
          under(
              "containers[] initContainers[] ephemeralContainers[]",
              all(RESOURCES, List.of("env[].valueFrom.resourceFieldRef.divisor"))),
          under("volumes[].ephemeral.volumeClaimTemplate.spec", RESOURCES),
          under(
              "volumes[] volumes[].projected.sources[]",
              "downwardAPI.items[].resourceFieldRef.divisor"),
          List.of("overhead.*", "volumes[].emptyDir.sizeLimit"));

  private static final List<String> WORKLOAD = under("spec.template.spec", POD_SPEC);

  private static final List<String> CLAIM =
      all(under("spec", RESOURCES), under("status", "allocatedResources.*", "capacity.*"));

  /** In v1beta1 a request has no {@code exactly}. */
  private static final List<String> DEVICE_REQUESTS =
      under(
          "devices.requests[] devices.requests[].exactly devices.requests[].firstAvailable[]",
          "capacity.requests.*");

  private static final String METRIC_SOURCES = "containerResource external object pods resource";

  /**
   * Where each built-in kind has quantities, in any of its versions. {@code []} stands for each
   * element of a list, and {@code *} for each value of a map.
   */
  static final Map<String, List<String>> PATHS =
      Map.ofEntries(
          entry(
              "Pod",
              all(
                  under("spec", POD_SPEC),
                  under(
                      "status status.containerStatuses[] status.initContainerStatuses[] status.ephemeralContainerStatuses[]",
                      all(RESOURCES, List.of("allocatedResources.*"))),
                  List.of("status.nodeAllocatableResourceClaimStatuses[].resources.*"))),
          entry("PodTemplate", under("template.spec", POD_SPEC)),
          entry("ReplicationController", WORKLOAD),
          entry("DaemonSet.apps", WORKLOAD),
          entry("Deployment.apps", WORKLOAD),
          entry("ReplicaSet.apps", WORKLOAD),
          entry("StatefulSet.apps", all(WORKLOAD, under("spec.volumeClaimTemplates[]", CLAIM))),
          entry("Job.batch", WORKLOAD),
          entry("CronJob.batch", under("spec.jobTemplate", WORKLOAD)),
          entry(
              "LimitRange",
              under(
                  "spec.limits[]",
                  "default.*",
                  "defaultRequest.*",
                  "max.*",
                  "maxLimitRequestRatio.*",
                  "min.*")),
          entry("Node", under("status", "allocatable.*", "capacity.*")),
          entry("PersistentVolume", List.of("spec.capacity.*")),
          entry("PersistentVolumeClaim", CLAIM),
          entry("ResourceQuota", List.of("spec.hard.*", "status.hard.*", "status.used.*")),
          entry("RuntimeClass.node.k8s.io", List.of("overhead.podFixed.*")),
          entry("CSIStorageCapacity.storage.k8s.io", List.of("capacity", "maximumVolumeSize")),
          entry(
              "VolumeAttachment.storage.k8s.io",
              List.of("spec.source.inlineVolumeSpec.capacity.*")),
          entry(
              "HorizontalPodAutoscaler.autoscaling",
              all(
                  under("spec.behavior", "scaleDown.tolerance", "scaleUp.tolerance"),
                  under(
                      "spec.metrics[]",
                      under(METRIC_SOURCES, "target.averageValue", "target.value")),
                  under(
                      "status.currentMetrics[]",
                      under(METRIC_SOURCES, "current.averageValue", "current.value")))),
          entry(
              "ResourceClaim.resource.k8s.io",
              all(
                  under("spec", DEVICE_REQUESTS),
                  List.of("status.allocation.devices.results[].consumedCapacity.*"))),
          entry("ResourceClaimTemplate.resource.k8s.io", under("spec.spec", DEVICE_REQUESTS)),
          entry(
              "ResourceSlice.resource.k8s.io",
              all(
                  under(
                      "spec.devices[] spec.devices[].basic",
                      all(
                          under(
                              "capacity.*.requestPolicy",
                              "default",
                              "validRange.max",
                              "validRange.min",
                              "validRange.step",
                              "validValues[]"),
                          List.of(
                              "capacity.*.value",
                              "consumesCounters[].counters.*.value",
                              "nodeAllocatableResourceMappings.*.allocationMultiplier"))),
                  List.of("spec.sharedCounters[].counters.*.value"))));

  private static final Pattern QUANTITY =
      Pattern.compile(
          "[+-]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,2})?");

  private Quantities() {}

  /** Rewrites a whole object in place, and returns it. Without apiVersion and kind, all is text. */
  public static JsonElement normalize(JsonElement object) {
    String apiVersion = Json.text(object, "apiVersion");
    int slash = apiVersion.indexOf('/');
    return normalize(
        object,
        Json.text(object, "kind") + (slash < 0 ? "" : "." + apiVersion.substring(0, slash)));
  }

  /** The same for a tree that need not name its kind, such as a patch. */
  public static JsonElement normalize(JsonElement tree, String groupKind) {
    PATHS.getOrDefault(groupKind, List.of()).forEach(path -> rewrite(tree, path, 0));
    return tree;
  }

  public static boolean occurIn(String groupKind) {
    return PATHS.containsKey(groupKind);
  }

  /** Follows the path from this offset, and returns what takes the value's place. */
  private static JsonElement rewrite(JsonElement value, String path, int from) {
    if (from == path.length()) {
      return canonical(value);
    }
    if (path.startsWith("[]", from)) {
      if (value instanceof JsonArray list) {
        for (int i = 0; i < list.size(); i++) {
          list.set(i, rewrite(list.get(i), path, from + 2));
        }
      }
    } else if (value instanceof JsonObject object) {
      int start = from == 0 ? 0 : from + 1;
      int end = endOfKey(path, start);
      String key = path.substring(start, end);
      if (key.equals("*")) {
        object.asMap().replaceAll((name, member) -> rewrite(member, path, end));
      } else {
        object.asMap().computeIfPresent(key, (name, member) -> rewrite(member, path, end));
      }
    }
    return value;
  }

  private static int endOfKey(String path, int start) {
    int end = start;
    while (end < path.length() && path.charAt(end) != '.' && path.charAt(end) != '[') {
      end++;
    }
    return end;
  }

  private static List<String> under(String parents, String... paths) {
    return under(parents, List.of(paths));
  }

  /** Each path below each of the parents, which are separated by spaces. */
  private static List<String> under(String parents, List<String> paths) {
    return Stream.of(parents.split(" ", -1))
        .flatMap(parent -> paths.stream().map(path -> parent + "." + path))
        .toList();
  }

  @SafeVarargs
  private static List<String> all(List<String>... parts) {
    List<String> paths = new ArrayList<>();
    for (List<String> part : parts) {
      paths.addAll(part);
    }
    return List.copyOf(paths);
  }

  private static JsonElement canonical(JsonElement value) {
    return value instanceof JsonPrimitive text && QUANTITY.matcher(text.getAsString()).matches()
        ? new JsonPrimitive(
            new Quantity(text.getAsString()).getNumber().stripTrailingZeros().toPlainString())
        : value;
  }
}
