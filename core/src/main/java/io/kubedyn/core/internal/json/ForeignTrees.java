package io.kubedyn.core.internal.json;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonIOException;
import java.util.Map;
import javax.annotation.Nullable;

/** Classes that wrap a JSON tree, of which Gson would write the private fields. */
final class ForeignTrees {
  /**
   * The method that gives each one's JSON. They go by name because Jackson may be absent, and the
   * package of {@code KubeObject} depends on this one.
   */
  private static final Map<String, String> GETTERS =
      Map.of(
          "io.kubedyn.core.KubeObject", "toJson",
          "io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject", "getRaw",
          "com.fasterxml.jackson.databind.JsonNode", "toString",
          "tools.jackson.databind.JsonNode", "toString");

  private ForeignTrees() {}

  static boolean includes(Class<?> type) {
    return wrapperOf(type) != null;
  }

  static JsonElement toTree(Object value) {
    Class<?> wrapper = requireNonNull(wrapperOf(value.getClass()));
    try {
      return Json.parse(
          String.valueOf(
              wrapper.getMethod(requireNonNull(GETTERS.get(wrapper.getName()))).invoke(value)));
    } catch (ReflectiveOperationException e) {
      throw new JsonIOException("a " + wrapper.getSimpleName() + " did not give its JSON", e);
    }
  }

  @Nullable
  private static Class<?> wrapperOf(@Nullable Class<?> type) {
    return type == null || GETTERS.containsKey(type.getName())
        ? type
        : wrapperOf(type.getSuperclass());
  }
}
