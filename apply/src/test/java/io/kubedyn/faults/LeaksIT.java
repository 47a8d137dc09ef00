package io.kubedyn.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.Upstream;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.resource.Resource;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Isolated("looks at all of the JVM's threads")
class LeaksIT extends OnCluster {
  private static final int MAX_IN_FLIGHT = 4;

  private long ownWatches;

  @ParameterizedTest(name = "over HTTP/2: {0}")
  @ValueSource(booleans = {true, false})
  void aThousandWaitsThatEndBadlyLeaveNoThreadOrConnection(boolean http2, @TempDir Path folder)
      throws Exception {
    Path file = folder.resolve("kubeconfig");
    kube.resource(configMap("stays")).create();
    try (RequestProxy plain = new RequestProxy(plane, new Random(0), 0);
        WireProxy wire =
            new WireProxy(http2 ? plane.server().getPort() : plain.port(), new Random(0), 0)) {
      Path kubeconfig =
          http2 ? wire.kubeconfig(plane, file) : Upstream.plainKubeconfig(file, wire.port(), "");
      try (Kube waiting =
          Kube.builder()
              .kubeconfig(kubeconfig)
              .namespace(namespace)
              .connection(c -> c.maxInFlight(MAX_IN_FLIGHT))
              .connect()) {
        ExecutorService callers = Executors.newFixedThreadPool(20);
        for (Future<Throwable> ending :
            callers.invokeAll(
                IntStream.range(0, 1000)
                    .<Callable<Throwable>>mapToObj(i -> () -> waitInVain(waiting, i))
                    .toList())) {
          assertThat(ending.get())
              .isInstanceOfAny(DeadlineException.class, CancelledException.class);
        }
        callers.shutdown();
        // A wait that is met at once cancels its watch just as that opens.
        waiting
            .connection()
            .operations()
            .forEach(
                Collections.nCopies(http2 ? 2000 : 0, configMap("stays")),
                stays -> waiting.waiter().await(stays, Conditions.exists(), Duration.ofMinutes(1)));

        awaitAtMost(0, "the library's threads", LeaksIT::libraryThreads);
        // What stays is the pool's: HTTP/2's one connection, or an idle one for each slot.
        awaitAtMost(http2 ? 1 : MAX_IN_FLIGHT, "open connections", wire::openConnections);
        if (http2) {
          awaitAtMost(0, "the server's open watches", this::watchesOnOneConfigMap);
        }
      }
      awaitAtMost(0, "open connections", wire::openConnections);
    }
  }

  @Test
  void aFutureEndsByTimeoutCancelAndClose() {
    Resource never = kube.resource(configMap("never"));
    assertThatThrownBy(() -> never.awaitAsync(Conditions.exists(), Duration.ZERO).join())
        .hasCauseInstanceOf(WaitTimeoutException.class);

    never.awaitAsync(Conditions.exists(), Duration.ofMinutes(1)).cancel(true);
    Poller.of("the stream")
        .await(
            () ->
                Thread.getAllStackTraces().values().stream()
                        .flatMap(Stream::of)
                        .anyMatch(frame -> frame.getClassName().endsWith("ListWatch"))
                    ? Verdict.pending("open")
                    : Verdict.met("closed"),
            Duration.ofMinutes(1));

    CompletableFuture<?> open = never.awaitAsync(Conditions.exists(), Duration.ofMinutes(1));
    kube.close();
    assertThatThrownBy(open::join)
        .isInstanceOf(RuntimeException.class)
        .hasCauseInstanceOf(CancelledException.class);
  }

  /** Ends at all stages: before the list, between it and the watch, and while watching. */
  private Throwable waitInVain(Kube waiting, int number) {
    Thread caller = Thread.currentThread();
    ObjectRef stays = ObjectRef.of(configMap("stays").gvk(), namespace, "stays");
    Throwable ending =
        catchThrowable(
            () -> {
              if (number % 2 == 0) {
                waiting
                    .waiter()
                    .await(stays, Conditions.deleted(), Duration.ofMillis(1 + number % 100));
              } else {
                CompletableFuture.delayedExecutor(
                        number % 100, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(caller::interrupt);
                waiting.waiter().await(stays, Conditions.deleted(), Duration.ofMinutes(1));
              }
            });
    assertThat(Thread.interrupted()).isEqualTo(number % 2 == 1);
    return ending;
  }

  private static long libraryThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !thread.equals(Thread.currentThread())) // The poller that is counting.
        .filter(thread -> thread.getName().matches("kubedyn-(?!testkit).*"))
        .count();
  }

  private long watchesOnOneConfigMap() {
    return plane
            .kubectl("get", "--raw=/metrics")
            .lines()
            .filter(
                line ->
                    line.matches(
                        "apiserver_longrunning_requests.*resource=\"configmaps\",scope=\"resource\".*verb=\"WATCH\".*"))
            .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
            .sum()
        - ownWatches;
  }

  @BeforeEach
  void countTheControlPlanesOwnWatches() {
    ownWatches = watchesOnOneConfigMap();
  }

  private static void awaitAtMost(long most, String what, LongSupplier count) {
    Poller.of(what)
        .await(
            () -> {
              long now = count.getAsLong();
              return now <= most ? Verdict.met("few enough") : Verdict.pending("there are " + now);
            },
            Duration.ofSeconds(20));
  }
}
