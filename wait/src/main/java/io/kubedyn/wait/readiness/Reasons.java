package io.kubedyn.wait.readiness;

import io.kubedyn.core.internal.status.StatusCondition;
import java.util.regex.Pattern;

/** Puts a controller's words on one line of bounded length. */
final class Reasons {
  private static final int MAX_LENGTH = 500;
  private static final Pattern SPACE = Pattern.compile("\\s+");

  private Reasons() {}

  static String describe(StatusCondition condition) {
    String fact = condition.type() + (condition.status().isEmpty() ? "" : "=" + condition.status());
    return explained(fact, condition.reason(), condition.message());
  }

  static Assessment current(StatusCondition condition) {
    return Assessment.current(describe(condition));
  }

  static Assessment inProgress(StatusCondition condition) {
    return Assessment.inProgress(describe(condition));
  }

  static Assessment failed(StatusCondition condition) {
    return Assessment.failed(describe(condition));
  }

  /** As in {@code Ready=False (NoQuorum): 1 of 3 members answer}; empty parts are left out. */
  static String explained(String fact, String reason, String message) {
    String text =
        fact
            + (reason.isBlank() ? "" : " (" + reason + ")")
            + (message.isBlank() ? "" : ": " + message);
    String line = SPACE.matcher(text).replaceAll(" ").strip();
    return line.codePointCount(0, line.length()) <= MAX_LENGTH
        ? line
        : line.substring(0, line.offsetByCodePoints(0, MAX_LENGTH)) + "...";
  }
}
