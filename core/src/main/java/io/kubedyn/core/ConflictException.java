package io.kubedyn.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The request conflicts with the stored object (HTTP 409): the object exists already, has changed
 * since it was read, or has fields that another manager owns.
 */
public final class ConflictException extends StatusException {
  private static final Pattern MANAGER = Pattern.compile("conflicts? with \"(.*?)\"(?= |:|$)");

  @Internal
  public ConflictException(String message, ApiStatus status) {
    super(message, status);
  }

  /** Whether a create found its name taken. */
  public boolean isAlreadyExists() {
    return status().reason().equals("AlreadyExists");
  }

  /**
   * For an apply, the contested fields by the manager that owns them. Empty for other conflicts.
   */
  public Map<String, List<String>> fieldsByManager() {
    return fieldsByManager(status());
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public static Map<String, List<String>> fieldsByManager(ApiStatus status) {
    Map<String, List<String>> fields = new TreeMap<>();
    for (ApiStatus.Cause cause : status.causes()) {
      if (cause.reason().equals("FieldManagerConflict")) {
        // The server names the manager nowhere but in the message.
        Matcher manager = MANAGER.matcher(cause.message());
        fields
            .computeIfAbsent(
                manager.find() ? manager.group(1) : cause.message(), m -> new ArrayList<>())
            .add(cause.field());
      }
    }
    return Collections.unmodifiableMap(fields);
  }
}
