package io.kubedyn.internal.fields;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.secret.SecretMask;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.core.internal.yaml.YamlWriter;
import io.kubedyn.internal.normalize.ServerSetFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/**
 * How two states of an object differ, without what the server keeps for itself and without secrets.
 */
public final class Diff {

  /** A value that differs. Null stands for a field that does not exist. */
  public record Field(
      FieldPath path,
      @Nullable JsonElement before,
      @Nullable JsonElement after,
      List<String> managers) {
    /** Without the other managers of the earlier value, which only a drift check names. */
    public Field(FieldPath path, @Nullable JsonElement before, @Nullable JsonElement after) {
      this(path, before, after, List.of());
    }

    @Override
    public String toString() {
      return path
          + ": "
          + (before == null ? "(none)" : before)
          + " -> "
          + (after == null ? "(none)" : after)
          + (managers.isEmpty() ? "" : " (by " + String.join(", ", managers) + ")");
    }
  }

  private final ObjectRef ref;
  private final JsonObject before;
  private final JsonObject after;

  /** Null stands for an object that does not exist. */
  public Diff(ObjectRef ref, @Nullable KubeObject before, @Nullable KubeObject after) {
    this.ref = ref;
    this.before = content(before);
    this.after = content(after);
    if (ref.gvk().groupKind().equals("Secret")) {
      SecretMask.maskBoth(this.before, this.after);
    }
  }

  public List<Field> fields() {
    List<Field> changes = new ArrayList<>();
    keys(before, after)
        .forEach(key -> compare(FieldPath.of(key), before.get(key), after.get(key), changes));
    return changes;
  }

  /**
   * Empty if nothing differs.
   *
   * @throws DeadlineException if the deadline passes first
   */
  public String unified(Deadline deadline) {
    List<String> was = lines(before);
    List<String> is = lines(after);
    if (was.equals(is)) {
      return "";
    }
    String file =
        ref.gvk().groupKind()
            + "/"
            + ref.namespace().map(namespace -> namespace + "/").orElse("")
            + ref.name();
    List<String> diff =
        LineDiff.unified(
            Printable.line(file),
            was,
            is,
            () -> {
              Interrupts.check("diff " + ref);
              if (deadline.hasPassed()) {
                throw new DeadlineException("diff " + ref + ": not done within " + deadline);
              }
            });
    return String.join("\n", diff) + "\n";
  }

  private static JsonObject content(@Nullable KubeObject object) {
    if (object == null) {
      return new JsonObject();
    }
    JsonObject tree =
        ServerSetFields.withoutServerFields(object).without(Adoption.LAST_APPLIED).toJsonTree();
    if (tree.get("metadata") instanceof JsonObject metadata
        && Json.isEmpty(metadata.get("annotations"))) {
      metadata.remove("annotations");
    }
    return tree;
  }

  private static void compare(
      FieldPath path,
      @Nullable JsonElement before,
      @Nullable JsonElement after,
      List<Field> changes) {
    if (Json.equal(before, after)) {
      return;
    }
    if (before instanceof JsonObject was && after instanceof JsonObject is) {
      keys(was, is).forEach(key -> compare(path.child(key), was.get(key), is.get(key), changes));
    } else if (before instanceof JsonArray was
        && after instanceof JsonArray is
        && areNamedInOneOrder(was, is)) {
      JsonObject from = byName(was);
      JsonObject to = byName(is);
      keys(from, to)
          .forEach(
              name ->
                  compare(
                      path.element(Map.of("name", name)), from.get(name), to.get(name), changes));
    } else if (before instanceof JsonArray was
        && after instanceof JsonArray is
        && was.size() == is.size()) {
      IntStream.range(0, was.size())
          .forEach(i -> compare(path.element(i), was.get(i), is.get(i), changes));
    } else {
      changes.add(new Field(path, before, after));
    }
  }

  /** By name, a reordering would not show. */
  private static boolean areNamedInOneOrder(JsonArray before, JsonArray after) {
    JsonObject was = byName(before);
    JsonObject is = byName(after);
    return was.size() == before.size()
        && is.size() == after.size()
        && was.keySet().stream()
            .filter(is::has)
            .toList()
            .equals(is.keySet().stream().filter(was::has).toList());
  }

  private static JsonObject byName(JsonArray list) {
    JsonObject named = new JsonObject();
    Json.objects(list).stream()
        .filter(element -> Json.isString(element.get("name")))
        .forEach(element -> named.add(Json.text(element, "name"), element));
    return named;
  }

  private static Set<String> keys(JsonObject a, JsonObject b) {
    Set<String> keys = new TreeSet<>(a.keySet());
    keys.addAll(b.keySet());
    return keys;
  }

  private static List<String> lines(JsonObject tree) {
    return tree.isEmpty() ? List.of() : YamlWriter.write(tree).lines().toList();
  }
}
