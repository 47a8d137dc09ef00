package io.kubedyn.internal.fields;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * Works out what a server-side apply would make of a live object, without the server. The result
 * lacks the server's defaults and checks, so it is sent as a patch, or a dry run of one, before it
 * is believed.
 */
public final class LocalApply {
  /**
   * A value that the input lacks and that the apply leaves.
   *
   * @param siblings the fields that the input has beside it
   * @param changedSiblings the names beside it that the apply sets, changes or drops
   */
  public record Leftover(OwnedValue value, JsonObject siblings, Set<String> changedSiblings) {
    /** The values directly in it. */
    public List<Leftover> parts() {
      return value.parts().stream()
          .map(part -> new Leftover(part, new JsonObject(), Set.of()))
          .toList();
    }
  }

  /** A value that the apply sets or changes, with the other managers that own it. */
  public record Difference(
      FieldPath path, @Nullable JsonElement before, JsonElement after, Set<String> managers) {}

  private final List<Leftover> leftovers = new ArrayList<>();
  private final List<Difference> differences = new ArrayList<>();
  private final List<OwnedValue> dropped = new ArrayList<>();
  private final List<FieldPath> nulled = new ArrayList<>();
  private final KubeObject result;
  private final boolean builtIn;

  /** The status is left as it is where a subresource holds it. */
  public LocalApply(KubeObject desired, KubeObject live, String manager, ResourceType type) {
    this.builtIn = BuiltInKinds.isGroup(type.gvk().group());
    JsonObject asked = desired.without("metadata.resourceVersion").toJsonTree();
    JsonObject stored = live.toJsonTree();
    JsonElement status = null;
    if (type.subresources().contains("status")) {
      asked.remove("status");
      status = stored.remove("status");
    }
    JsonObject merged = mergeFields(asked, OwnedValue.of(live, stored, manager));
    if (status != null) {
      merged.add("status", status);
    }
    this.result = KubeObject.owning(merged);
  }

  /** The object after the apply, without these leftovers. */
  public KubeObject without(Collection<Leftover> removed) {
    KubeObject object = result;
    for (Leftover leftover : removed) {
      object = object.without(leftover.value().path());
    }
    return object;
  }

  public List<Leftover> leftovers() {
    return leftovers;
  }

  public List<Difference> differences() {
    return differences;
  }

  /** The outermost values that only our manager owned and that the input lacks. */
  public List<OwnedValue> dropped() {
    return dropped;
  }

  /** The mappings that only our manager filled, and that the input now has as a bare key. */
  public List<FieldPath> nulled() {
    return nulled;
  }

  private JsonElement merge(JsonElement asked, OwnedValue stored) {
    // A mapping that is recorded without parts was applied empty, or is owned whole. Only in the
    // built-in kinds does its name tell which.
    if (asked instanceof JsonObject fields
        && stored.value instanceof JsonObject
        && (stored.isGranular()
            || ((builtIn || stored.ours == null) && !stored.isAtomicByKind()))) {
      return mergeFields(fields, stored);
    }
    if (asked instanceof JsonArray elements && stored.isKeyedList()) {
      return mergeElements(elements, stored);
    }
    if (asked.isJsonNull()
        && stored.value instanceof JsonObject
        && stored.ours != null
        && stored.ours.hasChildren()
        && stored.others().isEmpty()) {
      nulled.add(stored.path());
    }
    if (!Json.equal(asked, stored.value)) {
      differences.add(new Difference(stored.path(), stored.value, asked, stored.others()));
    }
    return asked;
  }

  private JsonObject mergeFields(JsonObject asked, OwnedValue stored) {
    JsonObject merged = new JsonObject();
    Set<String> changed = new HashSet<>();
    asked
        .asMap()
        .forEach(
            (key, value) -> {
              OwnedValue field = stored.field(key);
              merged.add(key, merge(value, field));
              if (field.ours == null || !Json.equal(value, field.value)) {
                changed.add(key);
              }
            });
    for (String key : requireNonNull(stored.value).getAsJsonObject().keySet()) {
      if (!asked.has(key)) {
        OwnedValue field = stored.field(key);
        JsonElement rest = release(field);
        if (rest == null) {
          changed.add(key);
        } else {
          merged.add(key, rest);
          leftovers.add(new Leftover(field, asked, changed));
        }
      }
    }
    return merged;
  }

  /** The input's elements come in its order, and the others keep their places between them. */
  private JsonArray mergeElements(JsonArray asked, OwnedValue stored) {
    Function<JsonElement, Object> keyOf = stored.elementKey();
    Map<Object, OwnedValue> held = stored.elements(keyOf);
    Map<Object, JsonElement> wanted = new LinkedHashMap<>();
    for (JsonElement element : asked) {
      Object key = keyOf.apply(element);
      OwnedValue old = held.get(key);
      if (old == null) {
        differences.add(new Difference(stored.pathOf(key), null, element, Set.of()));
      }
      wanted.put(key, old == null ? element : merge(element, old));
    }
    JsonArray merged = new JsonArray();
    Iterator<Map.Entry<Object, JsonElement>> next = wanted.entrySet().iterator();
    held.forEach(
        (key, element) -> {
          if (wanted.containsKey(key)) {
            Map.Entry<Object, JsonElement> entry;
            do {
              entry = next.next();
              merged.add(entry.getValue());
            } while (!held.containsKey(entry.getKey()));
          } else if (element.ours != null && !element.othersOwnElement()) {
            dropped.add(element);
          } else {
            merged.add(element.ours == null ? element.value : release(element));
            leftovers.add(new Leftover(element, new JsonObject(), Set.of()));
          }
        });
    next.forEachRemaining(entry -> merged.add(entry.getValue()));
    return merged;
  }

  /** What stays of a value once our manager no longer asks for it; null if nothing does. */
  @Nullable
  private JsonElement release(OwnedValue stored) {
    if (stored.ours == null) {
      return stored.value;
    }
    if (stored.others().isEmpty()) {
      dropped.add(stored);
      return null;
    }
    if (stored.value instanceof JsonObject object) {
      JsonObject rest = new JsonObject();
      object
          .keySet()
          .forEach(
              key ->
                  Optional.ofNullable(release(stored.field(key)))
                      .ifPresent(kept -> rest.add(key, kept)));
      return rest;
    }
    if (!stored.isKeyedList()) {
      return stored.value;
    }
    JsonArray rest = new JsonArray();
    for (OwnedValue element : stored.elements(stored.elementKey()).values()) {
      if (element.ours == null || element.othersOwnElement()) {
        rest.add(release(element));
      } else {
        dropped.add(element);
      }
    }
    return rest;
  }
}
