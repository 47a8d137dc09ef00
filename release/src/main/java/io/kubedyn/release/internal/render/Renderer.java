package io.kubedyn.release.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.release.internal.record.Content;
import io.kubedyn.release.internal.record.History;
import io.kubedyn.release.internal.record.ReleaseRecord;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Has Helm render a chart as the next revision of a release. For one use. */
public final class Renderer {
  private static final Pattern SOURCE = Pattern.compile("(?m)^# Source: (.*)$");

  /** From here on, Go prints a number with an exponent. */
  private static final long LARGE = 1_000_000;

  private final HelmProcess helm;
  private final ChartSource chart;
  private final History history;

  private Renderer(HelmProcess helm, ChartSource chart, History history) {
    this.helm = helm;
    this.chart = chart;
    this.history = history;
  }

  /** The record that Helm would store, and the objects in the chart's {@code crds} folders. */
  public record Result(Content content, List<KubeObject> crds) {}

  public static Result render(
      Connection connection, String program, ChartSource chart, History history) {
    try (HelmProcess helm = new HelmProcess(connection, program)) {
      Renderer renderer = new Renderer(helm, chart, history);
      Content content = renderer.content();
      return new Result(content, renderer.crds(content.values()));
    }
  }

  /**
   * Helm reads a file's numbers as floating point, unlike those of {@code --set}. So a template
   * would print the tag 20240101 as 2.0240101e+07. If that happens, the large numbers that were set
   * are given as text instead.
   */
  private Content content() {
    List<BigDecimal> large =
        chart.assignments().stream()
            .map(ChartValues.Assignment::value)
            .filter(Renderer::isLarge)
            .map(JsonElement::getAsBigDecimal)
            .toList();
    try {
      JsonObject record = record(chart.assignments());
      String text = large.isEmpty() ? "" : Json.write(record);
      if (large.stream()
          .map(Renderer::withExponent)
          .noneMatch(
              printed ->
                  text.contains(printed)
                      || text.contains(
                          Base64.getEncoder().encodeToString(printed.getBytes(UTF_8))))) {
        return new Content(record, chart.reference());
      }
    } catch (InvalidInputException e) {
      if (large.isEmpty()) {
        throw e;
      }
    }
    return new Content(
        record(
            chart.assignments().stream()
                .map(
                    set ->
                        isLarge(set.value())
                            ? new ChartValues.Assignment(
                                set.path(), new JsonPrimitive(set.value().getAsString()))
                            : set)
                .toList()),
        chart.reference());
  }

  private JsonObject record(List<ChartValues.Assignment> assignments) {
    JsonObject values = ChartValues.merge(chart.files(), assignments);
    JsonArray releases = new JsonArray();
    // As in Helm, an upgrade that is given no values takes those of the release.
    JsonObject former =
        history
            .lastGood()
            .or(history::latest)
            .map(record -> record.content().values())
            .orElseGet(JsonObject::new);
    if (!history.isInstalling()) {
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
                  "config",
                  former,
                  "chart",
                  Map.of("metadata", Map.of("name", "former")))));
    }
    String printed =
        helm.run(
            command(List.of("upgrade", "--install", "--output=json"), values),
            releases,
            values.isEmpty() ? former : values);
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
    String printed =
        helm.run(
            command(
                List.of("template", "--include-crds", "--is-upgrade=" + !history.isInstalling()),
                values),
            new JsonArray(),
            values);
    List<MatchResult> sources = SOURCE.matcher(printed).results().toList();
    List<KubeObject> crds = new ArrayList<>();
    boolean isCrd = false;
    for (int i = 0; i < sources.size(); i++) {
      String path = sources.get(i).group(1);
      // A file of CRDs may itself have been rendered from some other chart's templates.
      isCrd =
          path.matches("[^/]+(/charts/[^/]+)*/crds/.*")
              || (isCrd && !path.startsWith(sources.get(0).group(1).replaceFirst("/.*", "/")));
      if (isCrd) {
        String file =
            printed.substring(
                sources.get(i).end(),
                i + 1 < sources.size() ? sources.get(i + 1).start() : printed.length());
        crds.addAll(Manifests.read(new ByteArrayInputStream(file.getBytes(UTF_8)), path));
      }
    }
    return crds;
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

  private static boolean isLarge(JsonElement value) {
    return Json.integer(value).stream().anyMatch(number -> number >= LARGE || number <= -LARGE);
  }

  private static String withExponent(BigDecimal number) {
    BigDecimal shortest = BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    return "%se+%02d".formatted(shortest.movePointLeft(exponent).toPlainString(), exponent);
  }
}
