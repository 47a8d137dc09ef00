package io.kubedyn.core.connection;

import static io.kubedyn.core.MockCluster.CONFIG_MAPS;
import static io.kubedyn.core.MockCluster.OBJECT;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.MockCluster;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.Operation;
import io.kubedyn.core.listener.RequestEvent;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubernetes.client.openapi.ApiClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import javax.annotation.Nullable;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
@Execution(ExecutionMode.CONCURRENT)
class ConnectionTest {
  @RegisterExtension final MockCluster cluster = new MockCluster();

  @Test
  void aViewReplacesOrContinuesThePath() throws Exception {
    Connection view = cluster.connect(c -> c).at("/old").at("/clusters/root:a").at("more");
    cluster.answer(200, "{\"gitVersion\":\"v1.34.3-eks\",\"minor\":\"34+\"}");
    view.close();

    assertThat(view.check().minor()).isEqualTo(34);
    assertThat(cluster.server.takeRequest().getTarget()).isEqualTo("/clusters/root:a/more/version");
    assertThatThrownBy(() -> view.at("a/../b")).isInstanceOf(InvalidInputException.class);
  }

  @Test
  void refusesTwoSourcesOfConfiguration() {
    assertThatThrownBy(() -> cluster.connect(c -> c.context("other")))
        .isInstanceOf(ConfigException.class);
  }

  @Test
  void retriesAReadThroughDropsAndOutages() {
    cluster.drop();
    cluster.answer(503, "service unavailable");
    cluster.answer(429, "Too many requests", "Retry-After", "0");
    cluster.answer(200, OBJECT.toJson());

    assertThat(cluster.configMaps().get("a")).contains(OBJECT);
  }

