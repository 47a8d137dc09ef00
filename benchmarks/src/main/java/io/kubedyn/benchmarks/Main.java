package io.kubedyn.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.annotation.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = "Runs every contender on the same work, in turn, and prints two Markdown tables.")
public final class Main implements Callable<Integer> {
  enum Scenario {
    APPLY,
    APPLY_DELAYED,
    APPLY_WARM,
    GET,
    BUNDLE,
    CHARTS,
    WAIT,
    SWEEP,
    SCALE,
    COST,
    OPERATOR,
    OPERATOR_SCALE,
    NODES
  }

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "SCENARIO",
      description = "Of ${COMPLETION-CANDIDATES}; all by default.")
  List<Scenario> scenarios = new ArrayList<>();

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description =
          "Of ${COMPLETION-CANDIDATES}; by default all but FABRIC8, which has one thread.")
  List<Contender> contenders = new ArrayList<>();

  @Option(
      names = "--runs",
      description = "How often each is measured; ${DEFAULT-VALUE} by default.")
  int runs = 3;

  @Option(names = "--objects", description = "How many ConfigMaps; ${DEFAULT-VALUE} by default.")
  int objects = 1000;

  @Option(
      names = "--bundle",
      paramLabel = "DIR",
      description = "The manifests to install, such as kube-prometheus's.")
  @Nullable
  Path bundle;

  @Option(
      names = "--chart",
      paramLabel = "NAMESPACE=FILE",
      description = "A rendered chart to install beside Helm. Repeats.")
  Map<String, Path> charts = new LinkedHashMap<>();

  @Option(
      names = "--jvm-flag",
      paramLabel = "FLAG",
      description = "For every Java contender; none by default.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (runs < 1 || objects < 2 || (bundle != null && !Files.exists(bundle))) {
      System.err.println(
          "--runs must be at least 1, --objects at least 2, and --bundle must exist");
      return CommandLine.ExitCode.USAGE;
    }
    Results results = new Results(System.err::println);
    Series series =
        new Series(
            contenders.isEmpty()
                ? EnumSet.complementOf(EnumSet.of(Contender.FABRIC8))
                : EnumSet.copyOf(contenders),
            runs,
            objects,
            jvmFlags,
            results);
    try {
      for (Scenario scenario : scenarios.isEmpty() ? List.of(Scenario.values()) : scenarios) {
        run(scenario, series);
      }
    } finally {
      // What was measured before a failure took minutes, and is still good.
      System.out.println(results.table() + "\n\n" + Targets.table(results, objects));
    }
    return 0;
  }

  private void run(Scenario scenario, Series series) throws IOException, InterruptedException {
    switch (scenario) {
      case APPLY -> Applying.cold(series, Network.LOOPBACK);
      case APPLY_DELAYED -> Applying.cold(series, Network.DELAYED);
      case APPLY_WARM -> Applying.warm(series);
      case GET -> Starting.run(series);
      case BUNDLE -> {
        if (bundle == null) {
          System.err.println("skipping the first install: no --bundle was given");
        } else {
          Installing.run(series, bundle);
        }
      }
      case CHARTS -> Charts.run(series, charts);
      case COST -> Costs.run(series.results());
      case OPERATOR -> Operating.run(series);
      case OPERATOR_SCALE -> Operating.atScale(series);
      case NODES -> NodeSpeed.run(series);
      case WAIT -> Waiting.run(series);
      case SWEEP -> Sweeping.run(series);
      case SCALE -> Scaling.run(series);
    }
  }
}
