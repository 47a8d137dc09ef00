package io.kubedyn.discovery;

import com.google.gson.JsonObject;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.http.ApiResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Reads discovery: 2 requests, and on an old server one more for each group version. */
final class CatalogReader {
  private static final String ACCEPT =
      "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,"
          + "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,"
          + "application/json";

  /** What {@code /api} or {@code /apis} said. An old server's versions still lack their kinds. */
  private record Root(List<ApiVersion> versions, boolean complete, String etag) {}

  private final Connection connection;
  private final GroupReader groups;
  private final StartUp startUp;
  private final Map<String, Root> lastRoots = new ConcurrentHashMap<>();

  CatalogReader(Connection connection, GroupReader groups, StartUp startUp) {
    this.connection = connection;
    this.groups = groups;
    this.startUp = startUp;
  }

  Catalog read() {
    return connection
        .operations()
        .run("discover", "the served kinds", () -> startUp.after(this::readAll));
  }

  private Catalog readAll() {
    long stamp = connection.transport().staleTypes().stamp();
    boolean afterStart = startUp.isConfirmed();
    List<Root> roots =
        connection
            .operations()
            .map(List.of("api", "apis"), path -> path.equals("api") ? core() : root(path));
    if (roots.get(0).complete() && roots.get(1).complete()) {
      List<ApiVersion> versions = new ArrayList<>(roots.get(0).versions());
      versions.addAll(roots.get(1).versions());
      return new Catalog(versions, stamp, afterStart);
    }
    List<Supplier<ApiVersion>> reads = new ArrayList<>();
    for (Root root : roots) {
      for (ApiVersion version : root.versions()) {
        reads.add(() -> root.complete() ? version : groups.read(version));
      }
    }
    return new Catalog(connection.operations().map(reads, Supplier::get), stamp, afterStart);
  }

  /** The core group is one group among the others, and some servers have none. */
  private Root core() {
    try {
      return root("api");
    } catch (NotFoundException e) {
      return new Root(List.of(), true, "");
    } catch (ForbiddenException | UnavailableException e) {
      return new Root(List.of(GroupReader.unread("", "v1", e)), true, "");
    }
  }

  private Root root(String path) {
    ApiRequest request =
        new ApiRequest("GET", "discover /" + path, List.of(path)).header("Accept", ACCEPT);
    Root last = lastRoots.get(path);
    if (last != null && !last.etag().isEmpty()) {
      request.header("If-None-Match", last.etag());
    }
    ApiResponse response = connection.transport().send(request);
    if (last != null && response.code() == 304) {
      return last;
    }
    Root root = parse(path, response.json(), response.header("ETag").orElse(""));
    lastRoots.put(path, root);
    return root;
  }

  private static Root parse(String path, JsonObject json, String etag) {
    if (Documents.isAggregated(json)) {
      return new Root(Documents.aggregated(json), true, etag);
    }
    if (!json.has("groups") && !json.has("versions")) {
      throw new KubeException(
          "discover /"
              + path
              + ": the answer is no discovery document; is this address a Kubernetes API server?");
    }
    return new Root(Documents.listed(json), false, etag);
  }
}
