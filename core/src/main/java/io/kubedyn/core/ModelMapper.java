package io.kubedyn.core;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.internal.compat.Libraries;
import io.kubedyn.core.internal.json.AnonymousObjects;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.ModelClasses;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.json.UnmappableException;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * Converts your own model classes to and from JSON. The official client's models always use the
 * standard mapping, as they are made for it.
 *
 * <pre>{@code
 * ModelMapper.of(gson::toJson, gson::fromJson)
 * ModelMapper.of(jackson::writeValueAsString, jackson::readValue)
 * }</pre>
 */
public final class ModelMapper {
  /** Writes a model as JSON. */
  @FunctionalInterface
  public interface Writer {
    String write(Object model) throws Exception;
  }

  /** Reads a model from JSON. It should ignore fields that the class lacks. */
  @FunctionalInterface
  public interface Reader {
    Object read(String json, Class<?> type) throws Exception;
  }

  private static final ModelMapper STANDARD = new ModelMapper(null, null);

  @Nullable private final Writer writer;
  @Nullable private final Reader reader;

  private ModelMapper(@Nullable Writer writer, @Nullable Reader reader) {
    this.writer = writer;
    this.reader = reader;
  }

  /**
   * By fields, as Gson does, with Kubernetes' forms of times, durations and bytes. A class with
   * Jackson's annotations is mapped by Jackson, and a Kotlin class is read by Jackson's Kotlin
   * module.
   */
  public static ModelMapper standard() {
    return STANDARD;
  }

  /**
   * A mapper that uses your own JSON library. Both functions must be thread-safe.
   *
   * @param writer converts a model to JSON text
   * @param reader converts JSON text to an instance of the given class
   */
  public static ModelMapper of(Writer writer, Reader reader) {
    return new ModelMapper(requireNonNull(writer, "writer"), requireNonNull(reader, "reader"));
  }

  /**
   * The object that a model stands for. A model's nulls are left out, and so are the empty lists
   * and maps of an official model.
   *
   * @throws InvalidInputException if it lacks {@code apiVersion} or {@code kind}, or cannot be
   *     written
   */
  public KubeObject toObject(Object model) {
    return toObject(model, BuiltInModels.kindOf(model.getClass()));
  }

  /**
   * With this kind, if the model names none.
   *
   * @hidden
   */
  @Internal
  public KubeObject toObject(Object model, Optional<GroupVersionKind> kind) {
    ConfigException.throwIf(Libraries.faultForJson());
    if (model instanceof KubeObject object) {
      return object.mappedBy(this);
    }
    if (!(toTree(model, false) instanceof JsonObject root)) {
      throw new InvalidInputException(
          "a " + model.getClass().getSimpleName() + " is not an object");
    }
    if (!root.has("apiVersion") || !root.has("kind")) {
      GroupVersionKind gvk =
          kind.orElseThrow(
              () ->
                  new InvalidInputException(
                      "set apiVersion and kind on the " + model.getClass().getSimpleName()));
      root.asMap().putIfAbsent("apiVersion", new JsonPrimitive(gvk.apiVersion()));
      root.asMap().putIfAbsent("kind", new JsonPrimitive(gvk.kind()));
    }
    return KubeObject.owning(root)
        .with(
            new Mapping(
                this, model instanceof DynamicKubernetesObject ? null : model.getClass(), null));
  }

  /**
   * The tree of a user's model that lies in a larger value; empty to leave it to the standard
   * mapping.
   *
   * @hidden
   */
  @Internal
  public Optional<JsonElement> toOwnTree(Object model) {
    if (model instanceof KubeObject nested) {
      return Optional.of(nested.mappedBy(this).toJsonTree());
    }
    return writer == null ? Optional.empty() : Optional.of(toTree(model, false));
  }

  boolean isStandard() {
    return writer == null;
  }

  /**
   * The object as a model.
   *
   * @throws InvalidInputException if the model is for another kind, or a field does not fit it
   */
  public <T> T toModel(KubeObject object, Class<T> type) {
    if (type == DynamicKubernetesObject.class) {
      return type.cast(new DynamicKubernetesObject(object.toJsonTree()));
    }
    String misfit = object + " does not fit " + type.getSimpleName();
    if (BuiltInModels.kindOf(type)
        .filter(modelled -> !modelled.groupKind().equals(object.gvk().groupKind()))
        .isPresent()) {
      throw new InvalidInputException(misfit + ", which models another kind");
    }
    try {
      return reader == null || ModelClasses.isOfficial(type)
          ? Models.fromTree(object.toJsonTree(), type)
          : type.cast(reader.read(object.toJson(), type));
    } catch (Exception e) {
      // Mappers quote the value that they could not convert.
      throw object.gvk().groupKind().equals("Secret") && !(e instanceof UnmappableException)
          ? new InvalidInputException(misfit)
          : new InvalidInputException(misfit + ": " + e.getMessage(), e);
    }
  }

  /**
   * A model's tree.
   *
   * @param keepEmpty whether the standard mapping keeps empty lists and maps
   * @hidden
   */
  @Internal
  public JsonElement toTree(Object model, boolean keepEmpty) {
    if (model instanceof DynamicKubernetesObject dynamic) {
      return dynamic.getRaw().deepCopy();
    }
    try {
      if (writer == null || ModelClasses.isOfficial(model.getClass())) {
        return keepEmpty ? Models.toTreeKeepingEmpty(model) : Models.toTree(model);
      }
      AnonymousObjects.refuse(model, part -> writesNull(writer, part));
      return withoutNulls(Json.parse(writer.write(model)));
    } catch (Exception e) {
      throw new InvalidInputException(
          "cannot write a " + model.getClass().getTypeName() + " as JSON: " + e.getMessage(), e);
    }
  }

  private static boolean writesNull(Writer writer, Object part) {
    try {
      return writer.write(part).equals("null");
    } catch (Exception e) {
      // The mapper may skip this part. If it does not, writing the whole model fails too.
      return false;
    }
  }

  /** Jackson writes each unset field as null, which an apply would take for a removal. */
  private static JsonElement withoutNulls(JsonElement tree) {
    if (tree instanceof JsonObject object) {
      object.asMap().values().removeIf(JsonElement::isJsonNull);
      object.asMap().values().forEach(ModelMapper::withoutNulls);
    } else if (tree instanceof JsonArray list) {
      list.forEach(ModelMapper::withoutNulls);
    }
    return tree;
  }
}
