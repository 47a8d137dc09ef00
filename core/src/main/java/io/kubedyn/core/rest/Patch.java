package io.kubedyn.core.rest;

import com.google.errorprone.annotations.CheckReturnValue;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.Names;
import io.kubedyn.core.internal.compat.Libraries;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * A change to one object: a JSON merge patch, a JSON patch, a strategic merge patch or a
 * server-side apply. Send it with {@link ResourceClient#patch}.
 *
 * <pre>{@code
 * deployments.patch("web", Patch.merge(Map.of("spec", Map.of("replicas", 3))));
 * }</pre>
 */
public final class Patch {
  private enum Type {
    MERGE("application/merge-patch+json"),
    JSON("application/json-patch+json"),
    STRATEGIC("application/strategic-merge-patch+json"),
    APPLY("application/apply-patch+yaml");

    final String contentType;

    Type(String contentType) {
      this.contentType = contentType;
    }
  }

  private final Type type;
  private final String body;
  private final boolean repeatable;
  @Nullable private final KubeObject applied;
  private final String fieldManager;
  private final boolean force;

  /** What the body was written from, if it holds models of the user's own. */
  @Nullable private final Object models;

  private Patch(
      Type type,
      String body,
      boolean repeatable,
      @Nullable KubeObject applied,
      String fieldManager,
      boolean force,
      @Nullable Object models) {
    this.models = models;
    this.type = type;
    this.body = body;
    this.repeatable = repeatable;
    this.applied = applied;
    this.fieldManager = fieldManager;
    this.force = force;
  }

  /**
   * A JSON merge patch (RFC 7386): mappings are merged, lists replaced, and null removes.
   *
   * @throws InvalidInputException if the text is not a JSON object
   */
  public static Patch merge(String json) {
    return parse(Type.MERGE, json);
  }

  /**
   * As {@link #merge(String)}, from a map of strings, numbers, booleans, nulls, maps, lists, Gson
   * or Jackson trees, {@link KubeObject}s and models.
   *
   * <p>A model's nulls are left out, and so is an empty list or map like the one that a new
   * instance starts with. To clear such a list, set it to {@code List.of()}.
   *
   * @throws InvalidInputException if a value cannot be written as JSON
   */
  public static Patch merge(Map<String, ?> content) {
    return from(Type.MERGE, content);
  }

  /** As {@link #merge(String)}, from a Gson tree. */
  public static Patch merge(JsonObject content) {
    return merge(Json.write(content));
  }

  /**
   * A JSON patch (RFC 6902): a list of operations. It is never sent twice.
   *
   * @throws InvalidInputException if the text is not a JSON array
   */
  public static Patch json(String json) {
    return parse(Type.JSON, json);
  }

  /** As {@link #json(String)}, from maps that are written as in {@link #merge(Map)}. */
  public static Patch json(List<? extends Map<String, ?>> content) {
    return from(Type.JSON, content);
  }

  /** As {@link #json(String)}, from a Gson tree. */
  public static Patch json(JsonArray content) {
    return json(Json.write(content));
  }

  /**
   * A strategic merge patch, which merges lists by their keys. Only built-in kinds take it.
   *
   * @throws InvalidInputException if the text is not a JSON object
   */
  public static Patch strategic(String json) {
    return parse(Type.STRATEGIC, json);
  }

  /** As {@link #strategic(String)}, from a map that is written as in {@link #merge(Map)}. */
  public static Patch strategic(Map<String, ?> content) {
    return from(Type.STRATEGIC, content);
  }

  /** As {@link #strategic(String)}, from a Gson tree. */
  public static Patch strategic(JsonObject content) {
    return strategic(Json.write(content));
  }

  /**
   * A server-side apply, which creates the object if it does not exist. The server removes the
   * fields that this manager applied before and that {@code object} lacks. So use a separate
   * manager to apply only a part of an object.
   *
   * @param object all the fields that this manager is to own
   * @param fieldManager the name that the server records as their owner; 1 to 128 printable
   *     characters
   */
  public static Patch apply(KubeObject object, String fieldManager) {
    return new Patch(
        Type.APPLY,
        "",
        object.resourceVersion().isEmpty(),
        object,
        Names.checkFieldManager(fieldManager),
        false,
        null);
  }

  /**
   * This apply, taking over the fields that other managers own instead of failing.
   *
   * @throws InvalidInputException if this is not an apply
   */
  @CheckReturnValue
  public Patch force() {
    if (type != Type.APPLY) {
      throw new InvalidInputException(
          "only an apply can be forced; other patches never conflict over fields");
    }
    return new Patch(type, body, repeatable, applied, fieldManager, true, null);
  }

  /**
   * A copy of the body: an array for a JSON patch, and otherwise an object.
   *
   * @hidden
   */
  @Internal
  public JsonElement content() {
    return applied == null ? Json.parse(body) : applied.toJsonTree();
  }

  /**
   * A patch of the same form with another body.
   *
   * @hidden
   */
  @Internal
  public Patch withContent(JsonElement content) {
    if (applied == null) {
      return parse(type, Json.write(content));
    }
    KubeObject object = KubeObject.fromJson(content.getAsJsonObject());
    object = applied.isMetadataOnly() ? object.markedMetadataOnly() : object;
    Patch patch = apply(applied.origin().map(object::withOrigin).orElse(object), fieldManager);
    return force ? patch.force() : patch;
  }

  /**
   * With the user's models written by this mapper.
   *
   * @hidden
   */
  @Internal
  public Patch mappedBy(ModelMapper mapper) {
    if (applied != null) {
      return new Patch(type, body, repeatable, applied.mappedBy(mapper), fieldManager, force, null);
    }
    if (models == null || mapper.equals(ModelMapper.standard())) {
      return this;
    }
    if (!from(type, models).body.equals(body)) {
      throw new InvalidInputException(
          "a model was changed after it was put into the patch, so your ModelMapper cannot write it as it was");
    }
    return parse(type, write(models, mapper::toOwnTree));
  }

  boolean isStrategic() {
    return type == Type.STRATEGIC;
  }

  /** The object of an apply. */
  Optional<KubeObject> applied() {
    return Optional.ofNullable(applied);
  }

  /** A patch with a version in it would conflict with its own first success. */
  boolean isRepeatable() {
    return repeatable;
  }

  ApiRequest addTo(ApiRequest request) {
    return request
        .body(type.contentType, applied == null ? body : applied.toJson())
        .query("fieldManager", fieldManager)
        .query("force", force ? "true" : "");
  }

  /** The form alone, as the content may be a Secret's. */
  @Override
  public String toString() {
    return type.contentType;
  }

  private static Patch from(Type type, Object content) {
    List<Object> own = new ArrayList<>();
    Patch patch =
        parse(
            type,
            write(
                content,
                model -> {
                  own.add(model);
                  return Optional.empty();
                }));
    return own.isEmpty()
        ? patch
        : new Patch(type, patch.body, patch.repeatable, null, "", false, content);
  }

  private static String write(Object content, Function<Object, Optional<JsonElement>> own) {
    ConfigException.throwIf(Libraries.faultForJson());
    try {
      return Json.write(Models.toPatchTree(content, own));
    } catch (RuntimeException e) {
      throw new InvalidInputException("cannot write the patch as JSON: " + e.getMessage(), e);
    }
  }

  private static Patch parse(Type type, String json) {
    ConfigException.throwIf(Libraries.faultForJson());
    JsonElement tree;
    try {
      tree = Json.parse(json);
    } catch (JsonParseException e) {
      throw new InvalidInputException("the patch is " + e.getMessage(), e);
    }
    if (type == Type.JSON ? !tree.isJsonArray() : !tree.isJsonObject()) {
      throw new InvalidInputException(
          type == Type.JSON
              ? "a JSON patch is an array of operations; for an object, use Patch.merge"
              : "a merge patch is an object; for an array of operations, use Patch.json");
    }
    boolean repeatable = type != Type.JSON && Json.at(tree, "metadata", "resourceVersion") == null;
    return new Patch(type, Json.write(tree), repeatable, null, "", false, null);
  }
}
