package io.kubedyn.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Selection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * Something that a {@link Phase} waits for.
 *
 * <pre>{@code
 * Wait.on(database, Conditions.ready()).capturing("endpoint", "status.endpoint")
 * }</pre>
 *
 * <p>The time limit is one minute by default. The wait fails at once when its condition fails, or
 * an object that has not met it has {@code status.phase: Failed}. Each configuration method returns
 * a new {@code Wait}; this one is not changed.
 */
public final class Wait {
  /** What is waited for. */
  sealed interface Subject {}

  record Named(Function<Values, List<ObjectRef>> refs) implements Subject {}

  record Applied(GroupVersionKind gvk) implements Subject {}

  record Selected(Selection selection) implements Subject {}

  static final class Fields extends Settings<Fields> {
    @Nullable Target target;
    Duration timeout = Duration.ofMinutes(1);
    boolean bestEffort;
    Map<String, FieldPath> captures = Map.of();
  }

  final Subject subject;
  final Condition condition;
  final Fields fields;
  private final String description;

  private Wait(Subject subject, String description, Condition condition, Fields fields) {
    this.subject = subject;
    this.description = description;
    this.condition = requireNonNull(condition, "condition");
    this.fields = fields;
  }

  /** Waits on whichever object has this name, now or later. */
  public static Wait on(ObjectRef ref, Condition condition) {
    return new Wait(new Named(values -> List.of(ref)), ref.toString(), condition, new Fields());
  }

  /**
   * Like {@link #on(ObjectRef, Condition)}, for an object that is known only while the plan runs.
   *
   * @param ref computes the reference from the plan's values so far
   * @param condition what the object must meet
   */
  public static Wait on(Function<Values, ObjectRef> ref, Condition condition) {
    requireNonNull(ref, "ref");
    return new Wait(
        new Named(
            values -> List.of(requireNonNull(ref.apply(values), "its function returned null"))),
        "an object named by values",
        condition,
        new Fields());
  }

  /**
   * Waits on all objects of a kind that the phase applied, changed or not. A phase that has none
   * fails before it writes anything.
   */
  public static Wait onApplied(GroupVersionKind gvk, Condition condition) {
    return new Wait(new Applied(gvk), "every applied " + gvk.kind(), condition, new Fields());
  }

  /** Waits on whichever objects have these names, now or later. */
  public static Wait onAll(List<ObjectRef> refs, Condition condition) {
    List<ObjectRef> copy = List.copyOf(refs);
    return new Wait(new Named(values -> copy), describe(copy), condition, new Fields());
  }

  static String describe(List<ObjectRef> refs) {
    return refs.stream().map(ObjectRef::toString).collect(joining(", "));
  }

  /** Waits on all objects that match a selection, whoever created them. */
  public static Wait onAll(Selection selection, Condition condition) {
    return new Wait(new Selected(selection), selection.toString(), condition, new Fields());
  }

  /** Reads the objects from this target, instead of the phase's. */
  @CheckReturnValue
  public Wait in(Target target) {
    return with(f -> f.target = requireNonNull(target, "target"));
  }

  /** Sets the time limit; one minute by default. Zero checks once. */
  @CheckReturnValue
  public Wait timeout(Duration timeout) {
    return with(f -> f.timeout = Durations.notNegative("timeout", timeout));
  }

  /**
   * Lets the plan go on after a timeout or a failed object, with nothing captured. An interrupt or
   * a refused read still ends it.
   */
  @CheckReturnValue
  public Wait bestEffort() {
    return with(f -> f.bestEffort = true);
  }

  /**
   * Keeps a field of the object that met the wait, as one of the plan's {@link Values}. A list or
   * mapping becomes JSON, and a Secret's {@code data} stays in base64. The plan fails unless
   * exactly one object met the wait and it has the field.
   *
   * @param valueName the name for {@link Values#get}
   * @param fieldPath the field to capture, such as {@code status.endpoint}
   * @throws InvalidInputException if the path is malformed, or this wait already captures the name
   */
  @CheckReturnValue
  public Wait capturing(String valueName, String fieldPath) {
    if (fields.captures.containsKey(Values.checkName("value", valueName))) {
      throw new InvalidInputException("the wait already captures \"" + valueName + "\"");
    }
    return with(f -> f.captures = Values.plus(f.captures, valueName, FieldPath.parse(fieldPath)));
  }

  /** What is waited for, as in {@code every applied Deployment}. */
  @Override
  public String toString() {
    return description;
  }

  private Wait with(Consumer<Fields> change) {
    return new Wait(subject, description, condition, fields.with(change));
  }
}