  @Test
  void neverSendsACreateTwiceAndSaysThatItMayHaveHappened() {
    ResourceClient client = cluster.configMaps();
    cluster.answer(200, OBJECT.toJson());
    client.get("a"); // OkHttp resends only on a connection that it has used before.
    cluster.drop();
    cluster.answer(503, "later", "Retry-After", "0");

    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> client.create(OBJECT))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("may or may not have happened");
    }
    assertThat(cluster.server.getRequestCount()).isEqualTo(3);
  }

  @Test
  void repeatsAnApplyWhoseAnswerWasLostAndACreateThatWasThrottled() {
    cluster.drop();
    cluster.answer(200, OBJECT.toJson());
    cluster.answer(429, "Too many requests");
    cluster.answer(201, OBJECT.toJson());

    assertThat(cluster.configMaps().patch("a", Patch.apply(OBJECT, "m")).object())
        .isEqualTo(OBJECT);
    assertThat(cluster.configMaps().create(OBJECT)).isEqualTo(OBJECT);
  }

  @Test
  void aWriteThatTimesOutSaysThatItMayHaveHappened() {
    cluster.stall();
    assertThatThrownBy(
            () -> cluster.configMaps(c -> c.requestTimeout(Duration.ofSeconds(2))).create(OBJECT))
        .isInstanceOf(DeadlineException.class)
        .hasMessageContaining("may or may not have happened");
  }

  @Test
  void repeatsADeleteOnlyByUid() {
    cluster.drop();
    assertThatThrownBy(() -> cluster.configMaps().delete("a"))
        .isInstanceOf(UnavailableException.class);

    cluster.drop();
    cluster.answer(200, "{\"kind\":\"Status\"}");
    assertThat(cluster.configMaps().delete("a", DeleteOptions.defaults().ifUid("1")))
        .isEqualTo(DeleteOutcome.DELETED);
  }

  @Test
  void doesNotRetryA500OrBeforeRetryAfter() {
    cluster.refuse(
        500, "failed to create typed patch object: .bogus: field not declared in schema");
    cluster.answer(429, "Too many requests", "Retry-After", "3600");

    assertThatThrownBy(() -> cluster.configMaps().patch("a", Patch.apply(OBJECT, "m")))
        .isExactlyInstanceOf(StatusException.class);
    assertThatThrownBy(() -> cluster.configMaps().get("a"))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("Too many requests");
    assertThat(cluster.server.getRequestCount()).isEqualTo(2);
  }

  @Test
  void followsNoRedirectAndTakesNoPageForAnObject() {
    cluster.answer(302, "", "Location", "/elsewhere");
    cluster.answer(200, "Unauthorized");

    assertThatThrownBy(() -> cluster.configMaps().get("a")).hasMessageContaining("redirected");
    assertThatThrownBy(() -> cluster.configMaps().get("a"))
        .hasMessageContaining("not a JSON object");
  }

  @Test
  void aSilentServerMeetsTheDeadline() {
    cluster.stall();
    assertThatThrownBy(
            () -> cluster.configMaps(c -> c.requestTimeout(Duration.ofMillis(200))).get("a"))
        .isInstanceOf(DeadlineException.class)
        .hasMessageContaining("get ConfigMap default/a")
        .hasMessageContaining("200ms");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anInterruptOrACloseEndsABlockedCall(boolean interrupt) throws Exception {
    Connection connection = cluster.connect(c -> c.requestTimeout(Duration.ofHours(1)));
    CompletableFuture<Boolean> flagged = new CompletableFuture<>();
    cluster.stall();
    Thread caller =
        new Thread(
            () -> {
              try {
                connection.check();
              } catch (CancelledException e) {
                flagged.complete(Thread.currentThread().isInterrupted());
              }
            });
    caller.start();
    cluster.server.takeRequest();

    if (interrupt) {
      caller.interrupt();
    } else {
      connection.close();
    }

    assertThat(flagged.get()).isEqualTo(interrupt);
  }

  @Test
  void nestedWorkKeepsToTheLimitInFlightWithoutDeadlock() {
    AtomicInteger inFlight = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();

    CountDownLatch paired = new CountDownLatch(2);
    cluster.server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) throws InterruptedException {
            most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            paired.countDown();
            paired.await();
            inFlight.decrementAndGet();
            return new MockResponse.Builder().body(OBJECT.toJson()).build();
          }
        });
    Connection connection = cluster.connect(c -> c.maxInFlight(2));
    ResourceClient client = ResourceClient.of(connection, CONFIG_MAPS);
    List<String> names = List.of("a", "b", "c", "d", "e", "f");

    var results =
        connection
            .operations()
            .map(names, outer -> connection.operations().map(names, client::get));

    assertThat(results.stream().flatMap(List::stream))
        .hasSize(36)
        .containsOnly(Optional.of(OBJECT));
    assertThat(most).hasValue(2);
  }

  @Test
  void theRateLimitLetsABurstThroughAndHoldsBackTheRest() {
    ResourceClient client = cluster.configMaps(c -> c.rateLimit(0.001, 2));
    for (int i = 0; i < 2; i++) {
      cluster.answer(200, OBJECT.toJson());
      assertThat(client.get("a")).isPresent();
    }
    assertThatThrownBy(() -> client.get("a"))
        .isInstanceOf(DeadlineException.class)
        .hasMessageContaining("rate limit");
  }

  @Test
  void aListenerHearsOfOperationsAttemptsAndWarningsAndCannotFailThem() {
    List<String> heard = new CopyOnWriteArrayList<>();
    ConnectionListener listener =
        new ConnectionListener() {
          @Override
          public void operationStarted(Operation operation) {
            heard.add("start " + operation);
            throw new IllegalStateException("a faulty listener");
          }

          @Override
          public void requestEnded(RequestEvent request) {
            heard.add(
                request.operation().orElseThrow().name()
                    + " #"
                    + request.attempt()
                    + " "
                    + request.status().orElseThrow());
          }

          @Override
          public void warning(String text, RequestEvent request) {
            heard.add(text);
          }

          @Override
          public void operationEnded(
              Operation operation, Duration duration, @Nullable Throwable failure) {
            heard.add("end " + failure);
          }
        };
    cluster.answer(503, "");
    cluster.answer(200, "{\"items\":[]}", "Warning", "299 - \"unknown field \\\"bogus\\\"\"");

    cluster.configMaps(c -> c.listener(listener)).list();

    assertThat(heard)
        .containsExactly(
            "start list configmaps in default",
            "list #1 503",
            "list #2 200",
            "unknown field \"bogus\"",
            "end null");
  }

  @Test
  void smallWritesAreNotHeldBackForAnAcknowledgement() {
    List<Boolean> noDelay = new CopyOnWriteArrayList<>();
    ApiClient client = new ApiClient().setBasePath("http://127.0.0.1:" + cluster.server.getPort());
    client.setHttpClient(
        client
            .getHttpClient()
            .newBuilder()
            .addNetworkInterceptor(
                chain -> {
                  noDelay.add(requireNonNull(chain.connection()).socket().getTcpNoDelay());
                  return chain.proceed(chain.request());
                })
            .build());
    cluster.answer(200, MockCluster.OBJECT.toJson());

    try (Connection connection = Connection.builder().apiClient(client).build()) {
      assertThat(ResourceClient.of(connection, MockCluster.CONFIG_MAPS).get("a")).isPresent();
    }
    assertThat(noDelay).containsExactly(true);
  }
}
