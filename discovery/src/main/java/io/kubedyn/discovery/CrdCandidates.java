package io.kubedyn.discovery;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Tells from their names alone, {@code plural.group}, which CRDs could define a wanted kind. */
final class CrdCandidates {
  private CrdCandidates() {}

  /**
   * The likeliest first. A plural can be any word, so every CRD of the group counts, except those
   * that discovery already shows to be another kind. That seldom leaves more than one.
   */
  static List<String> among(List<String> crdNames, TypeQuery wanted, Catalog catalog) {
    Set<String> served = new HashSet<>();
    Set<String> called = new HashSet<>();
    catalog
        .kinds()
        .forEach(
            kind ->
                (wanted.isCalled(kind.names()) ? called : served).add(kind.type().groupResource()));
    String regular = Spelling.regularPlural(wanted.word());
    ToIntFunction<String> unlikeness =
        name ->
            called.contains(name)
                ? -1
                : Math.min(
                    Spelling.distance(plural(name), regular),
                    Spelling.distance(plural(name), wanted.word()));
    return crdNames.stream()
        .filter(name -> wanted.allowsGroup(name.substring(name.indexOf('.') + 1)))
        .filter(name -> !served.contains(name) || plural(name).equals(regular))
        // With no group to go by, a typo would make a candidate of every CRD that is not served.
        .filter(name -> wanted.namesGroup() || name.regionMatches(true, 0, regular, 0, 1))
        .sorted(Comparator.comparingInt(unlikeness))
        .toList();
  }

  /** The names to try for a user who may not list CRDs. */
  static List<String> guessed(TypeQuery wanted) {
    String word = wanted.word().toLowerCase(Locale.ROOT);
    Stream<String> plurals =
        wanted instanceof KindQuery
            ? Stream.of(Spelling.regularPlural(word))
            : Stream.of(word, Spelling.regularPlural(word));
    return plurals
        .flatMap(plural -> wanted.customGroups().stream().map(group -> plural + "." + group))
        .toList();
  }

  private static String plural(String crdName) {
    return crdName.substring(0, Math.max(0, crdName.indexOf('.')));
  }
}
