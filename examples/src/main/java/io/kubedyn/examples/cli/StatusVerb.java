package io.kubedyn.examples.cli;

import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Print whether each object is ready, and why. Offline.")
final class StatusVerb implements Runnable {
  enum Rules {
    STANDARD,
    KSTATUS
  }

  private final Terminal terminal;

  @Mixin FileOptions files = new FileOptions();
  @Mixin ClusterOptions ignored = new ClusterOptions();

  @Option(
      names = "--rules",
      paramLabel = "standard|kstatus",
      description = "The rules to judge by; standard by default.")
  Rules rules = Rules.STANDARD;

  StatusVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Readiness readiness = rules == Rules.KSTATUS ? Readiness.kstatus() : Readiness.standard();
    for (KubeObject object : files.read(terminal)) {
      Assessment assessment = readiness.assess(object);
      terminal.result(assessment.state().toString(), object.ref().toString(), assessment.reason());
    }
  }
}
