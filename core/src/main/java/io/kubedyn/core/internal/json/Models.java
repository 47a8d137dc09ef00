package io.kubedyn.core.internal.json;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.ToNumberPolicy;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.Field;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * Converts between trees and typed models. The official client's Gson would not do: it is static
 * and replaceable, throws on unknown fields, drops {@code managedFields}, and is slow to load.
 */
public final class Models {
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSXXX", Locale.ROOT);

  /** The server demands six digits of fraction in these fields, and writes none in the others. */
  private static final Set<String> MICROSECOND_FIELDS =
      Set.of("acquireTime", "eventTime", "lastObservedTime", "pingTime", "renewTime");

  /** Which of a model's empty lists and maps are written. */
  private enum Empties {
    /** Those of users' models. An official model starts with a list in each field. */
    USERS,
    ASSIGNED,
    ALL
  }

  /** Apart, so that a program with no models never pays the 40 ms that these take to load. */
  private static final class Converters {
    static final Gson GSON = gson(Empties.USERS);
    static final Gson FOR_PATCHES = gson(Empties.ASSIGNED);
    static final Gson KEEPING_EMPTY = gson(Empties.ALL);
  }

  private Models() {}

  private static Gson gson(Empties written) {
    return new GsonBuilder()
        .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
        .registerTypeAdapterFactory(new TidyModels(written))
        .registerTypeAdapter(
            byte[].class,
            asText(Base64.getEncoder()::encodeToString, text -> Base64.getDecoder().decode(text)))
        .registerTypeAdapter(
            OffsetDateTime.class, asText(MICROSECONDS::format, OffsetDateTime::parse))
        .registerTypeAdapterFactory(new JavaTypes())
        .registerTypeAdapter(Duration.class, asText(JavaTypes::format, JavaTypes::parseDuration))
        .registerTypeAdapter(Instant.class, asText(Instant::toString, Instant::parse))
        .registerTypeAdapter(LocalDate.class, asText(LocalDate::toString, LocalDate::parse))
        .registerTypeAdapterFactory(new ForeignModels(written == Empties.ALL))
        .create();
  }

  /** A new tree for a scalar, a tree, a map, a collection or a model. */
  public static JsonElement toTree(@Nullable Object value) {
    return toTree(value, model -> Optional.empty());
  }

  /** As {@link #toTree(Object)}, but a function may write the users' own models in it. */
  public static JsonElement toTree(
      @Nullable Object value, Function<Object, Optional<JsonElement>> own) {
    return write(() -> Converters.GSON, value, own);
  }

  /** A model's tree with its empty lists and maps, which {@link #toTree(Object)} leaves out. */
  public static JsonElement toTreeKeepingEmpty(Object model) {
    return write(() -> Converters.KEEPING_EMPTY, model, part -> Optional.empty());
  }

  /**
   * As {@link #toTree(Object)}, with the empty lists and maps that a caller gave to a model. Those
   * that its constructor made stay out, as they would clear lists that the caller never touched.
   */
  public static JsonElement toPatchTree(
      Object content, Function<Object, Optional<JsonElement>> own) {
    return write(() -> Converters.FOR_PATCHES, content, own);
  }

  private static JsonElement write(
      Supplier<Gson> gson, @Nullable Object value, Function<Object, Optional<JsonElement>> own) {
    if (value instanceof Optional<?> optional) {
      return write(gson, optional.orElse(null), own);
    }
    if (value instanceof Object[] array) {
      return write(gson, Arrays.asList(array), own);
    }
    if (value instanceof Map<?, ?> map) {
      // By hand, because Gson would drop the nulls, which a patch or an apply gives meaning to.
      JsonObject object = new JsonObject();
      map.forEach(
          (key, member) ->
              object.add(
                  key instanceof String name ? name : JavaTypes.keyName(gson.get(), key),
                  write(gson, member, own)));
      return object;
    }
    if (value instanceof Collection<?> collection) {
      JsonArray array = new JsonArray();
      collection.forEach(element -> array.add(write(gson, element, own)));
      return array;
    }
    if (value instanceof String text) {
      return new JsonPrimitive(text);
    }
    if (value instanceof Integer || value instanceof Long) {
      return new JsonPrimitive((Number) value);
    }
    if (value instanceof Boolean flag) {
      return new JsonPrimitive(flag);
    }
    if (value instanceof JsonElement tree) {
      return tree.deepCopy();
    }
    Optional<JsonElement> byOwn =
        value != null
                && (ModelClasses.isUsers(value.getClass())
                    || ForeignTrees.isKubeObject(value.getClass()))
            ? own.apply(value)
            : Optional.empty();
    if (byOwn.isPresent()) {
      return byOwn.get();
    }
    if (value != null && ForeignTrees.includes(value.getClass())) {
      return ForeignTrees.toTree(value);
    }
    AnonymousObjects.refuse(value, part -> gson.get().toJsonTree(part).isJsonNull());
    return gson.get().toJsonTree(value);
  }

