package io.kubedyn.release.internal.render;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How often each word is in a rendered chart, to compare renderings whose lines may have moved. */
final class Words {
  /** Other punctuation is part of a word, so that a number differs from an error that quotes it. */
  private static final Pattern SEPARATOR = Pattern.compile("(?:\":\"?|\\\\n|[\\s\"])++");

  /**
   * How Go prints a float of a million or more, and any float under {@code %d}. A template may
   * replace the plus sign, which a label cannot hold.
   */
  private static final Pattern MISPRINT =
      Pattern.compile("\\d(\\.\\d{1,17})?e[+_]\\d\\d|(?<=%!d\\(float64=-?)\\d{1,6}(?=\\))");

  /** Charts use it to restart pods after a change, so any new value is as right as another. */
  private static final Pattern CHECKSUM =
      Pattern.compile("(?i)\"[\\w./-]{0,99}checksum[\\w./-]{0,99}\":\"[0-9a-f]++\"");

  private final Map<String, Integer> counts;
  private final Set<String> outsideChecksums;
  private final Map<Double, Long> misprints;

  /** {@code text} has the objects as JSON. */
  Words(String text) {
    this.counts = count(text);
    this.outsideChecksums = count(CHECKSUM.matcher(text).replaceAll("")).keySet();
    this.misprints =
        MISPRINT
            .matcher(text)
            .results()
            .collect(
                groupingBy(found -> Double.valueOf(found.group().replace('_', '+')), counting()));
  }

  boolean isSameAs(Words other) {
    return counts.equals(other.counts);
  }

  /** The words that are here more often than in the other. */
  Stream<String> beyond(Words other) {
    return counts.keySet().stream().filter(isMoreOftenThanIn(other));
  }

  Predicate<String> isMoreOftenThanIn(Words other) {
    return word -> counts.getOrDefault(word, 0) > other.counts.getOrDefault(word, 0);
  }

  boolean isOutsideChecksums(String word) {
    return outsideChecksums.contains(word);
  }

  /** How often a float of this absolute value is misprinted. */
  long misprintsOf(double size) {
    return misprints.getOrDefault(size, 0L);
  }

  /** Each word alone, and with the one before it, which is often its key. */
  private static Map<String, Integer> count(String text) {
    Map<String, Integer> counts = new HashMap<>();
    String before = "";
    for (String word : SEPARATOR.split(text, -1)) {
      counts.merge(word, 1, Integer::sum);
      counts.merge(before + " " + word, 1, Integer::sum);
      before = word;
    }
    return counts;
  }
}
