package io.kubedyn.wait.readiness;

import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The rules of kstatus. They are fixed: improvements belong in {@link StandardRules}. */
final class KstatusRules {
  private static final Duration TIME_TO_SCHEDULE = Duration.ofSeconds(15);

  private KstatusRules() {}

  static Assessment assess(Observed it) {
    return reconcilingOrStalled(it.conditions()).orElseGet(() -> byKind(it));
  }

  static Optional<Assessment> reconcilingOrStalled(List<StatusCondition> conditions) {
    return conditions.stream()
        .filter(c -> c.is("Reconciling", "True") || c.is("Stalled", "True"))
        .findFirst()
        .map(c -> c.type().equals("Stalled") ? Reasons.failed(c) : Reasons.inProgress(c));
  }

  static Assessment byKind(Observed it) {
    return switch (it.groupKind()) {
      case "Deployment.apps", "Deployment.extensions" -> KstatusWorkloads.deployment(it);
      case "StatefulSet.apps" -> KstatusWorkloads.statefulSet(it);
      case "DaemonSet.apps", "DaemonSet.extensions" -> KstatusWorkloads.daemonSet(it);
      case "ReplicaSet.apps", "ReplicaSet.extensions" -> KstatusWorkloads.replicaSet(it);
      case "Pod" -> pod(it);
      case "Job.batch" -> job(it);
      case "PersistentVolumeClaim" -> claim(it);
      case "Service" -> service(it);
      case "CustomResourceDefinition.apiextensions.k8s.io" -> definition(it);
      case "ConfigMap", "Secret", "CronJob.batch", "PodDisruptionBudget.policy" -> exists();
      default -> anyOther(it);
    };
  }

  static Assessment exists() {
    return Assessment.current("nothing to wait for");
  }

  static Assessment pod(Observed it) {
    return switch (it.text("phase")) {
      case "Succeeded", "Failed" -> Assessment.current(it.describePhase());
      case "Running" ->
          it.condition("Ready", "True")
              .map(Reasons::current)
              .or(() -> crashLoop(it, "containerStatuses"))
              .or(() -> it.condition("Ready").map(Reasons::inProgress))
              .orElse(Assessment.inProgress("running, but not ready"));
      case "Pending" ->
          it.condition("PodScheduled", "False")
              .filter(c -> c.reason().equals("Unschedulable"))
              .map(c -> isYoung(it) ? Reasons.inProgress(c) : Reasons.failed(c))
              .orElse(Assessment.inProgress(it.describePhase()));
      default -> Assessment.inProgress(it.describePhase());
    };
  }

  static Optional<Assessment> crashLoop(Observed it, String containers) {
    return Json.objects(it.status(), containers).stream()
        .filter(c -> Json.text(c, "state", "waiting", "reason").equals("CrashLoopBackOff"))
        .findFirst()
        .map(c -> Assessment.failed(describeWaiting(c)));
  }

  static String describeWaiting(JsonObject container) {
    return Reasons.explained(
        "container " + Json.text(container, "name") + " is waiting",
        Json.text(container, "state", "waiting", "reason"),
        Json.text(container, "state", "waiting", "message"));
  }

  private static boolean isYoung(Observed it) {
    return it.object()
        .string("metadata.creationTimestamp")
        .flatMap(Observed::time)
        .filter(created -> Duration.between(created, it.now()).compareTo(TIME_TO_SCHEDULE) <= 0)
        .isPresent();
  }

  private static Assessment job(Observed it) {
    for (StatusCondition condition : it.conditions()) {
      if (condition.is("Failed", "True")) {
        return Reasons.failed(condition);
      }
      if (condition.is("Complete", "True")
          || (condition.is("Suspended", "True") && it.spec("suspend").equals("true"))) {
        return Reasons.current(condition);
      }
    }
    return it.text("startTime").isEmpty()
        ? Assessment.inProgress("not started yet")
        : Assessment.current("started");
  }

  private static Assessment claim(Observed it) {
    return it.text("phase").equals("Bound")
        ? Assessment.current(it.describePhase())
        : Assessment.inProgress(it.describePhase());
  }

  private static Assessment service(Observed it) {
    return it.spec("type").equals("LoadBalancer") && it.spec("clusterIP").isEmpty()
        ? Assessment.inProgress("no cluster IP yet")
        : exists();
  }

  private static Assessment definition(Observed it) {
    for (StatusCondition condition : it.conditions()) {
      if (condition.is("NamesAccepted", "False")
          || (condition.is("Established", "False") && !condition.reason().equals("Installing"))) {
        return Reasons.failed(condition);
      }
      if (condition.is("Established", "True")) {
        return Reasons.current(condition);
      }
    }
    return Assessment.inProgress("not established yet");
  }

  private static Assessment anyOther(Observed it) {
    for (StatusCondition condition : it.conditions()) {
      if (condition.is("Ready", "True")) {
        return Reasons.current(condition);
      }
      if (condition.is("Ready", "False") || condition.is("Ready", "Unknown")) {
        return Reasons.inProgress(condition);
      }
    }
    return exists();
  }
}
