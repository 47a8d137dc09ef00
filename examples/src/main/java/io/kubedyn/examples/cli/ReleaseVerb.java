package io.kubedyn.examples.cli;

import static java.util.stream.Collectors.joining;

import io.kubedyn.Kube;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.release.ReleaseStatus;
import io.kubedyn.release.Releases;
import io.kubedyn.release.Revision;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "release",
    description = "Deploy, inspect, roll back, test and uninstall Helm releases.",
    synopsisSubcommandLabel = "VERB",
    commandListHeading = "%nVerbs:%n")
final class ReleaseVerb {
  /** The options of the verbs that only read. */
  static final class Reading {
    @Mixin ClusterOptions cluster = new ClusterOptions();

    @Option(
        names = {"-o", "--output"},
        paramLabel = "FORMAT",
        description = "text (the default) or json.")
    ApplyVerb.Format format = ApplyVerb.Format.TEXT;
  }

  private final Terminal terminal;

  ReleaseVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(description = "List the releases.")
  void list(
      @Mixin Reading options,
      @Option(
              names = {"-A", "--all-namespaces"},
              description = "In every namespace.")
          boolean everywhere) {
    try (Kube kube = options.cluster.connect(terminal)) {
      Releases releases = Releases.on(kube.cluster());
      print(everywhere ? releases.listInAllNamespaces() : releases.list(), options);
    }
  }

  @Command(description = "List a release's revisions.")
  void history(@Parameters(paramLabel = "NAME") String name, @Mixin Reading options) {
    try (Kube kube = options.cluster.connect(terminal)) {
      print(Releases.on(kube.cluster()).named(name).history(), options);
    }
  }

  @Command(description = "Show a release's latest revision, and each member's drift and readiness.")
  void status(@Parameters(paramLabel = "NAME") String name, @Mixin Reading options) {
    try (Kube kube = options.cluster.connect(terminal)) {
      ReleaseStatus status = Releases.on(kube.cluster()).named(name).status();
      (options.format == ApplyVerb.Format.JSON ? status.toJson() : status.toString())
          .lines()
          .forEach(terminal::result);
    }
  }

  @Command(
      description = "Go back to a revision; by default to the last good one before the latest.")
  void rollback(
      @Parameters(paramLabel = "NAME") String name,
      @Parameters(paramLabel = "REVISION", arity = "0..1") @Nullable Integer revision,
      @Mixin ReleaseOptions options) {
    var unused =
        options.on(
            name,
            terminal,
            release ->
                terminal.reporting(
                    () -> revision == null ? release.rollback() : release.rollback(revision)));
  }

  @Command(description = "Run a release's test hooks.")
  void test(@Parameters(paramLabel = "NAME") String name, @Mixin ReleaseOptions options) {
    var unused = options.on(name, terminal, release -> terminal.reporting(release::test));
  }

  @Command(description = "Delete a release's objects and records.")
  void uninstall(@Parameters(paramLabel = "NAME") String name, @Mixin ReleaseOptions options) {
    Duration wait = options.wait;
    if (wait != null && wait.isZero()) {
      throw new InvalidInputException(
          "an uninstall always waits for what it deletes, so --wait cannot be 0");
    }
    var unused =
        options.on(
            name,
            terminal,
            release ->
                DeleteVerb.report(
                    terminal,
                    (wait == null ? release : release.applier(applier -> applier.timeout(wait)))
                        ::uninstall));
  }

  private void print(List<Revision> revisions, Reading options) {
    if (options.format == ApplyVerb.Format.JSON) {
      terminal.result(revisions.stream().map(Revision::toJson).collect(joining(",", "[", "]")));
      return;
    }
    new Table(terminal)
        .print(
            Stream.concat(
                    Stream.of(
                        List.of(
                            "NAMESPACE",
                            "NAME",
                            "REVISION",
                            "UPDATED",
                            "STATUS",
                            "CHART",
                            "DESCRIPTION")),
                    revisions.stream()
                        .map(
                            one ->
                                List.of(
                                    one.namespace(),
                                    one.name(),
                                    "" + one.number(),
                                    one.updated().toString(),
                                    one.status(),
                                    one.chart(),
                                    one.description())))
                .toList());
  }
}
