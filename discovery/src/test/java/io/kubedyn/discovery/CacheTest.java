package io.kubedyn.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.Operation;
import io.kubedyn.core.listener.RequestEvent;
import io.kubedyn.core.rest.ResourceClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CacheTest {
  private static final GroupVersionKind POD = GroupVersionKind.of("v1", "Pod");
  private static final GroupVersionKind WIDGET = GroupVersionKind.of("example.com/v1", "Widget");

  @RegisterExtension final FakeServer server = new FakeServer();

  @Test
  void findAnswersFromTheCacheAndIsServedRefreshesOnAMiss() {
    RestMapper mapper = server.mapper();
    assertThat(mapper.isServed(WIDGET)).isFalse();
    server.serve("example.com/v1", "Widget", "widgets");

    assertThat(mapper.find(WIDGET)).isEmpty();
    // The first miss asks whether the server has started, and looks again.
    assertThat(server.requests()).hasSize(5);
    assertThat(mapper.isServed(WIDGET)).isTrue();
    assertThat(mapper.isServed(WIDGET)).isTrue();
    assertThat(server.requests()).hasSize(7);
  }

  @Test
  void aRefreshDownloadsOnlyWhatChanged() {
    RestMapper mapper = server.mapper();
    List<ResourceType> before = mapper.types().types();
    mapper.invalidate();

    assertThat(mapper.types().types()).isEqualTo(before);
    assertThat(server.notModified).hasValue(2);
  }

  @Test
  void anExpiredCacheIsReadAgain() {
    server.serve("example.com/v1", "Widget", "widgets");
    RestMapper mapper = server.mapper().withCacheTtl(Duration.ZERO);
    assertThat(mapper.find(WIDGET)).isPresent();
    server.remove(WIDGET);

    assertThat(mapper.find(WIDGET)).isEmpty();
  }

  @Test
  void aRequestThatFindsATypeGoneOutdatesItsGroupAlone() {
    server.serve("example.com/v1", "Widget", "widgets");
    Connection connection = server.connect(UnaryOperator.identity());
    RestMapper mapper = RestMapper.of(connection);
    ResourceClient widgets = ResourceClient.of(connection, mapper.resolve(WIDGET));
    server.remove(WIDGET);
    server.fail("/apis/example.com/v1/widgets", 404, "404 page not found");
    assertThatThrownBy(() -> widgets.inAllNamespaces().list())
        .isInstanceOf(KindNotServedException.class);

    assertThat(mapper.resolve("pods").gvk()).isEqualTo(POD);
    assertThat(server.count("/apis")).isOne();
    assertThat(mapper.find(WIDGET)).isEmpty();
  }

  @Test
  void threadsShareTheFirstRead() throws Exception {
    RestMapper mapper = server.mapper();
    FakeServer.Gate gate = server.hold("/apis");
    List<Caller<ResourceType>> callers =
        IntStream.range(0, 20).mapToObj(i -> Caller.blocked(() -> mapper.resolve(POD))).toList();
    gate.open.countDown();

    for (Caller<ResourceType> caller : callers) {
      assertThat(caller.result().gvk()).isEqualTo(POD);
    }
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void missesDuringARefreshShareTheNextOne() throws Exception {
    RestMapper mapper = server.mapper();
    // The very first miss looks again by itself, at a moment of its own.
    assertThat(mapper.isServed(WIDGET)).isFalse();
    long before = server.count("/apis");
    FakeServer.Gate gate = server.hold("/apis");
    Caller<Boolean> early = new Caller<>(() -> mapper.isServed(WIDGET));
    gate.reached.await();
    server.serve("example.com/v1", "Widget", "widgets");
    List<Caller<Boolean>> late =
        IntStream.range(0, 20)
            .mapToObj(i -> Caller.blocked(() -> mapper.isServed(WIDGET)))
            .toList();
    gate.open.countDown();

    for (Caller<Boolean> caller : late) {
      assertThat(caller.result()).isTrue();
    }
    var unused = early.result();
    assertThat(server.count("/apis") - before).isEqualTo(2);
  }

  @Test
  void aReadUnderWayDoesNotUndoAnInvalidation() throws Exception {
    RestMapper mapper = server.mapper();
    FakeServer.Gate gate = server.hold("/apis");
    Caller<ServedTypes> early = new Caller<>(mapper::types);
    gate.reached.await();
    server.serve("example.com/v1", "Widget", "widgets");
    mapper.invalidate();
    gate.open.countDown();

    assertThat(early.result().types()).hasSize(2);
    assertThat(mapper.find(WIDGET)).isPresent();
  }

  @Test
  void anInterruptOrDeadlineEndsOnlyItsOwnCall() throws Exception {
    RestMapper mapper = server.mapper();
    FakeServer.Gate gate = server.hold("/apis");
    Caller<List<ResourceType>> hasty =
        Caller.blocked(() -> mapper.awaitServed(List.of(POD), Duration.ofMillis(100)));
    Caller<ResourceType> interrupted = Caller.blocked(() -> mapper.resolve(POD));
    Caller<ResourceType> patient = Caller.blocked(() -> mapper.resolve(POD));
    interrupted.interrupt();

    assertThat(interrupted.failure()).isInstanceOf(CancelledException.class);
    assertThat(hasty.failure())
        .isInstanceOf(DeadlineException.class)
        .hasMessageContaining("v1 Pod");
    gate.open.countDown();
    assertThat(patient.result().gvk()).isEqualTo(POD);
    assertThat(server.requests()).hasSize(2);
  }

  @Test
  void closingTheConnectionEndsAWait() throws Exception {
    Connection connection = server.connect(UnaryOperator.identity());
    FakeServer.Gate gate = server.hold("/apis");
    Caller<ResourceType> caller = new Caller<>(() -> RestMapper.of(connection).resolve(POD));
    gate.reached.await();
    connection.close();

    assertThat(caller.failure()).isInstanceOf(CancelledException.class);
  }

  @Test
  void listenersHearOfEachRefreshAsOneOperation() {
    List<String> operations = new CopyOnWriteArrayList<>();
    ConnectionListener listener =
        new ConnectionListener() {
          @Override
          public void requestEnded(RequestEvent request) {
            operations.add(request.operation().map(Operation::name).orElse("none"));
          }
        };

    assertThat(RestMapper.of(server.connect(b -> b.listener(listener))).isServed(POD)).isTrue();
    assertThat(operations).containsExactly("discover", "discover");
  }
}
