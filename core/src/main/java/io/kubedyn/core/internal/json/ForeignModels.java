package io.kubedyn.core.internal.json;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonIOException;
import com.google.gson.JsonObject;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Maps the classes whose meaning is not in their fields alone, or refuses them: Jackson's and
 * Kotlin's.
 */
final class ForeignModels implements TypeAdapterFactory {
  private static final String OWN_MAPPER = "give Kube.Builder.models a ModelMapper of your own";

  private final boolean writesAll;

  /** By whether it is Jackson 3. */
  private final Map<Boolean, JacksonModels> jacksons = new ConcurrentHashMap<>();

  /**
   * {@code writesAll} ignores {@code JsonInclude}, so that an edit can show a false or an empty
   * list.
   */
  ForeignModels(boolean writesAll) {
    this.writesAll = writesAll;
  }

  static boolean hasKotlinModule(boolean ofJackson3) {
    return isPresent(root(ofJackson3) + ".module.kotlin.KotlinModule");
  }

  @Override
  @Nullable
  public <T> TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
    Class<?> raw = type.getRawType();
    if (!ModelClasses.isForJackson(raw)) {
      return ModelClasses.isKotlin(raw) ? kotlin(gson, type) : null;
    }
    boolean is3 =
        ModelClasses.isForJackson3(raw)
            || (!ModelClasses.isForJackson2(raw)
                && hasDatabind(true)
                && (ModelClasses.isKotlin(raw) ? hasKotlinModule(true) : !hasDatabind(false)));
    String fault =
        !hasDatabind(is3)
            ? " has Jackson's annotations, but Jackson is absent; add "
                + root(is3)
                + ".core:jackson-databind, or "
                + OWN_MAPPER
            : ModelClasses.isKotlin(raw) && !hasKotlinModule(is3)
                ? " is a Kotlin class with Jackson's annotations; " + kotlinRemedy(is3)
                : "";
    return fault.isEmpty()
        ? adapter(
            gson,
            value -> jackson(gson, is3).write(value),
            tree -> jackson(gson, is3).read(tree, type, false))
        : adapter(
            gson,
            value -> {
              throw new JsonIOException(raw.getName() + fault);
            },
            tree -> {
              throw new UnmappableException(raw.getName() + fault);
            });
  }

  /**
   * Its fields say what it holds. Only its constructor knows its defaults, and what may be null.
   */
  private <T> TypeAdapter<T> kotlin(Gson gson, TypeToken<T> type) {
    Class<?> raw = type.getRawType();
    TypeAdapter<T> plain = gson.getDelegateAdapter(this, type);
    boolean is3 = hasKotlinModule(true);
    boolean byJackson = hasKotlinModule(is3) && !ModelClasses.isForGson(raw);
    boolean hasDefaults =
        Stream.of(raw.getDeclaredConstructors())
            .anyMatch(constructor -> constructor.getParameterCount() == 0);
    return adapter(
        gson,
        value -> {
          if (ModelFields.of(raw).stream()
              .anyMatch(field -> field.getName().endsWith("$delegate"))) {
            throw new JsonIOException(
                raw.getName()
                    + " has a delegated property; mark it @delegate:Transient, or "
                    + OWN_MAPPER);
          }
          return plain.toJsonTree(value);
        },
        tree -> {
          if (byJackson) {
            return jackson(gson, is3).read(tree, type, true);
          }
          if (!hasDefaults) {
            throw new UnmappableException(
                raw.getName()
                    + " is a Kotlin class, and would lose its defaults and get nulls; give each parameter a default, or "
                    + (ModelClasses.isForGson(raw) ? OWN_MAPPER : kotlinRemedy(false)));
          }
          if (tree instanceof JsonObject object) {
            object.asMap().values().removeIf(JsonElement::isJsonNull);
          }
          return plain.fromJsonTree(tree);
        });
  }

  private JacksonModels jackson(Gson gson, boolean is3) {
    return jacksons.computeIfAbsent(
        is3,
        unused -> is3 ? new Jackson3Models(gson, writesAll) : new Jackson2Models(gson, writesAll));
  }

  private static String root(boolean is3) {
    return is3 ? "tools.jackson" : "com.fasterxml.jackson";
  }

  private static boolean hasDatabind(boolean is3) {
    return isPresent(root(is3) + ".databind.ObjectMapper");
  }

  private static String kotlinRemedy(boolean is3) {
    return "add " + root(is3) + ".module:jackson-module-kotlin, or " + OWN_MAPPER;
  }

  private static boolean isPresent(String className) {
    return ModelClasses.isPresent(className, ForeignModels.class.getClassLoader());
  }

  private static <T> TypeAdapter<T> adapter(
      Gson gson, Function<T, JsonElement> write, Function<JsonElement, T> read) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) {
        gson.toJson(write.apply(value), out);
      }

      @Override
      public T read(JsonReader in) throws IOException {
        return read.apply(gson.getAdapter(JsonElement.class).read(in));
      }
    }.nullSafe();
  }
}
