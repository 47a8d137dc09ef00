package io.kubedyn.release.internal.render;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The numbers in a rendered chart that Go has printed badly, because of their type. */
final class Misprints {
  /**
   * How Go prints a float of a million or more, and any float under {@code %d}. A template may
   * replace the plus sign, which a label cannot hold.
   */
  private static final Pattern FLOAT =
      Pattern.compile("\\d(\\.\\d{1,17})?e[+_]\\d\\d|(?<=%!d\\(float64=-?)\\d{1,6}(?=\\))");

  private static final Pattern INTEGER = Pattern.compile("%!\\w\\(int64=");

  /** For the absolute value of each misprinted float, how often each field has it. */
  private final Map<Double, Map<String, Integer>> floats = new HashMap<>();

  private long integers;

  void findIn(String field, String text) {
    FLOAT
        .matcher(text)
        .results()
        .map(found -> Double.valueOf(found.group().replace('_', '+')))
        .forEach(
            size ->
                floats
                    .computeIfAbsent(size, unused -> new HashMap<>())
                    .merge(field, 1, Integer::sum));
    integers += INTEGER.matcher(text).results().count();
  }

  /** Whether a float of this absolute value is misprinted. */
  boolean has(double size) {
    return floats.containsKey(size);
  }

  /** Whether a field has that more often here than in the other. */
  boolean hasMoreThan(Misprints other, double size) {
    Map<String, Integer> others = other.floats.getOrDefault(size, Map.of());
    return floats.getOrDefault(size, Map.of()).entrySet().stream()
        .anyMatch(field -> field.getValue() > others.getOrDefault(field.getKey(), 0));
  }

  /** How often a format has got an integer that it does not take. */
  long integers() {
    return integers;
  }
}
