package io.kubedyn.core.internal.status;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.OptionalLong;
import javax.annotation.Nullable;

/** One entry of a list of conditions. Whatever has the wrong type reads as missing. */
public record StatusCondition(JsonObject json) {
  /** The entries of {@code status.conditions}, as copies. */
  public static List<StatusCondition> of(KubeObject object) {
    return parse(object.get("status.conditions").orElse(null));
  }

  /** The conditions of a status, or of a part of one. */
  public static List<StatusCondition> in(@Nullable JsonElement holder) {
    return parse(Json.at(holder, "conditions"));
  }

  public static List<StatusCondition> parse(@Nullable JsonElement list) {
    return Json.objects(list).stream().map(StatusCondition::new).toList();
  }

  /** The generation that a whole status describes, if it is not yet the object's. Some quote it. */
  public static OptionalLong staleGenerationOfStatus(KubeObject object) {
    String observed = object.string("status.observedGeneration").orElse("");
    return observed.matches("-?\\d{1,18}")
        ? ifBehind(Long.parseLong(observed), object)
        : OptionalLong.empty();
  }

  /**
   * The generation that this condition describes, if it is not yet the object's. Its own {@code
   * observedGeneration} goes before that of the whole status.
   */
  public OptionalLong staleGeneration(KubeObject object) {
    return generation() > 0 ? ifBehind(generation(), object) : staleGenerationOfStatus(object);
  }

  public boolean isStale(KubeObject object) {
    return staleGeneration(object).isPresent();
  }

  /** The generation that the condition describes, or 0 if it does not say, as Go writes that. */
  public long generation() {
    return Json.integer(json, "observedGeneration").orElse(0);
  }

  public String type() {
    return Json.text(json, "type");
  }

  public String status() {
    return Json.text(json, "status");
  }

  public String reason() {
    return Json.text(json, "reason");
  }

  public String message() {
    return Json.text(json, "message");
  }

  public boolean is(String type, String status) {
    return type().equals(type) && status().equals(status);
  }

  /** Custom resources also write {@code true}, as text or as a boolean. */
  public boolean isTrue() {
    return status().equalsIgnoreCase("true");
  }

  public boolean isFalse() {
    return status().equalsIgnoreCase("false");
  }

  private static OptionalLong ifBehind(long observed, KubeObject object) {
    return observed < object.generation().orElse(0)
        ? OptionalLong.of(observed)
        : OptionalLong.empty();
  }
}
