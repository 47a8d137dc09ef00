package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.Internal;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.wait.readiness.Assessment;
import java.util.Locale;
import java.util.Objects;
import javax.annotation.Nullable;

/** The result of a {@link Condition} or a probe: met, pending or failed, and why. */
public final class Verdict {
  private enum Outcome {
    MET,
    PENDING,
    FAILED
  }

  private final Outcome outcome;
  private final String reason;
  private final boolean unverified;

  private Verdict(Outcome outcome, String reason) {
    this(outcome, reason, false);
  }

  private Verdict(Outcome outcome, String reason, boolean unverified) {
    this.unverified = unverified && outcome == Outcome.MET;
    this.outcome = outcome;
    this.reason = requireNonNull(reason, "reason");
  }

  /** The wait is over. */
  public static Verdict met(String reason) {
    return new Verdict(Outcome.MET, reason);
  }

  /**
   * Not yet. The reason is what a timeout will show, so say what is there, as in "1 of 3 ready".
   */
  public static Verdict pending(String reason) {
    return new Verdict(Outcome.PENDING, reason);
  }

  /** The wait fails at once, because more waiting cannot help. */
  public static Verdict failed(String reason) {
    return new Verdict(Outcome.FAILED, reason);
  }

  /** Whether the condition holds. */
  public boolean isMet() {
    return outcome == Outcome.MET;
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public boolean isPending() {
    return outcome == Outcome.PENDING;
  }

  /** Whether more waiting cannot help. */
  public boolean isFailed() {
    return outcome == Outcome.FAILED;
  }

  /** Why, for people. */
  public String reason() {
    return reason;
  }

  /**
   * Whether it is met only because nothing reports a problem, as {@link Assessment#isUnverified()}
   * describes.
   */
  public boolean isUnverified() {
    return unverified;
  }

  Verdict unverified(boolean unverified) {
    return new Verdict(outcome, reason, unverified);
  }

  Verdict withReason(String reason) {
    return new Verdict(outcome, reason, unverified);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Verdict that && outcome == that.outcome && reason.equals(that.reason);
  }

  @Override
  public int hashCode() {
    return Objects.hash(outcome, reason);
  }

  /** As in {@code pending: 1 of 3 ready}. */
  @Override
  public String toString() {
    return outcome.name().toLowerCase(Locale.ROOT) + ": " + Printable.of(reason);
  }
}
