package io.kubedyn.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.status.JobOutcome;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A Job that runs once for each version of its content. Its TTL is held back until its outcome is
 * recorded on the owner, so that it cannot vanish unseen.
 */
final class JobRun {
  private static final String VERSION = "kubedyn.io/input-version";
  private static final String OUTCOMES = "kubedyn.io/job-outcomes";
  private static final int REMEMBERED_VERSIONS = 20;
  private static final String TTL = "spec.ttlSecondsAfterFinished";

  private final KubeObject wanted;
  private final Owner owner;
  private final String version;
  private final String name;

  JobRun(KubeObject wanted, Owner owner) {
    this.wanted = wanted;
    this.owner = owner;
    this.name = wanted.namespace().orElse("") + "/" + wanted.name();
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
    if (!ended.annotations().containsKey(VERSION)) {
      return;
    }
    owner.edit(
        live -> {
          Map<String, String> outcomes = new TreeMap<>(outcomes(live));
          String entry =
              ended.annotations().get(VERSION) + " " + JobOutcome.of(ended).orElseThrow();
          outcomes.put(
              name,
              Stream.concat(Stream.of(entry), entries(live))
                  .distinct()
                  .limit(REMEMBERED_VERSIONS)
                  .collect(joining(",")));
          return live.withAnnotation(OUTCOMES, Json.write(Models.toTree(outcomes)));
        });
  }

  /**
   * For a Job that is absent. That there is no record is believed only of the owner as the server
   * has it.
   */
  Optional<ComponentResult> recordedResult() {
    return recordedIn(owner.latest())
        .or(() -> owner.confirm().flatMap(this::recordedIn))
        .map(
            outcome ->
                new ComponentResult(
                    wanted,
                    ComponentResult.Outcome.UNCHANGED,
                    outcome.equals(JobOutcome.COMPLETE.toString()),
                    "it ended as " + outcome + ", and has been removed",
                    null,
                    null));
  }

  private Optional<String> recordedIn(KubeObject live) {
    return entries(live)
        .filter(entry -> entry.startsWith(version + " "))
        .findFirst()
        .map(entry -> entry.substring(version.length() + 1));
  }

  /** Each is a version and its outcome, the latest first. */
  private Stream<String> entries(KubeObject live) {
    return Stream.ofNullable(outcomes(live).get(name))
        .flatMap(list -> Stream.of(list.split(",", -1)));
  }

  private static Map<String, String> outcomes(KubeObject live) {
    try {
      return Json.stringMap(Json.parse(live.annotations().getOrDefault(OUTCOMES, "{}")));
    } catch (JsonParseException e) {
      throw new InvalidInputException(
          live + ": the annotation " + OUTCOMES + " is " + e.getMessage(), e);
    }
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
