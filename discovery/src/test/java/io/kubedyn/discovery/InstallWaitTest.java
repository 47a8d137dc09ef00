package io.kubedyn.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.ResourceType;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class InstallWaitTest {
  private static final GroupVersionKind MOUSE = GroupVersionKind.of("example.com/v1", "Mouse");

  @RegisterExtension final FakeServer server = new FakeServer();

  @Test
  void downloadsOnlyTheOneCrdThatDiscoveryDoesNotExplain() throws Exception {
    for (int i = 0; i < 200; i++) {
      server.define("Mouse" + i, "mouse" + i + "s");
      server.serve("example.com/v1", "Mouse" + i, "mouse" + i + "s");
    }
    server.define("Mouse", "rodents");
    RestMapper mapper = server.mapper();
    Caller<ResourceType> caller = new Caller<>(() -> mapper.resolve(MOUSE));
    Caller.until(() -> server.count("/apis") > 2);
    server.serve("example.com/v1", "Mouse", "rodents");

    assertThat(caller.result().plural()).isEqualTo("rodents");
    assertThat(server.downloadedCrds()).containsOnly("rodents.example.com");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mouse", "mice", "Mouse.example.com", "mice.v1.example.com"})
  void findsAnIrregularPluralAmongManyCrdsBeingInstalled(String name) throws Exception {
    IntStream.range(0, 200).forEach(i -> server.define("Gadget" + i, "gadget" + i + "s"));
    server.define("Mouse", "mice");
    RestMapper mapper = server.mapper();
    Caller<ResourceType> caller = new Caller<>(() -> mapper.resolve(name));
    Caller.until(() -> server.count("/apis") > 1);
    server.serve("example.com/v1", "Mouse", "mice");

    assertThat(caller.result().gvk()).isEqualTo(MOUSE);
    assertThat(server.downloadedCrds()).containsOnly("mice.example.com");
  }

  @Test
  void downloadsFewOfManyCrdsThatAreNeverServedAndSaysSo() {
    IntStream.range(0, 200).forEach(i -> server.define("Gadget" + i, "gadget" + i + "s"));

    assertThatThrownBy(() -> server.mapper().resolve(MOUSE))
        .isInstanceOf(KindNotServedException.class)
        .hasMessageContaining("196 more CRDs");
    assertThat(server.downloadedCrds()).hasSize(4);
  }

  @Test
  void failsAtOnceWithoutACrd() {
    assertThatThrownBy(() -> server.mapper().resolve(MOUSE))
        .isInstanceOf(KindNotServedException.class)
        .hasMessage("example.com/v1 Mouse is not served; no CRD defines it");
    assertThat(server.requests())
        .containsExactlyInAnyOrder("/api", "/apis", "/readyz", "/api", "/apis", FakeServer.CRDS);
  }

  @Test
  void saysWhenTheCrdsCouldNotBeRead() {
    server.fail(FakeServer.CRDS, 503, "etcd is down");

    assertThatThrownBy(() -> server.mapper().resolve(MOUSE))
        .hasMessageContainingAll("is unknown", "etcd is down");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 300})
  void aTimeoutSaysHowFarTheCrdGot(int millis) {
    server.define("Mouse", "mice");

    assertThatThrownBy(
            () -> server.mapper().withCrdTimeout(Duration.ofMillis(millis)).resolve(MOUSE))
        .isInstanceOf(DeadlineException.class)
        .hasMessageContainingAll(
            "example.com/v1 Mouse",
            "mice.example.com is established, but discovery does not list it");
  }

  @Test
  void stopsWaitingWhenTheCrdIsDeleted() {
    server.define("Mouse", "mice");
    RestMapper mapper = server.mapper();
    Caller<ResourceType> caller = new Caller<>(() -> mapper.resolve(MOUSE));
    Caller.until(() -> !server.downloadedCrds().isEmpty());
    server.undefine("mice");

    assertThat(caller.failure()).isInstanceOf(KindNotServedException.class);
  }

  @Test
  void manyThreadsThatWaitForOneKindShareTheirRequests() throws Exception {
    server.define("Mouse", "mice");
    RestMapper mapper = server.mapper();
    FakeServer.Gate gate = server.hold("/apis");
    List<Caller<ResourceType>> callers =
        IntStream.range(0, 50).mapToObj(i -> Caller.blocked(() -> mapper.resolve(MOUSE))).toList();
    gate.open.countDown();
    Caller.until(() -> server.count("/apis") > 4);
    server.serve("example.com/v1", "Mouse", "mice");

    for (Caller<ResourceType> caller : callers) {
      assertThat(caller.result().gvk()).isEqualTo(MOUSE);
    }
    assertThat(server.requests()).hasSizeLessThan(callers.size());
  }

  @Test
  void awaitServedOutlastsAnOutage() throws Exception {
    server.serve("example.com/v1", "Mouse", "mice");
    RestMapper mapper = RestMapper.of(server.connect(b -> b.maxRetries(0)));
    server.fail("/apis", 503, "restarting");
    Caller<List<ResourceType>> caller =
        new Caller<>(() -> mapper.awaitServed(List.of(MOUSE), Duration.ofMinutes(1)));
    Caller.until(() -> server.count("/apis") > 1);
    server.mend();

    assertThat(caller.result()).map(ResourceType::gvk).containsExactly(MOUSE);
  }

  @Test
  void awaitServedWaitsForABrokenGroupToRecover() throws Exception {
    server.serve("example.com/v1", "Mouse", "mice");
    server.breakGroup("example.com/v1");
    RestMapper mapper = server.mapper();
    Caller<List<ResourceType>> caller =
        new Caller<>(() -> mapper.awaitServed(List.of(MOUSE), Duration.ofMinutes(1)));
    Caller.until(() -> server.count("/apis") > 1);
    server.mend();

    assertThat(caller.result()).map(ResourceType::gvk).containsExactly(MOUSE);
  }

  @Test
  void awaitServedNamesOnlyWhatIsMissing() {
    List<GroupVersionKind> kinds = List.of(GroupVersionKind.of("v1", "Pod"), MOUSE);

    assertThatThrownBy(() -> server.mapper().awaitServed(kinds, Duration.ZERO))
        .isInstanceOf(DeadlineException.class)
        .hasMessageContaining("example.com/v1 Mouse")
        .hasMessageNotContaining("Pod");
  }

  @Test
  void awaitServedOutlastsARefreshThatTimesOut() throws Exception {
    RestMapper mapper =
        RestMapper.of(server.connect(b -> b.requestTimeout(Duration.ofMillis(500))));
    Caller<List<ResourceType>> caller =
        new Caller<>(() -> mapper.awaitServed(List.of(MOUSE), Duration.ofMinutes(1)));
    Caller.until(() -> server.count(FakeServer.CRDS) > 0);
    server.hold("/apis").reached.await();
    server.serve("example.com/v1", "Mouse", "mice");

    assertThat(caller.result()).map(ResourceType::gvk).containsExactly(MOUSE);
  }
}
