package io.kubedyn.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.http.ApiRequest;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartUpTest {
  private static final String PASSED = "[+]poststarthook/earlier ok\n".repeat(30);

  @RegisterExtension final FakeServer server = new FakeServer();

  @Test
  void afterAnOutageDiscoveryWaitsUntilTheServerHasStarted() {
    Connection connection = server.connect(c -> c.requestTimeout(Duration.ofSeconds(2)));
    RestMapper mapper = RestMapper.of(connection);
    connection.transport().doubtServer();
    server.fail("/readyz", 500, PASSED + "[-]poststarthook/apiservice-discovery-controller failed");

    assertThatThrownBy(mapper::types)
        .isInstanceOfAny(UnavailableException.class, DeadlineException.class);
    assertThat(server.count("/apis")).isZero();

    server.mend();
    assertThat(mapper.types().types()).hasSize(2);
    int asked = server.count("/readyz");
    mapper.invalidate();
    assertThat(mapper.types().types()).hasSize(2);
    assertThat(server.count("/readyz")).isEqualTo(asked);
  }

  @Test
  void aReplacedSocketIsADoubtAndAFurtherOneIsNot() {
    Connection connection = server.connect(UnaryOperator.identity());
    RestMapper mapper = RestMapper.of(connection);
    server.style = FakeServer.Style.OLD;
    assertThat(mapper.types().types()).hasSize(2);
    assertThat(server.count("/readyz")).isZero();

    server.hangUpAfter("/version");
    connection.transport().send(new ApiRequest("GET", "read the version", List.of("version")));
    mapper.invalidate();

    assertThat(mapper.types().types()).hasSize(2);
    assertThat(server.count("/readyz")).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 404, 500})
  void aServerThatIsUnreadyForAnotherReasonOrWillNotSayIsBelieved(int code) {
    Connection connection = server.connect(UnaryOperator.identity());
    connection.transport().doubtServer();
    server.fail("/readyz", code, PASSED + "[-]etcd failed");

    assertThat(RestMapper.of(connection).types().types()).hasSize(2);
  }

  @Test
  void theFirstMissIsNotBelievedOfAServerThatIsStarting() {
    RestMapper mapper = RestMapper.of(server.connect(c -> c.requestTimeout(Duration.ofSeconds(2))));
    GroupVersionKind widget = GroupVersionKind.of("example.com/v1", "Widget");
    server.fail("/readyz", 500, "[-]poststarthook/crd-informer-synced failed");

    assertThatThrownBy(() -> mapper.find(widget))
        .isInstanceOfAny(UnavailableException.class, DeadlineException.class);

    server.serve("example.com/v1", "Widget", "widgets");
    server.mend();
    assertThat(mapper.find(widget)).isPresent();
    int asked = server.count("/readyz");
    assertThat(mapper.isServed(GroupVersionKind.of("example.com/v1", "Gadget"))).isFalse();
    assertThat(server.count("/readyz")).isEqualTo(asked);
  }
}
