package io.kubedyn.wait.readiness;

import java.util.regex.Pattern;

/** Puts a controller's words on one line of bounded length. */
final class Reasons {
  private static final int MAX_LENGTH = 500;
  private static final Pattern SPACE = Pattern.compile("\\s+");

  private Reasons() {}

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
