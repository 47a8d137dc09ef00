package io.kubedyn.internal.fields;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Leaves fields of a live object as they are. */
public final class IgnoredFields {
  private IgnoredFields() {}

  /**
   * The object to send. A field is left out, unless our manager alone owns it: the server would
   * then reset it, so its live value is sent, on condition that the object has not changed.
   */
  public static KubeObject leave(
      KubeObject desired, KubeObject live, List<FieldPattern> patterns, String manager) {
    if (patterns.isEmpty()) {
      return desired;
    }
    Map<FieldPath, Set<String>> owners = ManagedFields.of(live);
    Set<FieldPath> applied = ManagedFields.fields(ManagedFields.appliedBy(manager), live).paths();
    KubeObject result = desired;
    for (FieldPattern.Match match :
        patterns.stream().flatMap(pattern -> pattern.matches(desired, live).stream()).toList()) {
      FieldPath path = match.live();
      JsonElement value = live.get(path).orElse(null);

      // Inside a value that is owned whole, leaving a field out would remove it.
      boolean insideWhole =
          owners.keySet().stream()
              .anyMatch(
                  field ->
                      path.startsWith(field)
                          && !path.equals(field)
                          && live.get(field).filter(whole -> !Json.isEmpty(whole)).isPresent());
      boolean oursAlone =
          value != null
              && applied.stream()
                  .anyMatch(
                      field ->
                          isAtOrBelow(field, path, live)
                              && owners.getOrDefault(field, Set.of()).size() == 1);
      if (value != null && (oursAlone || insideWhole) && canHold(desired, match.desired())) {
        result =
            result
                .with(match.desired(), value)
                .with("metadata.resourceVersion", live.resourceVersion().orElse(null));
      } else {
        result = result.without(match.desired());
      }
    }
    return result;
  }

  /**
   * A custom resource without each empty caBundle that another manager has filled. Until then its
   * schema may require it.
   */
  public static KubeObject leaveInjectedCa(
      KubeObject desired, KubeObject live, String manager, ResourceType type) {
    if (!desired.toJson().contains("\"caBundle\":\"\"")) {
      return desired;
    }
    KubeObject result = desired;
    for (LocalApply.Difference difference :
        new LocalApply(desired, live, manager, type).differences()) {
      if (!difference.managers().isEmpty()
          && difference.path().toString().endsWith(".caBundle")
          && difference.after().equals(new JsonPrimitive(""))) {
        result = result.without(difference.path());
      }
    }
    return result;
  }

  /** The replacement of a deleted object, with the values that others had given these fields. */
  public static KubeObject carryOver(
      KubeObject replacement, KubeObject deleted, List<FieldPattern> patterns) {
    KubeObject result = replacement;
    for (FieldPattern pattern : patterns) {
      for (FieldPattern.Match match : pattern.matches(replacement, deleted)) {
        JsonElement value = deleted.get(match.live()).orElse(null);
        if (value != null && canHold(replacement, match.desired())) {
          result = result.with(match.desired(), value);
        }
      }
    }
    return result;
  }

  /** The live object with null in place of the fields that are left to others. */
  public static KubeObject blanked(
      KubeObject live, KubeObject desired, List<FieldPattern> patterns) {
    KubeObject result = live;
    for (FieldPattern pattern : patterns) {
      for (FieldPattern.Match match : pattern.matches(desired, live)) {
        result = result.with(match.live(), null);
      }
    }
    return result;
  }

  /**
   * The two may name a list element differently, by position and by key, so this goes by effect.
   */
  private static boolean isAtOrBelow(FieldPath field, FieldPath path, KubeObject live) {
    return field.startsWith(path)
        || (live.get(field).isPresent()
            && live.with(path, null).get(field).filter(value -> !value.isJsonNull()).isEmpty());
  }

  /** Not if the list element that it is in has been dropped. */
  private static boolean canHold(KubeObject desired, FieldPath path) {
    try {
      return desired.with(path, null).get(path).isPresent();
    } catch (InvalidInputException e) {
      return false;
    }
  }
}
