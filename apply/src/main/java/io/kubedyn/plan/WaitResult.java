package io.kubedyn.plan;

import io.kubedyn.core.internal.text.Printable;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** How one {@link Wait} of a plan ended. */
public final class WaitResult {
  private final String subject;
  private final boolean before;
  private final boolean met;
  private final String reason;
  private final Map<String, String> captured;
  private final Duration elapsed;

  WaitResult(
      String subject,
      boolean before,
      boolean met,
      String reason,
      Map<String, String> captured,
      Duration elapsed) {
    this.subject = subject;
    this.before = before;
    this.met = met;
    this.reason = reason;
    this.captured = Collections.unmodifiableMap(new LinkedHashMap<>(captured));
    this.elapsed = Duration.ofMillis(elapsed.toMillis());
  }

  /** What was waited for, as in {@code Deployment shop/web}. */
  public String subject() {
    return subject;
  }

  /** Whether the wait came before the phase's objects. */
  public boolean isBefore() {
    return before;
  }

  /** Whether the wait's condition was met. */
  public boolean isMet() {
    return met;
  }

  /** Why the wait was not met or could not capture, or which objects are unverified. */
  public Optional<String> reason() {
    return Optional.of(reason).filter(text -> !text.isEmpty());
  }

  /** The captured values by name. One from a Secret reads {@code REDACTED}. */
  public Map<String, String> captured() {
    return captured;
  }

  /** How long it took, to the millisecond. */
  public Duration duration() {
    return elapsed;
  }

  double seconds() {
    return elapsed.toMillis() / 1000.0;
  }

  @Override
  public String toString() {
    return Printable.of(
        String.format(
                Locale.ROOT,
                "wait for %s: %s after %.1fs",
                subject,
                met ? "met" : "not met",
                seconds())
            + (captured.isEmpty() ? "" : ", captured " + captured)
            + reason().map(text -> ": " + text).orElse(""));
  }
}
