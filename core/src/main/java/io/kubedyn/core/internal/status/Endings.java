package io.kubedyn.core.internal.status;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells the objects whose work is over, so that their state will not change again. */
public final class Endings {
  private static final Pattern END_TIME =
      Pattern.compile(
          "(completion|finish|end|termination)Time(stamp)?|(completed|finished|ended)At");

  private Endings() {}

  /** Whether a field of a status tells when a task ended. */
  public static boolean isEndTime(String field) {
    return END_TIME.matcher(field).matches();
  }

  public static boolean hasEnded(KubeObject object) {
    return JobOutcome.of(object).isPresent()
        || isEndedPod(object)
        || (!BuiltInKinds.isGroup(object.gvk().group()) && hasEndTime(object));
  }

  public static boolean isEndedPod(KubeObject object) {
    return hasPodPhase(object, "Succeeded") || hasPodPhase(object, "Failed");
  }

  /** Whether a Job or a Pod has failed, or a custom task has ended, for better or worse. */
  public static boolean mayHaveFailedForGood(KubeObject object) {
    if (BuiltInKinds.isGroup(object.gvk().group())) {
      return hasPodPhase(object, "Failed")
          || JobOutcome.of(object).equals(Optional.of(JobOutcome.FAILED));
    }
    return hasEndTime(object)
        || StatusCondition.of(object).stream()
            .anyMatch(
                condition ->
                    condition.is("Succeeded", "False")
                        || condition.is("Stalled", "True")
                        || condition.is("Failed", "True"));
  }

  private static boolean hasEndTime(KubeObject object) {
    return Json.stringMap(object.get("status").orElse(null)).entrySet().stream()
        .anyMatch(field -> isEndTime(field.getKey()) && !field.getValue().isEmpty());
  }

  private static boolean hasPodPhase(KubeObject object, String phase) {
    return object.gvk().groupKind().equals("Pod")
        && object.string("status.phase").equals(Optional.of(phase));
  }
}
