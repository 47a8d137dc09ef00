package io.kubedyn.examples.cli;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads durations as kubectl writes them: {@code 500ms}, {@code 30s}, {@code 1m30s}. */
final class DurationText implements ITypeConverter<Duration> {
  private static final Pattern PART = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h)");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);

  @Override
  public Duration convert(String text) {
    if (!text.equals("0") && (text.isEmpty() || !PART.matcher(text).replaceAll("").isEmpty())) {
      throw new TypeConversionException("'" + text + "' is not a duration such as 30s or 5m");
    }
    return Duration.ofMillis(
        PART.matcher(text)
            .results()
            .mapToLong(
                part ->
                    Math.round(
                        Double.parseDouble(part.group(1)) * MILLIS.getOrDefault(part.group(2), 0L)))
            .sum());
  }
}
