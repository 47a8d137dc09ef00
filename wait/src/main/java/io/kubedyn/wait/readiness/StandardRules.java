package io.kubedyn.wait.readiness;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** What a person means by ready, for the built-in kinds. */
final class StandardRules {

  private static final String AUTOSCALER_V1_CONDITIONS =
      "autoscaling.alpha.kubernetes.io/conditions";

  private StandardRules() {}

  static Assessment assess(Observed it, @Nullable StatusContract contract) {
    return isCustom(it.object().gvk())
        ? Conventions.assess(it, contract)
        : KstatusRules.reconcilingOrStalled(it.conditions()).orElseGet(() -> builtIn(it));
  }

  static boolean isCustom(GroupVersionKind gvk) {
    return !BuiltInKinds.isGroup(gvk.group())
        && !gvk.groupKind().equals("StorageVersionMigration.migration.k8s.io");
  }

  /** Empty for an object that has no load balancer. */
  static Optional<Assessment> loadBalancer(Observed it) {
    boolean hasOne =
        switch (it.groupKind()) {
          case "Service" -> it.spec("type").equals("LoadBalancer");
          case "Ingress.networking.k8s.io", "Ingress.extensions" -> true;
          default -> false;
        };
    if (!hasOne) {
      return Optional.empty();
    }
    return Json.objects(it.status(), "loadBalancer", "ingress").stream()
        .flatMap(entry -> Stream.of(Json.text(entry, "hostname"), Json.text(entry, "ip")))
        .filter(address -> !address.isEmpty())
        .findFirst()
        .map(address -> Assessment.current("the load balancer is at " + address))
        .or(() -> Optional.of(Assessment.inProgress("the load balancer has no address yet")));
  }

  private static Assessment builtIn(Observed it) {
    return switch (it.groupKind()) {
      case "Deployment.apps", "Deployment.extensions" -> StandardWorkloads.deployment(it);
      case "StatefulSet.apps" -> StandardWorkloads.statefulSet(it);
      case "DaemonSet.apps", "DaemonSet.extensions" -> StandardWorkloads.daemonSet(it);
      case "ReplicaSet.apps", "ReplicaSet.extensions", "ReplicationController" ->
          StandardWorkloads.replicaSet(it);
      case "Pod" -> pod(it);
      case "Job.batch" -> job(it);
      case "PersistentVolumeClaim" -> byPhase(it, Set.of("Bound"), "Lost");
      case "PersistentVolume" -> byPhase(it, Set.of("Available", "Bound"), "Failed");
      case "StorageVersionMigration.storagemigration.k8s.io",
          "StorageVersionMigration.migration.k8s.io" ->
          migration(it);
      case "Namespace" -> namespace(it);
      case "Service" -> loadBalancer(it).orElseGet(KstatusRules::exists);
      case "APIService.apiregistration.k8s.io" -> apiService(it);
      case "HorizontalPodAutoscaler.autoscaling" -> autoscaler(it);
      default -> KstatusRules.byKind(it);
    };
  }

  private static Assessment pod(Observed it) {
    if (it.text("phase").equals("Failed")) {
      return Assessment.failed(it.describePhase());
    }
    Assessment assessment = KstatusRules.pod(it);
    return assessment.state() == State.IN_PROGRESS
        ? KstatusRules.crashLoop(it, "initContainerStatuses")
            .or(() -> waitingContainer(it))
            .orElse(assessment)
        : assessment;
  }

  private static Optional<Assessment> waitingContainer(Observed it) {
    return Stream.of("initContainerStatuses", "containerStatuses")
        .flatMap(field -> Json.objects(it.status(), field).stream())
        .filter(container -> Json.at(container, "state", "waiting") != null)
        .findFirst()
        .map(container -> Assessment.inProgress(KstatusRules.describeWaiting(container)));
  }

  private static Assessment job(Observed it) {
    // FailureTarget is final, and comes before Failed by as long as the pods take to stop.
    return it.condition("Failed", "True")
        .or(() -> it.condition("FailureTarget", "True"))
        .map(Reasons::failed)
        .or(() -> it.condition("Complete", "True").map(Reasons::current))
        .orElseGet(
            () ->
                suspendsItself(it)
                    ? Assessment.current("suspended by its spec")
                    : Assessment.inProgress(describeUnfinished(it)));
  }

  /**
   * A queue's webhook also suspends Jobs, and will start them. What a webhook adds has no manager.
   */
  private static boolean suspendsItself(Observed job) {
    List<JsonObject> managers =
        Json.objects(job.object().get("metadata.managedFields").orElse(null));
    return job.spec("suspend").equals("true")
        && !job.object().labels().containsKey("kueue.x-k8s.io/queue-name")
        && (managers.isEmpty()
            || managers.stream()
                .anyMatch(entry -> Json.at(entry, "fieldsV1", "f:spec", "f:suspend") != null));
  }

  private static Assessment migration(Observed it) {
    return it.condition("Failed", "True")
        .map(Reasons::failed)
        .or(() -> it.condition("Succeeded", "True").map(Reasons::current))
        .orElse(Assessment.inProgress("the migration has not succeeded yet"));
  }

  private static String describeUnfinished(Observed job) {
    if (job.spec("suspend").equals("true")) {
      return "suspended until its queue admits it";
    }
    if (job.text("startTime").isEmpty()) {
      return "not started yet";
    }
    return Stream.of("active", "succeeded", "failed")
        .map(field -> job.count(field) + " " + field)
        .collect(joining(", ", "not complete; pods: ", ""));
  }

  private static Assessment byPhase(Observed it, Set<String> current, String failed) {
    if (current.contains(it.text("phase"))) {
      return Assessment.current(it.describePhase());
    }
    return it.text("phase").equals(failed)
        ? Assessment.failed(it.describePhase())
        : Assessment.inProgress(it.describePhase());
  }

  private static Assessment namespace(Observed it) {
    return it.text("phase").equals("Terminating")
        ? Assessment.terminating(it.describePhase())
        : KstatusRules.exists();
  }

  private static Assessment apiService(Observed it) {
    return it.condition("Available")
        .map(c -> c.status().equals("True") ? Reasons.current(c) : Reasons.inProgress(c))
        .orElse(Assessment.inProgress("not available yet"));
  }

  /** Never Failed: a missing target or metric usually turns up. */
  private static Assessment autoscaler(Observed it) {
    List<StatusCondition> conditions =
        it.conditions().isEmpty() ? annotatedConditions(it) : it.conditions();
    return conditions.stream()
        .filter(c -> c.type().equals("AbleToScale") || c.type().equals("ScalingActive"))
        .filter(c -> !c.status().equals("True"))
        // A target at zero replicas switches scaling off, and a backoff is a pause between steps.
        .filter(c -> !c.reason().equals("ScalingDisabled") && !c.reason().startsWith("Backoff"))
        .findFirst()
        .map(Reasons::inProgress)
        .or(
            () ->
                conditions.stream().anyMatch(c -> c.reason().equals("ScalingDisabled"))
                        || !it.has("currentReplicas")
                    ? Optional.empty()
                    : it.shortOf(
                        it.object().integer("spec.minReplicas").orElse(1),
                        "currentReplicas",
                        "replicas that are its minimum exist"))
        .orElse(
            conditions.isEmpty() ? it.awaitingController() : Assessment.current("able to scale"));
  }

  private static List<StatusCondition> annotatedConditions(Observed it) {
    try {
      String json = it.object().annotations().getOrDefault(AUTOSCALER_V1_CONDITIONS, "[]");
      return StatusCondition.parse(Json.parse(json));
    } catch (JsonParseException e) {
      return List.of();
    }
  }
}
