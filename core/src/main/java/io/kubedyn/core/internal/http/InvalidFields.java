package io.kubedyn.core.internal.http;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.internal.text.ServerMessages;
import java.util.List;

/**
 * Words the server's refusal of an invalid object in a few lines, with each cause before the
 * refused value.
 */
final class InvalidFields {
  private static final int MOST_CAUSES = 4;
  private static final int LONGEST_VALUE = 60;
  private static final int LONGEST_CAUSE = 320;
  private static final String INVALID = ServerMessages.INVALID_VALUE;

  private InvalidFields() {}

  static String describe(ApiStatus status) {
    List<String> causes = status.causes().stream().map(InvalidFields::describe).distinct().toList();
    String more =
        causes.size() > MOST_CAUSES ? "; and " + (causes.size() - MOST_CAUSES) + " more" : "";
    return causes.stream().limit(MOST_CAUSES).collect(joining("; "))
        + more
        + " ("
        + status.code()
        + " "
        + status.reason()
        + ")";
  }

  private static String describe(ApiStatus.Cause cause) {
    String text = cause.message();
    String value = "";
    int end = text.startsWith(INVALID) ? endOfValue(text) : -1;
    if (end > 0) {
      value = end - INVALID.length() > LONGEST_VALUE ? "" : " (" + text.substring(0, end) + ")";
      text = text.substring(end + 2);
    }
    // A Pod's refusal goes on with a diff.
    text = text.lines().findFirst().orElse("");
    return (cause.field().isEmpty() || cause.field().equals("<nil>") ? "" : cause.field() + ": ")
        + (text.length() > LONGEST_CAUSE ? text.substring(0, LONGEST_CAUSE) + "..." : text)
        + value;
  }

  /**
   * The value is in Go's syntax or in JSON, and ends at the first colon outside quotes and
   * brackets.
   */
  private static int endOfValue(String text) {
    int depth = 0;
    boolean quoted = false;
    for (int i = INVALID.length(); i < text.length(); i++) {
      char c = text.charAt(i);
      if (quoted && c == '\\') {
        i++;
      } else if (c == '"') {
        quoted = !quoted;
      } else if (!quoted) {
        depth += "{[(".indexOf(c) >= 0 ? 1 : "}])".indexOf(c) >= 0 ? -1 : 0;
        if (depth == 0 && text.startsWith(": ", i)) {
          return i;
        }
      }
    }
    return -1;
  }
}
