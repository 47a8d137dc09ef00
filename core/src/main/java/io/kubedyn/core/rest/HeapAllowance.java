package io.kubedyn.core.rest;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.json.Json;

/** Refuses a list that is outgrowing the heap, while there is still room to say so. */
final class HeapAllowance {
  /** What Gson's tree takes for one value, beside its text. */
  private static final int BYTES_PER_VALUE = 130;

  private final long allowed = Runtime.getRuntime().maxMemory() / 3 * 2;
  private long taken;

  /** Counts a page that is going to be kept. */
  void take(JsonElement page, Target target) {
    taken += weight(page);
    if (taken > allowed) {
      throw new KubeException(
          "list "
              + target
              + ": the list does not fit this JVM's heap; select fewer objects, read only their metadata, or stream them");
    }
  }

  private static long weight(JsonElement value) {
    long weight = value.isJsonObject() ? 2 * BYTES_PER_VALUE : BYTES_PER_VALUE;
    if (value instanceof JsonObject object) {
      for (JsonElement member : object.asMap().values()) {
        weight += weight(member);
      }
    } else if (value instanceof JsonArray list) {
      for (JsonElement element : list) {
        weight += weight(element);
      }
    } else if (Json.isString(value)) {
      weight += value.getAsString().length();
    }
    return weight;
  }
}
