package io.kubedyn.apply;

import io.kubedyn.core.FieldPath;
import io.kubedyn.internal.fields.ManagedFields;
import java.util.List;

/** A field whose managers an apply changed. This includes a field that becomes shared. */
public final class FieldMove {
  private final ManagedFields.Move move;

  FieldMove(ManagedFields.Move move) {
    this.move = move;
  }

  /** The field whose managers changed. */
  public FieldPath path() {
    return move.path();
  }

  /** The managers before the apply. */
  public List<String> from() {
    return move.from();
  }

  /** The managers after it. */
  public List<String> to() {
    return move.to();
  }

  @Override
  public String toString() {
    return move.toString();
  }
}
