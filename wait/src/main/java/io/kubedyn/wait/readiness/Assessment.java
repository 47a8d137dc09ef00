package io.kubedyn.wait.readiness;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.Internal;
import io.kubedyn.core.internal.text.Printable;
import java.util.Objects;
import javax.annotation.Nullable;

/** An object's state, and why. */
public final class Assessment {
  private final State state;
  private final String reason;
  private final boolean unverified;
  private final String rule;
  private final boolean restsOnStatus;

  private Assessment(State state, String reason) {
    this(state, reason, false, "own rule", false);
  }

  private Assessment(
      State state, String reason, boolean unverified, String rule, boolean restsOnStatus) {
    this.unverified = unverified;
    this.state = state;
    this.reason = requireNonNull(reason, "reason");
    this.rule = rule;
    this.restsOnStatus = restsOnStatus;
  }

  /** The object is ready. */
  public static Assessment current(String reason) {
    return new Assessment(State.CURRENT, reason);
  }

  /** Current, but only because nothing says otherwise. */
  static Assessment unverified(String reason) {
    return new Assessment(State.CURRENT, "unverified: " + reason, true, "", false);
  }

  /** The object is not ready yet. */
  public static Assessment inProgress(String reason) {
    return new Assessment(State.IN_PROGRESS, reason);
  }

  /** A Failed state, which ends a wait at once. Use it only if more waiting cannot help. */
  public static Assessment failed(String reason) {
    return new Assessment(State.FAILED, reason);
  }

  static Assessment terminating(String reason) {
    return new Assessment(State.TERMINATING, reason);
  }

  /** Whether the object is ready, on its way, failed or going. */
  public State state() {
    return state;
  }

  /** For people, such as "1 of 3 replicas are ready". The wording may change. */
  public String reason() {
    return reason;
  }

  /**
   * Whether this is a custom resource that is Current only because nothing reports a problem. Its
   * reason then begins with {@code unverified}.
   */
  public boolean isUnverified() {
    return unverified;
  }

  /**
   * Which rule gave it: {@code own rule}, {@code standard rules}, {@code kstatus}, or a catalogue's
   * file, as in {@code catalogue argoproj.io}.
   */
  public String rule() {
    return rule;
  }

  /**
   * Whether the standard rules went by a status that a controller may yet change.
   *
   * @hidden
   */
  @Internal
  public boolean restsOnStatus() {
    return restsOnStatus;
  }

  Assessment by(String rule, boolean restsOnStatus) {
    return new Assessment(state, reason, unverified, rule, restsOnStatus);
  }

  Assessment noting(String remark) {
    return new Assessment(state, reason + "; " + remark, unverified, rule, restsOnStatus);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Assessment that
        && state == that.state
        && reason.equals(that.reason)
        && unverified == that.unverified;
  }

  @Override
  public int hashCode() {
    return Objects.hash(state, reason);
  }

  @Override
  public String toString() {
    return Printable.of(state + ": " + reason);
  }
}
