package io.kubedyn.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.UnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Execution(ExecutionMode.CONCURRENT)
class FaultsTest {
  private static final GroupVersionKind POD = GroupVersionKind.of("v1", "Pod");
  private static final String METRICS_PATH = "/apis/metrics.k8s.io/v1beta1";

  @RegisterExtension final FakeServer server = new FakeServer();
  private GroupVersionKind metrics;

  @BeforeEach
  void serveMetrics() {
    metrics = server.serve("metrics.k8s.io/v1beta1", "PodMetrics", "pods");
  }

  @ParameterizedTest
  @EnumSource(FakeServer.Style.class)
  void aBrokenGroupHarmsOnlyItself(FakeServer.Style style) {
    server.style = style;
    server.breakGroup(metrics.apiVersion());
    RestMapper mapper = server.mapper();

    assertThat(mapper.resolve("pods").gvk()).isEqualTo(POD);
    assertThat(server.count(METRICS_PATH)).isLessThanOrEqualTo(2);
    assertThat(mapper.types().gaps())
        .extracting(DiscoveryGap::apiVersion, DiscoveryGap::isForbidden)
        .containsExactly(tuple(metrics.apiVersion(), false));
    assertThat(mapper.isServed(GroupVersionKind.of("apps/v1", "Zebra"))).isFalse();
    assertThatThrownBy(() -> mapper.find(metrics)).isInstanceOf(UnavailableException.class);
    assertThatThrownBy(() -> mapper.isServed(metrics)).isInstanceOf(UnavailableException.class);
    assertThatThrownBy(() -> mapper.resolve("pods.metrics.k8s.io"))
        .isInstanceOf(UnavailableException.class);
    server.mend();
    assertThat(mapper.resolve(metrics).plural()).isEqualTo("pods");
  }

  @Test
  void aBareNameThatABrokenGroupMightHoldIsNotCalledAbsent() {
    server.breakGroup(metrics.apiVersion());

    assertThatThrownBy(() -> server.mapper().resolve("deplyo"))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContainingAll(
            "metrics.k8s.io/v1beta1 is unavailable", "did you mean deployments.apps?");
  }

  @Test
  void aGapExpiresBeforeTheRestOfTheCache() {
    server.breakGroup(metrics.apiVersion());
    RestMapper mapper = server.mapper().withCacheTtl(Duration.ofSeconds(35));
    assertThat(mapper.types().gaps()).hasSize(1);
    server.mend();

    Caller.until(() -> mapper.types().gaps().isEmpty());
  }

  @Test
  void aForbiddenGroupIsNeitherAbsentNorBroken() {
    server.style = FakeServer.Style.OLD;
    server.fail(METRICS_PATH, 403, "not for you");
    RestMapper mapper = server.mapper();

    assertThat(mapper.types().gaps())
        .extracting(DiscoveryGap::isForbidden, DiscoveryGap::reason)
        .containsExactly(tuple(true, "not for you (403)"));
    assertThatThrownBy(() -> mapper.isServed(metrics)).isInstanceOf(ForbiddenException.class);
    assertThatThrownBy(() -> mapper.resolve(metrics)).isInstanceOf(ForbiddenException.class);
    assertThatThrownBy(() -> mapper.awaitServed(List.of(metrics), Duration.ofMinutes(1)))
        .isInstanceOf(ForbiddenException.class);
  }

  @Test
  void aGroupThatHangsBecomesAGapAndIsThenLeftAlone() {
    server.style = FakeServer.Style.OLD;
    var unused = server.hold(METRICS_PATH);
    RestMapper mapper = server.mapper();

    assertThat(mapper.resolve(POD).plural()).isEqualTo("pods");
    assertThatThrownBy(() -> mapper.isServed(metrics))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("no answer");
    assertThat(server.count(METRICS_PATH)).isOne();
    mapper.invalidate();
    assertThat(mapper.isServed(metrics)).isTrue();
  }

  @Test
  void readsTheGroupsOfAnOldServerConcurrently() throws Exception {
    server.style = FakeServer.Style.OLD;
    List<FakeServer.Gate> gates =
        Stream.of("/api/v1", "/apis/apps/v1", METRICS_PATH).map(server::hold).toList();
    Caller<ServedTypes> caller = new Caller<>(server.mapper()::types);
    for (FakeServer.Gate gate : gates) {
      gate.reached.await();
    }
    gates.forEach(gate -> gate.open.countDown());

    assertThat(caller.result().types()).hasSize(3);
  }

  @Test
  void waitingForTheRateLimitIsNoFaultOfAGroup() {
    server.style = FakeServer.Style.OLD;
    IntStream.range(0, 13)
        .forEach(i -> server.serve("g" + i + ".example.com/v1", "Widget", "widgets"));

    assertThat(RestMapper.of(server.connect(b -> b.rateLimit(4, 2))).types().gaps()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"404, gone, 0", "200, <html>, 1", "200, {}, 1", "500, panic, 1"})
  void onlyAGroupThatIsGoneLeavesNoGap(int code, String body, int gaps) {
    server.style = FakeServer.Style.OLD;
    server.fail(METRICS_PATH, code, body);
    ServedTypes served = server.mapper().types();

    assertThat(served.types()).hasSize(2);
    assertThat(served.gaps()).hasSize(gaps);
  }

  @Test
  void passesOverEntriesThatNoRequestCouldAddress() {
    server.style = FakeServer.Style.OLD;
    server.fail(
        METRICS_PATH,
        200,
        "{\"resources\":[null,{\"name\":\"kindless\"},{\"name\":\"..\",\"kind\":\"Up\"},{\"name\":\"nodes\",\"kind\":\"NodeMetrics\"}]}");

    assertThat(server.mapper().types().types())
        .map(ResourceType::plural)
        .containsExactly("pods", "deployments", "nodes");
  }

  @Test
  void anUnreadCoreGroupDoesNotHandItsNamesToOthers() {
    server.fail("/api", 403, "not for you");
    RestMapper mapper = server.mapper();

    assertThat(mapper.resolve("deploy").plural()).isEqualTo("deployments");
    assertThatThrownBy(() -> mapper.resolve("pods")).isInstanceOf(ForbiddenException.class);
  }

  @Test
  void aServerNeedsNoCoreGroup() {
    server.fail("/api", 404, "404 page not found");

    assertThat(server.mapper().isServed(POD)).isFalse();
  }

  @Test
  void aFailedReadIsNotCached() {
    server.fail("/apis", 200, "{\"hello\":1}");
    RestMapper mapper = server.mapper();

    assertThatThrownBy(mapper::types)
        .hasMessageContaining("is this address a Kubernetes API server?");
    server.mend();
    assertThat(mapper.types().types()).hasSize(3);
  }
}
