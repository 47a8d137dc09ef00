package io.kubedyn.core.internal.yaml;

import com.google.gson.JsonPrimitive;
import io.kubedyn.core.internal.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Numbers as kubectl reads them: a 64-bit integer if it can be, and otherwise a double. */
final class Numbers {
  private static final Pattern INTEGER =
      Pattern.compile(
          "([-+]?)(?:0[xX](\\p{XDigit}++)|0[oO]?([0-7]++)|0[bB]([01]++)|(0|[1-9]\\d*+))");
  private static final int[] RADIX_OF_GROUP = {16, 8, 2, 10};
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(?:\\.\\d++|\\d++(?:\\.\\d*+)?)(?:[eE][-+]?\\d++)?");

  /** After a leading point, an underscore counts only between two digits. */
  private static final Pattern DIGIT_SEPARATOR = Pattern.compile("(?<=\\d)_(?=\\d)");

  private static final int DIGITS_THAT_ALWAYS_SURVIVE = 15;

  private Numbers() {}

  /** A Long, a BigInteger that fits 64 bits unsigned, a finite Double, or null for other text. */
  @Nullable
  static Number parseYaml(String text) {
    char first = text.charAt(0);
    if (first == '.') {
      return decimal(DIGIT_SEPARATOR.matcher(text).replaceAll(""));
    }
    if (first != '-' && first != '+' && (first < '0' || first > '9')) {
      return null;
    }
    // Go also takes a sign after the binary prefix.
    String digits = text.replace("_", "").replace("0b-", "-0b").replace("0b+", "+0b");
    Number integer = integer(digits);
    return integer != null ? integer : decimal(digits);
  }

  static JsonPrimitive parseJson(String literal) {
    Number number = parseYaml(literal);
    if (number == null) {
      throw new Refusal("a number is too large for 64 bits; quote it");
    }
    return toJson(number);
  }

  /** Writes a double as Go does: {@code 1} for 1.0, and an exponent only at the extremes. */
  static JsonPrimitive toJson(Number number) {
    if (number instanceof Long) {
      return new JsonPrimitive(number);
    }
    double value = number.doubleValue();
    if (!Double.isFinite(value)) {
      throw new Refusal("JSON has no infinity and no NaN; quote the value");
    }
    BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
    if (digits.precision() > DIGITS_THAT_ALWAYS_SURVIVE || Math.abs(value) < Double.MIN_NORMAL) {
      digits = shortest(value, candidate -> candidate.doubleValue() == value);
    }
    int exponent = exponent(digits);
    String text =
        exponent < -6 || exponent >= 21 ? scientific(digits, "%+d") : digits.toPlainString();
    return integer(text) instanceof Long whole
        ? new JsonPrimitive(whole)
        : Json.parse(text).getAsJsonPrimitive();
  }

  /** The key that a number becomes. kubectl rounds a fraction to 32 bits here. */
  static String toKey(Number number) {
    if (number instanceof Long) {
      return number.toString();
    }
    if (number instanceof BigInteger) {
      throw new Refusal("a key is a number too large for 64 bits; quote it");
    }
    float value = number.floatValue();
    if (!Float.isFinite(value)) {
      return Float.isNaN(value) ? ".nan" : value > 0 ? ".inf" : "-.inf";
    }
    if (Float.compare(value, -0f) == 0) {
      return "-0";
    }
    BigDecimal digits = shortest(value, candidate -> candidate.floatValue() == value);
    int exponent = exponent(digits);
    return exponent < -4 || exponent >= 6 ? scientific(digits, "%+03d") : digits.toPlainString();
  }

  @Nullable
  private static Number integer(String text) {
    Matcher match = INTEGER.matcher(text);
    if (!match.matches()) {
      return null;
    }
    int group = 0;
    while (match.start(group + 2) < 0) {
      group++;
    }
    String sign = match.group(1);
    String digits = match.group(group + 2);
    int radix = RADIX_OF_GROUP[group];
    try {
      if (!sign.isEmpty()) {
        return Long.parseLong(sign + digits, radix);
      }
      long bits = Long.parseUnsignedLong(digits, radix);
      return bits >= 0 ? Long.valueOf(bits) : new BigInteger(Long.toUnsignedString(bits));
    } catch (NumberFormatException tooLarge) {
      return null;
    }
  }

  @Nullable
  private static Double decimal(String text) {
    if (!DECIMAL.matcher(text).matches()) {
      return null;
    }
    double value = Double.parseDouble(text);
    return Double.isFinite(value) ? value : null;
  }

  /** The fewest digits that read back the same, which Java 17's own printing does not promise. */
  private static BigDecimal shortest(double value, Predicate<BigDecimal> readsBack) {
    BigDecimal exact = new BigDecimal(value);
    for (int precision = 1; ; precision++) {
      BigDecimal rounded = exact.round(new MathContext(precision, RoundingMode.HALF_EVEN));
      if (readsBack.test(rounded)) {
        return rounded.stripTrailingZeros();
      }
    }
  }

  private static int exponent(BigDecimal digits) {
    return digits.precision() - digits.scale() - 1;
  }

  private static String scientific(BigDecimal digits, String exponentFormat) {
    int exponent = exponent(digits);
    return digits.scaleByPowerOfTen(-exponent).toPlainString()
        + "e"
        + String.format(Locale.ROOT, exponentFormat, exponent);
  }
}
