package io.kubedyn.internal.schema;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/** Reads a CRD's schemas, and finds what a change to one would erase. Does no I/O. */
public final class CrdSchemas {
  private static final String OPEN = "x-kubernetes-preserve-unknown-fields";
  private static final Set<String> OF_EVERY_OBJECT = Set.of("apiVersion", "kind", "metadata");

  /** Stands for a part of a schema that keeps whatever it is given. */
  private static final JsonElement ANYTHING = new JsonPrimitive(true);

  private CrdSchemas() {}

  /** They are the CRD's own, and must not be changed. */
  public static List<JsonObject> versions(KubeObject crd) {
    return Json.objects(crd.view(), "spec", "versions");
  }

  /** Empty if the CRD has no such version. */
  public static JsonObject version(KubeObject crd, String name) {
    return versions(crd).stream()
        .filter(version -> Json.text(version, "name").equals(name))
        .findFirst()
        .orElseGet(JsonObject::new);
  }

  public static String storageVersion(KubeObject crd) {
    return versions(crd).stream()
        .filter(version -> Json.isTrue(version, "storage"))
        .map(version -> Json.text(version, "name"))
        .findFirst()
        .orElse("");
  }

  public static JsonElement schema(KubeObject crd, String version) {
    return crd.string("spec.preserveUnknownFields").equals(Optional.of("true"))
        ? ANYTHING
        : Objects.requireNonNullElse(
            Json.at(version(crd, version), "schema", "openAPIV3Schema"), ANYTHING);
  }

  /** Whether the new schema drops anything that the old one keeps. In doubt it is true. */
  public static boolean mayErase(JsonElement before, JsonElement after) {
    if (after.equals(ANYTHING) || Json.equal(before, after)) {
      return false;
    }
    if (before.equals(ANYTHING)
        || Json.isTrue(before, OPEN)
        || Json.at(before, "additionalProperties") != null) {
      return true;
    }
    if (Json.at(before, "items") != null) {
      return mayErase(items(before), items(after));
    }
    return Json.at(before, "properties") instanceof JsonObject properties
        && properties.entrySet().stream()
            .anyMatch(
                field ->
                    field(after, field.getKey())
                        .map(kept -> mayErase(field.getValue(), kept))
                        .orElse(true));
  }

  /**
   * The fields of an object that the new schema erases. One that only has its old default holds
   * nothing of anybody's.
   */
  public static List<FieldPath> erased(KubeObject object, JsonElement before, JsonElement after) {
    List<FieldPath> erased = new ArrayList<>();
    collect(object.toJsonTree(), before, after, null, erased);
    return erased;
  }

  private static void collect(
      JsonElement value,
      JsonElement before,
      JsonElement after,
      @Nullable FieldPath path,
      List<FieldPath> erased) {
    if (after.equals(ANYTHING)) {
      return;
    }
    if (value instanceof JsonArray list && path != null) {
      IntStream.range(0, list.size())
          .forEach(i -> collect(list.get(i), items(before), items(after), path.element(i), erased));
    } else if (value instanceof JsonObject fields) {
      boolean whole = path == null || Json.isTrue(after, "x-kubernetes-embedded-resource");
      fields
          .asMap()
          .forEach(
              (key, member) -> {
                JsonElement was = field(before, key).orElse(ANYTHING);
                if (!(whole && OF_EVERY_OBJECT.contains(key))
                    && !Json.equal(member, Json.at(was, "default"))) {
                  FieldPath below = path == null ? FieldPath.of(key) : path.child(key);
                  field(after, key)
                      .ifPresentOrElse(
                          kept -> collect(member, was, kept, below, erased),
                          () -> erased.add(below));
                }
              });
    }
  }

  /** Empty if the server drops such a field. */
  private static Optional<JsonElement> field(JsonElement schema, String key) {
    return schema.equals(ANYTHING)
        ? Optional.of(ANYTHING)
        : Optional.ofNullable(Json.at(schema, "properties", key))
            .or(() -> Optional.ofNullable(Json.at(schema, "additionalProperties")))
            .or(() -> Optional.of(ANYTHING).filter(any -> Json.isTrue(schema, OPEN)));
  }

  private static JsonElement items(JsonElement schema) {
    return Objects.requireNonNullElseGet(
        Json.at(schema, "items"),
        () -> schema.equals(ANYTHING) || Json.isTrue(schema, OPEN) ? ANYTHING : new JsonObject());
  }
}
