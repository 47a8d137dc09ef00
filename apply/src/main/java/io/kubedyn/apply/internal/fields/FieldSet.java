package io.kubedyn.apply.internal.fields;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/**
 * A set of fields, as {@code managedFields} records them: a tree whose keys are {@code f:name} for
 * a field, {@code k:{…}} for a list element by its key fields, {@code v:…} for one by its value,
 * and {@code .} for the node itself.
 */
public final class FieldSet {
  /** The mappings that Kubernetes lets a manager own only as a whole. */
  private static final Pattern ATOMIC =
      Pattern.compile("f:(selector|\\w+(Selector|Ref|Reference))");

  private final JsonObject tree;

  private FieldSet(JsonObject tree) {
    this.tree = tree;
  }

  /** The fields of the chosen {@code managedFields} entries of these objects, together. */
  public static FieldSet of(Predicate<JsonObject> entries, JsonObject... objects) {
    JsonObject union = new JsonObject();
    for (JsonObject object : objects) {
      for (JsonObject entry : Json.objects(object, "metadata", "managedFields")) {
        if (entries.test(entry) && entry.get("fieldsV1") instanceof JsonObject fields) {
          merge(fields, union);
        }
      }
    }
    return new FieldSet(union);
  }

  /** Chooses the entry of a manager's applies to the object itself. */
  public static Predicate<JsonObject> appliedBy(String manager) {
    return entry ->
        Json.text(entry, "manager").equals(manager)
            && Json.text(entry, "operation").equals("Apply")
            && Json.text(entry, "subresource").isEmpty();
  }

  public JsonObject toFieldsV1() {
    return tree.deepCopy();
  }

  public boolean isEmpty() {
    return tree.isEmpty();
  }

  /**
   * The part of an object that lies in this set, with lists in their order. A field of the set that
   * the object lacks comes out as null.
   *
   * @param others the other managers' fields, which tell a mapping that is owned whole from one
   *     that was applied empty and that others have filled
   */
  JsonObject project(JsonObject object, FieldSet others) {
    return isEmpty() ? new JsonObject() : project(object, tree, others.tree).getAsJsonObject();
  }

  /**
   * Whether the set leaves open who owns the content of one of the object's mappings. One that was
   * applied empty and filled with defaults is recorded just like one that is owned whole.
   */
  boolean isVagueAbout(JsonObject object) {
    return isVague(object, tree);
  }

  private static boolean isVague(@Nullable JsonElement value, JsonObject fields) {
    for (String key : fields.keySet()) {
      JsonObject below = child(fields, key);
      if (key.startsWith("f:") && value instanceof JsonObject object) {
        JsonElement member = object.get(key.substring(2));
        boolean opaque =
            below.isEmpty() && member instanceof JsonObject mapping && !mapping.isEmpty();
        if (opaque ? !ATOMIC.matcher(key).matches() : isVague(member, below)) {
          return true;
        }
      } else if (key.startsWith("k:") && value instanceof JsonArray list) {
        JsonElement selector = Json.parse(key.substring(2));
        if (list.asList().stream()
            .anyMatch(element -> selects(key, selector, element) && isVague(element, below))) {
          return true;
        }
      }
    }
    return false;
  }

  private static JsonElement project(JsonElement value, JsonObject fields, JsonObject others) {
    if (fields.isEmpty() && !hasChildren(others)) {
      return value;
    }
    if (value instanceof JsonObject object) {
      JsonObject part = new JsonObject();
      for (String key : fields.keySet()) {
        if (key.startsWith("f:")) {
          JsonElement member = object.get(key.substring(2));
          part.add(
              key.substring(2),
              member == null
                  ? JsonNull.INSTANCE
                  : project(member, child(fields, key), child(others, key)));
        }
      }
      return part;
    }
    return value instanceof JsonArray list ? projectList(list, fields, others) : value;
  }

  private static JsonArray projectList(JsonArray list, JsonObject fields, JsonObject others) {
    Map<String, JsonElement> selectors = new LinkedHashMap<>();
    for (String key : fields.keySet()) {
      if (key.startsWith("k:") || key.startsWith("v:")) {
        selectors.put(key, Json.parse(key.substring(2)));
      }
    }
    Set<String> unmatched = new HashSet<>(selectors.keySet());
    JsonArray part = new JsonArray();
    for (JsonElement element : list) {
      selectors.entrySet().stream()
          .filter(selector -> selects(selector.getKey(), selector.getValue(), element))
          .map(Map.Entry::getKey)
          .findFirst()
          .ifPresent(
              key -> {
                unmatched.remove(key);
                part.add(project(element, child(fields, key), child(others, key)));
              });
    }
    unmatched.forEach(key -> part.add(JsonNull.INSTANCE));
    return part;
  }

  private static boolean selects(String key, JsonElement selector, JsonElement element) {
    if (key.startsWith("k:") && selector instanceof JsonObject keyFields) {
      return keyFields.entrySet().stream()
          .allMatch(field -> Json.equal(field.getValue(), Json.at(element, field.getKey())));
    }
    return Json.equal(selector, element);
  }

  private static boolean hasChildren(JsonObject fields) {
    return fields.size() > (fields.has(".") ? 1 : 0);
  }

  private static JsonObject child(JsonObject fields, String key) {
    return fields.get(key) instanceof JsonObject child ? child : new JsonObject();
  }

  private static void merge(JsonObject from, JsonObject into) {
    for (String key : from.keySet()) {
      JsonObject merged = child(into, key);
      merge(child(from, key), merged);
      into.add(key, merged);
    }
  }
}
