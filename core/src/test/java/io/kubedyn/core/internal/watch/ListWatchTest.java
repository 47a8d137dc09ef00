package io.kubedyn.core.internal.watch;

import static io.kubedyn.core.MockCluster.CONFIG_MAPS;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.MockCluster;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Timeout(60)
@Execution(ExecutionMode.CONCURRENT)
class ListWatchTest {
  @RegisterExtension final MockCluster cluster = new MockCluster();

  private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();

  @Test
  void resumesAClosedOrBrokenStreamWhereItLeftOff() throws Exception {
    cluster.answer(200, list("5"));
    cluster.answer(200, event("ADDED", "a", "6") + event("BOOKMARK", "", "9"));
    cluster.answer(200, event("MODIFIED", "a", "10") + "{\"type\":\"MODI");
    cluster.answer(200, list("12"));
    cluster.answer(429, "Too many requests");
    cluster.answer(200, event("DELETED", "a", "11"));

    assertThat(follow(c -> c, 6))
        .containsExactly(
            "listed 0", "changed a", "changed a", "troubled", "recovered", "deleted a");
    assertThat(versionsAskedFor(6)).containsExactly(null, "5", "9", null, "10", "10");
  }

  @Test
  void listsAgainWhenAStreamBreaksAndTheServersVersionHasGoneBack() throws Exception {
    cluster.answer(200, list("50"));
    cluster.answer(200, "{\"type\":\"MODI");
    cluster.answer(200, list("9"));
    cluster.answer(200, list("9"));
    cluster.answer(200, event("ADDED", "a", "10"));

    assertThat(follow(c -> c, 5))
        .containsExactly("listed 0", "troubled", "listed 0", "recovered", "changed a");
    assertThat(versionsAskedFor(5)).containsExactly(null, "50", null, null, "9");
  }

  @Test
  void listsAgainAfterAnOutageWhateverTheServersVersion() throws Exception {
    cluster.answer(200, list("5"));
    cluster.answer(502, "");
    cluster.answer(502, "");
    cluster.answer(200, list("90"));
    cluster.answer(200, event("ADDED", "a", "91"));

    assertThat(follow(c -> c, 5))
        .containsExactly("listed 0", "troubled", "listed 0", "recovered", "changed a");
    assertThat(versionsAskedFor(5)).containsExactly(null, "5", "5", null, "90");
  }

  @Test
  void listsAgainWhenItsHistoryIsGone() throws Exception {
    cluster.answer(200, list("5"));
    cluster.answer(200, "{\"type\":\"ERROR\",\"object\":{\"kind\":\"Status\",\"code\":410}}\n");
    cluster.answer(200, list("20"));
    cluster.answer(200, event("ADDED", "a", "21"));

    assertThat(follow(c -> c, 3)).containsExactly("listed 0", "listed 0", "changed a");
    assertThat(versionsAskedFor(4)).containsExactly(null, "5", null, "20");
  }

  @Test
  void givesUpOnAStreamThatStaysSilentPastItsEnd() throws Exception {
    cluster.answer(200, list("5"));
    cluster.server.enqueue(
        new MockResponse.Builder()
            .body("never")
            .onResponseBody(SocketEffect.Stall.INSTANCE)
            .build());
    cluster.answer(200, list("5"));
    cluster.answer(200, event("ADDED", "a", "6"));

    assertThat(follow(c -> c.requestTimeout(Duration.ofMillis(900)), 4))
        .containsExactly("listed 0", "troubled", "recovered", "changed a");
  }

  @Test
  void waitsOutAKindThatIsNotServedAndPollsWhereItMayNotWatch() throws Exception {
    cluster.answer(404, "404 page not found");
    cluster.answer(200, list("5"));
    cluster.refuse(403, "cannot watch");
    cluster.answer(200, list("6"));
    cluster.refuse(403, "cannot list");

    assertThat(follow(c -> c, 5))
        .containsExactly("troubled", "listed 0", "recovered", "listed 0", "ForbiddenException");
  }

  @Test
  void aWatchTakesNoSlotInFlight() throws Exception {
    Connection connection = cluster.connect(c -> c.maxInFlight(1));
    ResourceClient client = ResourceClient.of(connection, CONFIG_MAPS);
    cluster.answer(200, list("5"));
    cluster.stall();
    cluster.answer(200, MockCluster.OBJECT.toJson());

    try (ListWatch loop = ListWatch.start(connection, () -> client, new Recorder())) {
      assertThat(versionsAskedFor(2)).endsWith("5");
      assertThat(client.get("a")).isPresent();
    }
  }

  private List<String> follow(UnaryOperator<Connection.Builder> settings, int count)
      throws InterruptedException {
    Connection connection = cluster.connect(settings);
    List<String> first = new ArrayList<>();
    try (ListWatch loop =
        ListWatch.start(
            connection, () -> ResourceClient.of(connection, CONFIG_MAPS), new Recorder())) {
      while (first.size() < count) {
        first.add(seen.take());
      }
    }
    return first;
  }

  private List<String> versionsAskedFor(int requests) throws InterruptedException {
    List<String> versions = new ArrayList<>();
    while (versions.size() < requests) {
      versions.add(cluster.server.takeRequest().getUrl().queryParameter("resourceVersion"));
    }
    return versions;
  }

  private static String list(String version) {
    return "{\"metadata\":{\"resourceVersion\":\"" + version + "\"},\"items\":[]}";
  }

  private static String event(String type, String name, String version) {
    return "{\"type\":\""
        + type
        + "\",\"object\":{\"metadata\":{\"name\":\""
        + name
        + "\",\"resourceVersion\":\""
        + version
        + "\"}}}\n";
  }

  private final class Recorder implements WatchSink {
    @Override
    public void listed(Stream<KubeObject> objects) {
      seen.add("listed " + objects.toList().size());
    }

    @Override
    public void changed(KubeObject object) {
      seen.add("changed " + object.name());
    }

    @Override
    public void deleted(KubeObject lastState) {
      seen.add("deleted " + lastState.name());
    }

    @Override
    public void troubled(KubeException trouble) {
      seen.add("troubled");
    }

    @Override
    public void recovered() {
      seen.add("recovered");
    }

    @Override
    public void failed(Throwable failure) {
      seen.add(failure.getClass().getSimpleName());
    }
  }
}
