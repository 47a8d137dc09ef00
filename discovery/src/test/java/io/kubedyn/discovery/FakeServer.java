package io.kubedyn.discovery;

import com.google.gson.Gson;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.connection.Connection;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A server on loopback with discovery in the manner of any Kubernetes version, and with faults. */
final class FakeServer implements BeforeEachCallback, AfterEachCallback {
  static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

  enum Style {
    V2,
    V2BETA1,
    OLD
  }

  private record Kind(GroupVersionKind gvk, String plural, List<String> shortNames) {}

  /** Holds the answer to one request, which was made up before it was held. */
  static final class Gate {
    final CountDownLatch reached = new CountDownLatch(1);
    final CountDownLatch open = new CountDownLatch(1);
  }

  volatile Style style = Style.V2;
  final AtomicInteger notModified = new AtomicInteger();

  private final MockWebServer server = new MockWebServer();
  private final List<Kind> kinds = new CopyOnWriteArrayList<>();
  private final Set<String> stale = ConcurrentHashMap.newKeySet();
  private final Map<String, Object> crds = new ConcurrentHashMap<>();
  private final Map<String, MockResponse> faults = new ConcurrentHashMap<>();
  private final Map<String, Gate> gates = new ConcurrentHashMap<>();
  private final List<Gate> allGates = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<Connection> connections = new ArrayList<>();

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    serve("v1", "Pod", "pods", "po");
    serve("apps/v1", "Deployment", "deployments", "deploy");
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) throws InterruptedException {
            String path = request.getUrl().encodedPath();
            MockResponse fault = faults.get(path);
            MockResponse response = fault == null ? answer(path, request) : fault;
            requests.add(path);
            Gate gate = gates.remove(path);
            if (gate != null) {
              gate.reached.countDown();
              gate.open.await();
            }
            return response;
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    allGates.forEach(gate -> gate.open.countDown());
    connections.forEach(Connection::close);
    server.close();
  }

  Connection connect(UnaryOperator<Connection.Builder> settings) {
    ApiClient client = new ApiClient().setBasePath("http://127.0.0.1:" + server.getPort());
    Connection connection = settings.apply(Connection.builder().apiClient(client)).build();
    connections.add(connection);
    return connection;
  }

  RestMapper mapper() {
    return RestMapper.of(connect(UnaryOperator.identity()));
  }

  /** Of a group's versions, the first to be served is preferred. */
  GroupVersionKind serve(String apiVersion, String kind, String plural, String... shortNames) {
    GroupVersionKind gvk = GroupVersionKind.of(apiVersion, kind);
    kinds.add(new Kind(gvk, plural, List.of(shortNames)));
    return gvk;
  }

  void remove(GroupVersionKind gvk) {
    kinds.removeIf(kind -> kind.gvk().equals(gvk));
  }

  /** An established CRD at example.com/v1, which discovery lacks until it is served. */
  void define(String kind, String plural) {
    String name = plural + ".example.com";
    crds.put(
        name,
        Map.of(
            "metadata", Map.of("name", name),
            "spec",
                Map.of(
                    "group",
                    "example.com",
                    "names",
                    Map.of("kind", kind, "plural", plural),
                    "versions",
                    List.of(Map.of("name", "v1", "served", true))),
            "status",
                Map.of("conditions", List.of(Map.of("type", "Established", "status", "True")))));
  }

  void undefine(String plural) {
    crds.remove(plural + ".example.com");
  }

  void breakGroup(String apiVersion) {
    stale.add(apiVersion);
    fail("/apis/" + apiVersion, 503, "service unavailable");
  }

  void fail(String path, int code, String body) {
    faults.put(path, new MockResponse.Builder().code(code).body(body).build());
  }

  /** Answers this path, and then closes the socket. */
  void hangUpAfter(String path) {
    faults.put(
        path, new MockResponse.Builder().addHeader("Connection", "close").body("{}").build());
  }

  void mend() {
    stale.clear();
    faults.clear();
  }

  Gate hold(String path) {
    Gate gate = new Gate();
    allGates.add(gate);
    gates.put(path, gate);
    return gate;
  }

  List<String> requests() {
    return List.copyOf(requests);
  }

  int count(String path) {
    return Collections.frequency(requests(), path);
  }

  List<String> downloadedCrds() {
    return requests.stream()
        .filter(path -> path.startsWith(CRDS + "/"))
        .map(path -> path.substring(CRDS.length() + 1))
        .toList();
  }

  private MockResponse answer(String path, RecordedRequest request) {
    String accept = String.valueOf(request.getHeaders().get("Accept"));
    Object body = body(path, accept);
    if (body == null) {
      return new MockResponse.Builder().code(404).body("404 page not found").build();
    }
    String json = new Gson().toJson(body);
    String etag = "\"" + json.hashCode() + "\"";
    if (etag.equals(request.getHeaders().get("If-None-Match"))) {
      notModified.incrementAndGet();
      return new MockResponse.Builder().code(304).build();
    }
    MockResponse.Builder response = new MockResponse.Builder().body(json);
    return (style == Style.OLD ? response : response.addHeader("ETag", etag)).build();
  }

  @Nullable
  private Object body(String path, String accept) {
    if (path.equals(CRDS)) {
      return Map.of(
          "items",
          crds.keySet().stream()
              .sorted()
              .map(name -> Map.of("metadata", Map.of("name", name)))
              .toList());
    }
    if (path.startsWith(CRDS)) {
      return crds.get(path.substring(CRDS.length() + 1));
    }
    if (!path.equals("/api") && !path.equals("/apis")) {
      String apiVersion = path.substring(path.indexOf('/', 1) + 1);
      return Map.of("resources", kindsOf(apiVersion).flatMap(FakeServer::oldResources).toList());
    }
    Map<String, Set<String>> groups = new LinkedHashMap<>();
    kinds.stream()
        .map(Kind::gvk)
        .filter(gvk -> gvk.group().isEmpty() == path.equals("/api"))
        .forEach(
            gvk ->
                groups.computeIfAbsent(gvk.group(), g -> new LinkedHashSet<>()).add(gvk.version()));
    if (accept.contains(
        ";v=" + style.name().toLowerCase(Locale.ROOT) + ";as=APIGroupDiscoveryList")) {
      return Map.of(
          "kind",
          "APIGroupDiscoveryList",
          "items",
          groups.entrySet().stream().map(g -> group(g.getKey(), g.getValue())).toList());
    }
    return path.equals("/api")
        ? Map.of("versions", List.of("v1"))
        : Map.of(
            "groups",
            groups.entrySet().stream().map(g -> oldGroup(g.getKey(), g.getValue())).toList());
  }

  private Stream<Kind> kindsOf(String apiVersion) {
    return kinds.stream().filter(kind -> kind.gvk().apiVersion().equals(apiVersion));
  }

  private Object group(String name, Set<String> versions) {
    return Map.of(
        "metadata",
        name.isEmpty() ? Map.of() : Map.of("name", name),
        "versions",
        versions.stream().map(v -> version(v, name.isEmpty() ? v : name + "/" + v)).toList());
  }

  private Object version(String version, String apiVersion) {
    return stale.contains(apiVersion)
        ? Map.of("version", version, "freshness", "Stale")
        : Map.of(
            "version",
            version,
            "resources",
            kindsOf(apiVersion).map(FakeServer::resource).toList());
  }

  private static Object resource(Kind kind) {
    return Map.of(
        "resource",
        kind.plural(),
        "responseKind",
        Map.of("kind", kind.gvk().kind()),
        "scope",
        "Namespaced",
        "verbs",
        List.of("get", "list"),
        "shortNames",
        kind.shortNames(),
        "subresources",
        List.of(Map.of("subresource", "status")));
  }

  private static Object oldGroup(String name, Set<String> versions) {
    return Map.of(
        "name",
        name,
        "preferredVersion",
        Map.of("version", versions.iterator().next()),
        "versions",
        versions.stream().sorted().map(v -> Map.of("version", v)).toList());
  }

  private static Stream<Object> oldResources(Kind kind) {
    return Stream.of(
        Map.of("name", kind.plural() + "/status", "kind", kind.gvk().kind()),
        Map.of(
            "name",
            kind.plural(),
            "singularName",
            "",
            "kind",
            kind.gvk().kind(),
            "namespaced",
            true,
            "verbs",
            List.of("get", "list"),
            "shortNames",
            kind.shortNames()));
  }
}
