package io.kubedyn.core.internal.yaml;

import io.kubedyn.core.internal.json.Json;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.StreamReader;

/** Chooses how a string is written so that it stays that string. */
final class Quoting {
  private static final String INDICATORS = " ?:,[]{}#&*!|>'\"%@`";

  /** Markers, and the dates, times and long numbers that other YAML readers would convert. */
  private static final Pattern MISLEADING =
      Pattern.compile(
          "=|<<|-|(?:- |---|\\.\\.\\.|\\d{4}-\\d\\d?-\\d).*+|[-+]?\\d[\\d_]*+:[\\d:._]++"
              + "|[-+]?(?:0x[\\p{XDigit}_]++|[\\d_]++|[\\d._]++[eE][-+]?\\d++)");

  private Quoting() {}

  /** The string on one line: bare if that is safe, and otherwise in double quotes. */
  static String inline(String text) {
    if (fitsPlain(text)) {
      return text;
    }
    StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
    text.codePoints().forEach(c -> escape(c, quoted));
    return quoted.append('"').toString();
  }

  static boolean fitsLiteralBlock(String text) {
    return text.indexOf('\n') >= 0
        && !text.isBlank()
        && text.codePoints().allMatch(c -> c == '\n' || c == '\t' || standsForItself(c));
  }

  private static boolean fitsPlain(String text) {
    return Json.isString(Scalars.plain(text))
        && INDICATORS.indexOf(text.charAt(0)) < 0
        && !Character.isSpaceChar(text.charAt(0))
        && !text.endsWith(" ")
        && !text.endsWith(":")
        && !text.contains(": ")
        && !text.contains(" #")
        && text.codePoints().allMatch(Quoting::standsForItself)
        && !MISLEADING.matcher(text).matches();
  }

  private static boolean standsForItself(int c) {
    return c < 0xA0
        ? c >= ' ' && c < 0x7F
        : c != 0x2028 && c != 0x2029 && c != 0xFEFF && StreamReader.isPrintable(c);
  }

  private static void escape(int c, StringBuilder out) {
    switch (c) {
      case '"', '\\' -> out.append('\\').append((char) c);
      case '\n' -> out.append("\\n");
      case '\r' -> out.append("\\r");
      case '\t' -> out.append("\\t");
      default -> {
        if (standsForItself(c)) {
          out.appendCodePoint(c);
        } else {
          out.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits((char) c));
        }
      }
    }
  }
}
