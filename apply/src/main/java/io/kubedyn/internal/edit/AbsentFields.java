package io.kubedyn.internal.edit;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/**
 * Finds the absent fields that a typed edit sets to the value which the model gives them anyway,
 * such as false or 0. No comparison shows that, so the edit runs once more for each such field, on
 * a model in which it has another value.
 */
record AbsentFields<T>(
    KubeObject live,
    JsonElement before,
    ModelMapper mapper,
    Class<T> type,
    UnaryOperator<T> change) {
  /** {@code after} is the tree of the edited model. */
  KubeObject withThoseSet(KubeObject edited, JsonElement after) {
    Map<List<String>, Map<FieldPath, JsonPrimitive>> unstored = absent(after, edited);
    KubeObject result = edited;
    for (var field : absent(before, live).entrySet()) {
      Optional<JsonElement> trial =
          unstored.containsKey(field.getKey())
              ? tryOtherValues(field.getValue())
              : Optional.empty();
      for (var place : unstored.getOrDefault(field.getKey(), Map.of()).entrySet()) {
        if (trial
            .filter(tree -> Json.equal(place.getKey().find(tree), place.getValue()))
            .isPresent()) {
          result = result.with(place.getKey(), place.getValue());
        }
      }
    }
    return result;
  }

  /** Empty if the field cannot take another value, as a computed one cannot. */
  private Optional<JsonElement> tryOtherValues(Map<FieldPath, JsonPrimitive> places) {
    T model;
    try {
      KubeObject other = live;
      for (var place : places.entrySet()) {
        other = other.with(place.getKey(), otherThan(place.getValue()));
      }
      model = mapper.toModel(other, type);
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
    JsonElement read = mapper.toTree(model, true);
    if (places.entrySet().stream()
        .anyMatch(place -> Json.equal(place.getKey().find(read), place.getValue()))) {
      return Optional.empty();
    }
    try {
      return Optional.of(mapper.toTree(change.apply(model), true));
    } catch (CancelledException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new InvalidInputException(
          Printable.line(places.keySet().iterator().next().toString())
              + " is absent, and it is unclear whether the edit sets it; give the field a boxed type and no initial value",
          e);
    }
  }

  private static JsonPrimitive otherThan(JsonPrimitive value) {
    return value.isBoolean()
        ? new JsonPrimitive(!value.getAsBoolean())
        : value.isNumber()
            ? new JsonPrimitive(value.getAsBigDecimal().add(BigDecimal.ONE))
            : new JsonPrimitive(value.getAsString() + "1");
  }

  /** A model's scalars that the object lacks. One field can have many places, in a list. */
  private static Map<List<String>, Map<FieldPath, JsonPrimitive>> absent(
      JsonElement model, KubeObject object) {
    Map<List<String>, Map<FieldPath, JsonPrimitive>> found = new LinkedHashMap<>();
    JsonObject stored = object.toJsonTree();
    model
        .getAsJsonObject()
        .asMap()
        .forEach((key, value) -> collect(FieldPath.of(key), value, stored.get(key), found));
    return found;
  }

  private static void collect(
      FieldPath path,
      JsonElement value,
      @Nullable JsonElement stored,
      Map<List<String>, Map<FieldPath, JsonPrimitive>> found) {
    if (value instanceof JsonObject fields) {
      fields
          .asMap()
          .forEach((key, member) -> collect(path.child(key), member, Json.at(stored, key), found));
    } else if (value instanceof JsonArray list
        && stored instanceof JsonArray elements
        && list.size() == elements.size()) {
      IntStream.range(0, list.size())
          .forEach(i -> collect(path.element(i), list.get(i), elements.get(i), found));
    } else if (value instanceof JsonPrimitive scalar && stored == null) {
      found.computeIfAbsent(path.keys(), unused -> new LinkedHashMap<>()).put(path, scalar);
    }
  }
}
