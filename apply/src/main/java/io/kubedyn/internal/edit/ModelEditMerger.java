package io.kubedyn.internal.edit;

import static java.util.stream.Collectors.groupingBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Carries an edit that was made to a lossy copy of a tree over to the tree itself. What the copy
 * lacked, or only spelled differently, stays as it is.
 */
final class ModelEditMerger {
  /** Fields that tell the elements of a list apart, the most telling first. */
  private static final List<String> KEYS =
      List.of("uid", "name", "id", "mountPath", "key", "topologyKey", "ip", "host", "path", "type");

  private ModelEditMerger() {}

  /**
   * {@code live}, with what changed from {@code before} to {@code after}. Those two hold the
   * model's empty lists and maps, so that emptying one differs from setting it to null.
   *
   * @param tidy {@code after} without them. New parts come from here, as their empty lists were
   *     made by a constructor.
   * @param path where these trees lie in the object, for messages
   * @throws InvalidInputException if fields that the copy lacked might be lost, or end up on
   *     another element of a list
   */
  static JsonElement onto(
      @Nullable JsonElement live,
      @Nullable JsonElement before,
      JsonElement after,
      @Nullable JsonElement tidy,
      String path) {
    if (live != null && Json.equal(before, after)) {
      return live;
    }
    if (live instanceof JsonObject whole && after instanceof JsonObject is) {
      JsonObject was = before instanceof JsonObject known ? known : new JsonObject();
      was.keySet().stream().filter(key -> !is.has(key)).forEach(whole::remove);
      is.asMap()
          .forEach(
              (key, value) -> {
                if (!Json.equal(was.get(key), value)) {
                  String field = path.isEmpty() ? key : path + "." + key;
                  whole.add(
                      key, onto(whole.get(key), was.get(key), value, Json.at(tidy, key), field));
                }
              });
      return whole;
    }
    if (live instanceof JsonArray whole
        && before instanceof JsonArray was
        && after instanceof JsonArray is
        && !is.isEmpty()
        && tidy instanceof JsonArray tidied) {
      return ontoList(whole, was, is, tidied, path);
    }
    return tidy == null ? after : tidy;
  }

  private static JsonArray ontoList(
      JsonArray live, JsonArray before, JsonArray after, JsonArray tidy, String path) {
    if (!isInLiveOrder(live, before)) {
      if (hasUnknownFields(live, before)) {
        throw untraceable(path, "Declare it as a List in the model");
      }
      return tidy;
    }
    Origins origins = new Origins(before.asList(), after.asList());
    for (int was : origins.doubtful) {
      if (hasUnknownFields(live.get(was), before.get(was))) {
        throw untraceable(
            path + "[" + was + "]",
            "Give the model a field that names the element, or remove, add and change elements in separate edits");
      }
    }
    JsonArray result = new JsonArray();
    for (int is = 0; is < after.size(); is++) {
      int was = origins.origin[is];
      result.add(
          was < 0
              ? tidy.get(is)
              : onto(
                  live.get(was),
                  before.get(was),
                  after.get(is),
                  tidy.get(is),
                  path + "[" + was + "]"));
    }
    return result;
  }

  private static InvalidInputException untraceable(String path, String remedy) {
    return new InvalidInputException(
        Printable.line(path)
            + " has fields that the model lacks, and the edit does not show which element they belong to now. "
            + remedy
            + "; or edit the KubeObject instead");
  }

  /** A model that holds the list in a set may have merged or shuffled its elements. */
  private static boolean isInLiveOrder(JsonArray live, JsonArray copy) {
    if (live.size() != copy.size()) {
      return false;
    }
    List<Integer> odd = indices(live.size()).filter(i -> !agree(live.get(i), copy.get(i))).toList();
    return odd.stream().noneMatch(i -> odd.stream().anyMatch(j -> agree(live.get(i), copy.get(j))));
  }

