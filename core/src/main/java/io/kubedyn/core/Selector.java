package io.kubedyn.core;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * A label selector, in kubectl's syntax: {@code app=shop,tier!=cache,env in (dev,test),!legacy}.
 *
 * <p>Keys and values are checked, so text given to {@link #of} can never widen a selection.
 */
public final class Selector {
  private static final Selector EVERYTHING = new Selector(List.of());

  private final List<LabelRequirement> requirements;

  private Selector(List<LabelRequirement> requirements) {
    this.requirements =
        requirements.stream()
            .distinct()
            .sorted(Comparator.comparing(LabelRequirement::toString))
            .toList();
  }

  /**
   * The empty selector, which every object matches.
   *
   * @hidden
   */
  @Internal
  public static Selector everything() {
    return EVERYTHING;
  }

  /**
   * Parses a selector. Blank text selects everything.
   *
   * @throws InvalidInputException naming the part that is wrong
   */
  public static Selector parse(String selector) {
    if (selector.isBlank()) {
      return EVERYTHING;
    }
    List<LabelRequirement> requirements = new ArrayList<>();
    boolean inSet = false;
    int start = 0;
    for (int i = 0; i <= selector.length(); i++) {
      if (i == selector.length() || (selector.charAt(i) == ',' && !inSet)) {
        requirements.add(LabelRequirement.parse(selector.substring(start, i)));
        start = i + 1;
      } else if (selector.charAt(i) == '(' || selector.charAt(i) == ')') {
        inSet = selector.charAt(i) == '(';
      }
    }
    return new Selector(requirements);
  }

  /** Selects the objects that have this label. */
  public static Selector of(String key, String value) {
    return of(Map.of(key, value));
  }

  /** Selects the objects that have all these labels. */
  private static Selector of(Map<String, String> labels) {
    return new Selector(
        labels.entrySet().stream()
            .map(
                e ->
                    new LabelRequirement(
                        e.getKey(), LabelRequirement.Operator.IN, List.of(e.getValue())))
            .toList());
  }

  /**
   * From the {@code matchLabels} and {@code matchExpressions} of a workload's {@code
   * spec.selector}.
   *
   * @throws InvalidInputException if it holds anything else, which would select too much
   * @hidden
   */
  @Internal
  public static Selector fromLabelSelector(JsonObject labelSelector) {
    if (!Set.of("matchLabels", "matchExpressions").containsAll(labelSelector.keySet())) {
      throw new InvalidInputException(
          "a label selector holds matchLabels and matchExpressions, not " + labelSelector.keySet());
    }
    return of(Json.stringMap(labelSelector, "matchLabels"))
        .and(
            new Selector(
                Json.objects(labelSelector, "matchExpressions").stream()
                    .map(LabelRequirement::fromExpression)
                    .toList()));
  }

  /**
   * Selects the objects that both selectors match.
   *
   * @hidden
   */
  @Internal
  public Selector and(Selector other) {
    return new Selector(Stream.concat(requirements.stream(), other.requirements.stream()).toList());
  }

  /**
   * Whether an object with these labels is selected.
   *
   * @hidden
   */
  @Internal
  public boolean matches(Map<String, String> labels) {
    return requirements.stream().allMatch(requirement -> requirement.matches(labels));
  }

  /**
   * Whether this selects everything.
   *
   * @hidden
   */
  @Internal
  public boolean isEmpty() {
    return requirements.isEmpty();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Selector that && requirements.equals(that.requirements);
  }

  @Override
  public int hashCode() {
    return requirements.hashCode();
  }

  /** The selector as the server and {@link #parse} take it. */
  @Override
  public String toString() {
    return requirements.stream().map(LabelRequirement::toString).collect(joining(","));
  }
}
