package io.kubedyn.core;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.internal.json.Json;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** One step of a {@link FieldPath}. Each prints as it is written in a path. */
sealed interface PathStep {
  /** Text that needs no quotes. */
  Pattern BARE = Pattern.compile("[\\p{L}\\p{N}_/$:@+-]+");

  @Nullable
  JsonElement find(@Nullable JsonElement parent);

  /**
   * A shallow copy of the parent with the child set, or removed if it is null. Returns null when
   * the parent has no place for it.
   */
  @Nullable
  JsonElement replaced(@Nullable JsonElement parent, @Nullable JsonElement child);

  record Key(String name) implements PathStep {
    @Override
    @Nullable
    public JsonElement find(@Nullable JsonElement parent) {
      return parent instanceof JsonObject object ? object.get(name) : null;
    }

    @Override
    @Nullable
    public JsonElement replaced(@Nullable JsonElement parent, @Nullable JsonElement child) {
      JsonObject copy = new JsonObject();
      if (parent instanceof JsonObject object) {
        copy.asMap().putAll(object.asMap());
      } else if (parent != null) {
        return null;
      }
      if (child == null) {
        copy.remove(name);
      } else {
        copy.add(name, child);
      }
      return copy;
    }

    @Override
    public String toString() {
      return BARE.matcher(name).matches() ? "." + name : "[" + quotedIfNeeded(name) + "]";
    }
  }

  record Index(int position) implements PathStep {
    @Override
    @Nullable
    public JsonElement find(@Nullable JsonElement parent) {
      return parent instanceof JsonArray array && position < array.size()
          ? array.get(position)
          : null;
    }

    @Override
    @Nullable
    public JsonElement replaced(@Nullable JsonElement parent, @Nullable JsonElement child) {
      JsonArray copy = new JsonArray();
      if (parent instanceof JsonArray array) {
        copy.addAll(array);
      } else if (parent != null) {
        return null;
      }
      if (position > copy.size()) {
        return null;
      } else if (child == null) {
        copy.remove(position);
      } else if (position == copy.size()) {
        copy.add(child);
      } else {
        copy.set(position, child);
      }
      return copy;
    }

    @Override
    public String toString() {
      return "[" + position + "]";
    }
  }

  record Match(SortedMap<String, String> fields) implements PathStep {
    @Override
    @Nullable
    public JsonElement find(@Nullable JsonElement parent) {
      return locate(parent).map(index -> index.find(parent)).orElse(null);
    }

    @Override
    @Nullable
    public JsonElement replaced(@Nullable JsonElement parent, @Nullable JsonElement child) {
      return locate(parent).map(index -> index.replaced(parent, child)).orElse(null);
    }

    private Optional<Index> locate(@Nullable JsonElement parent) {
      if (parent instanceof JsonArray array) {
        for (int i = 0; i < array.size(); i++) {
          if (Json.stringMap(array.get(i)).entrySet().containsAll(fields.entrySet())) {
            return Optional.of(new Index(i));
          }
        }
      }
      return Optional.empty();
    }

    @Override
    public String toString() {
      return fields.entrySet().stream()
          .map(e -> quotedIfNeeded(e.getKey()) + "=" + quotedIfNeeded(e.getValue()))
          .collect(joining(",", "[", "]"));
    }
  }

  private static String quotedIfNeeded(String text) {
    return BARE.matcher(text).matches() ? text : Json.write(new JsonPrimitive(text));
  }
}
