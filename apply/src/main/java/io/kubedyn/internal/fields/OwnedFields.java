package io.kubedyn.internal.fields;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.normalize.Quantities;
import io.kubedyn.internal.normalize.ServerDefaults;
import io.kubedyn.internal.normalize.ServerSetFields;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Judges an apply by content. A new {@code resourceVersion} proves nothing, because controllers
 * write at the same time; only the fields that our manager owns are looked at.
 */
public final class OwnedFields {
  private OwnedFields() {}

  /**
   * Whether applying would surely change nothing: the manager owns exactly the fields asked for,
   * with equal values. In any doubt, such as a value that the server rewrites, it is false.
   */
  public static boolean isAsAsked(
      KubeObject desired,
      KubeObject live,
      String manager,
      ResourceType type,
      ServerDefaults defaults) {
    // Fields that were recorded under another version may have other paths in this one.
    return ManagedFields.otherVersions(live, ManagedFields.appliedBy(manager)).isEmpty()
        && hasFields(
            comparable(withoutIdentity(toCompare(desired)), type),
            OwnedValue.of(live, comparable(toCompare(live), type), manager),
            defaults);
  }

  /** Only quantities are rewritten below the top, and the largest objects have none. */
  private static JsonObject toCompare(KubeObject object) {
    return Quantities.occurIn(object.gvk().groupKind())
        ? object.toJsonTree()
        : Json.copyOfTop(object.view());
  }

  private static boolean hasFields(JsonObject asked, OwnedValue stored, ServerDefaults defaults) {
    return requireNonNull(stored.ours).children().keySet().stream()
            .filter(FieldSet.Step::isField)
            .allMatch(
                step ->
                    asked.has(step.fieldName())
                        || (stored.name.isEmpty()
                            && step.fieldName().equals("status")
                            && stored.field("status").value == null))
        && asked.entrySet().stream()
            .allMatch(
                entry -> {
                  OwnedValue field = stored.field(entry.getKey());
                  boolean absent =
                      field.value == null
                          || (field.value.isJsonNull() && !entry.getValue().isJsonNull());
                  return absent
                      ? defaults.omits(entry.getKey(), entry.getValue())
                          && (field.ours == null || !field.ours.hasChildren())
                      : has(entry.getValue(), field, defaults.below(entry.getKey()));
                });
  }

  private static boolean has(JsonElement asked, OwnedValue stored, ServerDefaults defaults) {
    if (stored.ours == null) {
      // An empty list claims nothing where elements are owned one by one.
      return asked instanceof JsonArray list
          && list.isEmpty()
          && (stored.isKeyedList() || (list.equals(stored.value) && stored.others().isEmpty()));
    }
    if (stored.isGranular()) {
      return asked instanceof JsonObject fields
          ? stored.value instanceof JsonObject && hasFields(fields, stored, defaults)
          : asked instanceof JsonArray elements && hasElements(elements, stored, defaults);
    }
    // A mapping that was applied empty and filled with defaults is recorded like one that is owned
    // whole.
    boolean vague =
        asked instanceof JsonObject fields
            && !fields.isEmpty()
            && !stored.isAtomicByKind()
            && defaults instanceof ServerDefaults.BuiltIn;
    return !vague && defaults.stores(asked, stored.value);
  }

  private static boolean hasElements(JsonArray asked, OwnedValue stored, ServerDefaults defaults) {
    Function<JsonElement, Object> keyOf = stored.elementKey();
    Map<Object, OwnedValue> held = stored.elements(keyOf);
    List<Map.Entry<Object, OwnedValue>> ours =
        held.entrySet().stream().filter(element -> element.getValue().ours != null).toList();
    return stored.value instanceof JsonArray list
        && list.size() == held.size()
        && ours.size() == asked.size()
        && requireNonNull(stored.ours).elements(keyOf).size() == asked.size()
        && IntStream.range(0, asked.size())
            .allMatch(
                i ->
                    keyOf.apply(asked.get(i)).equals(ours.get(i).getKey())
                        && has(asked.get(i), ours.get(i).getValue(), defaults));
  }

  /**
   * Changes a tree in place, so that what the server would ignore or rewrite makes no difference.
   */
  static JsonObject comparable(JsonObject tree, ResourceType type) {
    if (type.subresources().contains("status")) {
      tree.remove("status");
    }
    Quantities.normalize(tree, type.gvk().groupKind());
    return tree;
  }

  /** What the manager applied last, as far as the live object shows it. */
  public static KubeObject ownedPart(KubeObject live, String manager) {
    Predicate<ManagedFields.Entry> ours = ManagedFields.appliedBy(manager);
    return part(live, ManagedFields.fields(ours, live), ManagedFields.fields(ours.negate(), live));
  }

  static KubeObject part(KubeObject live, FieldSet fields, FieldSet others) {
    JsonObject part = Projection.of(live.toJsonTree(), fields, others);
    part.addProperty("apiVersion", live.apiVersion());
    part.addProperty("kind", live.kind());
    KubeObject named = KubeObject.owning(part).withName(live.name());
    return live.namespace().map(named::withNamespace).orElse(named);
  }

  /** Whether the manager's apply changed the content. */
  public static boolean changed(
      KubeObject before, KubeObject after, String manager, ResourceType type) {
    if (after.resourceVersion().isPresent()
        && after.resourceVersion().equals(before.resourceVersion())
        && after.equals(before)) {
      return false;
    }
    JsonObject was = before.toJsonTree();
    JsonObject is = after.toJsonTree();
    if (type.subresources().contains("status")) {
      was.remove("status");
      is.remove("status");
    }
    Predicate<ManagedFields.Entry> ours = ManagedFields.appliedBy(manager);
    FieldSet owned = ManagedFields.fields(ours, before, after);
    if (owned.isEmpty() && !ManagedFields.areRecorded(after)) {
      return !ServerSetFields.withoutServerFields(before)
          .without("status")
          .equals(ServerSetFields.withoutServerFields(after).without("status"));
    }
    FieldSet others = ManagedFields.fields(ours.negate(), before, after);
    return !Json.equal(Projection.of(was, owned, others), Projection.of(is, owned, others));
  }

  /** No manager owns what names the object. */
  private static JsonObject withoutIdentity(JsonObject object) {
    object.remove("apiVersion");
    object.remove("kind");
    JsonObject metadata = object.getAsJsonObject("metadata");
    metadata.remove("name");
    metadata.remove("namespace");
    if (metadata.isEmpty()) {
      object.remove("metadata");
    }
    return object;
  }
}
