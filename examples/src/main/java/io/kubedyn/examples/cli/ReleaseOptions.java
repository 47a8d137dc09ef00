package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.release.Release;
import io.kubedyn.release.Releases;
import java.time.Duration;
import java.util.function.Function;
import javax.annotation.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the verbs that change a release. */
final class ReleaseOptions {
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description =
          "Wait this long for the objects and for each hook; 5m by default. With 0, do not wait for the objects. For an uninstall, the time for all of it; 10m by default.")
  @Nullable
  Duration wait;

  @Option(names = "--dry-run", description = "Show what would happen, and store nothing.")
  boolean dryRun;

  @Option(names = "--no-hooks", description = "Skip the hooks.")
  boolean noHooks;

  @Option(names = "--logs", description = "Show the hooks' logs as they run.")
  boolean logs;

  @Option(names = "--force-conflicts", description = "Take over fields that other managers own.")
  boolean force;

  @Option(
      names = "--allow-data-loss",
      description = "Also delete Namespaces, CRDs, claims and volumes.")
  boolean allowDataLoss;

  @Option(
      names = "--abandoned-after",
      paramLabel = "DURATION",
      description = "Take a pending run of Helm for dead after this long; 1h by default.")
  @Nullable
  Duration abandonedAfter;

  /** Runs work on a release. A signal interrupts it. */
  <T> T on(String name, Terminal terminal, Function<Release, T> work) {
    try (Kube kube = cluster.connect(terminal)) {
      Release release =
          Releases.on(kube.cluster())
              .named(name)
              .applier(applier -> configured(applier.onProgress(terminal::show)));
      release = wait != null && wait.isZero() ? release.withoutWaiting() : release;
      Release chosen = abandonedAfter == null ? release : release.abandonedAfter(abandonedAfter);
      return CtrlC.interrupts(() -> work.apply(chosen));
    }
  }

  private Applier configured(Applier given) {
    Applier applier = wait == null || wait.isZero() ? given : given.awaitReady(wait);
    applier = dryRun ? applier.dryRun() : applier;
    applier = noHooks ? applier.withoutHooks() : applier;
    applier = logs ? applier.followHookLogs() : applier;
    applier = force ? applier.force() : applier;
    return allowDataLoss ? applier.allowDataLoss() : applier;
  }
}
