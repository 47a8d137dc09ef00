package io.kubedyn.core.internal.json;

import com.google.gson.JsonIOException;
import com.google.gson.annotations.SerializedName;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** The fields of a model, as Gson sees them. */
final class ModelFields {
  private ModelFields() {}

  static List<Field> of(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> c = type; c != null && !c.getName().startsWith("java."); c = c.getSuperclass()) {
      Arrays.stream(c.getDeclaredFields())
          .filter(field -> !field.isSynthetic())
          .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
          .forEach(fields::add);
    }
    return fields;
  }

  static String jsonName(Field field) {
    SerializedName renamed = field.getAnnotation(SerializedName.class);
    return renamed == null ? field.getName() : renamed.value();
  }

  /** Null also if the field's module is closed to us. */
  @Nullable
  static Object value(Field field, Object model) {
    try {
      return field.trySetAccessible() ? field.get(model) : null;
    } catch (IllegalAccessException e) {
      throw new JsonIOException(e);
    }
  }

  /** What the constructor without arguments makes, if the class has one that works. */
  static Optional<Object> blank(Class<?> type) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      return constructor.trySetAccessible()
          ? Optional.of(constructor.newInstance())
          : Optional.empty();
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }
}
