package io.kubedyn.core.internal.yaml;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Map;

/** What one file has built so far, held within limits that keep its trees inside a small heap. */
final class Budget {
  private static final int MAX_DEPTH = 256;
  private static final int MAX_VALUES = 1_500_000;
  private static final int MAX_SCALAR_CHARACTERS = 8 << 20;
  private static final int MAX_ALIASED_VALUES = 500_000;
  private static final int MAX_ALIASED_CHARACTERS = 16 << 20;

  /** A mapping, a list or an anchor takes about three times the memory of a scalar. */
  private static final int COLLECTION = 3;

  private int reached;
  private int endOfLastValue;
  private int values;
  private int aliasedValues;
  private long aliasedCharacters;

  /** Notes how far the text has been read, to stop a huge scalar before it is built. */
  void reach(int index) {
    reached = index;
    if (reached - endOfLastValue > MAX_SCALAR_CHARACTERS) {
      throw new Refusal(
          "a value or comment is longer than the limit of "
              + (MAX_SCALAR_CHARACTERS >> 20)
              + " MiB");
    }
  }

  void addScalar() {
    add(1);
  }

  void addAnchor() {
    add(COLLECTION);
  }

  /** Counts a mapping or a list that lies inside {@code depth} others. */
  void addCollection(int depth) {
    if (depth >= MAX_DEPTH) {
      throw new Refusal("nested deeper than the limit of " + MAX_DEPTH + " levels");
    }
    add(COLLECTION);
  }

  /** Counts the copy that an alias stands for, before it is made. */
  void addCopyOf(JsonElement value, int depth) {
    if (value instanceof JsonObject mapping) {
      addCollection(depth);
      addAliased(COLLECTION, 0);
      for (Map.Entry<String, JsonElement> member : mapping.entrySet()) {
        addScalar();
        addAliased(1, member.getKey().length());
        addCopyOf(member.getValue(), depth + 1);
      }
    } else if (value instanceof JsonArray list) {
      addCollection(depth);
      addAliased(COLLECTION, 0);
      list.forEach(element -> addCopyOf(element, depth + 1));
    } else {
      addScalar();
      addAliased(1, value.isJsonNull() ? 0 : value.getAsString().length());
    }
  }

  private void add(int count) {
    endOfLastValue = reached;
    values += count;
    if (values > MAX_VALUES) {
      throw new Refusal(
          "more keys and values than the limit of " + MAX_VALUES + "; split the input");
    }
  }

  private void addAliased(int count, int characters) {
    aliasedValues += count;
    aliasedCharacters += characters;
    if (aliasedValues > MAX_ALIASED_VALUES || aliasedCharacters > MAX_ALIASED_CHARACTERS) {
      throw new Refusal(
          "aliases expand beyond the limit of "
              + MAX_ALIASED_VALUES
              + " values or "
              + (MAX_ALIASED_CHARACTERS >> 20)
              + " MiB of text");
    }
  }
}
