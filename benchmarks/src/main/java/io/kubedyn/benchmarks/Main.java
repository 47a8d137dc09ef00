package io.kubedyn.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = "Runs every contender on the same work, in turn, and prints two Markdown tables.")
public final class Main implements Callable<Integer> {
  enum Scenario {
    CHARTS,
    RELEASE,
    APPLY,
    APPLY_WARM,
    GET,
    WAIT,
    SWEEP,
    SCALE,
    STREAM,
    COST,
    OPERATOR,
    OPERATOR_SCALE,
    NODES
  }

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "SCENARIO",
      description =
          "Of ${COMPLETION-CANDIDATES}; by default all but the two for operators, which take two and four minutes.")
  List<Scenario> scenarios = new ArrayList<>();

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description = "Of ${COMPLETION-CANDIDATES}; all by default.")
  List<Contender> contenders = new ArrayList<>();

  @Option(
      names = "--runs",
      description = "How often each is measured; ${DEFAULT-VALUE} by default.")
  int runs = 3;

  @Option(names = "--objects", description = "How many ConfigMaps; ${DEFAULT-VALUE} by default.")
  int objects = 1000;

  @Option(
      names = "--networks",
      split = ",",
      paramLabel = "NETWORK",
      description = "Of ${COMPLETION-CANDIDATES}; both by default.")
  List<Network> networks = new ArrayList<>();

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
    if (runs < 1 || objects < 2) {
      System.err.println("--runs must be at least 1, and --objects at least 2");
      return CommandLine.ExitCode.USAGE;
    }
    Results results = new Results(System.err::println);
    Series series =
        new Series(
            contenders.isEmpty() ? EnumSet.allOf(Contender.class) : EnumSet.copyOf(contenders),
            networks.isEmpty() ? List.of(Network.values()) : networks,
            runs,
            objects,
            jvmFlags,
            results);
    try {
      Set<Scenario> chosen =
          scenarios.isEmpty()
              ? EnumSet.complementOf(EnumSet.of(Scenario.OPERATOR, Scenario.OPERATOR_SCALE))
              : EnumSet.copyOf(scenarios);
      runCharts(chosen, series);
      for (Scenario scenario : chosen) {
        run(scenario, series);
      }
    } finally {
      // What was measured before a failure took minutes, and is still good.
      System.out.println(results.table() + "\n\n" + results.figures());
    }
    return 0;
  }

  /** These two share their warm JVMs. */
  private void runCharts(Set<Scenario> chosen, Series series)
      throws IOException, InterruptedException {
    if (!chosen.contains(Scenario.CHARTS) && !chosen.contains(Scenario.RELEASE)) {
      return;
    }
    if (charts.isEmpty()) {
      System.err.println("skipping the charts and the release: no --chart was given");
      return;
    }
    try (Charts run = new Charts(series)) {
      run.warmUp(charts);
      if (chosen.contains(Scenario.CHARTS)) {
        run.installs();
      }
      if (chosen.contains(Scenario.RELEASE)) {
        run.lifeOfARelease();
      }
    }
  }

  private void run(Scenario scenario, Series series) throws IOException, InterruptedException {
    switch (scenario) {
      case APPLY -> {
        for (Network network : series.networks()) {
          Applying.cold(series, network);
        }
      }
      case APPLY_WARM -> Applying.warm(series);
      case GET -> Starting.run(series);
      case CHARTS, RELEASE -> {}
      case STREAM -> Scaling.stream(series);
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
