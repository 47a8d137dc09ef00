package io.kubedyn.examples.cli;

import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Print whether each object is ready, and why. Needs no cluster.")
final class StatusVerb implements Runnable {
  enum Rules {
    STANDARD,
    KSTATUS,
    STRICT
  }

  private final Terminal terminal;

  @Mixin FileOptions files = new FileOptions();
  @Mixin ClusterOptions ignored = new ClusterOptions();

  @Option(
      names = "--rules",
      paramLabel = "standard|kstatus|strict",
      description = "The readiness rules; standard by default.")
  Rules rules = Rules.STANDARD;

  @Mixin CatalogueOptions catalogue = new CatalogueOptions();

  StatusVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    List<KubeObject> objects = files.read(terminal);
    Readiness readiness =
        (switch (rules) {
              case STANDARD -> Readiness.standard();
              case KSTATUS -> Readiness.kstatus();
              case STRICT -> Readiness.strict();
            })
            .withCrds(objects);
    readiness = catalogue.addTo(readiness);
    for (KubeObject object : objects) {
      Assessment assessment = readiness.assess(object);
      terminal.result(assessment.state().toString(), object.ref().toString(), assessment.reason());
    }
  }
}
