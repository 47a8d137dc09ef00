package io.kubedyn.wait;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import java.util.List;

/**
 * Looks for the cause when an object has not met its condition.
 *
 * <pre>{@code
 * waiter.explaining("Backup.example.com", (backup, connection) ->
 *     backup.string("status.lastError").stream().toList());
 * }</pre>
 */
@FunctionalInterface
public interface Explainer {
  /**
   * A line for each cause found. All explainers of a wait share three seconds, and are then
   * interrupted. What one throws becomes a line, and never replaces the wait's own error.
   *
   * @param object as it was last seen
   * @param connection for reading more, such as the object's dependents
   */
  List<String> explain(KubeObject object, Connection connection);
}
