package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.KubeObject;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** A field exists or has a value, as in {@code kubectl wait --for=jsonpath=...}. */
final class JsonPathCondition implements Condition {
  private static final int LONGEST_SHOWN = 200;

  private final String label;
  private final JsonPath path;
  @Nullable private final String wanted;

  private JsonPathCondition(JsonPathParser.Expression expression, @Nullable String wanted) {
    this.label = expression.label();
    this.path = expression.path();
    this.wanted = wanted == null ? null : wanted.strip();
  }

  /** From {@code PATH=VALUE}, or from {@code PATH} alone for a field that must exist. */
  static Condition parse(String expression) {
    JsonPathParser.Expression parsed =
        JsonPathParser.pathAndValue(requireNonNull(expression, "expression"));
    return new JsonPathCondition(parsed, parsed.value());
  }

  /** The value may be empty, and quotes are part of it. */
  static Condition of(String path, String value) {
    return new JsonPathCondition(
        JsonPathParser.pathAlone(requireNonNull(path, "path")), requireNonNull(value, "value"));
  }

  @Override
  public Verdict evaluate(Optional<KubeObject> object) {
    // With no object there is no telling whether the wanted value is a Secret's.
    return object.map(this::judge).orElseGet(() -> Verdict.pending("does not exist"));
  }

  private Verdict judge(KubeObject object) {
    boolean secret = object.gvk().groupKind().equals("Secret");
    List<JsonElement> matches;
    try {
      matches = path.select(object.toJsonTree());
    } catch (JsonPath.MisfitException e) {
      return Verdict.failed(label + " " + e.getMessage());
    }
    if (matches.isEmpty()) {
      return Verdict.pending(
          label + " is not set" + (secret || wanted == null ? "" : ", want " + show(wanted)));
    }
    if (matches.size() > 1) {
      return Verdict.failed(label + " matches " + matches.size() + " values, but must match one");
    }
    JsonElement seen = matches.get(0);
    boolean nested = seen.isJsonArray() || seen.isJsonObject();
    if (wanted == null) {
      return Verdict.met(label + " is " + (secret || nested ? "set" : show(text(seen))));
    }
    if (nested) {
      return Verdict.failed(
          label + " is " + JsonPath.typeOf(seen) + ", which cannot be compared with a value");
    }
    if (hasValue(seen, wanted)) {
      return Verdict.met(label + (secret ? " has the wanted value" : " is " + show(text(seen))));
    }
    return Verdict.pending(
        label
            + (secret
                ? " does not have the wanted value"
                : " is " + show(text(seen)) + ", want " + show(wanted)));
  }

  private static boolean hasValue(JsonElement seen, String wanted) {
    if (text(seen).strip().equals(wanted)) {
      return true;
    }
    // Go prints a null as <nil>, and 0.00001 as 1e-05.
    if (!(seen instanceof JsonPrimitive primitive)) {
      return wanted.equals("<nil>");
    }
    try {
      return primitive.isNumber() && seen.getAsBigDecimal().compareTo(new BigDecimal(wanted)) == 0;
    } catch (NumberFormatException e) {
      return false;
    }
  }

  private static String text(JsonElement scalar) {
    return scalar.isJsonNull() ? "null" : scalar.getAsString();
  }

  /** Quoted, on one line, and of bounded length. */
  private static String show(String value) {
    return value.length() > LONGEST_SHOWN
        ? new JsonPrimitive(value.substring(0, LONGEST_SHOWN)) + "..."
        : new JsonPrimitive(value).toString();
  }

  /** Leaves out the wanted value, which may be a Secret's. */
  @Override
  public String toString() {
    return "jsonpath " + label;
  }
}
