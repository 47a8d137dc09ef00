package io.kubedyn.release.internal.render;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.release.internal.record.Content;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Renders a chart so that the whole numbers which were set are printed whole.
 *
 * <p>Only {@code --set} gives Helm whole numbers, and its argument shows in the process list. A
 * file's numbers are floating point, so a template would print the tag 20240101 as 2.0240101e+07. A
 * number to which that happens is given as text instead.
 */
final class WholeNumbers {
  /** From here on, Go prints a number with an exponent. */
  private static final long LARGE = 1_000_000;

  /**
   * Errors say this, since their line numbers are those of Helm's output, and not of a template.
   */
  private static final String SOURCE = "rendered chart";

  private static final String BOTH_WAYS =
      "prints a large number in one place, and keeps it as a number in another";

  /** So many characters of a number are unlikely to be in a chart by chance. */
  private static final int DISTINCT_LENGTH = 7;

  private static final List<String> NO_SCHEMA = List.of("--skip-schema-validation");

  private final ChartSource chart;
  private final BiFunction<List<ChartValues.Assignment>, List<String>, JsonObject> record;

  /** {@code record} renders the chart with these assignments, and these flags for Helm. */
  WholeNumbers(
      ChartSource chart,
      BiFunction<List<ChartValues.Assignment>, List<String>, JsonObject> record) {
    this.chart = chart;
    this.record = record;
  }

  Content render() {
    List<BigDecimal> whole =
        chart.assignments().stream()
            .map(ChartValues.Assignment::value)
            .filter(value -> Json.integer(value).isPresent())
            .map(JsonElement::getAsBigDecimal)
            .toList();
    List<BigDecimal> large =
        whole.stream().filter(number -> number.abs().longValue() >= LARGE).toList();
    Optional<Content> asNumbers;
    try {
      asNumbers = Optional.of(new Content(record.apply(chart.assignments(), List.of()), SOURCE));
    } catch (InvalidInputException e) {
      if (large.isEmpty()) {
        throw e;
      }
      asNumbers = Optional.empty();
    }
    Content content = withoutMisprints(large, asNumbers);
    if (!whole.isEmpty() && content.count("%!d\\((float64|string)=") > 0) {
      throw notPrintable("prints a number with %d");
    }
    return content;
  }

  /**
   * @param asNumbers the rendering with the values as they were given, if Helm accepted those
   */
  private Content withoutMisprints(List<BigDecimal> large, Optional<Content> asNumbers) {
    List<BigDecimal> misprinted =
        large.stream()
            .filter(
                number ->
                    asNumbers.map(content -> content.count(misprint(number)) > 0).orElse(true))
            .toList();
    if (misprinted.isEmpty()) {
      return asNumbers.orElseThrow();
    }
    Content asText = withText(misprinted, asNumbers);
    // A template that keeps a value's type, as toJson does, must not get a string for a number.
    if (asNumbers.isPresent()
        && (misprinted.stream()
                .anyMatch(
                    number -> asText.count(quoted(number)) > asNumbers.get().count(quoted(number)))
            || dependsOnType(misprinted))) {
      throw notPrintable(BOTH_WAYS);
    }
    return asText;
  }

  private Content withText(List<BigDecimal> numbers, Optional<Content> asNumbers) {
    List<ChartValues.Assignment> asText =
        replacing(numbers, number -> new JsonPrimitive(number.toString()));
    try {
      return new Content(record.apply(asText, List.of()), SOURCE);
    } catch (InvalidInputException e) {
      // The chart's schema wants numbers, and has accepted them. So those are what is recorded.
      JsonObject values = asNumbers.orElseThrow(() -> e).values();
      try {
        JsonObject unchecked = record.apply(asText, NO_SCHEMA);
        unchecked.add("config", values);
        return new Content(unchecked, SOURCE);
      } catch (InvalidInputException needsNumber) {
        throw notPrintable(BOTH_WAYS);
      }
    }
  }

  /**
   * A small number prints the same as a number and as text, so any difference then comes from its
   * type. Lines that differ between two equal renderings are random, and are not compared.
   */
  private boolean dependsOnType(List<BigDecimal> numbers) {
    try {
      List<String> asNumber = linesWith(numbers, new JsonPrimitive(LARGE - 1));
      List<String> asText = linesWith(numbers, new JsonPrimitive(String.valueOf(LARGE - 1)));
      if (asNumber.equals(asText)) {
        return false;
      }
      Set<String> stable = new HashSet<>(asNumber);
      stable.retainAll(new HashSet<>(linesWith(numbers, new JsonPrimitive(LARGE - 1))));
      return asNumber.size() != asText.size() || !new HashSet<>(asText).containsAll(stable);
    } catch (InvalidInputException e) {
      return true; // Nothing shows that it does not.
    }
  }

  private List<String> linesWith(List<BigDecimal> numbers, JsonPrimitive value) {
    List<ChartValues.Assignment> assignments = replacing(numbers, number -> value);
    JsonObject rendered;
    try {
      rendered = record.apply(assignments, List.of());
    } catch (InvalidInputException e) {
      rendered = record.apply(assignments, NO_SCHEMA);
    }
    return Manifests.toYaml(new Content(rendered, SOURCE).objects()).lines().toList();
  }

  private List<ChartValues.Assignment> replacing(
      List<BigDecimal> numbers, Function<BigDecimal, JsonPrimitive> by) {
    return chart.assignments().stream()
        .map(
            set ->
                Json.integer(set.value()).isPresent()
                        && numbers.contains(set.value().getAsBigDecimal())
                    ? new ChartValues.Assignment(
                        set.path(), by.apply(set.value().getAsBigDecimal()))
                    : set)
        .toList();
  }

  private InvalidInputException notPrintable(String use) {
    return new InvalidInputException(
        chart.reference()
            + " "
            + use
            + ", which Helm can do only for a number on its command line, where kubedyn puts no values; "
            + "pass the value through int in the template");
  }

  /** Matches each quote before a number, in either form. JSON inside a string has several. */
  private static String quoted(BigDecimal number) {
    return "[\"'](?=[\\\\\"']{0,16}("
        + number
        + "|"
        + asPattern(withExponent(number))
        + ")\\\\*[\"'])";
  }

  /** A template may cut the text, so the start of a long one is enough. */
  private static String misprint(BigDecimal number) {
    String printed = withExponent(number);
    return "(?<![\\d.])"
        + asPattern(
            printed.indexOf('e') < DISTINCT_LENGTH
                ? printed
                : printed.substring(0, DISTINCT_LENGTH));
  }

  /** A template may replace the plus sign, which a label cannot hold. */
  private static String asPattern(String printed) {
    return printed.replace(".", "\\.").replace("+", "[-+_]");
  }

  private static String withExponent(BigDecimal number) {
    BigDecimal shortest = BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    return "%se+%02d".formatted(shortest.movePointLeft(exponent).toPlainString(), exponent);
  }
}
