package io.kubedyn.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import javax.annotation.Nullable;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.tls.HandshakeCertificates;
import okio.BufferedSource;

/** The kit's own calls to the API server. */
final class Api implements AutoCloseable {
  private static final Gson GSON = new Gson();

  private final URI server;
  private final String token;
  private final OkHttpClient http;

  /** OkHttp forgets a call once its headers have come, and a watch goes on after that. */
  private final Set<Call> watches = ConcurrentHashMap.newKeySet();

  Api(URI server, X509Certificate authority, String token) {
    this.server = server;
    this.token = token;
    HandshakeCertificates trust =
        new HandshakeCertificates.Builder().addTrustedCertificate(authority).build();
    this.http =
        new OkHttpClient.Builder()
            .sslSocketFactory(trust.sslSocketFactory(), trust.trustManager())
            .proxy(Proxy.NO_PROXY)
            .protocols(List.of(Protocol.HTTP_1_1))
            .connectionPool(new ConnectionPool(16, 1, TimeUnit.MINUTES))
            .followRedirects(false)
            .readTimeout(Duration.ofSeconds(30))
            .build();
  }

  /** What the server said. Status 0 stands for no answer, with the reason as the body. */
  record Answer(String request, int status, String body) {
    boolean succeeded() {
      return status / 100 == 2;
    }

    void requireSuccess() {
      if (!succeeded()) {
        throw new ControlPlaneException(
            request + (status == 0 ? " got no answer: " : " answered " + status + ": ") + body);
      }
    }

    JsonObject json() {
      requireSuccess();
      return JsonParser.parseString(body).getAsJsonObject();
    }
  }

  /** Refuses a name that would change the meaning of a path. */
  static String checkedName(String what, String name) {
    if (!name.matches("[a-z0-9]([a-z0-9.-]*[a-z0-9])?")) {
      throw new IllegalArgumentException(
          "A "
              + what
              + " name has lower-case letters and digits, with '-' or '.' between them, unlike \""
              + name
              + "\"");
    }
    return name;
  }

  static String namespacePath(String namespace) {
    return "/api/v1/namespaces/" + checkedName("namespace", namespace);
  }

  Answer get(String path) {
    return send("GET", path, null);
  }

  Answer post(String path, Map<String, ?> body) {
    return send("POST", path, encode(body));
  }

  Answer put(String path, JsonObject body) {
    return send("PUT", path, encode(body));
  }

  Answer patch(String path, Map<String, ?> changes) {
    return send(
        "PATCH",
        path,
        RequestBody.create(
            GSON.toJson(changes).getBytes(UTF_8), MediaType.get("application/merge-patch+json")));
  }

  /** Deletes this very object, with no grace period. */
  Answer delete(String path, String uid) {
    return send(
        "DELETE",
        path,
        encode(Map.of("gracePeriodSeconds", 0, "preconditions", Map.of("uid", uid))));
  }

  /** Passes on each event of a watch, and returns whether the server ended it in the usual way. */
  boolean watch(String path, Predicate<JsonObject> goOn) {
    Call call = http.newCall(request("GET", path, null));
    watches.add(call);
    try (Response response = call.execute()) {
      BufferedSource lines = response.body().source();
      while (response.isSuccessful() && !lines.exhausted()) {
        if (!goOn.test(JsonParser.parseString(lines.readUtf8LineStrict()).getAsJsonObject())) {
          return false;
        }
      }
      return response.isSuccessful();
    } catch (IOException e) {
      return false;
    } finally {
      watches.remove(call);
    }
  }

  /** Ends the calls that are under way. */
  void cancelAll() {
    http.dispatcher().cancelAll();
    watches.forEach(Call::cancel);
  }

  private static RequestBody encode(Object body) {
    return RequestBody.create(GSON.toJson(body).getBytes(UTF_8), MediaType.get("application/json"));
  }

  private Request request(String method, String path, @Nullable RequestBody body) {
    return new Request.Builder()
        .url(server + path)
        .method(method, body)
        .header("Authorization", "Bearer " + token)
        .header("User-Agent", "kubedyn-testkit")
        .build();
  }

  private Answer send(String method, String path, @Nullable RequestBody body) {
    try (Response response = http.newCall(request(method, path, body)).execute()) {
      return new Answer(method + " " + path, response.code(), response.body().string());
    } catch (IOException e) {
      return new Answer(method + " " + path, 0, e.toString());
    }
  }

  /** Drops the idle connections. A later call opens a new one. */
  @Override
  public void close() {
    http.connectionPool().evictAll();
  }
}
