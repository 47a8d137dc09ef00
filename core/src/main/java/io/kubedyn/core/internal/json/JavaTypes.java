package io.kubedyn.core.internal.json;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import io.kubedyn.core.internal.text.Printable;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Gson's adapters for the types of users' models that it gets wrong or cannot make. */
final class JavaTypes implements TypeAdapterFactory {
  private static final Pattern GO_PART =
      Pattern.compile("(\\d+(?:\\.\\d*)?|\\.\\d+)(ns|us|µs|ms|s|m|h)");
  private static final Map<String, Long> NANOS =
      Map.of(
          "ns",
          1L,
          "us",
          1_000L,
          "µs",
          1_000L,
          "ms",
          1_000_000L,
          "s",
          1_000_000_000L,
          "m",
          60_000_000_000L,
          "h",
          3_600_000_000_000L);

  /** Each whole-number type's conversion, which throws where Gson would cut the number to fit. */
  private static final Map<String, Function<BigDecimal, Number>> EXACT =
      Map.of(
          "byte", BigDecimal::byteValueExact,
          "java.lang.Byte", BigDecimal::byteValueExact,
          "short", BigDecimal::shortValueExact,
          "java.lang.Short", BigDecimal::shortValueExact,
          "int", BigDecimal::intValueExact,
          "java.lang.Integer", BigDecimal::intValueExact,
          "long", BigDecimal::longValueExact,
          "java.lang.Long", BigDecimal::longValueExact,
          "io.kubernetes.client.custom.IntOrString", BigDecimal::intValueExact);

  /** Kubernetes writes durations as Go does: {@code 1h30m}. Java's {@code PT1H30M} is read too. */
  static Duration parseDuration(String text) {
    if (text.matches("[-+]?P.*")) {
      return Duration.parse(text);
    }
    String parts = text.replaceFirst("^[-+]", "");
    if (parts.isEmpty()
        || !(parts.equals("0") || GO_PART.matcher(parts).replaceAll("").isEmpty())) {
      throw new IllegalArgumentException("not a duration");
    }
    BigDecimal nanos =
        GO_PART
            .matcher(parts)
            .results()
            .map(
                part ->
                    new BigDecimal(part.group(1))
                        .multiply(BigDecimal.valueOf(requireNonNull(NANOS.get(part.group(2))))))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    Duration duration = Duration.ofNanos(Long.parseLong(nanos.toBigInteger().toString()));
    return text.startsWith("-") ? duration.negated() : duration;
  }

  static String format(Duration duration) {
    Duration size = duration.abs();
    String seconds =
        BigDecimal.valueOf(size.toSecondsPart())
            .add(BigDecimal.valueOf(size.toNanosPart(), 9))
            .stripTrailingZeros()
            .toPlainString();
    return (duration.isNegative() ? "-" : "")
        + (size.toHours() > 0 ? size.toHours() + "h" : "")
        + (size.toMinutes() > 0 ? size.toMinutesPart() + "m" : "")
        + seconds
        + "s";
  }

