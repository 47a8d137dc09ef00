package io.kubedyn.internal.order;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import java.util.stream.Stream;

/** Reads the forms of value that other tools use in their annotations. */
public final class Annotations {
  private Annotations() {}

  /** The items of a comma-separated list. */
  public static Stream<String> words(String list) {
    return Stream.of(list.split(",", -1)).map(String::strip).filter(word -> !word.isEmpty());
  }

  /** Zero if the annotation is absent. Throws if it is no integer. */
  public static int integer(KubeObject object, String annotation) {
    String text = object.annotations().getOrDefault(annotation, "0");
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw new InvalidInputException(
          annotation + " must be an integer, but is \"" + text + "\"", e);
    }
  }
}
