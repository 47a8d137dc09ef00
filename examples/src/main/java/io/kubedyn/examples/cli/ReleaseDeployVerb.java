package io.kubedyn.examples.cli;

import static java.util.Objects.requireNonNull;

import io.kubedyn.apply.Applier;
import io.kubedyn.apply.OwnershipPolicy;
import io.kubedyn.core.KubeObject;
import io.kubedyn.release.Chart;
import io.kubedyn.release.Release;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "deploy",
    description = "Install or upgrade a release, from manifests or from a chart.")
final class ReleaseDeployVerb implements Runnable {
  private final Terminal terminal;

  @Spec @Nullable CommandSpec spec;

  @Parameters(paramLabel = "NAME")
  String name = "";

  @Mixin ReleaseOptions options = new ReleaseOptions();

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      converter = FileOptions.NonEmptyPath.class,
      description = "Manifests. Can be repeated.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--chart",
      paramLabel = "CHART",
      description = "A folder, an archive, or a reference that Helm takes.")
  @Nullable
  String chart;

  @Option(
      names = "--version",
      paramLabel = "VERSION",
      description = "The version of a chart in a repository.")
  String version = "";

  @Option(
      names = "--values",
      paramLabel = "FILE",
      description = "A file of values. Can be repeated.")
  List<Path> values = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "K=V",
      description = "Values, as for Helm. Can be repeated.")
  List<String> assignments = new ArrayList<>();

  @Option(
      names = "--rollback-on-failure",
      description = "Go back to the last good revision if the deploy fails, or a signal ends it.")
  boolean rollback;

  @Option(
      names = "--adopt",
      description =
          "Take objects over from sets, from other releases, and from whoever created them.")
  boolean adopt;

  ReleaseDeployVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if ((chart == null) == paths.isEmpty()
        || (chart == null && !(values.isEmpty() && assignments.isEmpty() && version.isEmpty()))) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          "give either -f PATH, or --chart CHART with its values");
    }
    var unused =
        options.on(
            name,
            terminal,
            given -> {
              Release release = rollback ? given.applier(Applier::rollbackOnInterrupt) : given;
              Release adopting =
                  adopt
                      ? release.applier(applier -> applier.ownership(OwnershipPolicy.adopt()))
                      : release;
              return terminal.reporting(
                  () ->
                      chart == null ? adopting.deploy(manifests()) : adopting.deploy(chart(chart)));
            });
  }

  private List<KubeObject> manifests() {
    FileOptions files = new FileOptions();
    files.paths = paths;
    return files.readAtLeastOne(terminal);
  }

  private Chart chart(String reference) {
    Chart result = Chart.of(reference).version(version);
    for (Path file : values) {
      result = result.values(file);
    }
    for (String assignment : assignments) {
      result = result.set(assignment);
    }
    return result;
  }
}
