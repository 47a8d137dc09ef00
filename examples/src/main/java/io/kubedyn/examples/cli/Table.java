package io.kubedyn.examples.cli;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints objects in aligned columns. */
final class Table {
  private static final List<String> HEADINGS = List.of("NAMESPACE", "KIND", "NAME", "STATE", "AGE");

  private final Terminal terminal;

  Table(Terminal terminal) {
    this.terminal = terminal;
  }

  void print(List<KubeObject> objects, Readiness readiness) {
    List<List<String>> rows =
        Stream.concat(
                Stream.of(HEADINGS),
                objects.stream()
                    .map(
                        object ->
                            List.of(
                                object.namespace().orElse("-"),
                                object.kind(),
                                object.name(),
                                state(readiness.assess(object)),
                                age(object))))
            .toList();
    if (rows.size() == 1) {
      terminal.note("no objects");
      return;
    }
    print(rows);
  }

  /** The first row holds the headings. */
  void print(List<List<String>> rows) {
    String layout =
        IntStream.range(0, rows.get(0).size())
            .mapToObj(
                column ->
                    "%-"
                        + rows.stream()
                            .mapToInt(row -> row.get(column).length())
                            .max()
                            .orElseThrow()
                        + "s")
            .collect(joining("   "));
    rows.forEach(row -> terminal.result(layout.formatted(row.toArray()).stripTrailing()));
  }

  /** Without a space, so that the columns can still be split. */
  private static String state(Assessment assessment) {
    return assessment.state() + (assessment.isUnverified() ? ",Unverified" : "");
  }

  private static String age(KubeObject object) {
    return object
        .string("metadata.creationTimestamp")
        .map(
            created -> {
              Duration age = Duration.between(Instant.parse(created), Instant.now());
              if (age.toHours() >= 2) {
                return age.toDays() >= 2 ? age.toDays() + "d" : age.toHours() + "h";
              }
              return age.toMinutes() >= 2
                  ? age.toMinutes() + "m"
                  : Math.max(0, age.toSeconds()) + "s";
            })
        .orElse("-");
  }
}