  /** Fills a model, passing over the fields that it lacks. */
  public static <T> T fromTree(JsonElement tree, Class<T> model) {
    return Converters.GSON.fromJson(tree, model);
  }

  private static <T> TypeAdapter<T> asText(Function<T, String> format, Function<String, T> parse) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        out.value(format.apply(value));
      }

      @Override
      public T read(JsonReader in) throws IOException {
        try {
          return parse.apply(in.nextString());
        } catch (IllegalArgumentException | DateTimeParseException e) {
          throw new JsonParseException("malformed value at " + in.getPreviousPath(), e);
        }
      }
    }.nullSafe();
  }

  /**
   * Leaves out an official model's empty lists and maps, which its constructor made and an apply
   * would own. An empty nested model, as in {@code emptyDir}, was set on purpose and stays.
   */
  private record TidyModels(Empties written) implements TypeAdapterFactory {
    @Override
    @Nullable
    public <T> TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
      List<Field> fields = ModelFields.of(type.getRawType());
      Set<String> containers =
          names(fields, c -> Collection.class.isAssignableFrom(c) || Map.class.isAssignableFrom(c));
      Set<String> times = names(fields, OffsetDateTime.class::equals);
      times.removeAll(MICROSECOND_FIELDS);
      Set<String> optionals = names(fields, JavaTypes::isOptional);
      if (containers.isEmpty() && times.isEmpty() && optionals.isEmpty()) {
        return null;
      }
      TypeAdapter<T> plain = gson.getDelegateAdapter(this, type);
      return new TypeAdapter<T>() {
        @Override
        public void write(JsonWriter out, T value) {
          JsonElement tree = plain.toJsonTree(value);
          if (tree instanceof JsonObject object) {
            Set<String> unwanted = unwantedIfEmpty(value, fields, containers);
            object
                .entrySet()
                .removeIf(e -> unwanted.contains(e.getKey()) && Json.isEmpty(e.getValue()));
            for (String time : times) {
              if (Json.isString(object.get(time))) {
                object.addProperty(time, Json.text(object, time).replace(".000000", ""));
              }
            }
          }
          gson.toJson(tree, out);
        }

        @Override
        public T read(JsonReader in) throws IOException {
          if (optionals.isEmpty()) {
            return plain.read(in);
          }
          // Gson leaves an absent field null, where the model expects an empty optional.
          JsonElement tree = gson.getAdapter(JsonElement.class).read(in);
          if (tree instanceof JsonObject object) {
            optionals.forEach(name -> object.asMap().putIfAbsent(name, JsonNull.INSTANCE));
          }
          return plain.fromJsonTree(tree);
        }
      };
    }

    private Set<String> unwantedIfEmpty(Object model, List<Field> fields, Set<String> containers) {
      if (written != Empties.ASSIGNED) {
        return written == Empties.USERS && ModelClasses.isOfficial(model.getClass())
            ? containers
            : Set.of();
      }
      Set<String> names = new HashSet<>();
      Optional<Object> blank = ModelFields.blank(model.getClass());
      for (Field field : fields) {
        // Only its class tells a caller's List.of() from the constructor's ArrayList.
        Object initial = blank.map(made -> ModelFields.value(field, made)).orElse(null);
        if (initial != null && initial.getClass().isInstance(ModelFields.value(field, model))) {
          names.add(ModelFields.jsonName(field));
        }
      }
      names.retainAll(containers);
      return names;
    }

    private static Set<String> names(List<Field> fields, Predicate<Class<?>> ofType) {
      Set<String> names = new HashSet<>();
      for (Field field : fields) {
        if (ofType.test(field.getType())) {
          names.add(ModelFields.jsonName(field));
        }
      }
      return names;
    }
  }
}
