package io.kubedyn.wait;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A path in kubectl's dialect of JSONPath: steps, each from one value to any number of them. */
record JsonPath(List<Step> steps) {
  @FunctionalInterface
  interface Step {
    List<JsonElement> from(JsonElement value);
  }

  /** The path does not fit the object's shape. The message names types, and never values. */
  static final class MisfitException extends RuntimeException {
    MisfitException(String message) {
      super(message);
    }
  }

  List<JsonElement> select(JsonElement root) {
    List<JsonElement> values = List.of(root);
    for (Step step : steps) {
      values = values.stream().flatMap(value -> step.from(value).stream()).toList();
    }
    return values;
  }

  static Step field(String name) {
    return value ->
        value instanceof JsonObject map && map.has(name) ? List.of(map.get(name)) : List.of();
  }

  /**
   * {@code ['a.b']} is the key {@code a.b} if there is one. Else its dots part keys, as in kubectl.
   */
  static Step key(String name) {
    JsonPath nested = new JsonPath(Stream.of(name.split("\\.", -1)).map(JsonPath::field).toList());
    return value -> {
      List<JsonElement> exact = field(name).from(value);
      return exact.isEmpty() ? nested.select(value) : exact;
    };
  }

  static Step index(int index) {
    return value -> {
      List<JsonElement> list = elements(value);
      int at = fromStart(index, list);
      return at >= 0 && at < list.size() ? List.of(list.get(at)) : List.of();
    };
  }

  /** Matches nothing while the list is too short for its bounds. */
  static Step slice(int start, OptionalInt end, int stride) {
    return value -> {
      List<JsonElement> list = elements(value);
      int from = fromStart(start, list);
      int to = fromStart(end.orElse(list.size()), list);
      if (from < 0 || to > list.size()) {
        return List.of();
      }
      return IntStream.range(from, to)
          .filter(i -> (i - from) % stride == 0)
          .mapToObj(list::get)
          .toList();
    };
  }

  static Step filter(Predicate<JsonElement> test) {
    return value -> elements(value).stream().filter(test).toList();
  }

  static Step union(List<Step> members) {
    return value -> members.stream().flatMap(member -> member.from(value).stream()).toList();
  }

  static List<JsonElement> children(JsonElement value) {
    if (value instanceof JsonObject map) {
      return List.copyOf(map.asMap().values());
    }
    return value instanceof JsonArray list ? list.asList() : List.of();
  }

  /** The value, and every list and map below it. */
  static List<JsonElement> descend(JsonElement value) {
    List<JsonElement> found = new ArrayList<>(List.of(value));
    for (int i = 0; i < found.size(); i++) {
      children(found.get(i)).stream()
          .filter(child -> child.isJsonObject() || child.isJsonArray())
          .forEach(found::add);
    }
    return found;
  }

  static String typeOf(JsonElement value) {
    if (value instanceof JsonPrimitive primitive) {
      return primitive.isString() ? "a string" : primitive.isNumber() ? "a number" : "a boolean";
    }
    return value.isJsonArray() ? "a list" : value.isJsonObject() ? "a map" : "null";
  }

  private static List<JsonElement> elements(JsonElement value) {
    if (!value.isJsonArray() && !value.isJsonNull()) {
      throw new MisfitException("takes " + typeOf(value) + " for a list");
    }
    return children(value);
  }

  private static int fromStart(int index, List<JsonElement> list) {
    return index < 0 ? index + list.size() : index;
  }
}
