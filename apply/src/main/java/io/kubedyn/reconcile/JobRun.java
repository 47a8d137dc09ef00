package io.kubedyn.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.core.internal.watch.ListWatch;
import io.kubedyn.core.rest.ResourceClient;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A Job that runs once for each version of its content. Its TTL is held back until its outcome is
 * recorded, so that it cannot vanish unseen.
 */
final class JobRun {
  private static final String VERSION = "kubedyn.io/input-version";

  /** The outcome of a Job that has not been seen to end. Its UID and a resource version follow. */
  static final String STARTED = "Started ";

  private static final String TTL = "spec.ttlSecondsAfterFinished";

  private final KubeObject wanted;
  private final JobOutcomes outcomes;
  private final String version;

  JobRun(KubeObject wanted, Owner owner, JobOutcomes outcomes) {
    this.wanted = wanted;
    this.outcomes = outcomes;
    // With the owner's UID, since its annotations may be copied to another.
    this.version =
        UUID.nameUUIDFromBytes(
                (owner.object.uid().orElse("")
                        + sorted(wanted.without(TTL).get("spec").orElse(JsonNull.INSTANCE)))
                    .getBytes(UTF_8))
            .toString();
  }

  KubeObject toStart() {
    return wanted.without(TTL).withAnnotation(VERSION, version);
  }

  KubeObject withTtl(KubeObject live) {
    return wanted.get(TTL).map(ttl -> live.with(TTL, ttl)).orElse(live);
  }

  boolean isOfThisVersion(KubeObject live) {
    return version.equals(live.annotations().get(VERSION));
  }

  void record(KubeObject ended) {
    if (ended.annotations().containsKey(VERSION)) {
      outcomes.put(ended.annotations().get(VERSION), JobOutcome.of(ended).orElseThrow().toString());
    }
  }

  /** So that its absence is not taken to mean that it never ran. */
  void recordStart(KubeObject live) {
    if (!outcomes.isStarted(version, live.uid().orElseThrow())) {
      outcomes.put(
          version, STARTED + live.uid().orElseThrow() + " " + live.resourceVersion().orElseThrow());
    }
  }

  /** For a Job that is absent. Empty if it has not run, or was deleted before it had ended. */
  Optional<ComponentResult> recordedResult(ResourceClient client) {
    return outcomes
        .find(version)
        .flatMap(
            outcome -> {
              if (!outcome.startsWith(STARTED)) {
                return Optional.of(removed(outcome));
              }
              String[] start = outcome.split(" ", -1);
              Optional<KubeObject> last =
                  ListWatch.history(
                          client,
                          wanted
                              .with("metadata.uid", start[1])
                              .with("metadata.resourceVersion", start[2]))
                      .stream()
                      .reduce((earlier, later) -> later);
              if (last.isPresent() && JobOutcome.of(last.get()).isEmpty()) {
                return Optional.empty();
              }
              if (last.isEmpty()) {
                return Optional.of(
                    failure(
                        "it was removed before its outcome was seen; to run it again, change its spec"));
              }
              record(last.get());
              return Optional.of(removed(JobOutcome.of(last.get()).orElseThrow().toString()));
            });
  }

  private ComponentResult removed(String outcome) {
    String reason = "it ended as " + outcome + ", and has been removed";
    if (!outcome.equals(JobOutcome.COMPLETE.toString())) {
      return failure(reason);
    }
    // The owner may have lost its copy.
    outcomes.put(version, outcome);
    return new ComponentResult(wanted, ComponentResult.Outcome.UNCHANGED, true, reason, null, null);
  }

  private ComponentResult failure(String reason) {
    return new ComponentResult(
        wanted, ComponentResult.Outcome.FAILED, false, reason, null, new KubeException(reason));
  }

  /** Map.of orders its keys differently in each process. */
  private static JsonElement sorted(JsonElement value) {
    if (value instanceof JsonObject object) {
      JsonObject copy = new JsonObject();
      new TreeMap<>(object.asMap()).forEach((key, member) -> copy.add(key, sorted(member)));
      return copy;
    }
    if (value instanceof JsonArray list) {
      list.asList().replaceAll(JobRun::sorted);
    }
    return value;
  }
}
