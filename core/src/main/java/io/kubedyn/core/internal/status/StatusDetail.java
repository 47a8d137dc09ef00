package io.kubedyn.core.internal.status;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import io.kubedyn.core.internal.json.Json;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The reason and message that a status gives, in brackets, to end a sentence with. */
public final class StatusDetail {
  private StatusDetail() {}

  /** Those of a condition, a status or a container state. */
  public static String detail(@Nullable JsonElement holder) {
    return detail(Json.text(holder, "reason"), Json.text(holder, "message"));
  }

  public static String detail(String reason, String message) {
    String text = Stream.of(reason, message).filter(part -> !part.isEmpty()).collect(joining(": "));
    return text.isEmpty() ? "" : " (" + text + ")";
  }
}
