package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.core.rest.LogOptions;
import java.time.Duration;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "logs", description = "Print the log of a pod, a Job or a workload.")
final class LogsVerb implements Runnable {
  private final Terminal terminal;

  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin TargetOptions target = new TargetOptions();

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until it ends.")
  boolean follow;

  @Option(
      names = {"-c", "--container"},
      paramLabel = "NAME",
      description = "The container, if not the default one.")
  @Nullable
  String container;

  @Option(
      names = {"-p", "--previous"},
      description = "Print the run before the last restart.")
  boolean previous;

  @Option(
      names = "--tail",
      paramLabel = "LINES",
      description = "Begin this many lines from the end.")
  int tail = -1;

  @Option(names = "--since", paramLabel = "DURATION", description = "Begin this long ago.")
  Duration since = Duration.ZERO;

  LogsVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    LogOptions options = LogOptions.defaults();
    options = follow ? options.follow() : options;
    options = container == null ? options : options.container(container);
    options = previous ? options.previous() : options;
    options = tail < 0 ? options : options.tailLines(tail);
    options = since.isZero() ? options : options.since(since);
    try (Kube kube = cluster.connect(terminal);
        Stream<String> lines = target.in(kube).logLines(options)) {
      lines
          .takeWhile(line -> !terminal.lostResults())
          .forEach(line -> terminal.result(line.split("\t", -1)));
    }
  }
}
