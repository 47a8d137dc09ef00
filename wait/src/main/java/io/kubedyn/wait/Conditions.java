package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.status.StatusCondition;
import io.kubedyn.core.internal.status.StatusDetail;
import io.kubedyn.wait.readiness.Readiness;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The usual conditions. All but {@link #deleted} and {@link #notFailed} are pending while the
 * object does not exist.
 *
 * <pre>{@code
 * Conditions.phase("Ready").and(Conditions.notFailed())
 * }</pre>
 */
public final class Conditions {
  private static final Verdict ABSENT = Verdict.pending("it does not exist");

  private Conditions() {}

  /** Met when there is an object. */
  public static Condition exists() {
    return onObject(object -> Verdict.met("it exists"));
  }

  /**
   * Met once the object is gone. A wait goes by UID: another object of the same name shows that the
   * one waited for is gone.
   */
  public static Condition deleted() {
    return object -> object.map(Conditions::stillThere).orElse(Verdict.met("it is gone"));
  }

  /** Met once the object with this UID is gone, even if it was replaced before the wait began. */
  public static Condition deleted(String uid) {
    Optional<String> awaited = Optional.of(uid);
    return object -> deleted().evaluate(object.filter(live -> live.uid().equals(awaited)));
  }

  /** Ready by {@link Readiness#standard()}. */
  public static Condition ready() {
    return ready(Readiness.standard());
  }

  /**
   * Met when these rules say Current, and failed when they say Failed. A wait supplies the CRDs,
   * also through {@code and}, {@code or} and {@code not}, but not through a lambda of your own.
   */
  public static Condition ready(Readiness readiness) {
    return new ReadyCondition(requireNonNull(readiness, "readiness"), null, null);
  }

  /** As {@link #status(String, String)}, for the value {@code True}. */
  public static Condition status(String type) {
    return status(type, "True");
  }

  /**
   * Met when an entry of {@code status.conditions} has this type and value, in any letter case, and
   * is not about an earlier generation of the object.
   *
   * @param type the condition's type, such as {@code Available}
   * @param value the wanted {@code status} of that condition, such as {@code False}
   */
  public static Condition status(String type, String value) {
    requireNonNull(type, "type");
    requireNonNull(value, "value");
    return onObject(
        object -> {
          StatusCondition entry =
              StatusCondition.of(object).stream()
                  .filter(c -> c.type().equalsIgnoreCase(type))
                  .findFirst()
                  .orElse(null);
          if (entry == null) {
            return Verdict.pending("it has no condition " + type);
          }
          String seen = entry.type() + "=" + entry.status() + StatusDetail.detail(entry.json());
          return unlessStale(
              object,
              entry.staleGeneration(object),
              entry.status().equalsIgnoreCase(value) ? Verdict.met(seen) : Verdict.pending(seen));
        });
  }

  /** Met when {@code status.phase} is this, and is not about an earlier generation. */
  public static Condition phase(String phase) {
    requireNonNull(phase, "phase");
    return onObject(
        object -> {
          String seen = object.string("status.phase").orElse("");
          String reason = seen.isEmpty() ? "it has no phase" : "its phase is " + seen;
          return unlessStale(
              object,
              StatusCondition.staleGenerationOfStatus(object),
              seen.equals(phase) ? Verdict.met(reason) : Verdict.pending(reason));
        });
  }

  /**
   * Failed when {@code status.phase} is {@code Failed} at the current generation, and otherwise
   * met. Join it to another condition with {@link Condition#and}, to end that wait early.
   */
  public static Condition notFailed() {
    Condition failedPhase = phase("Failed");
    return object ->
        failedPhase.evaluate(object).isMet()
            ? Verdict.failed(
                "its phase is Failed"
                    + StatusDetail.detail(object.flatMap(o -> o.get("status")).orElse(null)))
            : Verdict.met("");
  }

  /**
   * What follows {@code jsonpath=} in {@code kubectl wait}: <code>{.status.phase}=Running</code>,
   * or a path alone for a field that must exist.
   *
   * <p>JSONPath takes kubectl's forms, filters and slices included. Several matches, or a list or
   * mapping compared with a value, fail the wait. Unlike in kubectl, an index past the end of a
   * list is pending, {@code !=}, {@code <=} and {@code >=} work in filters, a value may hold {@code
   * =}, and {@code 3.0} equals {@code 3}.
   *
   * @throws InvalidInputException if the expression is malformed
   */
  public static Condition jsonPath(String expression) {
    return JsonPathCondition.parse(expression);
  }

  /**
   * Met when the field at a JSONPath has this value.
   *
   * @param path a JSONPath, such as <code>{.status.phase}</code>
   * @param value the exact value, without quoting or escaping
   * @throws InvalidInputException if the path is malformed
   */
  public static Condition jsonPath(String path, String value) {
    return JsonPathCondition.of(path, value);
  }

  /**
   * Met when the object exists and passes a test.
   *
   * @param description what the test checks, such as "has an owner"; it appears in the verdict's
   *     reason
   * @param test is called often, so it must be quick
   */
  public static Condition matching(String description, Predicate<KubeObject> test) {
    requireNonNull(test, "test");
    return onObject(
        object ->
            test.test(object)
                ? Verdict.met(description)
                : Verdict.pending("not yet: " + description));
  }

  /**
   * A condition of your own, which is pending while the object does not exist.
   *
   * @param judge returns the verdict for an existing object
   */
  public static Condition onObject(Function<KubeObject, Verdict> judge) {
    requireNonNull(judge, "judge");
    return object -> object.isEmpty() ? ABSENT : judge.apply(object.get());
  }

  private static Verdict stillThere(KubeObject object) {
    return Verdict.pending(
        object.isBeingDeleted() ? "it is being deleted" : "it exists, and is not being deleted");
  }

  private static Verdict unlessStale(
      KubeObject object, OptionalLong staleGeneration, Verdict verdict) {
    return staleGeneration.isEmpty()
        ? verdict
        : Verdict.pending(
            verdict.reason()
                + ", but for generation "
                + staleGeneration.getAsLong()
                + " of "
                + object.generation().orElse(0));
  }
}
