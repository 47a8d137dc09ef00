package io.kubedyn.apply;

import com.google.gson.JsonElement;
import io.kubedyn.core.FieldPath;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** A field whose value an apply changed. A Secret's values are masked. */
public final class FieldChange {
  private final FieldPath path;
  @Nullable private final JsonElement before;
  @Nullable private final JsonElement after;
  private final List<String> managers;

  FieldChange(FieldPath path, @Nullable JsonElement before, @Nullable JsonElement after) {
    this(path, before, after, List.of());
  }

  FieldChange(
      FieldPath path,
      @Nullable JsonElement before,
      @Nullable JsonElement after,
      List<String> managers) {
    this.managers = managers;
    this.path = path;
    this.before = before;
    this.after = after;
  }

  public FieldPath path() {
    return path;
  }

  /** Empty if the field is new. */
  public Optional<JsonElement> before() {
    return Optional.ofNullable(before).map(JsonElement::deepCopy);
  }

  /** Empty if the field was removed. */
  public Optional<JsonElement> after() {
    return Optional.ofNullable(after).map(JsonElement::deepCopy);
  }

  /**
   * In a {@link Drift}, the other managers that own the live value. Empty in the report of an
   * apply.
   */
  public List<String> managers() {
    return managers;
  }

  @Override
  public String toString() {
    return path
        + ": "
        + (before == null ? "(none)" : before)
        + " -> "
        + (after == null ? "(none)" : after)
        + (managers.isEmpty() ? "" : " (by " + String.join(", ", managers) + ")");
  }
}
