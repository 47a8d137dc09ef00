package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.resource.Resource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "restart", description = "Have a workload replace its pods.")
final class RestartVerb implements Runnable {
  private final Terminal terminal;

  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin TargetOptions target = new TargetOptions();

  @Option(names = "--dry-run", description = "Have the server check it, and change nothing.")
  boolean dryRun;

  RestartVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (Kube kube = cluster.connect(terminal)) {
      Resource workload = target.in(kube);
      terminal.result(
          (dryRun ? workload.dryRun() : workload).restart().ref()
              + " restarted"
              + (dryRun ? " (dry run)" : ""));
    }
  }
}
