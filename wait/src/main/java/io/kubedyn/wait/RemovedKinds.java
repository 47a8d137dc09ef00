package io.kubedyn.wait;

import com.google.gson.JsonObject;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.json.Json;
import java.util.List;

/**
 * Tells a kind that is gone, with all its objects, from one that has only moved to another version.
 */
final class RemovedKinds {
  private RemovedKinds() {}

  /** Whether the server says that no version of the kind's group has it. False in any doubt. */
  static boolean isRemoved(Connection connection, GroupVersionKind gvk) {
    try {
      return !gvk.group().isEmpty()
          && Json.objects(read(connection, "apis", gvk.group()), "versions").stream()
              .flatMap(
                  version ->
                      Json.objects(
                          read(connection, "apis", gvk.group(), Json.text(version, "version")),
                          "resources")
                          .stream())
              .noneMatch(resource -> Json.text(resource, "kind").equals(gvk.kind()));
    } catch (StatusException | UnavailableException | DeadlineException e) {
      return false;
    }
  }

  private static JsonObject read(Connection connection, String... path) {
    try {
      return connection.transport().send(new ApiRequest("GET", "discover", List.of(path))).json();
    } catch (NotFoundException e) {
      return new JsonObject();
    }
  }
}
