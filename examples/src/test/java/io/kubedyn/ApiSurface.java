package io.kubedyn;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.Internal;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.List;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** What users can name of a type, as lines that each make sense alone in a diff. */
final class ApiSurface {
  private static final int SHOWN_MODIFIERS =
      Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT | Modifier.FINAL;

  private ApiSurface() {}

  static boolean isExposed(Class<?> type) {
    Class<?> outer = type.getDeclaringClass();
    return isVisible(type.getModifiers(), type)
        && !type.getName().contains(".internal.")
        && !type.equals(Internal.class)
        && (outer == null || isExposed(outer));
  }

  /** The type's own line, then its members by name. All names are fully qualified. */
  static List<String> of(Class<?> type) {
    Stream<String> members =
        Stream.of(
                exposed(type.getDeclaredFields()).map(ApiSurface::field),
                exposed(type.getDeclaredConstructors()).map(ApiSurface::constructor),
                exposed(type.getDeclaredMethods()).map(ApiSurface::method))
            .flatMap(lines -> lines.sorted())
            .map(member -> type.getName() + "#" + member);
    return Stream.concat(Stream.of(header(type)), members).toList();
  }

  private static boolean isVisible(int modifiers, AnnotatedElement element) {
    return (Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers))
        && !element.isAnnotationPresent(Internal.class);
  }

  private static <M extends Member & AnnotatedElement> Stream<M> exposed(M[] members) {
    return Stream.of(members)
        .filter(member -> !member.isSynthetic() && isVisible(member.getModifiers(), member));
  }

  private static String header(Class<?> type) {
    Type parent = type.getGenericSuperclass();
    boolean hasParent = parent != null && !parent.equals(Object.class) && !type.isEnum();
    return type.getName()
        + typeParameters(type.getTypeParameters())
        + ": "
        + (type.isSealed() ? "sealed " : "")
        + kind(type)
        + (hasParent ? " extends " + parent.getTypeName() : "")
        + clause(type.isInterface() ? " extends " : " implements ", type.getGenericInterfaces());
  }

  private static String kind(Class<?> type) {
    if (type.isInterface()) {
      return type.isAnnotation() ? "annotation" : "interface";
    }
    return type.isEnum()
        ? "enum"
        : modifiers(type.getModifiers()) + (type.isRecord() ? "record" : "class");
  }

  private static String field(Field field) {
    return field.getName()
        + ": "
        + modifiers(field.getModifiers())
        + nullness(field)
        + field.getGenericType().getTypeName();
  }

  private static String constructor(Constructor<?> constructor) {
    return ("new"
            + parameters(constructor)
            + clause(" throws ", constructor.getGenericExceptionTypes())
            + " "
            + modifiers(constructor.getModifiers()))
        .strip();
  }

  private static String method(Method method) {
    return method.getName()
        + parameters(method)
        + ": "
        + (method.isDefault() ? "default " : "")
        + modifiers(method.getModifiers())
        + nullness(method)
        + method.getGenericReturnType().getTypeName()
        + clause(" throws ", method.getGenericExceptionTypes());
  }

  private static String parameters(Executable executable) {
    return typeParameters(executable.getTypeParameters())
        + Stream.of(executable.getParameters())
            .map(ApiSurface::parameter)
            .collect(joining(", ", "(", ")"));
  }

  private static String parameter(Parameter parameter) {
    String type = parameter.getParameterizedType().getTypeName();
    return nullness(parameter) + (parameter.isVarArgs() ? type.replaceFirst("\\[]$", "...") : type);
  }

  private static String typeParameters(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Stream.of(variables).map(ApiSurface::typeParameter).collect(joining(", ", "<", ">"));
  }

  private static String typeParameter(TypeVariable<?> variable) {
    Type[] bounds = variable.getBounds();
    boolean unbounded = bounds.length == 1 && bounds[0].equals(Object.class);
    return variable.getName()
        + (unbounded
            ? ""
            : Stream.of(bounds).map(Type::getTypeName).collect(joining(" & ", " extends ", "")));
  }

  private static String clause(String keyword, Type[] types) {
    return types.length == 0
        ? ""
        : Stream.of(types).map(Type::getTypeName).sorted().collect(joining(", ", keyword, ""));
  }

  private static String modifiers(int modifiers) {
    String words = Modifier.toString(modifiers & SHOWN_MODIFIERS);
    return words.isEmpty() ? "" : words + " ";
  }

  private static String nullness(AnnotatedElement element) {
    return element.isAnnotationPresent(Nullable.class) ? "@Nullable " : "";
  }
}
