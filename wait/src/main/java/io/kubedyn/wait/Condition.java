package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.KubeObject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What to wait for. {@link Conditions} has the usual ones, and a lambda is enough for your own:
 *
 * <pre>{@code
 * Condition hasAddress = object -> object.flatMap(o -> o.string("status.address"))
 *     .map(address -> Verdict.met("at " + address))
 *     .orElse(Verdict.pending("no address yet"));
 * }</pre>
 *
 * <p>A condition is called often: on the waiting thread, or on the library's threads in an
 * asynchronous wait. Keep it quick and free of side effects.
 */
@FunctionalInterface
public interface Condition {
  /**
   * Decides whether the object meets the condition.
   *
   * @param object empty only if the server says that there is none, and never for a read error
   * @return met, pending or failed, with a reason
   */
  Verdict evaluate(Optional<KubeObject> object);

  /** Met when both are at once, and failed when either is. */
  @CheckReturnValue
  default Condition and(Condition other) {
    requireNonNull(other, "other");
    return new CombinedCondition(
        List.of(this, other),
        verdicts ->
            decide(verdicts, Verdict::isFailed, Verdict::isPending)
                .unverified(verdicts.stream().anyMatch(Verdict::isUnverified)));
  }

  /** Met when either is, and failed when both are. */
  @CheckReturnValue
  default Condition or(Condition other) {
    requireNonNull(other, "other");
    return new CombinedCondition(
        List.of(this, other),
        verdicts ->
            decide(verdicts, Verdict::isMet, Verdict::isPending)
                .unverified(
                    verdicts.stream().filter(Verdict::isMet).allMatch(Verdict::isUnverified)));
  }

  /** Swaps met and pending. Failed stays failed. */
  @CheckReturnValue
  default Condition not() {
    return new CombinedCondition(
        List.of(this),
        verdicts -> {
          Verdict verdict = verdicts.get(0);
          if (verdict.isFailed()) {
            return verdict;
          }
          return verdict.isMet()
              ? Verdict.pending(verdict.reason())
              : Verdict.met(verdict.reason());
        });
  }

  /** The first outcome of the two given that occurs, else the third, with every reason. */
  private static Verdict decide(
      List<Verdict> verdicts, Predicate<Verdict> first, Predicate<Verdict> second) {
    List<Verdict> ranked =
        verdicts.stream()
            .sorted(
                Comparator.comparing((Verdict v) -> !first.test(v))
                    .thenComparing(v -> !second.test(v)))
            .toList();
    return ranked
        .get(0)
        .withReason(
            ranked.stream()
                .map(Verdict::reason)
                .filter(reason -> !reason.isEmpty())
                .distinct()
                .collect(joining("; ")));
  }
}
