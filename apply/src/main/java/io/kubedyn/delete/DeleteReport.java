package io.kubedyn.delete;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.report.RefJson;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.sweep.Gap;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** What a delete call did: the outcome for each object, its dependents, and what remains. */
public final class DeleteReport {
  private final boolean dryRun;
  private final List<Deletion> deletions;
  private final List<ObjectRef> dependents;
  private final List<KubeObject> remaining;
  private final List<Gap> gaps;

  private DeleteReport(
      boolean dryRun,
      List<Deletion> deletions,
      List<ObjectRef> dependents,
      List<KubeObject> remaining,
      List<Gap> gaps) {
    this.dryRun = dryRun;
    this.deletions = List.copyOf(deletions);
    this.dependents = dependents;
    this.remaining = remaining;
    this.gaps = gaps;
  }

  /**
   * Runs the work of one call under its deadline.
   *
   * @throws DeleteException with the report, if the work throws
   * @hidden
   */
  @Internal
  public static DeleteReport ofCall(
      DeleteRun run, String subject, Duration timeout, Runnable work) {
    return run.cluster
        .connection()
        .operations()
        .run(
            "delete",
            subject,
            () -> {
              try {
                run.within(subject, timeout, work);
                return from(run.journal);
              } catch (KubeException e) {
                throw new DeleteException(from(run.journal), e);
              }
            });
  }

  private static DeleteReport from(Journal journal) {
    return new DeleteReport(
        journal.isDryRun(),
        journal.entries().stream().map(Deletion::from).toList(),
        journal.dependents(),
        journal.remaining(),
        journal.gaps());
  }

  /** A report for a stub to return. */
  public static DeleteReport of(List<Deletion> deletions) {
    return new DeleteReport(false, deletions, List.of(), List.of(), List.of());
  }

  /** Whether it only tells what would happen. */
  public boolean isDryRun() {
    return dryRun;
  }

  /** One entry for each object to delete that the call reached. */
  public List<Deletion> deletions() {
    return deletions;
  }

  /** The deletions with this outcome. */
  public List<Deletion> deletions(Deletion.Outcome outcome) {
    return deletions.stream().filter(deletion -> deletion.outcome() == outcome).toList();
  }

  /**
   * The dependents that were deleted with those objects, or would be in a dry run. Only a dry run
   * or a call that waits looks for them.
   */
  public List<ObjectRef> dependents() {
    return dependents;
  }

  /** What was still there when a wait ended early, as last seen. */
  public List<KubeObject> remaining() {
    return remaining;
  }

  /** What could not be read, and so may hold objects that were neither deleted nor waited for. */
  public List<Gap> gaps() {
    return gaps;
  }

  /** The counts in one line, as in {@code 2 deleted, 1 skipped, 5 dependents}. */
  public String summary() {
    StringJoiner counts = new StringJoiner(", ").setEmptyValue("no objects");
    for (Deletion.Outcome outcome : Deletion.Outcome.values()) {
      if (!deletions(outcome).isEmpty()) {
        counts.add(deletions(outcome).size() + " " + outcome);
      }
    }
    if (!dependents.isEmpty()) {
      counts.add(dependents.size() + (dependents.size() == 1 ? " dependent" : " dependents"));
    }
    return counts + (dryRun ? " (dry run)" : "");
  }

  /**
   * As one line of JSON: {@code dryRun}, {@code deletions} with their outcomes and reasons, {@code
   * dependents}, {@code remaining} and {@code gaps}. It holds no object's content.
   */
  public String toJson() {
    JsonObject json = new JsonObject();
    json.addProperty("dryRun", dryRun);
    json.add("deletions", Models.toTree(deletions.stream().map(Deletion::toJsonTree).toList()));
    json.add("dependents", Models.toTree(dependents.stream().map(RefJson::write).toList()));
    json.add(
        "remaining",
        Models.toTree(remaining.stream().map(KubeObject::ref).map(RefJson::write).toList()));
    json.add("gaps", Models.toTree(Gap.describe(gaps)));
    return Json.write(json);
  }

  /** A line for each deletion, dependent and gap, then the summary. */
  @Override
  public String toString() {
    return Stream.of(
            deletions.stream().map(Deletion::toString),
            dependents.stream().map(ref -> ref + " deleted with its owner"),
            Gap.describe(gaps).stream().map(gap -> "warning: " + gap),
            Stream.of(summary()))
        .flatMap(lines -> lines)
        .collect(joining("\n"));
  }
}
