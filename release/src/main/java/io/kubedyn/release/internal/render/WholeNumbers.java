package io.kubedyn.release.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.json.Json;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives a chart the whole numbers that were set as {@code int64}, as {@code helm --set} does.
 *
 * <p>That option would show them in the process list, and Helm reads each number in a file as
 * floating point, which prints 20240101 as 2.0240101e+07. So an added template converts them in
 * {@code .Values} before the chart's own templates run.
 */
final class WholeNumbers {
  /** Helm runs the template with the deepest path first, also before those of subcharts. */
  static final String TEMPLATE_PATH = "templates/" + "k/".repeat(32) + "kubedyn.yaml";

  /** A list cannot be changed, so it is replaced. Each subchart has its own copy of the globals. */
  private static final String TEMPLATE =
      """
      {{- define "kubedyn.convertValue" }}
        {{- $value := index .in .key }}
        {{- if and (kindIs "float64" $value) (kindIs "string" .numbers) }}
          {{- if eq $value (float64 .numbers) }}{{ $_ := set .in .key (int64 .numbers) }}{{ end }}
        {{- else if and (kindIs "map" $value) (kindIs "map" .numbers) }}
          {{- range $key, $numbers := .numbers }}
            {{- template "kubedyn.convertValue" dict "in" $value "key" $key "numbers" $numbers }}
          {{- end }}
        {{- else if and (kindIs "slice" $value) (kindIs "map" .numbers) }}
          {{- $items := list }}
          {{- range $i, $item := $value }}
            {{- $box := dict "item" $item }}
            {{- template "kubedyn.convertValue" dict "in" $box "key" "item" "numbers" (get $.numbers (toString $i) | default dict) }}
            {{- $items = append $items $box.item }}
          {{- end }}
          {{- $_ := set .in .key $items }}
        {{- end }}
      {{- end }}
      {{- define "kubedyn.convertChart" }}
        {{- template "kubedyn.convertValue" dict "in" .chart "key" "Values" "numbers" .numbers }}
        {{- range $name, $subchart := .chart.Subcharts }}
          {{- range $numbers := list (pick $.numbers "global") (get $.numbers $name | default dict) }}
            {{- template "kubedyn.convertChart" dict "chart" $subchart "numbers" $numbers }}
          {{- end }}
        {{- end }}
      {{- end }}
      {{- template "kubedyn.convertChart" dict "chart" . "numbers" (b64dec "NUMBERS" | fromJson) -}}
      """;

  private WholeNumbers() {}

  /** A whole number among a chart's values. In its path, a list's index is a key. */
  record Entry(List<String> path, String digits) {
    double size() {
      return Math.abs(Double.parseDouble(digits));
    }

    /** Without the number, which may be a secret. */
    @Override
    public String toString() {
      return String.join(".", path);
    }
  }

  /** The whole numbers that the assignments leave, as {@link #toTree} gives them. */
  static JsonObject of(List<ChartValues.Assignment> assignments) {
    return toTree(in(ChartValues.merge(List.of(), assignments)));
  }

  static List<Entry> in(JsonObject values) {
    return find(List.of(), values).toList();
  }

  /** Each number as text in its place. A list becomes a map with its indexes as keys. */
  static JsonObject toTree(Collection<Entry> numbers) {
    JsonObject tree = new JsonObject();
    for (Entry number : numbers) {
      int last = number.path().size() - 1;
      JsonObject parent = tree;
      for (String key : number.path().subList(0, last)) {
        parent = parent.asMap().computeIfAbsent(key, unused -> new JsonObject()).getAsJsonObject();
      }
      parent.addProperty(number.path().get(last), number.digits());
    }
    return tree;
  }

  /** In base64, no key can be taken for a part of the template. */
  static String template(JsonObject numbers) {
    return TEMPLATE.replace(
        "NUMBERS", Base64.getEncoder().encodeToString(Json.write(numbers).getBytes(UTF_8)));
  }

  /** Takes the added template out of the record that Helm has printed. */
  static void removeTemplate(JsonObject record) {
    if (!(Json.at(record, "chart", "templates") instanceof JsonArray templates
        && templates.asList().removeIf(each -> Json.text(each, "name").equals(TEMPLATE_PATH)))) {
      throw new InvalidInputException(
          "the chart's .helmignore leaves out all folders in templates, where kubedyn adds one to pass whole numbers; name the folders to ignore instead");
    }
  }

  private static Stream<Entry> find(List<String> path, JsonElement value) {
    if (value instanceof JsonObject fields) {
      return fields.entrySet().stream()
          .flatMap(field -> find(Settings.plus(path, field.getKey()), field.getValue()));
    }
    if (value instanceof JsonArray list) {
      return IntStream.range(0, list.size())
          .boxed()
          .flatMap(i -> find(Settings.plus(path, i.toString()), list.get(i)));
    }
    return Json.integer(value).isPresent() && value.getAsString().matches("-?\\d+")
        ? Stream.of(new Entry(path, value.getAsString()))
        : Stream.empty();
  }
}