  /** Whether the two are equal in the fields that both have. */
  private static boolean agree(JsonElement live, JsonElement copy) {
    if (live instanceof JsonObject a && copy instanceof JsonObject b) {
      return b.keySet().stream().filter(a::has).allMatch(key -> agree(a.get(key), b.get(key)));
    }
    if (live instanceof JsonArray a && copy instanceof JsonArray b) {
      return a.size() == b.size() && indices(a.size()).allMatch(i -> agree(a.get(i), b.get(i)));
    }
    return Json.equal(live, copy);
  }

  private static boolean hasUnknownFields(JsonElement live, @Nullable JsonElement copy) {
    if (live instanceof JsonObject a && copy instanceof JsonObject b) {
      return a.keySet().stream().anyMatch(key -> hasUnknownFields(a.get(key), b.get(key)));
    }
    if (live instanceof JsonArray a && copy instanceof JsonArray b) {
      return a.asList().stream()
          .anyMatch(
              element -> b.asList().stream().allMatch(seen -> hasUnknownFields(element, seen)));
    }
    return copy == null && !live.isJsonNull();
  }

  private static Stream<Integer> indices(int size) {
    return IntStream.range(0, size).boxed();
  }

  /** Traces the elements of an edited list: by their keys, then positions, then content. */
  private static final class Origins {
    /** For each element after the edit, its position before it, or -1 if it is new. */
    final int[] origin;

    /** The positions before the edit of the elements whose fate is only a guess. */
    final Set<Integer> doubtful = new TreeSet<>();

    private final List<JsonElement> before;
    private final List<JsonElement> after;
    private final Set<Integer> unmatchedBefore = new TreeSet<>();
    private final Set<Integer> unmatchedAfter = new TreeSet<>();

    Origins(List<JsonElement> before, List<JsonElement> after) {
      this.before = before;
      this.after = after;
      this.origin = new int[after.size()];
      Arrays.fill(origin, -1);
      indices(before.size()).forEach(unmatchedBefore::add);
      indices(after.size()).forEach(unmatchedAfter::add);

      matchUnique(element -> keys(element).limit(1).toList());
      matchUnique(element -> keys(element).toList());
      if (isOnlyAppended() || (before.size() == after.size() && nothingMoved())) {
        matchInPlace();
      }
      doubtExchangedKeys();
      matchByContent();
      doubtReplaced();
    }

    private void match(int was, int is) {
      origin[is] = was;
      unmatchedBefore.remove(was);
      unmatchedAfter.remove(is);
    }

    private void matchUnique(Function<JsonElement, List<String>> identity) {
      Map<List<String>, List<Integer>> edited =
          unmatchedAfter.stream().collect(groupingBy(is -> identity.apply(after.get(is))));
      unmatchedBefore.stream()
          .collect(groupingBy(was -> identity.apply(before.get(was))))
          .forEach(
              (keys, was) -> {
                List<Integer> is = edited.getOrDefault(keys, List.of());
                if (!keys.isEmpty() && was.size() == 1 && is.size() == 1) {
                  match(was.get(0), is.get(0));
                }
              });
    }

    private boolean isOnlyAppended() {
      return before.size() < after.size() && indices(before.size()).allMatch(i -> isEqual(i, i));
    }

    private boolean nothingMoved() {
      return indices(after.size()).allMatch(is -> origin[is] < 0 || origin[is] == is);
    }

    private void matchInPlace() {
      List.copyOf(unmatchedBefore).stream().filter(i -> isEqual(i, i)).forEach(i -> match(i, i));
      List<Integer> changed = List.copyOf(unmatchedBefore);
      Set<Integer> perhapsMoved = new HashSet<>();
      for (int is : changed) {
        for (int was : changed) {
          // Exchanging two elements and exchanging their values give the same list.
          if (likeness(was, is) > likeness(is, is)) {
            perhapsMoved.addAll(List.of(was, is));
          }
        }
      }
      doubtful.addAll(perhapsMoved);
      changed.stream()
          .filter(
              i -> !perhapsMoved.contains(i) && (hasSameKey(i, i) || differing(i, i).size() == 1))
          .forEach(i -> match(i, i));
    }

