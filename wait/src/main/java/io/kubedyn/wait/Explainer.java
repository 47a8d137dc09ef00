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
   * Finds out why an object has not met its condition. All explainers of a wait share three
   * seconds, and are then interrupted. An exception from an explainer becomes a line of the
   * explanation, and never replaces the wait's own exception.
   *
   * @param object the object as it was last seen
   * @param connection for reading more, such as the object's dependents; it does not retry
   * @return one line for each cause found; empty if there is none
   */
  List<String> explain(KubeObject object, Connection connection);
}
