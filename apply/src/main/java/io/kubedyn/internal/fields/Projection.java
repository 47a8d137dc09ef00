package io.kubedyn.internal.fields;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.fields.FieldSet.Step;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/** Finds the values of an object that a {@link FieldSet} covers. */
final class Projection {

  private Projection() {}

  /**
   * The part of an object that lies in a set, with lists in their order. A field of the set that
   * the object lacks comes out as null.
   *
   * @param others the other managers' fields, which tell a mapping that is owned whole from one
   *     that was applied empty and that others have filled
   */
  static JsonObject of(JsonObject object, FieldSet fields, FieldSet others) {
    return fields.isEmpty() ? new JsonObject() : project(object, fields, others).getAsJsonObject();
  }

  /** The fields of a set that {@code written} has too, and with the value that is stored. */
  static FieldSet stillAsWritten(FieldSet fields, JsonElement written, JsonElement stored) {
    Map<Step, FieldSet> found = new LinkedHashMap<>();
    for (Step step : fields.children().keySet()) {
      JsonElement was = step.equals(Step.SELF) ? null : valueAt(step, written);
      JsonElement is = was == null ? null : valueAt(step, stored);
      FieldSet below = fields.child(step);
      if (step.equals(Step.SELF) || (is != null && below.isEmpty() && Json.equal(was, is))) {
        found.put(step, FieldSet.EMPTY);
      } else if (was != null && is != null) {
        FieldSet part = stillAsWritten(below, was, is);
        if (part.hasChildren()) {
          found.put(step, part);
        }
      }
    }
    return new FieldSet(found);
  }

  @Nullable
  private static JsonElement valueAt(Step step, JsonElement parent) {
    if (step.isField()) {
      return Json.at(parent, step.fieldName());
    }
    Predicate<JsonElement> selected = selecting(step);
    return step.isElement() && parent instanceof JsonArray list
        ? list.asList().stream()
            .filter(element -> selected.test(element) || selected.test(withProtocol(element)))
            .findFirst()
            .orElse(null)
        : null;
  }

  /** A port's protocol is one of its keys, and manifests leave it to the default. */
  private static JsonElement withProtocol(JsonElement element) {
    if (element instanceof JsonObject port && !port.has("protocol")) {
      JsonObject copy = new JsonObject();
      copy.asMap().putAll(port.asMap());
      copy.addProperty("protocol", "TCP");
      return copy;
    }
    return element;
  }

  /** Chooses the list element that a step names. */
  private static Predicate<JsonElement> selecting(Step step) {
    JsonElement selector = step.selector();
    if (step.isKeyedElement() && selector instanceof JsonObject keyFields) {
      return element ->
          keyFields.entrySet().stream()
              .allMatch(field -> Json.equal(field.getValue(), Json.at(element, field.getKey())));
    }
    return element -> Json.equal(selector, element);
  }

  private static JsonElement project(JsonElement value, FieldSet fields, FieldSet others) {
    if (fields.isEmpty() && !others.hasChildren()) {
      return value;
    }
    if (value instanceof JsonObject object) {
      JsonObject part = new JsonObject();
      for (Step step : fields.children().keySet()) {
        if (step.isField()) {
          JsonElement member = object.get(step.fieldName());
          part.add(
              step.fieldName(),
              member == null
                  ? JsonNull.INSTANCE
                  : project(member, fields.child(step), others.child(step)));
        }
      }
      return part;
    }
    return value instanceof JsonArray list ? projectList(list, fields, others) : value;
  }

  private static JsonArray projectList(JsonArray list, FieldSet fields, FieldSet others) {
    Function<JsonElement, Object> keyOf = fields.elementKey();
    Map<Object, FieldSet> ours = fields.elements(keyOf);
    Map<Object, FieldSet> theirs = others.elements(keyOf);
    Set<Object> unmatched = new HashSet<>(ours.keySet());
    JsonArray part = new JsonArray();
    for (JsonElement element : list) {
      Object key = keyOf.apply(element);
      FieldSet below = ours.get(key);
      if (below != null) {
        unmatched.remove(key);
        part.add(project(element, below, theirs.getOrDefault(key, FieldSet.EMPTY)));
      }
    }
    unmatched.forEach(key -> part.add(JsonNull.INSTANCE));
    return part;
  }
}
