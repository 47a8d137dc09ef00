package io.kubedyn.core.rest;

import static io.kubedyn.core.MockCluster.OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.MockCluster;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.UnavailableException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResourceClientTest {
  @RegisterExtension final MockCluster cluster = new MockCluster();

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "a/b", "%2e%2e"})
  void sendsNothingForANameThatWouldAimElsewhere(String name) {
    ResourceClient client = cluster.configMaps();
    assertThatThrownBy(() -> client.delete(name)).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> client.update(OBJECT.withName(name)))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> client.inNamespace(name)).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> client.subresource(name)).isInstanceOf(InvalidInputException.class);
    assertThat(cluster.server.getRequestCount()).isZero();
  }

  @Test
  void textStaysTextInPathsAndSelectors() throws Exception {
    cluster.answer(200, OBJECT.toJson());
    cluster.answer(200, "{\"items\":[]}");
    cluster.configMaps().get("a:b?c#d\\e");
    cluster.configMaps().selectingField("metadata.name", "a,b=c&d").list();

    assertThat(cluster.server.takeRequest().getTarget())
        .isEqualTo("/api/v1/namespaces/default/configmaps/a:b%3Fc%23d%5Ce");
    assertThat(cluster.server.takeRequest().getUrl().queryParameter("fieldSelector"))
        .isEqualTo("metadata.name=a\\,b\\=c&d");
  }

  @Test
  void aLogIsTextWhateverItLooksLike() throws Exception {
    cluster.answer(200, "{\"level\": \"café\n", "Content-Type", "text/plain");
    ResourceClient pods =
        ResourceClient.of(
            cluster.connect(c -> c),
            ResourceType.namespaced(GroupVersionKind.of("v1", "Pod"), "pods"));

    assertThat(
            pods.log(
                "p",
                LogOptions.defaults()
                    .container("a")
                    .previous()
                    .tailLines(3)
                    .since(Duration.ofMillis(1500))))
        .isEqualTo("{\"level\": \"café\n");
    assertThat(cluster.server.takeRequest().getTarget())
        .endsWith("/pods/p/log?container=a&previous=true&sinceSeconds=2&tailLines=3");
  }

  @Test
  void refusesWritesThatWouldReachTooFar() {
    ResourceClient client = cluster.configMaps();
    assertThatThrownBy(
            () -> client.selectingFields(" ,").deleteCollection(DeleteOptions.defaults()))
        .hasMessageContaining("give a selector");
    assertThatThrownBy(() -> client.inAllNamespaces().delete("a"))
        .hasMessageContaining("name one namespace");
    assertThatThrownBy(() -> client.inNamespace("x").create(OBJECT.withNamespace("y")))
        .hasMessageContaining("another namespace");
    assertThatThrownBy(() -> client.create(KubeObject.of("v1", "Secret", "a")))
        .hasMessageContaining("not a v1 ConfigMap");
    assertThatThrownBy(() -> Patch.merge("{}").force()).hasMessageContaining("only an apply");
    assertThatThrownBy(() -> Patch.json("{}")).hasMessageContaining("use Patch.merge");
  }

  @Test
  void anExpiredTokenStartsTheListAgain() {
    cluster.answer(200, page("old", "next"));
    cluster.refuse(410, "The provided continue parameter is too old");
    cluster.answer(200, page("new", ""));

    assertThat(cluster.configMaps().list().items())
        .extracting(KubeObject::name)
        .containsExactly("new");
  }

  @Test
  void aStreamFetchesOnlyThePagesThatAreUsed() {
    cluster.answer(200, page("a", "next"));
    cluster.answer(200, page("b", "more"));

    assertThat(cluster.configMaps().stream().limit(2).map(KubeObject::name).toList())
        .containsExactly("a", "b");
    assertThat(cluster.server.getRequestCount()).isEqualTo(2);
  }

  @Test
  void anOversizedAnswerIsRefusedAndAListAsksForLess() throws Exception {
    ResourceClient client = cluster.configMaps(c -> c.maxResponseBytes(200));
    cluster.answer(200, page("x".repeat(200), ""));
    cluster.answer(200, page("a", ""));
    cluster.answer(200, " ".repeat(201));

    assertThat(client.list().items()).hasSize(1);
    assertThat(cluster.server.takeRequest().getUrl().queryParameter("limit")).isEqualTo("500");
    assertThat(cluster.server.takeRequest().getUrl().queryParameter("limit")).isEqualTo("31");
    assertThatThrownBy(() -> client.get("a"))
        .hasMessageContaining("larger than the limit of 200 bytes");
  }

  @Test
  void theLimitOnValuesRisesWithMaxResponseBytesAndSparesLogs() {
    String dense =
        "{\"a\":["
            + "0,".repeat(1 << 20)
            + "0],"
            + MockCluster.OBJECT.toJson().strip().substring(1);
    String log = "{\"a\":1,\"b\":2}\n".repeat(1 << 20);
    cluster.answer(200, dense);
    cluster.answer(200, dense);
    cluster.answer(200, log, "Content-Type", "text/plain");

    assertThatThrownBy(() -> cluster.configMaps().get("a"))
        .hasMessageContaining("limit of 1048576 JSON values");
    assertThat(cluster.configMaps(c -> c.maxResponseBytes(128 << 20)).get("a")).isPresent();
    assertThat(cluster.configMaps().log("a", LogOptions.defaults())).hasSameSizeAs(log);
  }

  @Test
  void thePagesOfAListCountTogetherUntilItEnds() {
    ResourceClient client = cluster.configMaps();
    Runnable seventyMebibytes =
        () -> {
          for (int i = 1; i <= 10; i++) {
            cluster.answer(200, page("a", i < 10 ? "t" + i : "") + " ".repeat(7 << 20));
          }
        };

    seventyMebibytes.run();
    assertThatThrownBy(client::list)
        .hasMessageContaining("the list is larger than the limit of 67108864 bytes");
    cluster.answer(200, page("a", ""));
    assertThat(client.list().items()).hasSize(1);
    seventyMebibytes.run();
    assertThat(client.stream().count()).isEqualTo(10);
    seventyMebibytes.run();
    assertThat(cluster.configMaps(c -> c.maxResponseBytes(128 << 20)).list().items()).hasSize(10);
  }

  @Test
  void halfAnAnswerIsALostAnswerAndNeverAMissingKind() {
    cluster.answer(404, "{\"kind\":\"Sta", "Content-Type", "application/json");
    cluster.answer(200, "", "Content-Type", "application/json");
    cluster.answer(200, MockCluster.OBJECT.toJson());
    cluster.answer(201, "{\"kind\":", "Content-Type", "application/json");
    cluster.answer(403, "", "Content-Type", "application/json");
    ResourceClient client = cluster.configMaps();

    assertThat(client.get("a")).contains(MockCluster.OBJECT);
    assertThatThrownBy(() -> client.create(MockCluster.OBJECT))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("may or may not have happened");
    assertThatThrownBy(() -> client.get("a")).isInstanceOf(ForbiddenException.class);
  }

  private static String page(String name, String token) {
    return "{\"metadata\":{\"continue\":\""
        + token
        + "\"},\"items\":[{\"metadata\":{\"name\":\""
        + name
        + "\"}}]}";
  }
}
