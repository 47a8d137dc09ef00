package io.kubedyn.apply;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.sweep.Gap;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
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
      Collection<String> warnings,
      String failure,
      @Nullable ApplyReport rollback) {
    this.rollback = rollback == null ? null : rollback.asRollback();
    this.failure = failure;
    this.dryRun = dryRun;
    this.changes = List.copyOf(changes);
    this.notAttempted = List.copyOf(notAttempted);
    this.warnings = warnings.stream().distinct().toList();
  }

  /** A report for a stub to return. {@link #fromJson} makes one with every detail. */
  public static ApplyReport of(List<Change> changes) {
    return new ApplyReport(false, changes, List.of(), List.of(), "", null);
  }

  /**
   * Runs one call, and makes its report from its journal. Throws {@link ApplyException} if the work
   * throws.
   */
  static ApplyReport ofCall(
      Cluster cluster, boolean dryRun, String name, String subject, Consumer<Journal> work) {
    Journal journal = new Journal(dryRun);
    return cluster
        .connection()
        .operations()
        .run(
            name,
            subject,
            () -> {
              try {
                work.accept(journal);
                return from(journal);
              } catch (KubeException e) {
                throw new ApplyException(from(journal), e);
              }
            });
  }

  static ApplyReport from(Journal journal) {
    List<Entry> entries = journal.entries();
    return new ApplyReport(
        journal.isDryRun(),
        entries.stream()
            .filter(entry -> entry.outcome() != Outcome.NOT_ATTEMPTED)
            .map(Change::new)
            .toList(),
        entries.stream()
            .filter(entry -> entry.outcome() == Outcome.NOT_ATTEMPTED)
            .map(Entry::ref)
            .toList(),
        Stream.concat(journal.warnings().stream(), Gap.describe(journal.gaps()).stream()).toList(),
        journal.firstFailure().map(KubeException::getMessage).orElse(""),
        journal.rollback().map(ApplyReport::from).orElse(null));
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

  private ApplyReport asRollback() {
    return new ApplyReport(
        dryRun,
        changes.stream().map(change -> new Change(change.entry.with(Entry.Flag.UNDONE))).toList(),
        notAttempted,
        warnings,
        failure,
        null);
  }

  ApplyReport endedBy(String failure) {
    return new ApplyReport(dryRun, changes, notAttempted, warnings, failure, rollback);
  }

  /**
   * What {@link Applier#rollbackOnFailure()} did after the failure: objects that were put back have
   * the action configured, those deleted have pruned, and what was not undone is skipped or failed,
   * with the reason.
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
    return changes.stream()
        .filter(change -> change.entry.is(Entry.Flag.UNVERIFIED))
        .map(Change::ref)
        .toList();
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

  /** The counts in one line, as in {@code 3 created, 2 unchanged (1 unverified)}. */
  public String summary() {
    StringJoiner counts = new StringJoiner(", ").setEmptyValue("no objects");
    changes.stream()
        .sorted(Comparator.comparing(Change::action))
        .collect(groupingBy(Change::verb, LinkedHashMap::new, counting()))
        .forEach((verb, count) -> counts.add(count + " " + verb));
    if (!notAttempted.isEmpty()) {
      counts.add(notAttempted.size() + " not attempted");
    }
    return counts
        + (unverified().isEmpty() ? "" : " (" + unverified().size() + " unverified)")
        + (dryRun ? " (dry run)" : "");
  }

  /** The report as one line of JSON, in the form that the manual describes. */
  public String toJson() {
    return Json.write(ReportJson.write(this));
  }

  /**
   * A line for each change and warning, then the summary, any failure that no line shows, and any
   * rollback.
   */
  @Override
  public String toString() {
    return lines()
        + summary()
        + hiddenFailure().map(text -> "\n" + text).orElse("")
        + (rollback == null ? "" : "\n" + rollback.describeRollback());
  }

  private String lines() {
    return Stream.of(
            changes.stream().map(Change::toString),
            warnings.stream().map(warning -> "warning: " + Printable.of(warning)),
            unverified().stream().map(ref -> "unverified: " + Printable.of(ref.toString())))
        .flatMap(part -> part)
        .map(line -> line + "\n")
        .collect(joining());
  }

  private Optional<String> hiddenFailure() {
    return failure()
        .filter(text -> changes(Action.FAILED).isEmpty())
        .map(text -> "failed: " + text);
  }

  private String describeRollback() {
    // What a hook did is never undone, and does not count.
    boolean isComplete =
        failure.isEmpty()
            && notAttempted.isEmpty()
            && changes.stream()
                .noneMatch(
                    change ->
                        change.action() == Action.FAILED
                            || (change.action() == Action.SKIPPED && change.hook().isEmpty()));
    return (lines()
            + hiddenFailure().map(text -> text + "\n").orElse("")
            + (isComplete ? "complete, " : "incomplete, ")
            + summary())
        .lines()
        .map(line -> "rollback: " + line)
        .collect(joining("\n"));
  }
}
