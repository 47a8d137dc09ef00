package io.kubedyn.core.internal.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Tells which library a model class was written for. */
public final class ModelClasses {
  private static final String JACKSON = "com.fasterxml.jackson.";

  /** The names of all the annotations on a class, its members and its supertypes. */
  private static final ClassValue<Set<String>> ANNOTATIONS =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          return isPlatform(type) || isOfficial(type)
              ? Set.of()
              : Stream.concat(
                      declaredIn(type),
                      Stream.concat(
                              Stream.ofNullable(type.getSuperclass()),
                              Stream.of(type.getInterfaces()))
                          .flatMap(parent -> get(parent).stream()))
                  .collect(Collectors.toUnmodifiableSet());
        }
      };

  private ModelClasses() {}

  public static boolean isOfficial(Class<?> type) {
    return type.getName().startsWith("io.kubernetes.client.");
  }

  /** Whether a mapper of the user's own is asked to write it. */
  public static boolean isUsers(Class<?> type) {
    return !isPlatform(type) && !isOfficial(type) && !ForeignTrees.includes(type);
  }

  /** fabric8's models have these annotations too. */
  static boolean isForJackson(Class<?> type) {
    return isUsers(type) && (has(type, JACKSON) || isForJackson3(type));
  }

  /** Whether it has annotations that only Jackson 2 sees. */
  static boolean isForJackson2(Class<?> type) {
    return has(type, JACKSON + "databind.");
  }

  /** Whether it has annotations that only Jackson 3 sees. */
  static boolean isForJackson3(Class<?> type) {
    return has(type, "tools.jackson.");
  }

  static boolean isForGson(Class<?> type) {
    return has(type, "com.google.gson.");
  }

  static boolean isKotlin(Class<?> type) {
    return has(type, "kotlin.Metadata")
        && !Enum.class.isAssignableFrom(type)
        && !Collection.class.isAssignableFrom(type)
        && !Map.class.isAssignableFrom(type)
        && !type.isInterface();
  }

  static boolean isPresent(String className, @Nullable ClassLoader loader) {
    try {
      Class.forName(className, false, loader);
      return true;
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  private static boolean has(Class<?> type, String prefix) {
    return ANNOTATIONS.get(type).stream().anyMatch(name -> name.startsWith(prefix));
  }

  private static boolean isPlatform(Class<?> type) {
    return type.isPrimitive()
        || type.isArray()
        || Stream.of("java.", "kotlin.", "com.google.gson.").anyMatch(type.getName()::startsWith);
  }

  private static Stream<String> declaredIn(Class<?> type) {
    List<Executable> code =
        Stream.<Executable>concat(
                Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
            .toList();
    Stream<String> names =
        Stream.<Stream<? extends AnnotatedElement>>of(
                Stream.of(type),
                Stream.of(type.getDeclaredFields()),
                code.stream(),
                code.stream().flatMap(one -> Stream.of(one.getParameters())))
            .flatMap(
                elements ->
                    elements.flatMap(element -> Stream.of(element.getDeclaredAnnotations())))
            // Users bundle Jackson's annotations in one of their own.
            .flatMap(
                annotation ->
                    Stream.concat(
                        Stream.of(annotation),
                        Stream.of(annotation.annotationType().getDeclaredAnnotations())))
            .map(Annotation::annotationType)
            .map(Class::getName);
    return !isPresent(JACKSON + "annotation.JsonIgnore", type.getClassLoader())
            && mentionsJackson(type)
        ? Stream.concat(names, Stream.of(JACKSON))
        : names;
  }

  /** Reflection leaves out an annotation whose own class is missing. */
  private static boolean mentionsJackson(Class<?> type) {
    try (InputStream file =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return file != null
          && new String(file.readAllBytes(), ISO_8859_1).contains("Lcom/fasterxml/jackson/");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
