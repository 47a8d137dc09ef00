package io.kubedyn.internal.fields;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.internal.json.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import javax.annotation.Nullable;

/** An immutable tree of fields. The only class that reads or writes the {@code fieldsV1} format. */
public final class FieldSet {
  static final FieldSet EMPTY = new FieldSet(Map.of());

  /**
   * A step in the tree: {@code f:name} for a field, {@code k:{…}} for a list element by its key
   * fields, {@code v:…} for one by its value, and {@code .} for the node itself.
   */
  record Step(String text) {
    static final Step SELF = new Step(".");

    boolean isField() {
      return text.startsWith("f:");
    }

    boolean isKeyedElement() {
      return text.startsWith("k:");
    }

    boolean isElement() {
      return isKeyedElement() || text.startsWith("v:");
    }

    String fieldName() {
      return text.substring(2);
    }

    /** An element's key fields, or its value. */
    JsonElement selector() {
      return isElement() ? Json.parse(text.substring(2)) : JsonNull.INSTANCE;
    }
  }

  private final Map<Step, FieldSet> children;

  FieldSet(Map<Step, FieldSet> children) {
    this.children = Collections.unmodifiableMap(children);
  }

  static FieldSet parse(@Nullable JsonElement fieldsV1) {
    if (!(fieldsV1 instanceof JsonObject tree) || tree.isEmpty()) {
      return EMPTY;
    }
    Map<Step, FieldSet> children = new LinkedHashMap<>();
    tree.asMap().forEach((key, below) -> children.put(new Step(key), parse(below)));
    return new FieldSet(children);
  }

  public JsonObject toFieldsV1() {
    JsonObject tree = new JsonObject();
    children.forEach((step, below) -> tree.add(step.text(), below.toFieldsV1()));
    return tree;
  }

  boolean isEmpty() {
    return children.isEmpty();
  }

  /** Whether it holds anything but the node itself. */
  boolean hasChildren() {
    return children.size() > (children.containsKey(Step.SELF) ? 1 : 0);
  }

  Map<Step, FieldSet> children() {
    return children;
  }

  FieldSet child(Step step) {
    return children.getOrDefault(step, EMPTY);
  }

  /** What lies below a field; null if the set lacks the field. */
  @Nullable
  FieldSet field(String name) {
    return children.get(new Step("f:" + name));
  }

  /** What lies below each element of a list, by the element's key. */
  Map<Object, FieldSet> elements(Function<JsonElement, Object> key) {
    Map<Object, FieldSet> elements = new HashMap<>();
    children.forEach(
        (step, below) -> {
          if (step.isElement()) {
            elements.put(key.apply(step.selector()), below);
          }
        });
    return elements;
  }

  /** What identifies an element of a list: a map of its key fields, or else its value as text. */
  Function<JsonElement, Object> elementKey() {
    Set<String> names = new HashSet<>();
    children.keySet().stream()
        .filter(Step::isKeyedElement)
        .forEach(step -> names.addAll(Json.stringMap(step.selector()).keySet()));
    if (names.isEmpty()) {
      return JsonElement::toString;
    }
    return element -> {
      Map<String, String> key = new HashMap<>(Json.stringMap(element));
      key.putIfAbsent(
          "protocol", "TCP"); // One of a port's keys, which manifests leave to the default.
      key.keySet().retainAll(names);
      return key;
    };
  }

  FieldSet union(FieldSet other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    Map<Step, FieldSet> both = new LinkedHashMap<>(children);
    other.children.forEach((step, below) -> both.merge(step, below, FieldSet::union));
    return new FieldSet(both);
  }

  /** The fields that the other set lacks. */
  FieldSet minus(FieldSet other) {
    Map<Step, FieldSet> rest = new LinkedHashMap<>();
    children.forEach(
        (step, below) -> {
          FieldSet left = below.minus(other.child(step));
          if (!left.isEmpty() || !other.children.containsKey(step)) {
            rest.put(step, left);
          }
        });
    return new FieldSet(rest);
  }

  /** The fields that the other set has too. */
  FieldSet shared(FieldSet other) {
    return minus(minus(other));
  }

  /** The set with one top-level field under another name. */
  FieldSet renamed(String from, String to) {
    FieldSet moved = field(from);
    if (moved == null) {
      return this;
    }
    Map<Step, FieldSet> rest = new LinkedHashMap<>(children);
    rest.remove(new Step("f:" + from));
    rest.merge(new Step("f:" + to), moved, FieldSet::union);
    return new FieldSet(rest);
  }

  /** The fields that have none below them. A set's values count as the list itself. */
  Set<FieldPath> paths() {
    Set<FieldPath> paths = new LinkedHashSet<>();
    walk(
        null,
        (path, node) -> {
          if (node.children.keySet().stream().noneMatch(s -> s.isField() || s.isKeyedElement())) {
            paths.add(path);
          }
        });
    return paths;
  }

  /** The lists whose elements it names by value. */
  Set<FieldPath> valueSets() {
    Set<FieldPath> lists = new HashSet<>();
    walk(
        null,
        (path, node) -> {
          if (node.children.keySet().stream()
              .anyMatch(step -> step.isElement() && !step.isKeyedElement())) {
            lists.add(path);
          }
        });
    return lists;
  }

  /** For each list whose elements it names by key, the key fields. */
  Map<FieldPath, Set<String>> listKeys() {
    Map<FieldPath, Set<String>> keys = new LinkedHashMap<>();
    walk(
        null,
        (path, node) ->
            node.children.keySet().stream()
                .filter(Step::isKeyedElement)
                .forEach(
                    step ->
                        keys.computeIfAbsent(path, list -> new LinkedHashSet<>())
                            .addAll(Json.stringMap(step.selector()).keySet())));
    return keys;
  }

  private void walk(@Nullable FieldPath path, BiConsumer<FieldPath, FieldSet> visitor) {
    if (path != null) {
      visitor.accept(path, this);
    }
    children.forEach(
        (step, below) -> {
          if (step.isField()) {
            below.walk(
                path == null ? FieldPath.of(step.fieldName()) : path.child(step.fieldName()),
                visitor);
          } else if (step.isKeyedElement() && path != null) {
            Map<String, String> keys = Json.stringMap(step.selector());
            below.walk(keys.isEmpty() ? path : path.element(keys), visitor);
          }
        });
  }
}
