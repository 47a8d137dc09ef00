package io.kubedyn.discovery;

import java.util.Locale;
import java.util.stream.IntStream;

/** How alike words are. */
final class Spelling {
  private Spelling() {}

  /** The plural that most CRDs choose, in lower case. */
  static String regularPlural(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    if (lower.matches(".*(s|x|z|ch|sh)")) {
      return lower + "es";
    }
    return lower.matches(".*[^aeiou]y")
        ? lower.substring(0, lower.length() - 1) + "ies"
        : lower + "s";
  }

  /** The letters to add, drop, change or swap to get from one word to the other, case aside. */
  static int distance(String one, String other) {
    char[] a = one.toLowerCase(Locale.ROOT).toCharArray();
    char[] b = other.toLowerCase(Locale.ROOT).toCharArray();
    int[] twoBack = new int[b.length + 1];
    int[] oneBack = IntStream.rangeClosed(0, b.length).toArray();
    for (int i = 1; i <= a.length; i++) {
      int[] row = new int[b.length + 1];
      row[0] = i;
      for (int j = 1; j <= b.length; j++) {
        int changed = oneBack[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
        row[j] = Math.min(changed, Math.min(oneBack[j], row[j - 1]) + 1);
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
          row[j] = Math.min(row[j], twoBack[j - 2] + 1);
        }
      }
      twoBack = oneBack;
      oneBack = row;
    }
    return oneBack[b.length];
  }
}
