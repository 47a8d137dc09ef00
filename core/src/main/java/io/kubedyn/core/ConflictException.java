package io.kubedyn.core;

import io.kubedyn.core.internal.text.ServerMessages;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The request conflicts with the stored object (HTTP 409): the object exists already, has changed
 * since it was read, or has fields that another manager owns.
 */
public final class ConflictException extends StatusException {

  @Internal
  public ConflictException(String message, ApiStatus status) {
    super(message, status);
  }

  /**
   * A conflict that the library has found itself. Reading the object again does not resolve it, so
   * nothing retries it.
   *
   * @param causes the contested fields, if that is what the conflict is about
   * @hidden
   */
  @Internal
  public static ConflictException refused(String message, ApiStatus.Cause... causes) {
    return new ConflictException(
        message,
        new ApiStatus(409, causes.length == 0 ? "Refused" : "Conflict", message, List.of(causes)));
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

        fields
            .computeIfAbsent(
                ServerMessages.conflictingManager(cause.message()).orElse(cause.message()),
                m -> new ArrayList<>())
            .add(cause.field());
      }
    }
    return Collections.unmodifiableMap(fields);
  }
}
