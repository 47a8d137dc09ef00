package io.kubedyn.apply;

import com.google.gson.JsonElement;
import io.kubedyn.core.FieldPath;
import io.kubedyn.internal.fields.Diff;
import java.util.List;
import java.util.Optional;

/** A field whose value an apply changed. A Secret's values are masked. */
public final class FieldChange {
  private final Diff.Field field;

  FieldChange(Diff.Field field) {
    this.field = field;
  }

  /** The field that differs. */
  public FieldPath path() {
    return field.path();
  }

  /** Empty if the field is new. */
  public Optional<JsonElement> before() {
    return Optional.ofNullable(field.before()).map(JsonElement::deepCopy);
  }

  /** Empty if the field was removed. */
  public Optional<JsonElement> after() {
    return Optional.ofNullable(field.after()).map(JsonElement::deepCopy);
  }

  /**
   * In a {@link Drift}, the other managers that own the live value. Empty in the report of an
   * apply.
   */
  public List<String> managers() {
    return field.managers();
  }

  @Override
  public String toString() {
    return field.toString();
  }
}
