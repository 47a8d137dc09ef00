package io.kubedyn.release.internal.render;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.ConfigException;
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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Has Helm render a chart as the next revision of a release. For one use. */
public final class Renderer {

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
      if (asUpgrade && history.isInstalling()) {
        // The install hooks are still due, and a chart may render those only in an install.
        content = content.withInstallHooksOf(new Renderer(helm, chart, history, false).content());
      }
      return new Result(content, renderer.crds(content.values()));
    }
  }

  private Content content() {
    return new WholeNumbers(chart, this::record).render();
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
}