  static boolean isOptional(Class<?> type) {
    return List.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class)
        .contains(type);
  }

  @Override
  @Nullable
  @SuppressWarnings("unchecked") // Each adapter is chosen by the class of T.
  public <T> TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
    Class<?> raw = type.getRawType();
    if (raw.isEnum()) {
      return refusingUnknown(gson.getDelegateAdapter(this, type), raw);
    }
    Function<BigDecimal, Number> exact = EXACT.get(raw.getName());
    if (exact != null) {
      return refusingInexact(gson.getDelegateAdapter(this, type), exact, raw);
    }
    if (Map.class.isAssignableFrom(raw) && raw.getName().startsWith("java.")) {
      return (TypeAdapter<T>)
          namingKeys(gson, (TypeAdapter<Map<?, ?>>) gson.getDelegateAdapter(this, type));
    }
    if (ForeignTrees.includes(raw)) {
      return foreignTree(gson, raw);
    }
    if (raw == Optional.class) {
      Type content =
          type.getType() instanceof ParameterizedType generic
              ? generic.getActualTypeArguments()[0]
              : Object.class;
      TypeAdapter<Object> inner = (TypeAdapter<Object>) gson.getAdapter(TypeToken.get(content));
      return (TypeAdapter<T>) wrapping(inner, value -> value, value -> value);
    }
    if (raw == OptionalInt.class) {
      return (TypeAdapter<T>)
          wrapping(
              gson.getAdapter(Integer.class),
              value -> value.map(OptionalInt::of).orElse(OptionalInt.empty()),
              value -> value.stream().boxed().findAny());
    }
    if (raw == OptionalLong.class) {
      return (TypeAdapter<T>)
          wrapping(
              gson.getAdapter(Long.class),
              value -> value.map(OptionalLong::of).orElse(OptionalLong.empty()),
              value -> value.stream().boxed().findAny());
    }
    return raw == OptionalDouble.class
        ? (TypeAdapter<T>)
            wrapping(
                gson.getAdapter(Double.class),
                value -> value.map(OptionalDouble::of).orElse(OptionalDouble.empty()),
                value -> value.stream().boxed().findAny())
        : null;
  }

  /** An empty optional is null, and so an absent field. */
  private static <V, O> TypeAdapter<O> wrapping(
      TypeAdapter<V> inner, Function<Optional<V>, O> wrap, Function<O, Optional<V>> unwrap) {
    return new TypeAdapter<O>() {
      @Override
      public void write(JsonWriter out, @Nullable O value) throws IOException {
        inner.write(out, Optional.ofNullable(value).flatMap(unwrap).orElse(null));
      }

      @Override
      public O read(JsonReader in) throws IOException {
        return wrap.apply(Optional.ofNullable(inner.read(in)));
      }
    };
  }

  /** Gson reads a value that the enum lacks as null, which the program would take for unset. */
  private static <T> TypeAdapter<T> refusingUnknown(TypeAdapter<T> plain, Class<?> type) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        plain.write(out, value);
      }

      @Override
      public T read(JsonReader in) throws IOException {
        String text = in.nextString();
        T value = plain.fromJsonTree(new JsonPrimitive(text));
        if (value == null) {
          throw new JsonParseException(
              type.getSimpleName() + " has no constant \"" + Printable.line(text) + "\"");
        }
        return value;
      }
    }.nullSafe();
  }

  private static <T> TypeAdapter<T> refusingInexact(
      TypeAdapter<T> plain, Function<BigDecimal, Number> exact, Class<?> type) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        plain.write(out, value);
      }

      @Override
      public T read(JsonReader in) throws IOException {
        if (in.peek() != JsonToken.NUMBER) {
          return plain.read(in);
        }
        String path = in.getPath();
        try {
          return plain.fromJsonTree(
              new JsonPrimitive(exact.apply(new BigDecimal(in.nextString()))));
        } catch (ArithmeticException | NumberFormatException e) {
          throw new JsonParseException(
              "the number at "
                  + path
                  + " is too large for "
                  + type.getSimpleName()
                  + ", or has a fraction",
              e);
        }
      }
    };
  }

  /** An enum is spelled as a key as it is as a value, which is also how Gson reads it. */
  static String keyName(Gson gson, @Nullable Object key) {
    return key instanceof Enum<?> constant
            && gson.toJsonTree(constant, constant.getDeclaringClass()) instanceof JsonPrimitive name
        ? name.getAsString()
        : String.valueOf(key);
  }

  private static TypeAdapter<Map<?, ?>> namingKeys(Gson gson, TypeAdapter<Map<?, ?>> plain) {
    return new TypeAdapter<Map<?, ?>>() {
      @Override
      public void write(JsonWriter out, Map<?, ?> map) throws IOException {
        Map<String, Object> named = new LinkedHashMap<>();
        map.forEach((key, value) -> named.put(keyName(gson, key), value));
        plain.write(out, named);
      }

      @Override
      public Map<?, ?> read(JsonReader in) throws IOException {
        return plain.read(in);
      }
    }.nullSafe();
  }

  private static <T> TypeAdapter<T> foreignTree(Gson gson, Class<?> type) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) {
        gson.toJson(ForeignTrees.toTree(value), out);
      }

      @Override
      public T read(JsonReader in) {
        throw new JsonParseException(
            "a " + type.getSimpleName() + " cannot be filled; use a Map or Gson's JsonObject");
      }
    }.nullSafe();
  }
}
