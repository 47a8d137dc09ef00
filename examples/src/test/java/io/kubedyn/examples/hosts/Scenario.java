package io.kubedyn.examples.hosts;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.resource.Resource;
import io.kubedyn.resource.TypedResource;
import io.kubedyn.resource.TypedWatch;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
import okhttp3.Response;

/** What each host program does. {@code HostProjectsIT} copies this file into its projects. */
public final class Scenario {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  record Settings(Map<String, String> data) {}

  private Scenario() {}

  /** Prints a line for each step. */
  public static void run(Kube kube) throws IOException {
    List<KubeObject> objects = Manifests.fromClasspath("deploy");
    Applier applier =
        kube.applier().prune(kube.connection().defaultNamespace(), "set").awaitReady(MINUTE);
    say("apply", applier.apply(objects).summary());
    say(
        "diff",
        applier.dryRun().apply(objects.get(0).with("data.k", "2")).diff().contains("+  k: \"2\""));
    say("prune", applier.apply(objects.get(0)).summary());

    TypedResource<V1ConfigMap> typed =
        kube.resources(V1ConfigMap.class).named("first").as(V1ConfigMap.class);
    try (TypedWatch<V1ConfigMap> watch = typed.watch()) {
      say("read", watch.next(MINUTE).orElseThrow().object().orElseThrow().getData());
      typed.edit(map -> map.putDataItem("k", "edited"));
      say("watch", watch.next(MINUTE).orElseThrow().type());
    }
    Resource first = kube.resources("cm").named("first");
    say(
        "wait",
        first.as(Settings.class).awaitMatching(map -> map.data().containsValue("edited"), MINUTE));
    say(
        "model",
        kube.resource(new V1ConfigMap().metadata(new V1ObjectMeta().name("model")))
            .apply()
            .action());

    ApiClient official = kube.apiClient();
    try (Response answer =
        official
            .getHttpClient()
            .newCall(new Request.Builder().url(official.getBasePath() + "/api").build())
            .execute()) {
      say("official", answer.code());
    }
    say("delete", first.deleteAndAwait(MINUTE).summary());
  }

  private static void say(String step, Object result) {
    System.out.println("step " + step + ": " + result);
  }
}
