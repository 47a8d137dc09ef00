package io.kubedyn.reconcile;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonParseException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What became of an owner's run-once Jobs: a JSON map from each Job to its versions and their
 * outcomes, the latest Job last and the latest version first. The owner has the recent part in an
 * annotation, and its {@link OwnerRecord} has more.
 */
final class JobOutcomes {
  private static final String ANNOTATION = "kubedyn.io/job-outcomes";
  private static final String KEY = "data.job-outcomes";
  private static final int VERSIONS = 20;
  private static final int UNDECLARED_ON_OWNER = 10;
  private static final int LARGEST_RECORD = 256 << 10;

  private final Owner owner;
  private final OwnerRecord record;
  private final String job;
  private final Set<String> declared;

  /** {@code declared} are the names of the pass's components. */
  JobOutcomes(Owner owner, KubeObject job, Set<String> declared) {
    this.owner = owner;
    this.record = owner.record();
    this.job = job.namespace().orElseThrow() + "/" + job.name();
    this.declared = declared;
  }

  /** That there is none, or only a start, is believed only of the server. */
  Optional<String> find(String version) {
    Predicate<String> isEnd = outcome -> !outcome.startsWith(JobRun.STARTED);
    return find(onOwner(owner.latest()), version)
        .filter(isEnd)
        .or(() -> owner.confirm().flatMap(live -> find(onOwner(live), version)).filter(isEnd))
        .or(() -> record.read().flatMap(live -> find(inRecord(live), version)))
        .or(() -> find(onOwner(owner.latest()), version));
  }

  boolean isStarted(String version, String uid) {
    return find(onOwner(owner.latest()), version)
        .filter(outcome -> !outcome.startsWith(JobRun.STARTED) || outcome.contains(uid))
        .isPresent();
  }

  /** Does nothing if the owner says so already. */
  void put(String version, String outcome) {
    if (find(onOwner(owner.latest()), version).equals(Optional.of(outcome))) {
      return;
    }
    record.edit(
        live -> {
          Map<String, String> all = inRecord(live);
          onOwner(owner.latest()).forEach(all::putIfAbsent);
          add(all, version, outcome);
          long size =
              all.entrySet().stream()
                  .mapToLong(entry -> entry.getKey().length() + entry.getValue().length())
                  .sum();
          for (Iterator<Map.Entry<String, String>> oldest = all.entrySet().iterator();
              size > LARGEST_RECORD;
              oldest.remove()) {
            Map.Entry<String, String> entry = oldest.next();
            size -= entry.getKey().length() + entry.getValue().length();
          }
          return live.with(KEY, Json.write(Models.toTree(all)));
        });
    owner.edit(
        live -> {
          Map<String, String> recent = onOwner(live);
          add(recent, version, outcome);
          List<String> undeclared =
              recent.keySet().stream()
                  .filter(name -> !declared.contains(name.substring(name.indexOf('/') + 1)))
                  .toList();
          undeclared
              .subList(0, Math.max(0, undeclared.size() - UNDECLARED_ON_OWNER))
              .forEach(recent::remove);
          return live.withAnnotation(ANNOTATION, Json.write(Models.toTree(recent)));
        });
  }

  private void add(Map<String, String> outcomes, String version, String outcome) {
    String entries =
        Stream.concat(
                Stream.of(version + " " + outcome),
                entries(outcomes).filter(entry -> !entry.startsWith(version + " ")))
            .limit(VERSIONS)
            .collect(joining(","));
    outcomes.remove(job);
    outcomes.put(job, entries);
  }

  private Optional<String> find(Map<String, String> outcomes, String version) {
    return entries(outcomes)
        .filter(entry -> entry.startsWith(version + " "))
        .findFirst()
        .map(entry -> entry.substring(version.length() + 1));
  }

  private Stream<String> entries(Map<String, String> outcomes) {
    return Stream.ofNullable(outcomes.get(job)).flatMap(list -> Stream.of(list.split(",", -1)));
  }

  private static Map<String, String> onOwner(KubeObject live) {
    return parse(
        live.annotations().getOrDefault(ANNOTATION, "{}"), live + ": the annotation " + ANNOTATION);
  }

  private static Map<String, String> inRecord(KubeObject live) {
    return parse(live.string(KEY).orElse("{}"), live + ": " + KEY);
  }

  private static Map<String, String> parse(String text, String where) {
    try {
      return new LinkedHashMap<>(Json.stringMap(Json.parse(text)));
    } catch (JsonParseException e) {
      throw new InvalidInputException(where + " is " + e.getMessage(), e);
    }
  }
}
