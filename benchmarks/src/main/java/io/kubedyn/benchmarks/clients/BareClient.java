package io.kubedyn.benchmarks.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import okhttp3.Call;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.tls.Certificates;
import okhttp3.tls.HandshakeCertificates;
import okio.BufferedSource;
import okio.ByteString;

/** The floor: OkHttp on 16 threads, which parses no YAML and only as much JSON as it must. */
final class BareClient implements Client {
  private static final MediaType APPLY = MediaType.get("application/apply-patch+yaml");

  private final OkHttpClient http;
  private final String server;
  private final String authorization;
  private final Pool pool = new Pool(THREADS);

  BareClient(Path kubeconfig) throws IOException {
    String config = Files.readString(kubeconfig);
    server = valueAfter("server: ", config);
    authorization = "Bearer " + valueAfter("token: ", config);
    String authority =
        requireNonNull(ByteString.decodeBase64(valueAfter("authority-data: ", config))).utf8();
    HandshakeCertificates trust =
        new HandshakeCertificates.Builder()
            .addTrustedCertificate(Certificates.decodeCertificatePem(authority))
            .build();
    http =
        new OkHttpClient.Builder()
            .sslSocketFactory(trust.sslSocketFactory(), trust.trustManager())
            .readTimeout(Duration.ofMinutes(5))
            .build();
  }

  /** The file holds a name, a space and an object's JSON on each line. */
  @Override
  public long apply(String namespace, Path file) throws Exception {
    return pool.sum(
        Files.readAllLines(file),
        line -> {
          String[] nameAndJson = line.split(" ", 2);
          return drain(
              request(configMaps(namespace) + "/" + nameAndJson[0] + "?fieldManager=" + MANAGER)
                  .patch(RequestBody.create(nameAndJson[1].getBytes(UTF_8), APPLY)));
        });
  }

  @Override
  public long get(String namespace, String name) throws IOException {
    return drain(request(configMaps(namespace) + "/" + name));
  }

  /** Applies objects in no order, on eight threads. Each line has a path, a space and the JSON. */
  long write(Path file) throws Exception {
    return new Pool(8)
        .sum(
            Files.readAllLines(file),
            line -> {
              String[] pathAndJson = line.split(" ", 2);
              return drain(
                  request(pathAndJson[0] + "?force=true&fieldManager=" + MANAGER)
                      .patch(RequestBody.create(pathAndJson[1].getBytes(UTF_8), APPLY)));
            });
  }

  @Override
  public long await(String namespace, String state) throws IOException {
    String labelled = configMaps(namespace) + "?labelSelector=" + LABEL;
    JsonObject all = json(labelled);
    Set<String> pending = new HashSet<>(withState(all));
    int count = pending.size();
    Call call =
        http.newCall(
            request(labelled + "&watch=true&resourceVersion=" + metadata(all, "resourceVersion"))
                .build());
    try (Response response = call.execute()) {
      BufferedSource events = response.body().source();
      while (!pending.isEmpty()) {
        JsonObject map =
            JsonParser.parseString(events.readUtf8LineStrict())
                .getAsJsonObject()
                .getAsJsonObject("object");
        if (map.getAsJsonObject("data").get("state").getAsString().equals(state)) {
          pending.remove(metadata(map, "name"));
        }
      }
      call.cancel();
    }
    return count;
  }

  @Override
  public long sweep(String selector, Path kinds) throws Exception {
    return pool.sum(
        ListedKind.read(kinds),
        kind -> {
          String api = kind.group().isEmpty() ? "api" : "apis/" + kind.group();
          return json(String.join("/", api, kind.version(), kind.plural())
                  + "?labelSelector="
                  + selector)
              .getAsJsonArray("items")
              .size();
        });
  }

  @Override
  public long stream(String namespace) throws IOException {
    long count = 0;
    String token = "";
    do {
      JsonObject page = json(configMaps(namespace) + "?limit=" + PAGE + "&continue=" + token);
      count += withState(page).size();
      token = metadata(page, "continue");
    } while (!token.isEmpty());
    return count;
  }

  private Request.Builder request(String path) {
    return new Request.Builder().url(server + "/" + path).header("Authorization", authorization);
  }

  private long drain(Request.Builder request) throws IOException {
    try (Response response = http.newCall(request.build()).execute()) {
      return response.body().bytes().length > 0 && response.isSuccessful() ? 1 : 0;
    }
  }

  private JsonObject json(String path) throws IOException {
    try (Response response = http.newCall(request(path).build()).execute()) {
      return JsonParser.parseReader(response.body().charStream()).getAsJsonObject();
    }
  }

  private static String configMaps(String namespace) {
    return "api/v1/namespaces/" + namespace + "/configmaps";
  }

  private static List<String> withState(JsonObject list) {
    List<String> names = new ArrayList<>();
    for (JsonElement item : list.getAsJsonArray("items")) {
      if (item.getAsJsonObject().getAsJsonObject("data").has("state")) {
        names.add(metadata(item.getAsJsonObject(), "name"));
      }
    }
    return names;
  }

  private static String metadata(JsonObject object, String field) {
    JsonElement value = object.getAsJsonObject("metadata").get(field);
    return value == null ? "" : value.getAsString();
  }

  private static String valueAfter(String key, String config) {
    int start = config.indexOf(key) + key.length();
    return config.substring(start, config.indexOf('\n', start));
  }
}
