package io.kubedyn.internal.edit;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.retry.Races;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/** Read, change, write: sends only what a function changed. */
public final class Edits {

  private Edits() {}

  /** Edits an object, starting over on each conflict for as long as a request may take. */
  public static KubeObject untilWritten(
      Connection connection, ResourceClient client, String name, UnaryOperator<KubeObject> change) {
    return Races.retry(
        connection,
        () -> {
          KubeObject live = client.get(name).orElseThrow(() -> notFound("edit", client, name));
          return write(client, live, change.apply(live));
        });
  }

  public static NotFoundException notFound(String verb, ResourceClient client, String name) {
    String message = verb + " " + name + " among " + client + ": not found";
    return new NotFoundException(message, new ApiStatus(404, "NotFound", message, List.of()));
  }

  /**
   * Sends the difference on condition that the object is still as read. With none, sends nothing.
   */
  public static KubeObject write(ResourceClient client, KubeObject live, KubeObject edited) {
    if (live.isMetadataOnly() || !edited.ref().equals(live.ref())) {
      throw new InvalidInputException(
          "an edit of "
              + live
              + (live.isMetadataOnly()
                  ? " needs the whole object, not its metadata"
                  : " cannot turn it into " + edited.ref()));
    }
    JsonObject patch = mergePatch(live.toJsonTree(), edited.mappedBy(live.mapper()).toJsonTree());
    if (patch.isEmpty()) {
      return live;
    }
    StatusSplit split = StatusSplit.of(client);
    split.checkEdit(live, patch);
    JsonObject metadata =
        patch.get("metadata") instanceof JsonObject changed ? changed : new JsonObject();
    live.resourceVersion().ifPresent(version -> metadata.addProperty("resourceVersion", version));
    patch.add("metadata", metadata);
    KubeObject stored = client.patch(live.name(), Patch.merge(Json.write(patch))).object();
    split.checkMetadataStored(patch, live, stored);
    return stored;
  }

  /** The live object with the changes that a function makes to a model of it, and no others. */
  public static <T> KubeObject throughModel(
      KubeObject live, ModelMapper mapper, Class<T> type, UnaryOperator<T> change) {
    T model = mapper.toModel(live, type);
    JsonElement before = mapper.toTree(model, true);
    T after = requireNonNull(change.apply(model), "the edit returned null");
    try {
      JsonElement changed = mapper.toTree(after, true);
      KubeObject edited =
          KubeObject.fromJson(
                  ModelEditMerger.onto(
                          live.toJsonTree(), before, changed, mapper.toTree(after, false), "")
                      .getAsJsonObject())
              .mappedBy(mapper);
      return new AbsentFields<>(live, before, mapper, type, change).withThoseSet(edited, changed);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "cannot edit " + live + " as a " + type.getSimpleName() + ": " + e.getMessage(), e);
    }
  }

  /** An object that was made from a model, with the live fields that the model's class lacks. */
  static KubeObject withUnknownFields(KubeObject object, KubeObject live, Class<?> type) {
    JsonObject whole = live.toJsonTree();
    JsonElement known = object.mapper().toTree(object.mapper().toModel(live, type), false);
    retain(known, whole);
    JsonObject wanted = object.toJsonTree();
    try {
      return KubeObject.fromJson(
              ModelEditMerger.onto(whole, known, wanted, wanted, "").getAsJsonObject())
          .with("metadata.resourceVersion", live.resourceVersion().orElse(null));
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "cannot update " + live + " from a " + type.getSimpleName() + ": " + e.getMessage(), e);
    }
  }

  /** Removes from a model's tree the initial values of the fields that the live object lacks. */
  private static void retain(JsonElement copy, @Nullable JsonElement live) {
    if (copy instanceof JsonObject fields && live instanceof JsonObject stored) {
      fields.keySet().retainAll(stored.keySet());
      fields.asMap().forEach((key, value) -> retain(value, stored.get(key)));
    } else if (copy instanceof JsonArray list
        && live instanceof JsonArray stored
        && list.size() == stored.size()) {
      IntStream.range(0, list.size()).forEach(i -> retain(list.get(i), stored.get(i)));
    }
  }

  /** A change that alters a model in place, as one that returns it. */
  public static <T> UnaryOperator<T> inPlace(Consumer<T> change) {
    return model -> {
      change.accept(model);
      return model;
    };
  }

  private static JsonObject mergePatch(JsonObject from, JsonObject to) {
    JsonObject patch = new JsonObject();
    from.keySet().stream()
        .filter(key -> !to.has(key))
        .forEach(key -> patch.add(key, JsonNull.INSTANCE));
    to.asMap()
        .forEach(
            (key, value) -> {
              if (!Json.equal(from.get(key), value)) {
                patch.add(
                    key,
                    from.get(key) instanceof JsonObject was && value instanceof JsonObject is
                        ? mergePatch(was, is)
                        : value);
              }
            });
    return patch;
  }
}
