package io.kubedyn.plan;

import static java.util.stream.Collectors.joining;

import io.kubedyn.apply.ApplyReport;
import io.kubedyn.apply.Change;
import io.kubedyn.core.internal.text.Printable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** What one {@link Phase} did, as far as it got. */
public final class PhaseReport {
  /** How a phase ended. More may be added. */
  public enum Outcome {
    /** It ran to its end. A best-effort wait, or one of a dry run, may still be unmet. */
    DONE,
    /** A dry run could not evaluate it, because a value, target, kind or permission was missing. */
    NOT_EVALUATED,
    FAILED,
    /** The plan failed before it. */
    NOT_STARTED;

    /** In lower case, as in {@code not evaluated}. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  private final String name;
  private final Outcome outcome;
  private final String reason;
  private final String target;
  @Nullable private final ApplyReport applied;
  private final List<WaitResult> waits;

  PhaseReport(
      String name,
      Outcome outcome,
      String reason,
      String target,
      @Nullable ApplyReport applied,
      List<WaitResult> waits) {
    this.name = name;
    this.outcome = outcome;
    this.reason = reason;
    this.target = target;
    this.applied = applied;
    this.waits = List.copyOf(waits);
  }

  /** The name that the phase was given. */
  public String name() {
    return name;
  }

  /** How the phase ended. */
  public Outcome outcome() {
    return outcome;
  }

  /** Why the phase failed or was not evaluated. */
  public Optional<String> reason() {
    return Optional.of(reason).filter(text -> !text.isEmpty());
  }

  /** The address of the phase's target; empty if the phase never used it. */
  public Optional<String> target() {
    return Optional.of(target).filter(text -> !text.isEmpty());
  }

  /** The report on the phase's objects; empty if it has none, or stopped before them. */
  public Optional<ApplyReport> applied() {
    return Optional.ofNullable(applied);
  }

  /** What happened to each object, the unchanged ones too. */
  public List<Change> changes() {
    return applied().map(ApplyReport::changes).orElse(List.of());
  }

  /** The waits that began, in order. */
  public List<WaitResult> waits() {
    return waits;
  }

  /** How many objects were created or configured. */
  int changed() {
    return applied().map(ApplyReport::changed).orElse(0);
  }

  /** The outcome, then a line for each wait and object. */
  @Override
  public String toString() {
    Stream<?> steps =
        Stream.of(
                waits.stream().filter(WaitResult::isBefore).toList(),
                changes(),
                applied().stream()
                    .flatMap(report -> report.warnings().stream())
                    .map(warning -> "warning: " + Printable.of(warning))
                    .toList(),
                waits.stream().filter(wait -> !wait.isBefore()).toList())
            .flatMap(List::stream);
    return ("phase " + name + ": " + outcome + reason().map(text -> ": " + text).orElse(""))
            .replace("\n", "\n    ")
        + steps.map(step -> "\n  " + step.toString().replace("\n", "\n    ")).collect(joining());
  }
}
