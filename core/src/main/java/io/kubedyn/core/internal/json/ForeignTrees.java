package io.kubedyn.core.internal.json;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonIOException;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Classes that wrap a JSON tree, of which Gson would write the private fields. */
final class ForeignTrees {
  /** The method that gives each one's JSON. They go by name because Jackson may be absent. */
  private static final Map<String, String> GETTERS =
      Map.of(
          "io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject", "getRaw",
          "com.fasterxml.jackson.databind.JsonNode", "toString",
          "tools.jackson.databind.JsonNode", "toString");

  private static final Pattern OURS =
      Pattern.compile(
          "io\\.kubedyn\\.(Kube|apply|cluster|core|delete|discovery|kcp|operator|plan|reconcile|release|resource|sweep|wait)\\b");

  private ForeignTrees() {}

  static boolean includes(Class<?> type) {
    return isOurs(type) || wrapperOf(type) != null;
  }

  /** Whether it is a type of the library's API. */
  static boolean isOurs(Class<?> type) {
    return OURS.matcher(type.getName()).lookingAt()
        && !type.isEnum()
        && Modifier.isPublic(type.getNestHost().getModifiers());
  }

  /** By name, since its package depends on this one. */
  static boolean isKubeObject(Class<?> type) {
    return type.getName().equals("io.kubedyn.core.KubeObject");
  }

  static JsonElement toTree(Object value) {
    Class<?> wrapper = requireNonNullElse(wrapperOf(value.getClass()), value.getClass());
    try {
      return Json.parse(
          String.valueOf(
              wrapper.getMethod(GETTERS.getOrDefault(wrapper.getName(), "toJson")).invoke(value)));
    } catch (ReflectiveOperationException e) {
      throw new JsonIOException(
          "a " + wrapper.getSimpleName() + " has no JSON form; give its text or its parts instead",
          e);
    }
  }

  @Nullable
  private static Class<?> wrapperOf(@Nullable Class<?> type) {
    return type == null || GETTERS.containsKey(type.getName())
        ? type
        : wrapperOf(type.getSuperclass());
  }
}
