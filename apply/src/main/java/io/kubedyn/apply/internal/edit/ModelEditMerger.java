package io.kubedyn.apply.internal.edit;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Carries an edit that was made to a lossy copy of a tree over to the tree itself. What the copy
 * lacked, or only spelled differently, stays as it is.
 */
final class ModelEditMerger {
  /** Fields that tell the elements of a list apart. */
  private static final List<String> KEYS =
      List.of("mountPath", "name", "uid", "type", "key", "topologyKey", "ip", "host", "path");

  private ModelEditMerger() {}

  /**
   * {@code live}, with what changed from {@code before} to {@code after}. Those two hold the
   * model's empty lists and maps, so that emptying one differs from setting it to null.
   *
   * @param tidy {@code after} without them. New parts come from here, as their empty lists were
   *     made by a constructor.
   */
  static JsonElement onto(
      @Nullable JsonElement live,
      @Nullable JsonElement before,
      JsonElement after,
      @Nullable JsonElement tidy) {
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
                  whole.add(key, onto(whole.get(key), was.get(key), value, Json.at(tidy, key)));
                }
              });
      return whole;
    }
    if (live instanceof JsonArray whole
        && before instanceof JsonArray was
        && after instanceof JsonArray is
        && tidy instanceof JsonArray tidied
        && whole.size() == was.size()) {
      int[] origins = origins(was.asList(), is.asList());
      JsonArray result = new JsonArray();
      for (int i = 0; i < is.size(); i++) {
        result.add(
            origins[i] < 0
                ? tidied.get(i)
                : onto(whole.get(origins[i]), was.get(origins[i]), is.get(i), tidied.get(i)));
      }
      return result;
    }
    return tidy == null ? after : tidy;
  }

  /** For each element after the edit, its position before it, or -1 if it is new. */
  private static int[] origins(List<JsonElement> before, List<JsonElement> after) {
    record Pair(int was, int is, int likeness) {}
    List<Pair> pairs = new ArrayList<>();
    for (int was = 0; was < before.size(); was++) {
      for (int is = 0; is < after.size(); is++) {
        int likeness =
            likeness(before.get(was), after.get(is), was == is && before.size() == after.size());
        if (likeness > 0) {
          pairs.add(new Pair(was, is, likeness));
        }
      }
    }
    pairs.sort(
        Comparator.comparingInt((Pair pair) -> -pair.likeness())
            .thenComparingInt(pair -> Math.abs(pair.was() - pair.is())));
    int[] origins = new int[after.size()];
    Arrays.fill(origins, -1);
    Set<Integer> taken = new HashSet<>();
    for (Pair pair : pairs) {
      if (origins[pair.is()] < 0 && taken.add(pair.was())) {
        origins[pair.is()] = pair.was();
      }
    }
    return origins;
  }

  /** Zero for a replacement, which inherits nothing; otherwise higher the more the two share. */
  private static int likeness(JsonElement was, JsonElement is, boolean inPlace) {
    if (Json.equal(was, is)) {
      return Integer.MAX_VALUE;
    }
    if (!(was instanceof JsonObject a && is instanceof JsonObject b)) {
      return 0;
    }
    List<String> shared = filled(a).filter(key -> Json.equal(a.get(key), b.get(key))).toList();
    int sharedKeys = (int) shared.stream().filter(KEYS::contains).count();
    boolean keyless = filled(a).noneMatch(KEYS::contains);
    boolean renamed =
        !shared.isEmpty() && shared.size() >= Math.max(filled(a).count(), filled(b).count()) - 1;
    boolean same = sharedKeys > 0 || renamed || (keyless && (inPlace || !shared.isEmpty()));
    return same ? 1 + shared.size() + 1000 * sharedKeys : 0;
  }

  /** Every model of a class has the same empty lists, so those show no likeness. */
  private static Stream<String> filled(JsonObject object) {
    return object.keySet().stream().filter(key -> !Json.isEmpty(object.get(key)));
  }
}
