package io.kubedyn.plan;

import io.kubedyn.core.InvalidInputException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The named values of a running plan: those that it was given, and those that its waits have
 * captured so far.
 *
 * <p>A value from a Secret reaches your functions as it is stored, so in base64 under {@code data}.
 * After a rotation, the old value in a field is treated as secret too. Reports, progress events and
 * exceptions say {@code REDACTED} wherever it or its decoded text would stand. A redacted report
 * holds only what its JSON form holds. A redacted cause is a plain {@code KubeException}. An event
 * has no {@code object()} if that would hold the value, and a wait's event never has a Secret. What
 * you derive from the value in other ways is not covered.
 */
public final class Values {
  static final Values NONE = new Values(Map.of(), Map.of());

  private final Map<String, String> values;
  private final Map<String, String> whyMissing;

  private Values(Map<String, String> values, Map<String, String> whyMissing) {
    this.values = values;
    this.whyMissing = whyMissing;
  }

  /**
   * The value with this name.
   *
   * @throws MissingValueException if there is none; the message lists the names that exist
   */
  public String get(String name) {
    String value = values.get(name);
    if (value == null) {
      throw new MissingValueException(
          name,
          "there is no value \"%s\"%s; the plan has %s"
              .formatted(
                  name,
                  whyMissing.containsKey(name) ? " (" + whyMissing.get(name) + ")" : "",
                  values.isEmpty() ? "none so far" : String.join(", ", values.keySet())));
    }
    return value;
  }

  /** The value with this name, if there is one. */
  public Optional<String> find(String name) {
    return Optional.ofNullable(values.get(name));
  }

  Values with(String name, String value) {
    return new Values(plus(values, name, value), whyMissing);
  }

  /** Notes why a value could not be had, for whoever asks for it. */
  Values lacking(String name, String reason) {
    // An earlier value of the name could send a later phase to an earlier phase's target.
    Map<String, String> rest = new LinkedHashMap<>(values);
    rest.remove(name);
    return new Values(Collections.unmodifiableMap(rest), plus(whyMissing, name, reason));
  }

  /** The names alone, as a value may be a credential. */
  @Override
  public String toString() {
    return "Values " + values.keySet();
  }

  static String checkName(String what, String name) {
    if (name.isBlank()) {
      throw new InvalidInputException("the name of a " + what + " must not be blank");
    }
    return name;
  }

  /** An unmodifiable copy with one more entry, which keeps its order. */
  static <V> Map<String, V> plus(Map<String, V> map, String name, V value) {
    Map<String, V> copy = new LinkedHashMap<>(map);
    copy.put(name, value);
    return Collections.unmodifiableMap(copy);
  }
}
