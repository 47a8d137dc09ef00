package io.kubedyn.apply;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import javax.annotation.Nullable;

/**
 * Carries an edit that was made to a lossy copy of a tree over to the tree itself. What the copy
 * lacked, or only spelled differently, stays as it is.
 */
final class Rebase {
  /** Fields that tell the elements of a list apart, in the order in which they are trusted. */
  private static final List<String> KEYS =
      List.of("mountPath", "name", "uid", "type", "key", "topologyKey", "ip", "host", "path");

  private Rebase() {}

  /** {@code live}, with what changed from {@code before} to {@code after}. */
  static JsonElement onto(
      @Nullable JsonElement live, @Nullable JsonElement before, JsonElement after) {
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
                  whole.add(key, onto(whole.get(key), was.get(key), value));
                }
              });
      return whole;
    }
    if (live instanceof JsonArray whole
        && before instanceof JsonArray was
        && after instanceof JsonArray is
        && whole.size() == was.size()) {
      int[] origins = origins(was.asList(), is.asList());
      JsonArray result = new JsonArray();
      for (int i = 0; i < is.size(); i++) {
        result.add(
            origins[i] < 0
                ? is.get(i)
                : onto(whole.get(origins[i]), was.get(origins[i]), is.get(i)));
      }
      return result;
    }
    return after;
  }

  /**
   * For each element after the edit, its position before it, or -1 if it is new. Surest matches
   * first.
   */
  private static int[] origins(List<JsonElement> before, List<JsonElement> after) {
    int[] origins = new int[after.size()];
    Arrays.fill(origins, -1);
    boolean[] taken = new boolean[before.size()];
    boolean sameSize = before.size() == after.size();
    List<BiPredicate<Integer, Integer>> matches =
        List.of(
            (was, is) -> sameSize && was.equals(is) && Json.equal(before.get(was), after.get(is)),
            (was, is) -> Json.equal(before.get(was), after.get(is)),
            (was, is) -> haveSameKey(before.get(was), after.get(is)),
            (was, is) -> differInOneField(before.get(was), after.get(is)),
            (was, is) -> sameSize && was.equals(is) && keyOf(before.get(was)).isEmpty());
    for (BiPredicate<Integer, Integer> match : matches) {
      for (int is = 0; is < after.size(); is++) {
        for (int was = 0; was < before.size() && origins[is] < 0; was++) {
          if (!taken[was] && match.test(was, is)) {
            taken[was] = true;
            origins[is] = was;
          }
        }
      }
    }
    return origins;
  }

  private static Optional<String> keyOf(JsonElement element) {
    return KEYS.stream().filter(key -> Json.at(element, key) != null).findFirst();
  }

  private static boolean haveSameKey(JsonElement was, JsonElement is) {
    return keyOf(was).filter(key -> Json.equal(Json.at(was, key), Json.at(is, key))).isPresent();
  }

  /**
   * A renamed element. One that shares nothing with the old is a replacement, and inherits nothing.
   */
  private static boolean differInOneField(JsonElement was, JsonElement is) {
    if (!(was instanceof JsonObject a && is instanceof JsonObject b)) {
      return false;
    }
    long shared = a.keySet().stream().filter(key -> Json.equal(a.get(key), b.get(key))).count();
    return shared > 0 && shared >= Math.max(a.size(), b.size()) - 1;
  }
}
