package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.resource.Resource;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "drain", description = "Mark a node unschedulable, and evict its pods.")
final class DrainVerb implements Runnable {
  private final Terminal terminal;

  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Parameters(paramLabel = "NODE")
  String name = "";

  @Option(names = "--dry-run", description = "Have the server check it, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--allow-data-loss",
      description = "Also evict pods that have no controller, or an emptyDir.")
  boolean allowDataLoss;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to try; 10m by default.")
  Duration timeout = Duration.ofMinutes(10);

  DrainVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (Kube kube = cluster.connect(terminal)) {
      Resource node = kube.resources("nodes").named(name);
      (dryRun ? node.dryRun() : node)
          .drain(timeout, pod -> allowDataLoss)
          .toString()
          .lines()
          .forEach(terminal::result);
    } catch (DeleteException e) {
      e.report().toString().lines().map(Flags::named).forEach(terminal::result);
      throw e;
    }
  }
}
