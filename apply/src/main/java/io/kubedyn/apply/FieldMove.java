package io.kubedyn.apply;

import io.kubedyn.core.FieldPath;
import java.util.List;

/** A field whose managers an apply changed. This includes a field that becomes shared. */
public final class FieldMove {
  private final FieldPath path;
  private final List<String> from;
  private final List<String> to;

  FieldMove(FieldPath path, List<String> from, List<String> to) {
    this.path = path;
    this.from = from;
    this.to = to;
  }

  public FieldPath path() {
    return path;
  }

  /** The managers before the apply. */
  public List<String> from() {
    return from;
  }

  /** The managers after it. */
  public List<String> to() {
    return to;
  }

  @Override
  public String toString() {
    return path + ": " + from + " -> " + to;
  }
}
