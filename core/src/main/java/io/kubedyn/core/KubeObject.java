package io.kubedyn.core;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.errorprone.annotations.CheckReturnValue;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.annotations.JsonAdapter;
import io.kubedyn.core.internal.compat.Libraries;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.ModelClasses;
import io.kubedyn.core.internal.json.Models;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * Any Kubernetes object, as an immutable value. It loses nothing: unknown fields, nulls and 64-bit
 * integers all survive.
 *
 * <pre>{@code
 * KubeObject settings = KubeObject.of("v1", "ConfigMap", "settings").with("data.colour", "blue");
 * Optional<String> colour = settings.string("data.colour");
 * V1ConfigMap typed = settings.as(V1ConfigMap.class);
 * }</pre>
 *
 * <p>Paths are those of {@link FieldPath}. Two objects are equal when their content is; the
 * {@linkplain #origin() origin} does not count. Gson and Jackson write an object as its content.
 */
@JsonAdapter(KubeObjectAdapter.class)
public final class KubeObject {
  private static final String METADATA = "metadata";

  /** Never changed and never handed out, so variants share the subtrees they have in common. */
  private final JsonObject root;

  private final GroupVersionKind gvk;
  @Nullable private final Origin origin;
  private final boolean metadataOnly;
  private final Mapping mapping;

  /** Zero until it is first asked for. */
  private volatile long weight;

  private KubeObject(JsonObject root) {
    this(root, null, false, Mapping.NONE);
  }

  private KubeObject(
      JsonObject root, @Nullable Origin origin, boolean metadataOnly, Mapping mapping) {
    this.mapping = mapping;
    ConfigException.throwIf(Libraries.faultForJson());
    this.metadataOnly = metadataOnly;
    this.root = root;
    this.origin = origin;
    String kind = requiredString(root, "kind");
    this.gvk = GroupVersionKind.of(requiredString(root, "apiVersion"), kind);
    JsonElement metadata = Json.at(root, METADATA);
    if (metadata != null && !metadata.isJsonObject()) {
      throw new InvalidInputException("metadata must be a mapping");
    }
  }

  /** An object with nothing but a kind and a name. */
  public static KubeObject of(String apiVersion, String kind, String name) {
    JsonObject root = new JsonObject();
    root.addProperty("apiVersion", apiVersion);
    root.addProperty("kind", kind);
    return new KubeObject(root).withName(name);
  }

  /**
   * Parses one JSON object. For YAML, files and lists, use {@code Manifests}.
   *
   * @throws InvalidInputException if it is not JSON, or lacks {@code apiVersion} or {@code kind}
   */
  public static KubeObject fromJson(String json) {
    ConfigException.throwIf(Libraries.faultForJson());
    try {
      if (Json.parse(json) instanceof JsonObject root) {
        return new KubeObject(root);
      }
    } catch (JsonParseException e) {
      throw new InvalidInputException("the object is " + e.getMessage(), e);
    }
    throw new InvalidInputException("the JSON is not an object");
  }

  /**
   * Copies a Gson tree.
   *
   * @throws InvalidInputException if it lacks {@code apiVersion} or {@code kind}
   * @hidden
   */
  @Internal
  public static KubeObject fromJson(JsonObject json) {
    return new KubeObject(json.deepCopy());
  }

  /**
   * Takes over a tree that nobody else will touch again, without the cost of a copy.
   *
   * @hidden
   */
  @Internal
  public static KubeObject owning(JsonObject json) {
    return new KubeObject(json);
  }

  /**
   * Converts a typed model or a {@link DynamicKubernetesObject}. An official model needs no {@code
   * apiVersion} and {@code kind} set, and its empty lists and maps are left out, so that an apply
   * does not own them.
   *
   * @throws InvalidInputException if a model of your own lacks them
   */
  public static KubeObject from(KubernetesObject model) {
    KubeObject object = ModelMapper.standard().toObject(model);
    return object.with(
        new Mapping(null, object.mapping.model(), null)
            .then(
                object.root,
                ModelClasses.isUsers(model.getClass()),
                (before, mapper) -> mapper.toObject(model).root));
  }

  /**
   * Converts to a typed model, a {@link DynamicKubernetesObject}, or a class of your own. Fields
   * that the class lacks are ignored. An object that was read through a {@code Kube} uses its
   * {@link ModelMapper}.
   *
   * @throws InvalidInputException if the model is for another kind, or a field does not fit it
   */
  public <T> T as(Class<T> model) {
    return mapper().toModel(this, model);
  }

  /** Its group, version and kind. */
  public GroupVersionKind gvk() {
    return gvk;
  }

  /** Such as {@code apps/v1}. */
  public String apiVersion() {
    return gvk.apiVersion();
  }

  /** Such as {@code Deployment}. */
  public String kind() {
    return gvk.kind();
  }

  /** The name; empty for an object that leaves it to {@code generateName}. */
  public String name() {
    return Json.text(root, METADATA, "name");
  }

  /** Empty if it names none. */
  public Optional<String> namespace() {
    return metadata("namespace");
  }

  /** Its kind, namespace and name. */
  public ObjectRef ref() {
    return ObjectRef.of(gvk, Json.text(root, METADATA, "namespace"), name());
  }

  /** Empty unless it was read from a server. */
  public Optional<String> uid() {
    return metadata("uid");
  }

  /** Empty unless it was read from a server. */
  public Optional<String> resourceVersion() {
    return metadata("resourceVersion");
  }

  /** Empty if its kind has none, or it was not read from a server. */
  public OptionalLong generation() {
    return Json.integer(root, METADATA, "generation");
  }

  /** Unmodifiable; empty if it has none. */
  public Map<String, String> labels() {
    return Json.stringMap(root, METADATA, "labels");
  }

  /** Unmodifiable; empty if it has none. */
  public Map<String, String> annotations() {
    return Json.stringMap(root, METADATA, "annotations");
  }

  /** Unmodifiable; empty if it has none. */
  public List<String> finalizers() {
    return Json.strings(root, METADATA, "finalizers");
  }

  /** Unmodifiable; empty if it has none. */
  public List<OwnerReference> ownerReferences() {
    return Json.objects(root, METADATA, "ownerReferences").stream()
        .map(OwnerReference::new)
        .toList();
  }

  /** Whether the object has a deletion timestamp. */
  public boolean isBeingDeleted() {
    return metadata("deletionTimestamp").isPresent();
  }

  /** The file and line that the object was read from. Variants of the object keep it. */
  public Optional<Origin> origin() {
    return Optional.ofNullable(origin);
  }

  /** A copy of the value at a path. An explicit null is present, as {@link JsonNull}. */
  public Optional<JsonElement> get(String path) {
    return get(FieldPath.parse(path));
  }

  /** As {@link #get(String)}. */
  public Optional<JsonElement> get(FieldPath path) {
    return Optional.ofNullable(path.find(root)).map(JsonElement::deepCopy);
  }

  /** The text of the string, number or boolean at a path; empty for anything else. */
  public Optional<String> string(String path) {
    return FieldPath.parse(path).find(root) instanceof JsonPrimitive value
        ? Optional.of(value.getAsString())
        : Optional.empty();
  }

  /** The whole number at a path; empty for anything else. */
  public OptionalLong integer(String path) {
    return Json.integer(FieldPath.parse(path).find(root));
  }

  /**
   * A variant with a value at a path, and any mappings that lead to it.
   *
   * @param value a string, number, boolean, null, Gson tree, map, collection or model. A model of
   *     your own is written by the {@link ModelMapper} of the {@code Kube} that the object came
   *     from, or is given to.
   * @throws InvalidInputException if the path leads through a scalar or past the end of a list
   */
  @CheckReturnValue
  public KubeObject with(String path, @Nullable Object value) {
    return with(FieldPath.parse(path), value);
  }

  /** As {@link #with(String, Object)}. */
  @CheckReturnValue
  public KubeObject with(FieldPath path, @Nullable Object value) {
    List<Object> models = new ArrayList<>();
    JsonElement tree =
        treeOf(
            path,
            value,
            model -> {
              if (!(model instanceof KubeObject nested) || nested.mapping.last() != null) {
                models.add(model);
              }
              return mapper().toOwnTree(model);
            });
    return new KubeObject(
        path.replaced(root, tree),
        origin,
        metadataOnly,
        mapping.then(
            root,
            !models.isEmpty(),
            (before, mapper) ->
                path.replaced(
                    before, models.isEmpty() ? tree : treeOf(path, value, mapper::toOwnTree))));
  }

  /** A variant without the value at a path, which need not exist. */
  @CheckReturnValue
  public KubeObject without(String path) {
    return without(FieldPath.parse(path));
  }

  /** As {@link #without(String)}. */
  @CheckReturnValue
  public KubeObject without(FieldPath path) {
    return path.find(root) == null
        ? this
        : new KubeObject(
            path.replaced(root, null),
            origin,
            metadataOnly,
            mapping.then(
                root,
                false,
                (before, mapper) ->
                    path.find(before) == null ? before : path.replaced(before, null)));
  }

  /** A variant with this name. */
  @CheckReturnValue
  public KubeObject withName(String name) {
    return with(FieldPath.of(METADATA, "name"), requireNonNull(name, "name"));
  }

  /** A variant in this namespace. */
  @CheckReturnValue
  public KubeObject withNamespace(String namespace) {
    return with(FieldPath.of(METADATA, "namespace"), requireNonNull(namespace, "namespace"));
  }

  /** A variant with this label, whose key is taken literally. */
  @CheckReturnValue
  public KubeObject withLabel(String key, String value) {
    return with(FieldPath.of(METADATA, "labels", key), requireNonNull(value, "value"));
  }

  /** A variant with this annotation, whose key is taken literally. */
  @CheckReturnValue
  public KubeObject withAnnotation(String key, String value) {
    return with(FieldPath.of(METADATA, "annotations", key), requireNonNull(value, "value"));
  }

  /**
   * A variant that the garbage collector deletes with this owner. The reference is no controller
   * reference. An object without a namespace gets its owner's.
   *
   * @param owner as it was read from the server
   * @throws InvalidInputException if the owner has no UID, or is in another namespace
   */
  @CheckReturnValue
  public KubeObject withOwner(KubeObject owner) {
    return OwnerReference.add(this, owner);
  }

  /**
   * A variant with this entry in {@code status.conditions}, in place of any of the same type. Its
   * {@code observedGeneration} is the object's generation. Its {@code lastTransitionTime} changes
   * only with its status.
   *
   * @param status {@code True}, {@code False} or {@code Unknown}
   */
  @CheckReturnValue
  public KubeObject withCondition(String type, String status, String reason, String message) {
    return withCondition(ConditionList.entry(this, type, status, reason, message), Instant.now());
  }

  /**
   * With a condition that is whole but for its time.
   *
   * @hidden
   */
  @Internal
  public KubeObject withCondition(JsonObject condition, Instant now) {
    return ConditionList.put(this, condition, now);
  }

  /**
   * This object as a {@code Kube} with this mapper takes it, unless it has a mapper already.
   *
   * @hidden
   */
  @Internal
  public KubeObject mappedBy(ModelMapper mapper) {
    return mapping.mapper() != null || mapper.isStandard()
        ? this
        : new KubeObject(
            mapping.redo(this, root, mapper),
            origin,
            metadataOnly,
            new Mapping(mapper, mapping.model(), null));
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public ModelMapper mapper() {
    return mapping.current();
  }

  /**
   * The class that it was made from.
   *
   * @hidden
   */
  @Internal
  public Optional<Class<?>> model() {
    return Optional.ofNullable(mapping.model());
  }

  KubeObject with(Mapping other) {
    return new KubeObject(root, origin, metadataOnly, other);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public KubeObject withOrigin(Origin origin) {
    return new KubeObject(root, origin, metadataOnly, mapping);
  }

  /**
   * Whether this came from a metadata-only read. Writing it back whole is refused.
   *
   * @hidden
   */
  @Internal
  public boolean isMetadataOnly() {
    return metadataOnly;
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public KubeObject markedMetadataOnly() {
    return new KubeObject(root, origin, true, mapping);
  }

  /**
   * About how many bytes of heap it takes.
   *
   * @hidden
   */
  @Internal
  public long weight() {
    if (weight == 0) {
      weight = Json.weight(root);
    }
    return weight;
  }

  /**
   * The whole object, without the cost of a copy. The caller must not change it.
   *
   * @hidden
   */
  @Internal
  public JsonObject view() {
    return root;
  }

  /** The whole object as one line of JSON, a Secret's values included. */
  public String toJson() {
    return Json.write(root);
  }

  /**
   * A copy of the whole object, yours to change.
   *
   * @hidden
   */
  @Internal
  public JsonObject toJsonTree() {
    return root.deepCopy();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KubeObject that && Json.equal(root, that.root);
  }

  @Override
  public int hashCode() {
    return gvk.hashCode() * 31
        + (Json.isString(Json.at(root, METADATA, "name")) ? name().hashCode() : 0);
  }

  /** Names the object and its origin, and shows no content: {@code Secret shop/db (db.yaml:1)}. */
  @Override
  public String toString() {
    return origin == null ? ref().toString() : ref() + " (" + origin + ")";
  }

  @JsonValue
  Map<?, ?> toJackson() {
    return Models.fromTree(root, Map.class);
  }

  @JsonCreator
  static KubeObject fromJackson(Map<String, Object> content) {
    return new KubeObject(Models.toTree(content).getAsJsonObject());
  }

  private static JsonElement treeOf(
      FieldPath path, @Nullable Object value, Function<Object, Optional<JsonElement>> own) {
    try {
      return Models.toTree(value, own);
    } catch (JsonParseException e) {
      throw new InvalidInputException("cannot set " + path + ": " + e.getMessage(), e);
    }
  }

  private Optional<String> metadata(String field) {
    return Optional.of(Json.text(root, METADATA, field)).filter(text -> !text.isEmpty());
  }

  private static String requiredString(JsonObject root, String field) {
    JsonElement value = Json.at(root, field);
    if (value != null && !Json.isString(value)) {
      throw new InvalidInputException(field + " must be a string");
    }
    if (value == null || value.getAsString().isBlank()) {
      throw new InvalidInputException(field + " is missing");
    }
    return value.getAsString();
  }
}
