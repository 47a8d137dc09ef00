package io.kubedyn.internal.fields;

import static java.util.stream.Collectors.toMap;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A place in a live object, with its value and with who owns it or anything below it. */
public final class OwnedValue {
  /** The mappings that Kubernetes lets a manager own only as a whole. */
  private static final Pattern ATOMIC =
      Pattern.compile(
          "selector|matchConstraints|matchResources|paramKind|\\w+(Selector|Ref|Reference)");

  /** The name of the field, or of the list that holds the element. */
  public final String name;

  /** Null if the object has none here. */
  @Nullable public final JsonElement value;

  /** Null if our manager's applies own nothing here. */
  @Nullable final FieldSet ours;

  private final Map<String, FieldSet> others;
  private final boolean isElement;

  /** Few paths are ever needed, and each costs as much as it is long. */
  private final Supplier<Optional<FieldPath>> path;

  private OwnedValue(
      String name,
      boolean isElement,
      @Nullable JsonElement value,
      @Nullable FieldSet ours,
      Map<String, FieldSet> others,
      Supplier<Optional<FieldPath>> path) {
    this.name = name;
    this.isElement = isElement;
    this.value = value;
    this.ours = ours;
    this.others = others;
    this.path = path;
  }

  /** The root of an object, whose content is given as a tree. */
  static OwnedValue of(KubeObject live, JsonObject content, String manager) {
    FieldSet ours = FieldSet.EMPTY;
    Map<String, FieldSet> others = new TreeMap<>();
    for (ManagedFields.Entry entry : ManagedFields.entries(live)) {
      if (ManagedFields.appliedBy(manager).test(entry)) {
        ours = ours.union(entry.fields());
      } else if (!entry.isOfStatus()) {
        others.merge(entry.manager(), entry.fields(), FieldSet::union);
      }
    }
    return new OwnedValue("", false, content, ours, others, Optional::empty);
  }

  public FieldPath path() {
    return path.get().orElseThrow();
  }

  /** The other managers that own this value or a part of it. */
  public Set<String> others() {
    return others.keySet();
  }

  /** The values in this one that others own, down to single fields and whole list elements. */
  public Stream<OwnedValue> partsOfOthers() {
    if (value instanceof JsonObject object && othersOwnParts() && !isElement) {
      return object.keySet().stream().map(this::field).flatMap(OwnedValue::partsOfOthers);
    }
    return (isKeyedList() ? elements(elementKey()).values().stream() : Stream.of(this))
        .filter(part -> !part.others.isEmpty());
  }

  /** The single fields and whole list elements in this one that both we and others own. */
  public Stream<OwnedValue> sharedParts() {
    if (ours == null || others.isEmpty()) {
      return Stream.empty();
    }
    return !isGranular() || (isElement && othersOwnElement())
        ? Stream.of(this).filter(OwnedValue::hasOwnPath)
        : parts().stream().flatMap(OwnedValue::sharedParts);
  }

  /** The fields of a mapping, or the elements of a list that has keys. */
  public List<OwnedValue> parts() {
    return value instanceof JsonObject object
        ? object.keySet().stream().map(this::field).toList()
        : isKeyedList()
            ? elements(elementKey()).values().stream().filter(OwnedValue::hasOwnPath).toList()
            : List.of();
  }

  /** False for an element of a set of values, whose path is that of its list. */
  public boolean hasOwnPath() {
    return !isElement || value instanceof JsonObject;
  }

  OwnedValue field(String key) {
    return below(
        key,
        false,
        value instanceof JsonObject object ? object.get(key) : null,
        fields -> fields.field(key),
        () ->
            Optional.of(
                path.get().map(above -> above.child(key)).orElseGet(() -> FieldPath.of(key))));
  }

  /** Whether it is a list whose elements are owned one by one. */
  boolean isKeyedList() {
    return value instanceof JsonArray && isGranular();
  }

  /** Whether some manager owns a part of it, which proves that it is not owned only as a whole. */
  boolean isGranular() {
    return (ours != null && ours.hasChildren()) || othersOwnParts();
  }

  boolean othersOwnParts() {
    return others.values().stream().anyMatch(FieldSet::hasChildren);
  }

  /** Whether another manager owns a list element itself, and not only a field in it. */
  boolean othersOwnElement() {
    return others.values().stream()
        .anyMatch(fields -> fields.isEmpty() || fields.children().containsKey(FieldSet.Step.SELF));
  }

  /** An element that is recorded without parts, such as an owner reference, is owned whole. */
  boolean isAtomicByKind() {
    return isElement || ATOMIC.matcher(name).matches();
  }

  Function<JsonElement, Object> elementKey() {
    return others.values().stream()
        .reduce(ours == null ? FieldSet.EMPTY : ours, FieldSet::union)
        .elementKey();
  }

  /** The elements of a list by key, in their order. Of several with one key, the first. */
  Map<Object, OwnedValue> elements(Function<JsonElement, Object> keyOf) {
    IdentityHashMap<FieldSet, Map<Object, FieldSet>> indexes = new IdentityHashMap<>();
    Map<Object, OwnedValue> elements = new LinkedHashMap<>();
    for (JsonElement element : value instanceof JsonArray list ? list : new JsonArray()) {
      Object key = keyOf.apply(element);
      elements.putIfAbsent(
          key,
          below(
              name,
              true,
              element,
              fields -> indexes.computeIfAbsent(fields, f -> f.elements(keyOf)).get(key),
              () -> Optional.of(pathOf(key))));
    }
    return elements;
  }

  /** The path of an element. Those of a set of values have that of their list. */
  FieldPath pathOf(Object key) {
    return key instanceof Map<?, ?> fields && !fields.isEmpty()
        ? path()
            .element(
                fields.entrySet().stream()
                    .collect(toMap(e -> e.getKey().toString(), e -> e.getValue().toString())))
        : path();
  }

  private OwnedValue below(
      String name,
      boolean isElement,
      @Nullable JsonElement value,
      Descent descent,
      Supplier<Optional<FieldPath>> path) {
    Map<String, FieldSet> theirs = new TreeMap<>();
    others.forEach(
        (manager, fields) ->
            Optional.ofNullable(descent.into(fields)).ifPresent(part -> theirs.put(manager, part)));
    return new OwnedValue(
        name, isElement, value, ours == null ? null : descent.into(ours), theirs, path);
  }

  private interface Descent {
    @Nullable
    FieldSet into(FieldSet fields);
  }
}
