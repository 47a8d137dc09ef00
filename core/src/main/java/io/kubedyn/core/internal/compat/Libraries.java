package io.kubedyn.core.internal.compat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Tells whether a library on the class path is too old. Each is probed for what its oldest
 * supported version introduced, since a version file may belong to a relocated copy.
 */
public final class Libraries {
  private Libraries() {}

  /** Probed on first use, so that a program pays only for the libraries that it needs. */
  private static final class Gson {
    static final Optional<String> FAULT =
        unless(
            method("com.google.gson.JsonObject", "asMap").isPresent(),
            "Gson (com.google.code.gson:gson) 2.10.1");
  }

  private static final class Yaml {
    static final Optional<String> FAULT =
        unless(
            method("org.yaml.snakeyaml.LoaderOptions", "getTagInspector").isPresent(),
            "SnakeYAML (org.yaml:snakeyaml) 2.0");
  }

  private static final class Http {
    static final Optional<String> FAULT =
        unless(
                Libraries.class
                        .getClassLoader()
                        .getResource(
                            "io/kubernetes/client/openapi/models/V1ContainerResizePolicy.class")
                    != null,
                "the official client (io.kubernetes:client-java) 19")
            .or(
                () ->
                    unless(
                        // OkHttp 3 has no version of its own to find, and can hide a newer jar.
                        method("okhttp3.OkHttpClient", "x509TrustManager").isPresent()
                            && okHttpVersion().matches("4\\.[1-9][1-9].*|([5-9]|\\d\\d)\\..*"),
                        "OkHttp (com.squareup.okhttp3:okhttp) 4.11"));
  }

  /** What is wrong with the libraries that objects and patches need. */
  public static Optional<String> faultForJson() {
    return Gson.FAULT;
  }

  public static Optional<String> faultForManifests() {
    return Gson.FAULT.or(() -> Yaml.FAULT);
  }

  public static Optional<String> faultForConnections() {
    return Http.FAULT.or(Libraries::faultForManifests);
  }

  /** A public method that only some of the supported versions have. */
  public static Optional<Method> method(String className, String name) {
    try {
      return Stream.of(
              Class.forName(className, false, Libraries.class.getClassLoader()).getMethods())
          .filter(method -> method.getName().equals(name))
          .findFirst();
    } catch (ClassNotFoundException | LinkageError e) {
      return Optional.empty();
    }
  }

  /** Calls such a method, and throws what it throws if that is unchecked. */
  @Nullable
  public static Object call(Method method, Object target, @Nullable Object... arguments)
      throws InvocationTargetException {
    try {
      return method.invoke(target, arguments);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot call " + method, e);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw e;
    }
  }

  private static String okHttpVersion() {
    try {
      return String.valueOf(Class.forName("okhttp3.OkHttp").getField("VERSION").get(null));
    } catch (ReflectiveOperationException e) {
      return "";
    }
  }

  private static Optional<String> unless(boolean present, String library) {
    return present
        ? Optional.empty()
        : Optional.of(
            "kubedyn needs "
                + library
                + " or newer, and the class path has an older one or none; raise its version in your build");
  }
}
