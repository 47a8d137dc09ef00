package io.kubedyn.apply.internal.fields;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.apply.internal.normalize.Quantities;
import io.kubedyn.apply.internal.normalize.ServerSetFields;
import io.kubedyn.apply.internal.order.Bundle;
import io.kubedyn.apply.internal.order.Stage;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import java.util.function.Predicate;

/**
 * Judges an apply by content. A new {@code resourceVersion} proves nothing, because controllers
 * write at the same time; only the fields that our manager owns are looked at.
 */
public final class DriftDetector {
  private DriftDetector() {}

  /**
   * Whether applying would surely change nothing: the manager owns exactly the fields asked for,
   * with equal values. In any doubt, such as a value that the server rewrites, it is false.
   */
  public static boolean isAsAsked(
      KubeObject desired, KubeObject live, String manager, ResourceType type) {
    JsonObject stored = live.toJsonTree();
    Predicate<ManagedFields.Entry> ours = ManagedFields.appliedBy(manager);
    // Fields that were recorded under another version may have other paths in this one.
    FieldSet owned =
        ManagedFields.fields(
            ours.and(entry -> entry.apiVersion().equals(desired.apiVersion())), live);
    if (owned.isEmpty() && !ManagedFields.fields(ours, live).isEmpty()) {
      return false;
    }
    JsonObject asked = comparable(withoutIdentity(desired.toJsonTree()), type);
    JsonObject held =
        comparable(Projection.of(stored, owned, ManagedFields.fields(ours.negate(), live)), type);
    return !holdsNull(asked) && Json.equal(asked, held) && !Projection.isVague(asked, owned);
  }

  /**
   * Changes a tree in place, so that what the server would ignore or rewrite makes no difference.
   */
  static JsonObject comparable(JsonObject tree, ResourceType type) {
    if (type.subresources().contains("status")) {
      tree.remove("status");
    }
    if (Stage.of(type.gvk()) != Stage.CUSTOM_RESOURCES
        && !type.gvk().groupKind().equals(Bundle.CRD)) {
      Quantities.normalize(tree);
    }
    return tree;
  }

  /** What the manager applied last, as far as the live object shows it. */
  public static KubeObject ownedPart(KubeObject live, String manager) {
    JsonObject stored = live.toJsonTree();
    Predicate<ManagedFields.Entry> ours = ManagedFields.appliedBy(manager);
    JsonObject part =
        Projection.of(
            stored, ManagedFields.fields(ours, live), ManagedFields.fields(ours.negate(), live));
    part.addProperty("apiVersion", live.apiVersion());
    part.addProperty("kind", live.kind());
    KubeObject named = KubeObject.fromJson(part).withName(live.name());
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

  private static boolean holdsNull(JsonElement value) {
    if (value instanceof JsonObject object) {
      return object.asMap().values().stream().anyMatch(DriftDetector::holdsNull);
    }
    return value instanceof JsonArray list
        ? list.asList().stream().anyMatch(DriftDetector::holdsNull)
        : value.isJsonNull();
  }
}
