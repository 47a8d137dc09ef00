package io.kubedyn.wait;

import com.google.gson.JsonElement;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Gives the controller of a custom resource that was just written a moment to speak. For one wait.
 */
final class RecentChanges {
  private static final Duration GRACE = Duration.ofSeconds(3);

  /** A wait judges by the clock once a second, and must do so once more before its end. */
  private static final Duration RESERVE = Duration.ofMillis(1500);

  /** Times are whole seconds, and clocks differ a little. */
  private static final Duration RECENT = Duration.ofSeconds(5);

  private final Predicate<KubeObject> justChanged;
  private final Deadline end;

  /** The first status that was seen of each recent change, by UID and generation. */
  private final Map<String, Optional<JsonElement>> firstStatus = new HashMap<>();

  RecentChanges(Predicate<KubeObject> justChanged, Duration timeout, Collection<KubeObject> known) {
    this.justChanged = justChanged;
    Duration spare = timeout.minus(RESERVE);
    this.end =
        Deadline.after(spare.isNegative() ? Duration.ZERO : Collections.min(List.of(GRACE, spare)));
    known.forEach(this::note);
  }

  /** Whether the times in an object say that it was just created or changed. */
  static boolean looksRecent(KubeObject object) {
    return lastWrite(object, "f:spec")
        .or(() -> object.string("metadata.creationTimestamp").map(Instant::parse))
        .filter(Instant.now().minus(RECENT)::isBefore)
        .isPresent();
  }

  /**
   * A verdict that may predate the change is pending at first. If nothing comes, good news is
   * unverified.
   */
  Verdict qualify(KubeObject object, Verdict verdict) {
    note(object);
    if (!firstStatus.containsKey(key(object))
        || (!verdict.isUnverified() && isTiedToChange(object))) {
      return verdict;
    }
    String reason =
        verdict.isUnverified()
            ? verdict.reason()
            : "unverified: " + verdict.reason() + ", but that may be from before its last change";
    if (!end.hasPassed()) {
      return Verdict.pending("waiting for its controller to report; " + reason);
    }
    return verdict.isFailed() ? verdict : Verdict.met(reason).unverified(true);
  }

  private void note(KubeObject object) {
    if (!BuiltInKinds.isGroup(object.gvk().group())
        && !firstStatus.containsKey(key(object))
        && justChanged.test(object)) {
      firstStatus.put(key(object), object.get("status"));
    }
  }

  private boolean isTiedToChange(KubeObject object) {
    return object.generation().orElse(1) == 1
        || object
            .string("status.observedGeneration")
            .equals(Optional.of("" + object.generation().orElse(1)))
        || StatusCondition.of(object).stream().anyMatch(condition -> condition.generation() > 0)
        || !object.get("status").equals(firstStatus.get(key(object)))
        || lastWrite(object, "f:status")
            .flatMap(status -> lastWrite(object, "f:spec").filter(status::isAfter))
            .isPresent();
  }

  private static String key(KubeObject object) {
    return object.uid().orElse("") + "/" + object.generation().orElse(0);
  }

  private static Optional<Instant> lastWrite(KubeObject object, String part) {
    return Json.objects(object.get("metadata.managedFields").orElse(null)).stream()
        .filter(entry -> Json.at(entry, "fieldsV1", part) != null && entry.has("time"))
        .map(entry -> Instant.parse(Json.text(entry, "time")))
        .max(Comparator.naturalOrder());
  }
}
