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
import io.kubedyn.release.internal.render.WholeNumberRecovery.Rendering;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Has Helm render a chart as the next revision of a release. For one use. */
public final class Renderer {
  /**
   * Errors say this, since their line numbers are those of Helm's output, and not of a template.
   */
  private static final String SOURCE = "rendered chart";

  private final HelmProcess helm;
  private final ChartSource chart;
  private final History history;
  private final JsonObject values;
  private final Optional<Content> reused;
  private JsonObject wholeNumbers = new JsonObject();

  /** The last one is rendered, unless there are no whole numbers. */
  private int copies;

  /** The chart on disk, once it has been copied. */
  @Nullable private Path original;

  private Renderer(HelmProcess helm, ChartSource chart, History history) {
    this.helm = helm;
    this.chart = chart;
    this.history = history;
    JsonObject given = ChartValues.merge(chart.files(), chart.assignments());
    // As in Helm, a chart that is given no values takes those of the release.
    this.reused = given.isEmpty() ? history.contentToReuse() : Optional.empty();
    this.values = reused.map(Content::values).orElse(given);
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
      return new Renderer(helm, chart, history).render(asUpgrade);
    }
  }

  private Result render(boolean asUpgrade) {
    // It comes first, so that Helm names what is wrong with a chart that cannot be read.
    boolean hasCrds = onChart("show", "crds").contains("apiVersion");
    Content content;
    if (reused.isPresent() && reused.get().wholeNumbers().isEmpty()) {
      // They are not stored, since the next chart may depend on a type that this one does not show.
      Rendering found =
          new WholeNumberRecovery(reused.get(), numbers -> renderWith(numbers, asUpgrade)).run();
      use(WholeNumbers.toTree(found.whole()));
      content = found.content();
    } else {
      JsonObject numbers =
          reused
              .flatMap(Content::wholeNumbers)
              .orElseGet(() -> WholeNumbers.of(chart.assignments()));
      content = renderWith(numbers, asUpgrade).withWholeNumbers(numbers);
    }
    if (asUpgrade && history.isInstalling()) {
      // The install hooks are still due, and a chart may render those only in an install.
      content = content.withInstallHooksOf(content(record(false)));
    }
    return new Result(content, hasCrds ? crds(asUpgrade) : List.of());
  }

  /** From now on, renders a copy of the chart that converts these numbers. */
  private void use(JsonObject numbers) {
    if (!numbers.isEmpty() && !numbers.equals(wholeNumbers)) {
      try {
        if (original == null) {
          original = new File(chart.reference()).exists() ? Path.of(chart.reference()) : pull();
        }
        copies++;
        ChartCopy.write(
            original, lastCopy(), WholeNumbers.TEMPLATE_PATH, WholeNumbers.template(numbers));
      } catch (IOException e) {
        throw new KubeException("cannot copy the chart " + chart.reference() + ": " + e, e);
      }
    }
    wholeNumbers = numbers;
  }

  private Path lastCopy() {
    return helm.path("chart" + copies);
  }

  private String reference() {
    return wholeNumbers.isEmpty() ? chart.reference() : lastCopy().toString();
  }

  private Path pull() throws IOException {
    Path folder = Files.createDirectory(helm.path("pulled"));
    try {
      var unused = onChart("pull", "--destination=" + folder);
    } catch (ChartException e) {
      // It must not be taken for a refusal of the numbers.
      throw new IOException(e.getMessage(), e);
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.findFirst().orElseThrow(() -> new IOException("Helm has pulled no archive"));
    }
  }

  private Content renderWith(JsonObject numbers, boolean asUpgrade) {
    use(numbers);
    return content(record(asUpgrade));
  }

  private Content content(JsonObject record) {
    if (!wholeNumbers.isEmpty()) {
      WholeNumbers.removeTemplate(record);
      record.add("config", values); // Helm has rounded the longest numbers.
    }
    return new Content(record, SOURCE);
  }

  private JsonObject record(boolean asUpgrade) {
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
    String printed = dryRun(releases, "upgrade", "--install", "--output=json");
    try {
      // Helm says on the same stream that it has pulled a chart.
      return Json.parse(printed.substring(Math.max(0, printed.indexOf("{\"")))).getAsJsonObject();
    } catch (JsonParseException | IllegalStateException e) {
      throw new ConfigException(
          "what Helm printed is not a release; kubedyn needs Helm 3.13 or later");
    }
  }

  /** Only a rendering tells which subcharts are enabled. */
  private List<KubeObject> crds(boolean asUpgrade) {
    Path output = helm.path("rendered");
    var unused =
        dryRun(
            new JsonArray(),
            "template",
            "--include-crds",
            "--output-dir=" + output,
            "--is-upgrade=" + asUpgrade);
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

  private String onChart(String... verb) {
    return run(new JsonArray(), List.of(verb), List.of(), List.of(reference()));
  }

  private String dryRun(JsonArray releases, String... verb) {
    return run(
        releases,
        List.of(verb),
        List.of(
            "--dry-run=server",
            "--namespace=" + history.release().namespace(),
            "--values=" + helm.file("values.json", values)),
        List.of(history.release().name(), reference()));
  }

  private String run(
      JsonArray releases, List<String> verb, List<String> flags, List<String> operands) {
    List<String> version =
        wholeNumbers.isEmpty() && !chart.version().isEmpty()
            ? List.of("--version=" + chart.version())
            : List.of();
    return helm.run(
        Stream.of(verb, flags, version, List.of("--"), operands).flatMap(List::stream).toList(),
        releases,
        values);
  }
}
