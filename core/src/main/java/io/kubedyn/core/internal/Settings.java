package io.kubedyn.core.internal;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The fields of an immutable handle. The handle keeps them in a final field and changes only fresh
 * copies, which spares it a constructor call with every field for each adjective.
 *
 * <p>Copies are shallow, so the fields' values must be immutable.
 */
public abstract class Settings<S extends Settings<S>> implements Cloneable {
  /** A copy with a change made to it. */
  @SuppressWarnings("unchecked") // A subclass names itself as S.
  public final S with(Consumer<S> change) {
    try {
      S copy = (S) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** A list with one more element. */
  public static <T> List<T> plus(List<T> list, T element) {
    return Stream.concat(list.stream(), Stream.of(requireNonNull(element))).toList();
  }
}
