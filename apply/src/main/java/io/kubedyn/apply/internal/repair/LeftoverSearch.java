package io.kubedyn.apply.internal.repair;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.FieldPath;
import io.kubedyn.internal.fields.LocalApply.Leftover;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the fewest leftovers without which the server accepts an object that it has refused. */
public final class LeftoverSearch {
  private static final int MOST_PARTS = 20;

  private LeftoverSearch() {}

  /**
   * Tries those nearest to the refused fields first, and those of other managers last.
   *
   * @param accepts whether the server takes the object without these leftovers
   * @return empty if the leftovers are not the cause; an empty list if only the way of merging was
   */
  public static Optional<List<Leftover>> find(
      List<Leftover> all, ApiStatus refusal, Predicate<List<Leftover>> accepts) {
    List<List<String>> causes =
        refusal.causes().stream().map(cause -> names(cause.field())).toList();
    IdentityHashMap<Leftover, Integer> distances = new IdentityHashMap<>();
    List<Leftover> candidates =
        all.stream()
            .filter(
                leftover ->
                    leftover.value().hasOwnPath()
                        && !leftover.value().path().startsWith(FieldPath.of("metadata")))
            .toList();
    candidates.forEach(
        leftover ->
            distances.put(
                leftover,
                causes.stream()
                    .mapToInt(cause -> distance(cause, names(leftover.value().path().toString())))
                    .min()
                    .orElse(0)));
    Set<List<Leftover>> tries = new LinkedHashSet<>(List.of(List.of()));
    for (boolean ofOthers : List.of(false, true)) {
      for (int limit : new TreeSet<>(distances.values())) {
        tries.add(
            candidates.stream()
                .filter(
                    leftover ->
                        requireNonNull(distances.get(leftover)) <= limit
                            && (ofOthers || leftover.value().others().isEmpty()))
                .toList());
      }
    }
    return tries.stream()
        .filter(accepts)
        .findFirst()
        .map(enough -> narrowed(needed(List.of(), enough, accepts), accepts));
  }

  /** Halves the candidates, so that one cause among many costs few requests. */
  private static List<Leftover> needed(
      List<Leftover> besides, List<Leftover> candidates, Predicate<List<Leftover>> accepts) {
    if (!besides.isEmpty() && accepts.test(besides)) {
      return List.of();
    }
    if (candidates.size() <= 1) {
      return candidates;
    }
    List<Leftover> sorted =
        candidates.stream()
            .sorted(Comparator.comparing(leftover -> !leftover.value().others().isEmpty()))
            .toList();
    List<Leftover> first = sorted.subList(0, sorted.size() / 2);
    List<Leftover> second =
        needed(plus(besides, first), sorted.subList(first.size(), sorted.size()), accepts);
    return plus(needed(plus(besides, second), first, accepts), second);
  }

  /**
   * Of what others own, one field may be all that is in the way, such as one limit or a sidecar's
   * mount.
   */
  private static List<Leftover> narrowed(List<Leftover> needed, Predicate<List<Leftover>> accepts) {
    List<Leftover> result = new ArrayList<>(needed);
    for (int i = 0; i < result.size(); i++) {
      Leftover whole = result.get(i);
      List<Leftover> rest = plus(result.subList(0, i), result.subList(i + 1, result.size()));
      // Without its name, an element whose key was changed by hand would be valid, and stay.
      Optional<Leftover> part =
          whole.parts().stream()
              .filter(one -> !one.value().others().isEmpty() && !one.value().name.equals("name"))
              .limit(MOST_PARTS)
              .filter(one -> accepts.test(plus(rest, List.of(one))))
              .findFirst();
      if (part.isPresent()) {
        result.set(i, narrowed(List.of(part.get()), some -> accepts.test(plus(rest, some))).get(0));
      }
    }
    return result;
  }

  /** How far up from the refused field one must go to be above the leftover too. */
  private static int distance(List<String> cause, List<String> leftover) {
    int common = 0;
    while (common < Math.min(cause.size(), leftover.size())
        && cause.get(common).equals(leftover.get(common))) {
      common++;
    }
    return cause.size() - common;
  }

  /** The server names a list's elements by position, and we by key. */
  private static List<String> names(String path) {
    return List.of(path.replaceAll("\\[[^]]*]", "").split("\\.", -1));
  }

  private static List<Leftover> plus(List<Leftover> a, List<Leftover> b) {
    return Stream.concat(a.stream(), b.stream()).toList();
  }
}