    /** If only keys changed places, the other values may have stayed with their elements. */
    private void doubtExchangedKeys() {
      if (before.size() == after.size()
          && indices(after.size()).allMatch(i -> KEYS.containsAll(differing(i, i)))) {
        indices(after.size())
            .filter(is -> origin[is] >= 0 && origin[is] != is && !isEqual(origin[is], is))
            .forEach(is -> doubtful.addAll(List.of(origin[is], is)));
      }
    }

    private void matchByContent() {
      List<Integer> candidates = List.copyOf(unmatchedAfter);
      for (int is : candidates) {
        List<Integer> equal = unmatchedBefore.stream().filter(was -> isEqual(was, is)).toList();
        if (!equal.isEmpty()) {
          long copies =
              unmatchedAfter.stream().filter(other -> isEqual(equal.get(0), other)).count();
          if (copies != equal.size()) {
            doubtful.addAll(equal);
          }
          match(equal.get(0), is);
        }
      }
      for (int is : List.copyOf(unmatchedAfter)) {
        int was = best(unmatchedBefore, other -> hasSameKey(other, is) ? likeness(other, is) : 0);
        if (was >= 0
            && best(unmatchedAfter, other -> hasSameKey(was, other) ? likeness(was, other) : 0)
                == is) {
          match(was, is);
        }
      }
      for (int is : candidates) {
        for (int later : candidates) {
          // No key shows that these two changed places, rather than their values.
          if (is < later
              && origin[later] >= 0
              && origin[is] > origin[later]
              && hasSameKey(origin[is], later)) {
            doubtful.addAll(List.of(origin[is], origin[later]));
          }
        }
      }
    }

    /** An element that seems removed may be one that seems new, after a large change. */
    private void doubtReplaced() {
      for (int was : unmatchedBefore) {
        for (int is : unmatchedAfter) {
          boolean renamed = likeness(was, is) > 0 && differing(was, is).size() == 1;
          if (hasSameKey(was, is) || renamed || followTheSame(was, is)) {
            doubtful.add(was);
          }
        }
      }
    }

    /** Whether the nearest matched element in front of each is the same one. */
    private boolean followTheSame(int was, int is) {
      return IntStream.range(0, was).filter(i -> !unmatchedBefore.contains(i)).max().orElse(-1)
          == Arrays.stream(origin, 0, is).filter(i -> i >= 0).reduce(-1, (first, last) -> last);
    }

    /** The one candidate with the highest score above zero, or -1. */
    private static int best(Set<Integer> candidates, IntUnaryOperator score) {
      int top = candidates.stream().mapToInt(score::applyAsInt).max().orElse(0);
      List<Integer> best = candidates.stream().filter(i -> score.applyAsInt(i) == top).toList();
      return top > 0 && best.size() == 1 ? best.get(0) : -1;
    }

    private boolean isEqual(int was, int is) {
      return Json.equal(before.get(was), after.get(is));
    }

    /** True also if neither has a key. */
    private boolean hasSameKey(int was, int is) {
      return keys(before.get(was)).findFirst().equals(keys(after.get(is)).findFirst());
    }

    private int likeness(int was, int is) {
      return isEqual(was, is) ? Integer.MAX_VALUE : shared(before.get(was), after.get(is));
    }

    /** Counts equal values. Every model of a class has the same empty lists, so those are none. */
    private static int shared(JsonElement was, @Nullable JsonElement is) {
      if (was instanceof JsonObject a && is instanceof JsonObject b) {
        return a.keySet().stream().mapToInt(key -> shared(a.get(key), b.get(key))).sum();
      }
      return !Json.isEmpty(was) && Json.equal(was, is) ? 1 : 0;
    }

    private List<String> differing(int was, int is) {
      return Stream.of(before.get(was), after.get(is))
          .flatMap(
              element ->
                  element instanceof JsonObject object ? object.keySet().stream() : Stream.empty())
          .distinct()
          .filter(key -> !Json.equal(Json.at(before.get(was), key), Json.at(after.get(is), key)))
          .toList();
    }

    private static Stream<String> keys(JsonElement element) {
      return KEYS.stream()
          .filter(key -> !Json.text(element, key).isEmpty())
          .map(key -> key + "=" + Json.text(element, key));
    }
  }
}
