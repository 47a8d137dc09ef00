package io.kubedyn.core;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.internal.text.Printable;
import java.util.Objects;
import javax.annotation.Nullable;

/** Where an object was read from. */
public final class Origin {
  private final String file;
  private final int line;

  private Origin(String file, int line) {
    this.file = requireNonNull(file, "file");
    this.line = line;
  }

  /**
   * A place in a file or other named input. Lines count from 1.
   *
   * @hidden
   */
  @Internal
  public static Origin of(String file, int line) {
    return new Origin(file, line);
  }

  /** The file's path, or the name that was given for a stream. */
  public String file() {
    return file;
  }

  /** Where the object begins, counted from 1. */
  public int line() {
    return line;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Origin that && file.equals(that.file) && line == that.line;
  }

  @Override
  public int hashCode() {
    return Objects.hash(file, line);
  }

  @Override
  public String toString() {
    return Printable.of(file + ":" + line);
  }
}
