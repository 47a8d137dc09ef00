package io.kubedyn.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.kubedyn.OnCluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.LogOptions;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SubresourcesIT extends OnCluster {
  private static final KubeObject POD =
      KubeObject.of("v1", "Pod", "p")
          .with("spec.containers", List.of(Map.of("name", "a", "image", "a:1")));
  private static final KubeObject EVICTION = KubeObject.of("policy/v1", "Eviction", "");

  @Test
  void requestsAToken() {
    KubeObject request =
        KubeObject.of("authentication.k8s.io/v1", "TokenRequest", "")
            .with("spec.expirationSeconds", 600);
    Resource account =
        kube.resource(kube.resource(KubeObject.of("v1", "ServiceAccount", "robot")).create());

    assertThat(account.subresource("token").create(request).string("status.token").orElseThrow())
        .startsWith("ey");
    assertThatThrownBy(() -> account.create(request)).hasMessageContaining("name the subresource");
    assertThatThrownBy(() -> account.subresource("token").create(request.withName("other")))
        .hasMessageContaining("another name");
  }

  @Test
  void evictsAPodAndNotItsReplacement() {
    KubeObject first = kube.resource(POD).apply().object().orElseThrow();
    kube.resource(first).subresource("eviction").create(EVICTION);
    kube.resource(first).await(Conditions.deleted(), Duration.ofMinutes(1));
    kube.resource(POD).create();

    assertThatThrownBy(() -> kube.resource(first).subresource("eviction").create(EVICTION))
        .isInstanceOf(ConflictException.class);
    kube.resources("pods").named("p").dryRun().subresource("eviction").create(EVICTION);
    assertThat(stored("pod", "p").orElseThrow().isBeingDeleted()).isFalse();
  }

  /** No kubelet runs, so the server can only check the request. */
  @Test
  void asksForALog() {
    kube.resource(POD).apply();
    Resource pod = kube.resources("pods").named("p");

    assertThat(
            pod.log(LogOptions.defaults().container("a").tailLines(5).since(Duration.ofMillis(1))))
        .isEqualTo(kubectl("logs", "p"));
    assertThatThrownBy(() -> pod.log(LogOptions.defaults().container("b&c")))
        .hasMessageContaining("container b&c is not valid");
    assertThatThrownBy(() -> kube.resources("pods").named("absent").log())
        .isInstanceOf(NotFoundException.class);
    kube.resource(configMap("p")).create();
    assertThatThrownBy(() -> kube.resources("cm").named("p").log())
        .hasMessageContaining("has no pods");
  }

  @Test
  void patchesFromMapsAndTrees() {
    Resource map = kube.resource(kube.resource(configMap("a")).create());
    JsonObject tree = JsonParser.parseString("{'data': {'tree': 'x'}}").getAsJsonObject();

    map.patch(Patch.merge(Map.of("data", Collections.singletonMap("k", null))));
    map.patch(Patch.strategic(Map.of("data", Map.of("quoted", "\"}"))));
    map.patch(Patch.merge(tree));
    KubeObject last =
        map.patch(Patch.json(List.of(Map.of("op", "add", "path", "/data/listed", "value", "y"))));

    assertThat(Json.stringMap(last.toJsonTree(), "data"))
        .isEqualTo(Map.of("quoted", "\"}", "tree", "x", "listed", "y"));
  }
}
