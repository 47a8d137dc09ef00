package io.kubedyn.core;

import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BiFunction;
import javax.annotation.Nullable;

/**
 * How one {@link KubeObject} converts models. An object that the user builds belongs to no {@code
 * Kube} yet, so it takes the standard mapping, and keeps its steps in case it is given to one with
 * another mapper.
 *
 * @param mapper null until the object is read through a mapper's connection, or given to one
 * @param model the class that the object was made from, which may lack fields
 * @param last the last step since one of the user's models went in; null if none did
 */
record Mapping(@Nullable ModelMapper mapper, @Nullable Class<?> model, @Nullable Step last) {
  static final Mapping NONE = new Mapping(null, null, null);

  record Step(@Nullable Step previous, BiFunction<JsonObject, ModelMapper, JsonObject> change) {}

  ModelMapper current() {
    return mapper == null ? ModelMapper.standard() : mapper;
  }

  /** With one more step, if steps are kept or this one {@code takesAModel}. */
  Mapping then(
      JsonObject before,
      boolean takesAModel,
      BiFunction<JsonObject, ModelMapper, JsonObject> change) {
    return mapper != null || (last == null && !takesAModel)
        ? this
        : new Mapping(
            null,
            model,
            new Step(last == null ? new Step(null, (root, unused) -> before) : last, change));
  }

  /** The object's content as another mapper would have made it. */
  JsonObject redo(KubeObject object, JsonObject root, ModelMapper other) {
    if (last == null) {
      return root;
    }
    if (!Json.equal(replay(ModelMapper.standard()), root)) {
      throw new InvalidInputException(
          "a model was changed after it was put into "
              + object
              + ", so your ModelMapper cannot write it as it was; use a new model for each object");
    }
    return replay(other);
  }

  private JsonObject replay(ModelMapper with) {
    Deque<Step> steps = new ArrayDeque<>();
    for (Step step = last; step != null; step = step.previous()) {
      steps.push(step);
    }
    JsonObject root = new JsonObject();
    for (Step step : steps) {
      root = step.change().apply(root, with);
    }
    return root;
  }
}
