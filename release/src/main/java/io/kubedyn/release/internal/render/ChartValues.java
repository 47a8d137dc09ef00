package io.kubedyn.release.internal.render;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.yaml.Document;
import io.kubedyn.core.internal.yaml.Documents;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Merges values as Helm merges its files and its {@code --set} options. */
public final class ChartValues {
  /** One step of a key: a name, in which a backslash escapes, and any indexes. */
  private static final Pattern STEP =
      Pattern.compile("\\G((?:[^.\\[=,\\\\]|\\\\.)++)((?:\\[\\d{1,4}])*)([.=])");

  private static final Pattern VALUE =
      Pattern.compile("(?s)\\G(?:\\{((?:[^}\\\\]|\\\\.)*+)}|((?:[^,\\\\]|\\\\.)*+))(?:,|$)");
  private static final Pattern ITEM = Pattern.compile("(?s),((?:[^,\\\\]|\\\\.)*+)");

  /** A value, and the names and indexes that lead to it. */
  public record Assignment(List<JsonPrimitive> path, JsonElement value) {
    @Override
    public String toString() {
      return path.toString();
    }
  }

  private ChartValues() {}

  /** The files in their order, and then the assignments. */
  static JsonObject merge(List<Path> files, List<Assignment> assignments) {
    JsonObject values = new JsonObject();
    for (Path file : files) {
      try (InputStream content = Files.newInputStream(file)) {
        for (Document document : Documents.read(content, file.toString())) {
          if (document.value() instanceof JsonObject more) {
            mergeInto(values, more);
          } else if (!document.value().isJsonNull()) {
            throw new InvalidInputException(
                file + ":" + document.line() + ": values must be a mapping");
          }
        }
      } catch (IOException e) {
        throw new InvalidInputException("cannot read the values in " + file + ": " + e, e);
      }
    }
    assignments.forEach(
        assignment -> assign(values, assignment.path(), assignment.value().deepCopy()));
    return values;
  }

  /** Reads a key such as {@code image.tag} or {@code hosts[0].name}. */
  public static Assignment assignment(String key, JsonElement value) {
    List<Assignment> parsed = parse(key + "=");
    if (parsed.size() != 1 || !parsed.get(0).value().equals(new JsonPrimitive(""))) {
      throw malformed();
    }
    return new Assignment(parsed.get(0).path(), value);
  }

  /** Reads the argument of {@code --set}. */
  public static List<Assignment> parse(String text) {
    List<Assignment> assignments = new ArrayList<>();
    int at = 0;
    do {
      List<JsonPrimitive> path = new ArrayList<>();
      Matcher step = STEP.matcher(text);
      do {
        if (!step.find(at)) {
          throw malformed();
        }
        path.add(new JsonPrimitive(unescaped(step.group(1))));
        Pattern.compile("\\d+")
            .matcher(step.group(2))
            .results()
            .forEach(index -> path.add(new JsonPrimitive(Integer.parseInt(index.group()))));
        at = step.end();
      } while (step.group(3).equals("."));
      Matcher value = VALUE.matcher(text);
      if (!value.find(at)) {
        throw malformed();
      }
      assignments.add(
          new Assignment(
              path,
              value.group(1) == null
                  ? typed(value.group(2))
                  : Models.toTree(
                      ITEM.matcher("," + value.group(1))
                          .results()
                          .map(item -> typed(item.group(1)))
                          .toList())));
      at = value.end();
    } while (at < text.length());
    return assignments;
  }

  private static JsonElement typed(String escaped) {
    String text = unescaped(escaped);
    if (text.matches("(?i)true|false")) {
      return new JsonPrimitive(Boolean.parseBoolean(text));
    }
    if (text.equalsIgnoreCase("null")) {
      return JsonNull.INSTANCE;
    }
    try {
      return text.matches("0|[-+1-9]\\d*")
          ? new JsonPrimitive(Long.parseLong(text))
          : new JsonPrimitive(text);
    } catch (NumberFormatException notAnInt64) {
      return new JsonPrimitive(text);
    }
  }

  private static String unescaped(String text) {
    return text.replaceAll("(?s)\\\\(.)", "$1");
  }

  /** It does not quote the text, which may hold a secret. */
  private static InvalidInputException malformed() {
    return new InvalidInputException(
        "a value is not set as KEY=VALUE, with a key such as image.tag or hosts[0].name; escape a comma, or a dot in a name, with a backslash");
  }

  private static void mergeInto(JsonObject values, JsonObject more) {
    more.asMap()
        .forEach(
            (key, value) -> {
              if (values.get(key) instanceof JsonObject old && value instanceof JsonObject fields) {
                mergeInto(old, fields);
              } else {
                values.add(key, value.deepCopy());
              }
            });
  }

  private static JsonElement assign(
      @Nullable JsonElement old, List<JsonPrimitive> path, JsonElement value) {
    if (path.isEmpty()) {
      return value;
    }
    List<JsonPrimitive> rest = path.subList(1, path.size());
    if (path.get(0).isString()) {
      JsonObject fields = old instanceof JsonObject given ? given : new JsonObject();
      fields.add(
          path.get(0).getAsString(), assign(fields.get(path.get(0).getAsString()), rest, value));
      return fields;
    }
    JsonArray list = old instanceof JsonArray given ? given : new JsonArray();
    int index = path.get(0).getAsInt();
    while (list.size() <= index) {
      list.add(JsonNull.INSTANCE);
    }
    list.set(index, assign(list.get(index), rest, value));
    return list;
  }
}
