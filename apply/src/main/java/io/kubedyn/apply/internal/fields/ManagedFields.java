package io.kubedyn.apply.internal.fields;

import com.google.gson.JsonObject;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.Nullable;

/** Reads from {@code managedFields} who owns each field. */
public final class ManagedFields {
  /** A field with its managers before and after an apply. */
  public record Move(FieldPath path, List<String> from, List<String> to) {}

  private ManagedFields() {}

  /** The managers of each field that has no owned fields below it. */
  public static Map<FieldPath, Set<String>> of(KubeObject object) {
    Map<FieldPath, Set<String>> owners = new LinkedHashMap<>();
    for (JsonObject entry : entries(object)) {
      fieldsOf(entry)
          .forEach(
              field ->
                  owners
                      .computeIfAbsent(field, f -> new TreeSet<>())
                      .add(Json.text(entry, "manager")));
    }
    return owners;
  }

  public static List<JsonObject> entries(KubeObject object) {
    return Json.objects(object.get("metadata.managedFields").orElse(null));
  }

  static Set<FieldPath> fieldsOf(JsonObject entry) {
    Set<FieldPath> fields = new LinkedHashSet<>();
    if (entry.get("fieldsV1") instanceof JsonObject tree) {
      collect(tree, null, fields);
    }
    return fields;
  }

  /**
   * The fields whose managers changed in an apply by this one. Others' concurrent writes are left
   * out.
   */
  public static List<Move> moves(KubeObject before, KubeObject after, String manager) {
    Map<FieldPath, Set<String>> now = of(after);
    List<Move> moves = new ArrayList<>();
    of(before)
        .forEach(
            (field, from) -> {
              Set<String> to = now.getOrDefault(field, Set.of());
              // Each manager of a set of values, such as finalizers, has its own.
              boolean besides =
                  to.containsAll(from)
                      && !Json.equal(before.get(field).orElse(null), after.get(field).orElse(null));
              if (!to.isEmpty()
                  && !besides
                  && (from.contains(manager) != to.contains(manager)
                      || (to.contains(manager) && !to.containsAll(from)))) {
                moves.add(new Move(field, List.copyOf(from), List.copyOf(to)));
              }
            });
    return moves;
  }

  private static void collect(JsonObject node, @Nullable FieldPath path, Set<FieldPath> fields) {
    boolean leaf = true;
    for (String key : node.keySet()) {
      // A set's values and a list's positions count as the list itself.
      if (node.get(key) instanceof JsonObject child
          && (key.startsWith("f:") || (key.startsWith("k:") && path != null))) {
        leaf = false;
        collect(child, step(path, key), fields);
      }
    }
    if (leaf && path != null) {
      fields.add(path);
    }
  }

  private static FieldPath step(@Nullable FieldPath path, String key) {
    String rest = key.substring(2);
    if (path == null) {
      return FieldPath.of(rest);
    }
    if (key.startsWith("f:")) {
      return path.child(rest);
    }
    Map<String, String> keyFields = Json.stringMap(Json.parse(rest));
    return keyFields.isEmpty() ? path : path.element(keyFields);
  }
}
