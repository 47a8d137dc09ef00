package io.kubedyn.benchmarks;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Holds the results against the project's targets. One whose rows were not run is left out. */
final class Targets {
  private final Results results;
  private final List<String> lines =
      new ArrayList<>(List.of("| target | limit | measured | |", "| --- | --- | --- | --- |"));

  private Targets(Results results) {
    this.results = results;
  }

  static String table(Results results, int objects) {
    String delayed = Network.DELAYED.suffix;
    Targets targets = new Targets(results);
    targets.againstJavaPeers(Row.CREATE, 0.7);
    targets.count(Row.CREATE, "requests", Sample::requests, objects + 15);
    targets.against(Row.CREATE, Contender.FLOOR, 1.1);
    targets.against(Row.CREATE + Row.WARM, Contender.FLOOR, 1.1);
    targets.against(Row.CREATE + delayed, Contender.KUBECTL, 1 / 4.0);
    targets.count(Row.AGAIN, "requests", Sample::requests, 10);
    targets.count(Row.AGAIN, "writes", Sample::writes, 0);
    targets.againstJavaPeers(Row.AGAIN, 0.4);
    targets.against(Row.AGAIN + delayed, Contender.KUBECTL, 1 / 8.0);
    targets.against(Row.GET, Contender.OFFICIAL, 1);
    targets.against(Row.GET, Contender.FLOOR, 1.1);
    for (String row : results.rows()) {
      if (row.startsWith(Row.CHART)) {
        targets.against(row, Contender.HELM, row.endsWith(delayed) ? 1.0 : 1.3);
      } else if (row.startsWith(Row.CHART_AGAIN)) {
        targets.against(row, Contender.HELM, row.endsWith(delayed) ? 0.5 : 0.7);
      }
    }
    targets.against(Row.BUNDLE, Contender.KUBECTL, 1);
    targets.count(Row.WAIT, "requests", Sample::requests, 6);
    targets.against(Row.WAIT, Contender.FLOOR, 1.2);
    targets.count(Row.SWEEP, "discovery requests", Sample::discoveries, 2);
    targets.against(Row.SWEEP + delayed, Contender.KUBECTL, 1 / 4.0);
    targets.againstATenth(Row.STREAM_ALL, Row.STREAM_TENTH);
    targets.againstATenth(Row.APPLY_ALL, Row.APPLY_TENTH);
    targets.againstATenth(Row.STREAM_ALL + Row.WARM, Row.STREAM_TENTH + Row.WARM);
    targets.againstATenth(Row.APPLY_ALL + Row.WARM, Row.APPLY_TENTH + Row.WARM);
    results
        .figures()
        .forEach(figure -> targets.add(figure.name(), figure.limit(), figure.measured()));
    return String.join("\n", targets.lines);
  }

  private void against(String row, Contender other, double limit) {
    ratio(row, other.label, results.median(row, other), limit);
  }

  private void againstJavaPeers(String row, double limit) {
    ratio(
        row,
        "the fastest Java peer",
        Stream.of(Contender.values())
            .filter(Contender::isJavaPeer)
            .flatMap(peer -> results.median(row, peer).stream())
            .min(Comparator.comparingDouble(Sample::seconds)),
        limit);
  }

  private void againstATenth(String row, String tenth) {
    ratio(row, "a tenth of the work", results.median(tenth, Contender.KUBEDYN), 12);
  }

  private void ratio(String row, String reference, Optional<Sample> theirs, double limit) {
    results
        .median(row, Contender.KUBEDYN)
        .flatMap(ours -> theirs.map(sample -> ours.seconds() / sample.seconds()))
        .ifPresent(ratio -> add(row + ": time against " + reference, limit, ratio));
  }

  private void count(String row, String what, ToLongFunction<Sample> figure, int limit) {
    results
        .median(row, Contender.KUBEDYN)
        .ifPresent(ours -> add(row + ": " + what, limit, (double) figure.applyAsLong(ours)));
  }

  private void add(String target, double limit, double measured) {
    DecimalFormat number =
        new DecimalFormat("0.###", DecimalFormatSymbols.getInstance(Locale.ROOT));
    lines.add(
        "| "
            + String.join(
                " | ",
                target,
                number.format(limit),
                number.format(measured),
                measured <= limit ? "met" : "**missed**")
            + " |");
  }
}
