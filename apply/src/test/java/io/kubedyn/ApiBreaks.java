package io.kubedyn;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares two records of the public API. */
final class ApiBreaks {
  private ApiBreaks() {}

  /** What would stop a program that was written against the earlier one. */
  static List<String> between(List<String> earlier, List<String> later) {
    Set<String> types = earlier.stream().map(ApiBreaks::typeOf).collect(Collectors.toSet());
    return Stream.concat(
            earlier.stream().filter(line -> !later.contains(line)).map(line -> "lost " + line),
            later.stream()
                .filter(
                    line ->
                        line.contains("): abstract ")
                            && types.contains(typeOf(line))
                            && !earlier.contains(line))
                .map(line -> "users' classes must now implement " + line))
        .toList();
  }

  private static String typeOf(String line) {
    return line.split("[#:<]", 2)[0];
  }
}
