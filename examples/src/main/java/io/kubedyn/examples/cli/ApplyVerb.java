package io.kubedyn.examples.cli;

import static java.util.Objects.requireNonNull;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.readiness.Readiness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "apply", description = "Apply manifests, in any order, by server-side apply.")
final class ApplyVerb implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  private final Terminal terminal;

  @Mixin FileOptions files = new FileOptions();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin ApplyOptions options = new ApplyOptions();

  @Option(names = "--dry-run", description = "Have the server check everything, and store nothing.")
  boolean dryRun;

  @Option(names = "--continue-on-error", description = "Continue after an object fails.")
  boolean continueOnError;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "The format of the report: text (the default) or json.")
  Format format = Format.TEXT;

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "Wait this long, such as 5m, for every object to be ready.")
  @Nullable
  Duration wait;

  @Mixin CatalogueOptions catalogue = new CatalogueOptions();

  @Option(
      names = "--fail-fast",
      description = "End the wait once a workload's new pods keep crashing or cannot start.")
  boolean failFast;

  @Option(
      names = "--show-logs",
      description = "Explain a failed wait with the crashed container's last 20 log lines.")
  boolean showLogs;

  @Option(
      names = "--rollback-on-failure",
      description = "Undo the apply if it or the wait fails, or a signal ends it.")
  boolean rollback;

  @Option(
      names = "--as-reviewed",
      paramLabel = "REPORT.json",
      description = "Refuse to do anything that this saved dry run does not show.")
  @Nullable
  Path reviewed;

  @Option(
      names = "--review-key-file",
      paramLabel = "FILE",
      description = "A secret of your own, with which a review covers the values of Secrets.")
  @Nullable
  Path reviewKey;

  @Spec @Nullable CommandSpec spec;

  ApplyVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (wait == null && (failFast || showLogs)) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(), "--fail-fast and --show-logs need --wait");
    }
    try (ConnectedInput input = ConnectedInput.read(files, cluster, terminal)) {
      Kube kube = input.kube();
      List<KubeObject> objects = input.objects();
      return CtrlC.interrupts(() -> applyAndReport(applier(kube), objects));
    }
  }

  private Applier applier(Kube kube) {
    Applier applier = options.applier(kube).onProgress(terminal::show);
    if (wait != null) {
      applier = applier.awaitReady(wait);
    }
    if (!catalogue.files.isEmpty()) {
      applier = applier.readiness(catalogue.addTo(Readiness.standard()));
    }
    if (failFast) {
      applier = applier.waiting(waiter -> waiter.failingFast(Duration.ofSeconds(30)));
    }
    if (showLogs) {
      applier = applier.waiting(waiter -> waiter.showingLogs(20));
    }
    if (rollback) {
      applier = applier.rollbackOnInterrupt();
    }
    if (reviewed != null) {
      applier = applier.asReviewed(read(reviewed));
    }
    if (reviewKey != null) {
      try {
        applier = applier.reviewKey(Files.readString(reviewKey).strip());
      } catch (IOException e) {
        throw new InvalidInputException("cannot read the review key: " + e, e);
      }
    }
    if (dryRun) {
      applier = applier.dryRun();
    }
    return continueOnError ? applier.continueOnError() : applier;
  }

  private static ApplyReport read(Path report) {
    try {
      return ApplyReport.fromJson(Files.readString(report));
    } catch (IOException | InvalidInputException e) {
      throw new InvalidInputException(
          "cannot read "
              + report
              + ", which must be the UTF-8 output of --dry-run -o json: "
              + (e instanceof IOException ? e : e.getMessage()),
          e);
    }
  }

  private int applyAndReport(Applier applier, List<KubeObject> objects) {
    try {
      print(applier.apply(objects));
      return ExitCode.OK;
    } catch (ApplyException e) {
      print(e.report());
      terminal.error(String.valueOf(e.getMessage()));
      return ExitCode.SOFTWARE;
    }
  }

  private void print(ApplyReport report) {
    if (format == Format.JSON) {
      terminal.result(report.toJson());
    } else {
      terminal.report(report);
    }
  }
}
