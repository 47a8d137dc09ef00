package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Exits as kubectl's diff does: 0 for no difference, 1 for some, and more for an error. */
@Command(
    name = "diff",
    description = "Show what an apply would change, as a unified diff.",
    exitCodeOnExecutionException = 2)
final class DiffVerb implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin FileOptions files = new FileOptions();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin ApplyOptions options = new ApplyOptions();

  DiffVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    List<KubeObject> objects = files.readAtLeastOne(terminal);
    try (Kube kube = cluster.connect(terminal)) {
      return print(options.applier(kube).dryRun().continueOnError().apply(objects)) ? 1 : 0;
    } catch (ApplyException e) {
      print(e.report());
      throw e;
    }
  }

  private boolean print(ApplyReport report) {
    report.diff().lines().forEach(terminal::result);
    report.changes().stream()
        .filter(change -> change.message().isPresent() || change.hook().isPresent())
        .forEach(change -> terminal.note(change.toString()));
    report.warnings().forEach(warning -> terminal.note("warning: " + warning));
    return !report.diff().isEmpty();
  }
}
