package io.kubedyn.examples.cli;

import java.util.Map;

/** Puts the command line's flags beside the library's calls that a message offers as remedies. */
final class Flags {
  private static final Map<String, String> BY_CALL =
      Map.of(
          "OwnershipPolicy.adopt()",
          "--adopt",
          "allowDataLoss()",
          "--allow-data-loss",
          "abandonedAfter()",
          "--abandoned-after",
          "drain(timeout, mayLose)",
          "--allow-data-loss",
          "reviewKey()",
          "--review-key-file");

  private Flags() {}

  static String named(String message) {
    String text = message;
    for (Map.Entry<String, String> remedy : BY_CALL.entrySet()) {
      text = text.replace(remedy.getKey(), remedy.getKey() + " (" + remedy.getValue() + ")");
    }
    return text;
  }
}
