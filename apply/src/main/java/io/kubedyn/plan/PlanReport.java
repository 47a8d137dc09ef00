package io.kubedyn.plan;

import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * What a {@link Plan} did, also after a failure. No value captured from a Secret is in its texts.
 */
public final class PlanReport {
  private final boolean dryRun;
  private final List<PhaseReport> phases;
  private final Map<String, ApplyReport> pruned;
  private final String notPruned;
  private final String failure;

  PlanReport(
      boolean dryRun,
      List<PhaseReport> phases,
      Map<String, ApplyReport> pruned,
      String notPruned,
      String failure) {
    this.dryRun = dryRun;
    this.phases = List.copyOf(phases);
    this.pruned = Collections.unmodifiableMap(new LinkedHashMap<>(pruned));
    this.notPruned = notPruned;
    this.failure = failure;
  }

  /**
   * Reads a saved report.
   *
   * @param json what {@link #toJson()} wrote, in this release or an earlier one
   * @return the report
   * @throws InvalidInputException if the text is not a plan report, or has a newer format
   */
  public static PlanReport fromJson(String json) {
    return PlanJson.parse(json);
  }

  /** A report for a stub to return, of phases that are done, by name and in the map's order. */
  public static PlanReport of(Map<String, ApplyReport> phases) {
    return new PlanReport(
        false,
        phases.entrySet().stream()
            .map(
                e ->
                    new PhaseReport(
                        e.getKey(), PhaseReport.Outcome.DONE, "", "", e.getValue(), List.of()))
            .toList(),
        Map.of(),
        "",
        "");
  }

  /** Whether nothing was stored, so that the changes are what would have happened. */
  public boolean isDryRun() {
    return dryRun;
  }

  /** Every phase of the plan, in order. */
  public List<PhaseReport> phases() {
    return phases;
  }

  /** What pruning removed or skipped, by the address of each target where it found anything. */
  public Map<String, ApplyReport> pruned() {
    return pruned;
  }

  /**
   * Why the run did not prune, or preview the prune: a phase failed or was not evaluated, or the
   * input of a target was empty.
   */
  public Optional<String> notPruned() {
    return Optional.of(notPruned).filter(text -> !text.isEmpty());
  }

  /** What ended the run early. */
  public Optional<String> failure() {
    return Optional.of(failure).filter(text -> !text.isEmpty());
  }

  /** How many objects were created, configured or pruned. */
  public int changed() {
    return phases.stream().mapToInt(PhaseReport::changed).sum()
        + pruned.values().stream().mapToInt(ApplyReport::changed).sum();
  }

  /** The report as one line of JSON, in the form that the manual describes. */
  public String toJson() {
    return Json.write(PlanJson.write(this));
  }

  /** Each phase with its waits and objects, then what was pruned, then the number changed. */
  @Override
  public String toString() {
    StringJoiner lines = new StringJoiner("\n");
    phases.forEach(phase -> lines.add(phase.toString()));
    pruned.forEach(
        (target, report) -> {
          lines.add("prune in " + target + ":");
          report.changes().forEach(change -> lines.add("  " + change));
          report.warnings().forEach(warning -> lines.add("  warning: " + Printable.of(warning)));
        });
    notPruned().ifPresent(lines::add);
    if (phases.stream().noneMatch(phase -> phase.outcome() == PhaseReport.Outcome.FAILED)) {
      failure().ifPresent(lines::add);
    }
    return lines.add(changed() + " changed" + (dryRun ? " (dry run)" : "")).toString();
  }
}
