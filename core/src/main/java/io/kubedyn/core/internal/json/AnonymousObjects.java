package io.kubedyn.core.internal.json;

import com.google.gson.JsonIOException;
import com.google.gson.annotations.JsonAdapter;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/**
 * Gson writes an object of an anonymous or local class as null, which the server takes for a
 * removal. Gson 2.10 asks no adapter first, so the model has to be searched.
 */
public final class AnonymousObjects {
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Predicate<Object> becomesNull;

  private AnonymousObjects(Predicate<Object> becomesNull) {
    this.becomesNull = becomesNull;
  }

  /** Throws a {@link JsonIOException} if the model is or holds one that the mapper would lose. */
  public static void refuse(@Nullable Object model, Predicate<Object> becomesNull) {
    new AnonymousObjects(becomesNull).search(model, Object.class);
  }

  private void search(@Nullable Object value, Type declared) {
    if (value == null || value instanceof String || value instanceof Enum<?> || !seen.add(value)) {
      return;
    }
    Class<?> type = value.getClass();
    // A generic type, such as List<String>, is written as declared, whatever the value's class.
    if ((type.isAnonymousClass() || type.isLocalClass())
        && !Modifier.isStatic(type.getModifiers())
        && !(declared instanceof ParameterizedType)
        && becomesNull.test(value)) {
      throw new JsonIOException(
          type.getName()
              + " is an anonymous or local class, which would be written as null;"
              + " use a named class, and no double braces");
    }
    Collection<?> contents = contents(value);
    if (contents != null) {
      contents.forEach(element -> search(element, contentType(declared)));
    } else if (!ForeignTrees.includes(type)
        && !ModelClasses.isForJackson(type)
        && !type.isAnnotationPresent(JsonAdapter.class)) {
      for (Field field : ModelFields.of(type)) {
        if (!field.isAnnotationPresent(JsonAdapter.class)) {
          search(ModelFields.value(field, value), field.getGenericType());
        }
      }
    }
  }

  @Nullable
  private static Collection<?> contents(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.values();
    }
    if (value instanceof Optional<?> optional) {
      return optional.stream().toList();
    }
    if (value instanceof Object[] array) {
      return Arrays.asList(array);
    }
    return value instanceof Collection<?> collection ? collection : null;
  }

  private static Type contentType(Type container) {
    Type[] arguments =
        container instanceof ParameterizedType generic
            ? generic.getActualTypeArguments()
            : new Type[0];
    return arguments.length == 0 ? Object.class : arguments[arguments.length - 1];
  }
}
