package io.kubedyn.discovery;

import com.google.gson.JsonObject;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.http.ApiResponse;
import io.kubedyn.core.internal.http.Transport;
import io.kubedyn.core.internal.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/** Reads single group versions from an old server, so that a broken one harms only itself. */
final class GroupReader {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** How long a group that hung is left alone, as it would slow down every refresh. */
  private static final Duration REST = Duration.ofSeconds(15);

  private record Hung(ApiVersion gap, Deadline rest) {}

  private final Transport transport;
  private final Map<String, Hung> hung = new ConcurrentHashMap<>();

  /** Moves on with each answer from any group. */
  private volatile Deadline lull = Deadline.after(Duration.ZERO);

  GroupReader(Connection connection) {
    this.transport = connection.transport().withMaxRetries(1);
  }

  /** The listed version with its kinds, or with a gap. */
  ApiVersion read(ApiVersion listed) {
    Hung before = hung.get(listed.name());
    if (before != null && !before.rest().hasPassed()) {
      return before.gap();
    }
    try {
      return Documents.resourceList(listed.group(), listed.version(), fetch(listed));
    } catch (NotFoundException e) {
      // Its last CRD has just gone, or its first is not yet served.
      return listed;
    } catch (CancelledException | ConfigException e) {
      throw e;
    } catch (KubeException e) {
      if (Failures.isFromCode(e)) {
        throw e;
      }
      ApiVersion gap = unread(listed.group(), listed.version(), e);
      if (e instanceof DeadlineException) {
        hung.put(listed.name(), new Hung(gap, Deadline.after(REST)));
      }
      return gap;
    }
  }

  /** Has the next read try every group. */
  void forget() {
    hung.clear();
  }

  static ApiVersion unread(String group, String version, KubeException failure) {
    ApiStatus status = null;
    if (failure instanceof StatusException refused) {
      status = refused.status();
    } else if (failure instanceof UnavailableException unavailable) {
      status = unavailable.status().orElse(null);
    }
    String reason = status == null ? String.valueOf(failure.getMessage()) : status.toString();
    if (status != null && status.code() == 503 && !group.isEmpty()) {
      reason += "; see the APIService " + version + "." + group;
    }
    return ApiVersion.unread(new DiscoveryGap(group, version, reason, status));
  }

  private JsonObject fetch(ApiVersion listed) {
    List<String> path =
        listed.group().isEmpty()
            ? List.of("api", listed.version())
            : List.of("apis", listed.group(), listed.version());
    String what = "discover /" + String.join("/", path);
    JsonObject json = sendUnlessHung(what, new ApiRequest("GET", what, path)).json();
    if (!json.has("resources") && !Json.text(json, "kind").equals("APIResourceList")) {
      throw new KubeException(what + ": the answer is no list of resources");
    }
    return json;
  }

  /**
   * Gives up once no group has answered for a while. A plain timeout would blame a group for the
   * time that its request queued behind the connection's limits.
   */
  private ApiResponse sendUnlessHung(String what, ApiRequest request) {
    Operations operations = transport.operations();
    Future<ApiResponse> answer = operations.start(() -> transport.send(request));
    try {
      Deadline patience = Deadline.after(PATIENCE);
      while (true) {
        try {
          ApiResponse response = operations.await(what, answer, patience);
          lull = Deadline.after(PATIENCE);
          return response;
        } catch (DeadlineException e) {
          patience = lull;
          if (patience.hasPassed() || operations.deadline().hasPassed() || answer.isDone()) {
            throw e;
          }
        }
      }
    } finally {
      answer.cancel(true);
    }
  }
}
