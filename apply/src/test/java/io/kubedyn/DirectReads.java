package io.kubedyn;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Reads from a control plane over plain HTTPS, which is far quicker than starting kubectl. It does
 * not use the library's connection, and like kubectl it stays out of the request log.
 */
final class DirectReads {
  /** By kubectl's names. Other types are left to kubectl itself. */
  private static final Map<String, String> PATHS =
      Map.of(
          "cm", "/api/v1/namespaces/$NS/configmaps",
          "configmap", "/api/v1/namespaces/$NS/configmaps",
          "secret", "/api/v1/namespaces/$NS/secrets",
          "pod", "/api/v1/namespaces/$NS/pods",
          "pvc", "/api/v1/namespaces/$NS/persistentvolumeclaims",
          "sa", "/api/v1/namespaces/$NS/serviceaccounts",
          "svc", "/api/v1/namespaces/$NS/services",
          "deploy", "/apis/apps/v1/namespaces/$NS/deployments",
          "rolebinding", "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings",
          "clusterrole", "/apis/rbac.authorization.k8s.io/v1/clusterroles");

  private final ControlPlane plane;
  private final OkHttpClient client;
  private final String token;

  DirectReads(ControlPlane plane) {
    this.plane = plane;
    this.client = Upstream.trusting(plane).readTimeout(Duration.ofMinutes(1)).build();
    this.token = plane.kubectl("config", "view", "--raw", "-o=jsonpath={.users[0].user.token}");
  }

  Optional<KubeObject> object(String namespace, String type, String name) {
    if (!PATHS.containsKey(type)) {
      return Manifests.parse(
              plane.kubectl("-n", namespace, "get", type, name, "--ignore-not-found", "-o", "json"))
          .stream()
          .findFirst();
    }
    Answer answer = get(PATHS.get(type).replace("$NS", namespace) + "/" + name);
    return answer.code() == 404
        ? Optional.empty()
        : Optional.of(
            KubeObject.fromJson(answer.json().toString()).without("metadata.managedFields"));
  }

  /**
   * Lists each custom kind until the server stops turning that away, as it does while it fills the
   * kind's cache. A later test that reads all kinds without retries would take it for a fault.
   */
  void awaitCustomKinds() {
    for (JsonElement crd :
        get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
            .json()
            .getAsJsonArray("items")) {
      JsonObject spec = crd.getAsJsonObject().getAsJsonObject("spec");
      for (JsonElement version : spec.getAsJsonArray("versions")) {
        String path =
            "/apis/%s/%s/%s?labelSelector=none"
                .formatted(
                    spec.get("group").getAsString(),
                    version.getAsJsonObject().get("name").getAsString(),
                    spec.getAsJsonObject("names").get("plural").getAsString());
        Poller.of(path)
            .await(
                () ->
                    get(path).code() == 429
                        ? Verdict.pending("turned away")
                        : Verdict.met("answered"),
                Duration.ofMinutes(1));
      }
    }
  }

  private Answer get(String path) {
    Request request =
        new Request.Builder()
            .url(plane.server() + path)
            .header("Authorization", "Bearer " + token)
            .build();
    try (Response response = client.newCall(request).execute()) {
      return new Answer(response.code(), response.body().string());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Answer(int code, String body) {
    JsonObject json() {
      if (code != 200) {
        throw new IllegalStateException("The server answered " + code + ": " + body);
      }
      return JsonParser.parseString(body).getAsJsonObject();
    }
  }
}
