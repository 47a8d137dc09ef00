package io.kubedyn.core.internal.text;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Keeps text from users and servers from acting on the terminal or log that it is printed to. */
public final class Printable {
  /**
   * Controls but for tab and line feed, line separators, and overrides of the writing direction.
   */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}&&[^\\t\\n]]");

  private Printable() {}

  /** The text with each such character written as its Java escape. */
  public static String of(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return UNSAFE
            .matcher(text)
            .replaceAll(match -> "\\\\u" + HexFormat.of().toHexDigits(match.group().charAt(0)));
      }
    }
    return text;
  }

  /** The same, and on one line. */
  public static String line(String text) {
    return of(text).replace("\n", "\\n");
  }
}
