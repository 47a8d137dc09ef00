package io.kubedyn.core.internal.yaml;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes block YAML that reads back the same, here and in kubectl. Keys are sorted and no line is
 * folded, so that a small change to a tree is a small change to its text.
 */
public final class YamlWriter {
  private static final String STEP = "  ";

  /** YAML allows a longer key than 1024 characters only after a question mark. */
  private static final int LONGEST_SIMPLE_KEY = 1000;

  private final StringBuilder out = new StringBuilder();

  private YamlWriter() {}

  /** One document, ending in a line break. */
  public static String write(JsonElement value) {

    if (Json.isString(value)) {
      return Quoting.inline(value.getAsString()) + "\n";
    }
    YamlWriter writer = new YamlWriter();
    writer.node(value, "");
    return writer.out.toString();
  }

  /** Writes from the middle of a line; further lines begin with {@code indent}. */
  private void node(JsonElement value, String indent) {
    if (value instanceof JsonObject mapping && !mapping.isEmpty()) {
      String lead = "";
      for (Map.Entry<String, JsonElement> member : new TreeMap<>(mapping.asMap()).entrySet()) {
        out.append(lead);
        member(member.getKey(), member.getValue(), indent);
        lead = indent;
      }
    } else if (value instanceof JsonArray list && !list.isEmpty()) {
      String lead = "";
      for (JsonElement element : list) {
        out.append(lead).append("- ");
        node(element, indent + STEP);
        lead = indent;
      }
    } else if (!Json.isString(value)) {
      out.append(value).append('\n');
    } else if (Quoting.fitsLiteralBlock(value.getAsString())) {
      literalBlock(value.getAsString(), indent);
    } else {
      out.append(Quoting.inline(value.getAsString())).append('\n');
    }
  }

  private void member(String name, JsonElement value, String indent) {
    String key = Quoting.inline(name);
    out.append(key.length() > LONGEST_SIMPLE_KEY ? "? " + key + "\n" + indent : key).append(':');
    if (value.isJsonPrimitive() || Json.isEmpty(value)) {
      out.append(' ');
      node(value, indent + STEP);
    } else {
      String inner = value.isJsonArray() ? indent : indent + STEP;
      out.append('\n').append(inner);
      node(value, inner);
    }
  }

  private void literalBlock(String text, String indent) {
    out.append('|');
    if (Character.isWhitespace(text.charAt(0))) {
      out.append(STEP.length());
    }
    out.append(text.endsWith("\n\n") ? "+" : text.endsWith("\n") ? "" : "-").append('\n');
    text.lines()
        .forEach(line -> out.append(line.isEmpty() ? "" : indent).append(line).append('\n'));
  }
}
