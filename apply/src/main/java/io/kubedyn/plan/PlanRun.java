package io.kubedyn.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.apply.ApplySession;
import io.kubedyn.apply.internal.input.RuleCheck;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.plan.PhaseReport.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One call of {@link Plan#run}: the given values, the phases, the prune, and the report. */
final class PlanRun {
  final Targets targets;
  final Secrets secrets = new Secrets();
  Values values = Values.NONE;

  /** The targets for which some phase gave no objects. */
  final Map<String, ApplySession> emptied = new LinkedHashMap<>();

  private final Plan.Fields plan;
  private final Cluster base;
  private final List<PhaseRun> phases;
  private final Map<String, ApplyReport> pruned = new LinkedHashMap<>();

  /** What is under way, to begin the message of a failure. */
  private String step = "configuring the applier";

  PlanRun(Plan.Fields plan, Cluster base) {
    this.plan = plan;
    this.base = base;
    this.targets = new Targets(plan, base, secrets);
    this.phases = plan.phases.stream().map(phase -> new PhaseRun(this, phase)).toList();
  }

  PlanReport run() {
    try {
      targets.open();
      plan.values.forEach(this::compute);
      for (PhaseRun phase : phases) {
        step = phase.toString();
        phase.run();
      }
      if (unfinished().isEmpty()) {
        targets.sessions().forEach(this::prune);
      }
    } catch (Throwable thrown) {
      RuntimeException e = Failures.unchecked("its function threw", thrown);
      throw new PlanException(report(step + " failed: " + describe(e)), secrets.strikeFrom(e));
    } finally {
      targets.sessions().values().forEach(ApplySession::close);
    }
    return report("");
  }

  RuleCheck.Others objectsBeside(Phase phase) {
    List<Phase.Fields> others =
        plan.phases.stream()
            .filter(other -> !other.equals(phase))
            .map(other -> other.fields)
            .toList();
    return new RuleCheck.Others(
        others.stream().flatMap(other -> other.given.stream()).toList(),
        others.stream().anyMatch(other -> other.builds));
  }

  boolean isDryRun() {
    return targets.isDryRun();
  }

  /** The message of one of ours stands alone; any other needs its class. */
  static String describe(RuntimeException failure) {
    return failure instanceof KubeException
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }

  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancelledException("the plan was interrupted");
    }
  }

  private void compute(String name, Function<Cluster, String> value) {
    step = "computing the value \"" + name + "\"";
    try {
      values = values.with(name, requireNonNull(value.apply(base), "its function returned null"));
    } catch (NotFoundException
        | KindNotServedException
        | MissingValueException
        | ForbiddenException e) {
      // A user need not have the right to a value that no phase asks for.
      if (!isDryRun() && !(e instanceof ForbiddenException)) {
        throw e;
      }
      values = values.lacking(name, describe(e));
    }
  }

  private void prune(String address, ApplySession session) {
    step = "pruning in " + address;
    stopIfInterrupted();
    try {
      session
          .prune(targets.sessions().values())
          .filter(report -> !report.changes().isEmpty())
          .ifPresent(report -> pruned.put(address, report));
    } catch (ApplyException e) {
      pruned.put(address, e.report());
      throw e;
    }
  }

  /** The first phase whose objects may be unknown, so that a prune would take them for dropped. */
  private Optional<PhaseReport> unfinished() {
    return phases.stream()
        .map(PhaseRun::report)
        .filter(phase -> phase.outcome() != Outcome.DONE)
        .findFirst();
  }

  private PlanReport report(String failure) {
    String notPruned =
        unfinished()
            .filter(phase -> targets.prunes())
            .map(
                phase ->
                    "nothing is %s, as phase \"%s\" %s%s"
                        .formatted(
                            isDryRun() ? "previewed as pruned" : "pruned",
                            phase.name(),
                            phase.outcome() == Outcome.FAILED ? "" : "was ",
                            phase.outcome()))
            .orElseGet(
                () ->
                    emptied.entrySet().stream()
                        .filter(e -> e.getValue().group().isEmpty())
                        .map(e -> "nothing is pruned in " + e.getKey() + ", as its input is empty")
                        .collect(joining("; ")));
    return secrets.strikeFrom(
        new PlanReport(
            isDryRun(),
            phases.stream().map(PhaseRun::report).toList(),
            pruned,
            notPruned,
            failure));
  }
}
