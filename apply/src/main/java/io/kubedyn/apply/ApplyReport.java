package io.kubedyn.apply;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** What an apply did to each object. It holds no Secret's values in any of its texts. */
public final class ApplyReport {
  private final boolean dryRun;
  private final List<Change> changes;
  private final List<ObjectRef> notAttempted;
  private final List<String> warnings;
  private final String failure;
  @Nullable private final ApplyReport rollback;

  ApplyReport(
      boolean dryRun,
      List<Change> changes,
      List<ObjectRef> notAttempted,
      Collection<String> warnings) {
    this(dryRun, changes, notAttempted, warnings, "", null);
  }

  private ApplyReport(
      boolean dryRun,
      List<Change> changes,
      List<ObjectRef> notAttempted,
      Collection<String> warnings,
      String failure,
      @Nullable ApplyReport rollback) {
    this.rollback = rollback;
    this.failure = failure;
    this.dryRun = dryRun;
    this.changes = List.copyOf(changes);
    this.notAttempted = List.copyOf(notAttempted);
    this.warnings = warnings.stream().distinct().toList();
  }

  /** A report for a stub to return. {@link #fromJson} makes one with every detail. */
  public static ApplyReport of(List<Change> changes) {
    return new ApplyReport(false, changes, List.of(), List.of());
  }

  static ApplyReport empty(boolean dryRun) {
    return new ApplyReport(dryRun, List.of(), List.of(), List.of());
  }

  /**
   * Reads a saved report. The live objects are not part of it.
   *
   * @param json what {@link #toJson()} wrote, in this release or an earlier one
   * @return the report
   * @throws InvalidInputException if the text is not a report, or has a newer format
   */
  public static ApplyReport fromJson(String json) {
    return ReportJson.read(json);
  }

  /** Where an object was unchanged and later had to be written after all, only that is kept. */
  ApplyReport followedBy(ApplyReport later) {
    Set<ObjectRef> written = later.changes.stream().map(Change::ref).collect(toSet());
    return new ApplyReport(
        dryRun,
        Stream.concat(
                changes.stream()
                    .filter(
                        change ->
                            change.action() != Action.UNCHANGED || !written.contains(change.ref())),
                later.changes.stream())
            .toList(),
        Stream.concat(notAttempted.stream(), later.notAttempted.stream()).toList(),
        Stream.concat(warnings.stream(), later.warnings.stream()).toList(),
        "",
        later.rollback);
  }

  ApplyReport withoutUnchanged() {
    return new ApplyReport(
        dryRun,
        changes.stream().filter(change -> change.action() != Action.UNCHANGED).toList(),
        notAttempted,
        warnings);
  }

  ApplyReport endedBy(String failure) {
    return new ApplyReport(dryRun, changes, notAttempted, warnings, failure, rollback);
  }

  ApplyReport withRollback(@Nullable ApplyReport undone) {
    return new ApplyReport(dryRun, changes, notAttempted, warnings, failure, undone);
  }

  /**
   * What {@link Applier#rollbackOnFailure()} did after the failure: objects that were put back are
   * configured, those deleted are pruned, and what was not undone is skipped or failed, with the
   * reason.
   */
  public Optional<ApplyReport> rollback() {
    return Optional.ofNullable(rollback);
  }

  /** Why the call did not succeed. A wait or a prune can fail though every object was applied. */
  public Optional<String> failure() {
    return Optional.of(failure).filter(text -> !text.isEmpty());
  }

  /** Whether nothing was stored, so that the actions are what would have happened. */
  public boolean isDryRun() {
    return dryRun;
  }

  /** What happened to each object: by stage, and within a stage in the order of the input. */
  public List<Change> changes() {
    return changes;
  }

  /** The changes with this action. */
  public List<Change> changes(Action action) {
    return changes.stream().filter(change -> change.action() == action).toList();
  }

  /** The objects that were left untouched because the apply stopped early. */
  public List<ObjectRef> notAttempted() {
    return notAttempted;
  }

  /**
   * Problems that did not stop the call, such as a kind that could not be checked before a prune.
   * The server's own warnings are in {@link Change#warnings()}.
   */
  public List<String> warnings() {
    return warnings;
  }

  /** The objects that the wait counted as ready only because nothing showed that they are not. */
  public List<ObjectRef> unverified() {
    return changes.stream().filter(Change::isUnverified).map(Change::ref).toList();
  }

  /** How many objects were created, configured or pruned. */
  public int changed() {
    return changes(Action.CREATED).size()
        + changes(Action.CONFIGURED).size()
        + changes(Action.PRUNED).size();
  }

  /** After a dry run, all the changes as one unified diff; empty if no content would change. */
  public String diff() {
    return changes.stream().map(Change::diff).collect(joining());
  }

  /** The counts in one line, as in {@code 3 created, 2 unchanged}. */
  public String summary() {
    StringJoiner counts = new StringJoiner(", ").setEmptyValue("no objects");
    for (Action action : Action.values()) {
      int count = changes(action).size();
      if (count > 0) {
        counts.add(count + " " + action);
      }
    }
    if (!notAttempted.isEmpty()) {
      counts.add(notAttempted.size() + " not attempted");
    }
    return counts + (dryRun ? " (dry run)" : "");
  }

  /** The report as one line of JSON, in the form that the manual describes. */
  public String toJson() {
    return Json.write(ReportJson.write(this));
  }

  /** A line for each change and warning, then the summary, and any failure that no line shows. */
  @Override
  public String toString() {
    return changes.stream().map(change -> change + "\n").collect(joining())
        + warnings.stream()
            .map(warning -> "warning: " + Printable.of(warning) + "\n")
            .collect(joining())
        + unverified().stream()
            .map(ref -> "unverified: " + Printable.of(ref.toString()) + "\n")
            .collect(joining())
        + summary()
        + (failure.isEmpty() || !changes(Action.FAILED).isEmpty() ? "" : "\nfailed: " + failure)
        + (rollback == null
            ? ""
            : rollback.toString().lines().map(line -> "\nrollback: " + line).collect(joining()));
  }
}
