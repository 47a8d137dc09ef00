package io.kubedyn.internal.fields;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.normalize.SetMarks;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/** Holds a live object to what was asked for, where it may be created but never changed. */
public final class CreateOnly {
  /** No stored object has this version, and the server ignores it when it creates. */
  private static final String IMPOSSIBLE_VERSION = "1";

  private final ResourceClient client;
  private final KubeObject desired;
  private final String manager;

  public CreateOnly(ResourceClient client, KubeObject desired, String manager) {
    this.client = client;
    this.desired = desired;
    this.manager = manager;
  }

  /**
   * The object in a form whose apply creates it, or else conflicts. A POST would not record an
   * apply.
   */
  public static KubeObject unlessPresent(KubeObject desired) {
    return desired.with("metadata.resourceVersion", IMPOSSIBLE_VERSION);
  }

  /** A live Secret with the keys that it lacks; any other object as it is. */
  public static KubeObject withMissingKeys(KubeObject desired, KubeObject live) {
    KubeObject completed = live;
    if (live.gvk().groupKind().equals("Secret")) {
      for (Map.Entry<String, String> entry :
          Json.stringMap(desired.get("data").orElse(null)).entrySet()) {
        FieldPath key = FieldPath.of("data", entry.getKey());
        completed = live.get(key).isPresent() ? completed : completed.with(key, entry.getValue());
      }
    }
    return completed;
  }

  /** The first field that was asked for and that the live object lacks or has otherwise. */
  public Optional<FieldPath> firstDifference(KubeObject live) {
    ResourceType type = client.type();
    // It is not written, so it stays in the set that it is in.
    JsonObject asked =
        OwnedFields.comparable(
            desired.without(SetMarks.MEMBER_LABEL).without(SetMarks.OUTSIDER).toJsonTree(), type);
    JsonObject held = OwnedFields.comparable(live.toJsonTree(), type);
    return asked.keySet().stream()
        .flatMap(key -> difference(FieldPath.of(key), asked.get(key), held.get(key)).stream())
        .findFirst();
  }

  private Optional<FieldPath> difference(
      FieldPath path, JsonElement asked, @Nullable JsonElement held) {
    if (asked instanceof JsonObject fields && (held == null || held.isJsonObject())) {
      return fields.keySet().stream()
          .flatMap(key -> difference(path.child(key), fields.get(key), Json.at(held, key)).stream())
          .findFirst();
    }
    if (asked instanceof JsonArray wanted && held instanceof JsonArray list) {
      return difference(path, wanted, list);
    }

    boolean omitted =
        asked.isJsonNull()
            || (held == null
                && (Json.isEmpty(asked)
                    || (Set.of("false", "0", "\"\"").contains(asked.toString())
                        && !wouldBeStored(path))));
    return omitted || Json.equal(asked, held) ? Optional.empty() : Optional.of(path);
  }

  /** Admission adds to these lists. In any other, a further element is a difference. */
  private Optional<FieldPath> difference(FieldPath path, JsonArray wanted, JsonArray list) {
    boolean extensible =
        path.toString()
            .matches(
                "metadata\\.finalizers|spec\\.(tolerations|volumes|finalizers|\\w+\\[\\d+]\\.volumeMounts)");
    Optional<FieldPath> first =
        IntStream.range(0, wanted.size())
            .mapToObj(
                i ->
                    i < list.size()
                        ? difference(path.element(i), wanted.get(i), list.get(i))
                        : Optional.of(path.element(i)))
            .flatMap(Optional::stream)
            .findFirst();
    return first.isPresent() || extensible || list.size() == wanted.size()
        ? first
        : Optional.of(path.element(wanted.size()));
  }

  /**
   * The server drops false, zero and "" from some fields, while in others they differ from absent.
   */
  private boolean wouldBeStored(FieldPath path) {
    try {
      return client
          .dryRun()
          .patch(desired.name(), Patch.apply(desired, manager).force())
          .object()
          .get(path)
          .isPresent();
    } catch (ForbiddenException e) {
      throw e;
    } catch (StatusException refusedAsAChange) {
      return true;
    }
  }
}
