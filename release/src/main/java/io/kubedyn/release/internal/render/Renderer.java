package io.kubedyn.release.internal.render;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.release.internal.record.Content;
import io.kubedyn.release.internal.record.History;
import io.kubedyn.release.internal.record.ReleaseRecord;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Has Helm render a chart as the next revision of a release. For one use. */
public final class Renderer {

  /** From here on, Go prints a number with an exponent. */
  private static final long LARGE = 1_000_000;

  /**
   * Errors say this, since their line numbers are those of Helm's output, and not of a template.
   */
  private static final String SOURCE = "rendered chart";

  private final HelmProcess helm;
  private final ChartSource chart;
  private final History history;
  private final boolean asUpgrade;

  private Renderer(HelmProcess helm, ChartSource chart, History history, boolean asUpgrade) {
    this.asUpgrade = asUpgrade;
    this.helm = helm;
    this.chart = chart;
    this.history = history;
  }

  /** The record that Helm would store, and the objects in the chart's {@code crds} folders. */
  public record Result(Content content, List<KubeObject> crds) {}

  public static Result render(
      Connection connection,
      String program,
      ChartSource chart,
      History history,
      boolean asUpgrade) {
    try (HelmProcess helm = new HelmProcess(connection, program)) {
      Renderer renderer = new Renderer(helm, chart, history, asUpgrade);
      Content content = renderer.content();
      return new Result(content, renderer.crds(content.values()));
    }
  }

  /**
   * Only {@code --set} gives Helm whole numbers, and its argument shows in the process list. A
   * file's numbers are floating point, so a template would print the tag 20240101 as 2.0240101e+07.
   * A number to which that happens is given as text instead.
   */
  private Content content() {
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
      asNumbers = Optional.of(new Content(record(chart.assignments(), List.of()), SOURCE));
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
                    asNumbers
                        .map(content -> content.count(Pattern.quote(withExponent(number))) > 0)
                        .orElse(true))
            .toList();
    if (misprinted.isEmpty()) {
      return asNumbers.orElseThrow();
    }
    Content asText = withText(misprinted, asNumbers);
    // A template that keeps a value's type, as toJson does, must not get a string for a number.
    if (asNumbers.isPresent()
        && misprinted.stream()
            .anyMatch(
                number -> asText.count(quoted(number)) > asNumbers.get().count(quoted(number)))) {
      throw notPrintable("prints a large number in one place, and keeps it as a number in another");
    }
    return asText;
  }

  private Content withText(List<BigDecimal> numbers, Optional<Content> asNumbers) {
    List<ChartValues.Assignment> asText =
        chart.assignments().stream()
            .map(
                set ->
                    Json.integer(set.value()).isPresent()
                            && numbers.contains(set.value().getAsBigDecimal())
                        ? new ChartValues.Assignment(
                            set.path(), new JsonPrimitive(set.value().getAsString()))
                        : set)
            .toList();
    try {
      return new Content(record(asText, List.of()), SOURCE);
    } catch (InvalidInputException e) {
      // The chart's schema wants numbers, and has accepted them. So those are what is recorded.
      JsonObject values = asNumbers.orElseThrow(() -> e).values();
      JsonObject record = record(asText, List.of("--skip-schema-validation"));
      record.add("config", values);
      return new Content(record, SOURCE);
    }
  }

  private InvalidInputException notPrintable(String use) {
    return new InvalidInputException(
        chart.reference()
            + " "
            + use
            + ", which Helm can do only for a number on its command line, where kubedyn puts no values; "
            + "pass the value through int in the template");
  }

  /** Matches a number as a string, in either form, also in JSON that is itself in a string. */
  private static String quoted(BigDecimal number) {
    return "[\"'](" + number + "|" + Pattern.quote(withExponent(number)) + ")\\\\*[\"']";
  }

  private JsonObject record(List<ChartValues.Assignment> assignments, List<String> flags) {
    JsonObject given = ChartValues.merge(chart.files(), assignments);
    // As in Helm, a chart that is given no values takes those of the release.
    JsonObject values = given.isEmpty() ? history.values() : given;
    JsonArray releases = new JsonArray();
    if (asUpgrade) {
      releases.add(
          Models.toTree(
              Map.of(
                  "name",
                  history.release().name(),
                  "namespace",
                  history.release().namespace(),
                  "version",
                  history.requireLatest().revision(),
                  "info",
                  Map.of("status", ReleaseRecord.DEPLOYED),
                  "chart",
                  Map.of("metadata", Map.of("name", "former")))));
    }
    String printed =
        helm.run(
            command(
                Stream.concat(Stream.of("upgrade", "--install", "--output=json"), flags.stream())
                    .toList(),
                values),
            releases,
            values);
    try {
      // Helm says on the same stream that it has pulled a chart.
      return Json.parse(printed.substring(Math.max(0, printed.indexOf("{\"")))).getAsJsonObject();
    } catch (JsonParseException | IllegalStateException e) {
      throw new ConfigException(
          "what Helm printed is not a release; kubedyn needs Helm 3.13 or later");
    }
  }

  /**
   * Only a rendering tells which subcharts are enabled. It is spared where the chart has no CRDs at
   * all.
   */
  private List<KubeObject> crds(JsonObject values) {
    if (!helm.run(
            Stream.of(List.of("show", "crds"), version(), List.of("--", chart.reference()))
                .flatMap(List::stream)
                .toList(),
            new JsonArray(),
            values)
        .contains("apiVersion")) {
      return List.of();
    }
    Path output = helm.path("rendered");
    var unused =
        helm.run(
            command(
                List.of(
                    "template",
                    "--include-crds",
                    "--output-dir=" + output,
                    "--is-upgrade=" + asUpgrade),
                values),
            new JsonArray(),
            values);
    if (!Files.exists(output)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(output)) {
      List<KubeObject> crds = new ArrayList<>();
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = output.relativize(file).toString().replace(File.separatorChar, '/');
        if (name.matches("[^/]+(/charts/[^/]+)*/crds/.*")) {
          try (InputStream content = Files.newInputStream(file)) {
            crds.addAll(Manifests.read(content, name));
          }
        }
      }
      return crds;
    } catch (IOException e) {
      throw new KubeException("cannot read what Helm rendered: " + e, e);
    }
  }

  private List<String> command(List<String> verb, JsonObject values) {
    return Stream.of(
            verb,
            List.of(
                "--dry-run=server",
                "--namespace=" + history.release().namespace(),
                "--values=" + helm.file("values.json", values)),
            version(),
            List.of("--", history.release().name(), chart.reference()))
        .flatMap(List::stream)
        .toList();
  }

  private List<String> version() {
    return chart.version().isEmpty() ? List.of() : List.of("--version=" + chart.version());
  }

  private static String withExponent(BigDecimal number) {
    BigDecimal shortest = BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    return "%se+%02d".formatted(shortest.movePointLeft(exponent).toPlainString(), exponent);
  }
}
