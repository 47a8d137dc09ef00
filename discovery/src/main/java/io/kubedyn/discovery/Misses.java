package io.kubedyn.discovery;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.ResourceType;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Words the failure to find a kind. Nothing here runs unless a lookup has failed. */
final class Misses {
  private static final int MOST_SUGGESTIONS = 3;

  private Misses() {}

  static InvalidInputException ambiguous(TypeQuery wanted, List<ResourceType> candidates) {
    return new InvalidInputException(
        wanted
            + " is ambiguous; name one of "
            + candidates.stream().map(ResourceType::groupResource).sorted().collect(joining(", ")));
  }

  /** That the kind is not served, or that this cannot be told. The note may be empty. */
  static KubeException of(TypeQuery wanted, Catalog catalog, String note) {
    List<DiscoveryGap> gaps = wanted.gaps(catalog);
    String message = describe(wanted, catalog, note);
    return gaps.stream()
        .min(Comparator.comparing(DiscoveryGap::isForbidden))
        .map(gap -> gap.toException(message))
        .orElseGet(() -> new KindNotServedException(message));
  }

  static String describe(TypeQuery wanted, Catalog catalog, String note) {
    List<DiscoveryGap> gaps = wanted.gaps(catalog);
    String unread = gaps.stream().map(DiscoveryGap::toString).collect(joining("; "));
    String unknown = "cannot tell whether " + wanted + " is served, as " + unread;
    if (!gaps.isEmpty() && wanted.namesGroup()) {
      return unknown;
    }
    String advice = advice(wanted, catalog);
    return (gaps.isEmpty() ? wanted + " is not served" : unknown)
        + (note.isEmpty() ? "" : "; " + note)
        + (advice.isEmpty() ? "" : "; " + advice);
  }

  private static String advice(TypeQuery wanted, Catalog catalog) {
    List<GroupVersionKind> otherVersions =
        catalog
            .kinds()
            .filter(
                kind ->
                    wanted.namesGroup()
                        && wanted.allowsGroup(kind.type().gvk().group())
                        && wanted.isCalled(kind.names()))
            .map(kind -> kind.type().gvk())
            .toList();
    if (!otherVersions.isEmpty()) {
      return otherVersions.get(0).kind()
          + " is served at "
          + otherVersions.stream().map(GroupVersionKind::apiVersion).collect(joining(", "));
    }
    List<String> near = near(wanted, catalog);
    return near.isEmpty() ? "" : "did you mean " + String.join(" or ", near) + "?";
  }

  /** The kinds whose names are nearest, those of the group that was named first. */
  private static List<String> near(TypeQuery wanted, Catalog catalog) {
    Map<String, ApiVersion.Kind> kinds = new LinkedHashMap<>();
    catalog.kinds().forEach(kind -> kinds.putIfAbsent(kind.type().groupResource(), kind));
    Map<Integer, List<ApiVersion.Kind>> byDistance =
        kinds.values().stream().collect(groupingBy(kind -> distance(wanted.word(), kind.names())));
    int nearest = byDistance.keySet().stream().min(Integer::compare).orElse(Integer.MAX_VALUE);
    if (nearest > Math.min(3, Math.max(1, wanted.word().length() / 3))) {
      return List.of();
    }
    return byDistance.getOrDefault(nearest, List.of()).stream()
        .map(ApiVersion.Kind::type)
        .sorted(Comparator.comparing(type -> !wanted.allowsGroup(type.gvk().group())))
        .limit(MOST_SUGGESTIONS)
        .map(type -> wanted instanceof KindQuery ? type.gvk().toString() : type.groupResource())
        .toList();
  }

  private static int distance(String word, TypeNames names) {
    return Stream.concat(Stream.of(names.kind(), names.plural()), names.shortNames().stream())
        .mapToInt(name -> Spelling.distance(word, name))
        .min()
        .orElseThrow();
  }
}
