package io.kubedyn.release.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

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

  /**
   * The whole numbers that the assignments leave, each as text in its place. A list becomes a map
   * with its indexes as keys.
   */
  static JsonObject of(List<ChartValues.Assignment> assignments) {
    return in(ChartValues.merge(List.of(), assignments), size -> true);
  }

  /** The whole numbers among some values whose absolute value passes a test. */
  static JsonObject in(JsonObject values, Predicate<Double> isWhole) {
    return find(values, isWhole).map(JsonElement::getAsJsonObject).orElseGet(JsonObject::new);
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

  private static Optional<JsonElement> find(JsonElement value, Predicate<Double> isWhole) {
    JsonObject numbers = new JsonObject();
    if (value instanceof JsonObject fields) {
      fields
          .asMap()
          .forEach((key, field) -> find(field, isWhole).ifPresent(some -> numbers.add(key, some)));
    } else if (value instanceof JsonArray list) {
      for (int i = 0; i < list.size(); i++) {
        String index = String.valueOf(i);
        find(list.get(i), isWhole).ifPresent(some -> numbers.add(index, some));
      }
    } else if (Json.integer(value).isPresent()
        && value.getAsString().matches("-?\\d+")
        && isWhole.test(Math.abs(value.getAsDouble()))) {
      return Optional.of(new JsonPrimitive(value.getAsString()));
    }
    return numbers.isEmpty() ? Optional.empty() : Optional.of(numbers);
  }
}
