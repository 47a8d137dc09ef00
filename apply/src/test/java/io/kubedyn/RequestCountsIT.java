package io.kubedyn;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the common jobs cost the server, each from a cold cache. */
class RequestCountsIT extends OnCluster {
  @Test
  void aThousandObjectsCostAWriteEachAndThenAHandfulOfReads() {
    List<KubeObject> set = configMaps(1000);

    assertThat(verbs(cold -> cold.applier().apply(set))).hasSizeLessThanOrEqualTo(1015);
    assertThat(
            verbs(
                cold ->
                    assertThat(cold.applier().apply(set).summary()).isEqualTo("1000 unchanged")))
        .hasSizeLessThanOrEqualTo(10)
        .containsOnly("get", "list");
    assertThat(verbs(cold -> awaitWithTheLastYetToCome(cold, set)))
        .contains("watch")
        .hasSizeLessThanOrEqualTo(6);

    assertThat(verbs(cold -> cold.applier().apply(set.subList(0, 3)))).doesNotContain("list");
    assertThat(
            verbs(
                cold ->
                    assertThat(cold.applier().apply(set.subList(980, 1000)).summary())
                        .isEqualTo("20 unchanged")))
        .containsOnlyOnce("list");
    assertThat(verbs(cold -> cold.applier().alwaysSend().apply(set.subList(0, 3))))
        .filteredOn("patch"::equals)
        .hasSize(3);
  }

  @Test
  void aUserWhoMayNotListIsServedByGets() {
    TestUser tenant = plane.newUser("tenant");
    plane.grant(tenant.name(), namespace, "get,create,patch", "configmaps");
    try (Kube limited = connect(tenant.kubeconfig())) {
      assertThat(limited.applier().apply(configMaps(20)).summary()).isEqualTo("20 created");
      assertThat(limited.applier().apply(configMaps(20)).summary()).isEqualTo("20 unchanged");
    }
  }

  @Test
  void aSweepAsksWhetherTheServerHasStartedAndReadsDiscoveryInTwoRequests() {
    assertThat(verbs(cold -> cold.allKinds().selecting("a=b").list()))
        .filteredOn(verb -> !verb.equals("list"))
        .hasSize(3);
  }

  private void awaitWithTheLastYetToCome(Kube cold, List<KubeObject> set) {
    List<KubeObject> all = Stream.concat(set.stream(), Stream.of(configMap("late"))).toList();
    cold.waiter()
        .onProgress(
            event -> {
              if (event.met() == 1 && event.observation().verdict().isMet()) {
                kubectl("create", "cm", "late");
              }
            })
        .awaitAll(all, Conditions.exists(), Duration.ofMinutes(1));
  }

  private List<String> verbs(Consumer<Kube> work) {
    RequestLog log = plane.requests();
    try (Kube cold = connect(plane.kubeconfig())) {
      work.accept(cold);
    }
    // A server before 1.27 also takes a request for each group version.
    boolean old = plane.version().compareTo("1.27") < 0;
    return log.entries().stream()
        .filter(request -> !old || !request.uri().matches("/api/v1|/apis/[^/]+/[^/]+"))
        .map(LoggedRequest::verb)
        .toList();
  }

  private static List<KubeObject> configMaps(int count) {
    return IntStream.range(0, count).mapToObj(i -> configMap("c" + i)).toList();
  }
}
