package io.kubedyn.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The samples of a run, by row and contender. */
final class Results {
  private final Map<String, Map<Contender, List<Sample>>> rows = new LinkedHashMap<>();
  private final Consumer<String> progress;
  private final List<Figure> figures = new ArrayList<>();

  /** A number that only kubedyn has. */
  record Figure(String name, double measured) {}

  Results(Consumer<String> progress) {
    this.progress = progress;
  }

  void add(String row, Contender contender, Sample sample) {
    rows.computeIfAbsent(row, unused -> new EnumMap<>(Contender.class))
        .computeIfAbsent(contender, unused -> new ArrayList<>())
        .add(sample);
    progress.accept(row + ": " + contender.label + " " + time(sample.seconds()));
  }

  void add(Figure figure) {
    figures.add(figure);
    progress.accept(figure.name() + ": " + figure.measured());
  }

  /** A Markdown table. */
  String figures() {
    return figures.stream()
        .map(
            figure ->
                String.format(Locale.ROOT, "\n| %s | %.1f |", figure.name(), figure.measured()))
        .collect(joining("", "| figure | value |\n| --- | --- |", ""));
  }

  Optional<Sample> median(String row, Contender contender) {
    return Optional.ofNullable(rows.getOrDefault(row, Map.of()).get(contender)).map(Sample::median);
  }

  /** A Markdown table whose cells hold time, its ratio to kubedyn's, requests and peak memory. */
  String table() {
    return Stream.concat(
            Stream.of(line("work", contender -> contender.label), line("---", contender -> "---")),
            rows.keySet().stream().map(row -> line(row, contender -> cell(row, contender))))
        .collect(joining("\n"));
  }

  private String line(String first, Function<Contender, String> cell) {
    return Stream.of(Contender.values())
        .filter(contender -> rows.values().stream().anyMatch(row -> row.containsKey(contender)))
        .map(cell)
        .collect(joining(" | ", "| " + first + " | ", " |"));
  }

  private String cell(String row, Contender contender) {
    Optional<Sample> ours =
        median(row, Contender.KUBEDYN).filter(unused -> contender != Contender.KUBEDYN);
    return median(row, contender)
        .map(
            sample ->
                String.format(
                    Locale.ROOT,
                    "%s%s, %d req, %d MB",
                    time(sample.seconds()),
                    ours.map(
                            base ->
                                String.format(
                                    Locale.ROOT, " (%.2fx)", sample.seconds() / base.seconds()))
                        .orElse(""),
                    sample.requests(),
                    sample.peakMegabytes()))
        .orElse("");
  }

  private static String time(double seconds) {
    return seconds < 0.1
        ? String.format(Locale.ROOT, "%.1f ms", seconds * 1000)
        : String.format(Locale.ROOT, "%.2f s", seconds);
  }
}
