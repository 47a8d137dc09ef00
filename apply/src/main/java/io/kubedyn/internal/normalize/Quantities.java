package io.kubedyn.internal.normalize;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubernetes.client.custom.Quantity;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Writes quantities in one form, so that {@code 1000m}, {@code "1"} and {@code 1} compare equal.
 */
public final class Quantities {
  /** The mappings of built-in kinds that hold quantities. Elsewhere "1000m" may be just text. */
  private static final Set<String> HOLDERS =
      Set.of(
          "capacity",
          "default",
          "defaultRequest",
          "hard",
          "limits",
          "max",
          "maxLimitRequestRatio",
          "min",
          "overhead",
          "requests");

  private static final Set<String> FIELDS = Set.of("averageValue", "divisor", "sizeLimit");
  private static final Set<String> FREE_TEXT =
      Set.of(
          "annotations",
          "binaryData",
          "data",
          "labels",
          "matchLabels",
          "nodeSelector",
          "parameters",
          "stringData");
  private static final Pattern QUANTITY =
      Pattern.compile(
          "[+-]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,2})?");

  private Quantities() {}

  /** Rewrites the tree in place, and returns it. */
  public static JsonElement normalize(JsonElement tree) {
    if (tree instanceof JsonArray list) {
      list.forEach(Quantities::normalize);
    } else if (tree instanceof JsonObject object) {
      object
          .asMap()
          .replaceAll(
              (key, value) -> {
                if (HOLDERS.contains(key) && value instanceof JsonObject quantities) {
                  quantities.asMap().replaceAll((resource, quantity) -> canonical(quantity));
                }
                if (FREE_TEXT.contains(key)) {
                  return value;
                }
                return FIELDS.contains(key) ? canonical(value) : normalize(value);
              });
    }
    return tree;
  }

  private static JsonElement canonical(JsonElement value) {
    return value instanceof JsonPrimitive text && QUANTITY.matcher(text.getAsString()).matches()
        ? new JsonPrimitive(
            new Quantity(text.getAsString()).getNumber().stripTrailingZeros().toPlainString())
        : value;
  }
}
