package io.kubedyn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.apply.Applier;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.sweep.Watch;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Order(1) // Long, so it starts early.
class SharedStreamsIT extends OnCluster {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  @Test
  void aWaitThatJoinsAStreamIsNotJudgedOnAnOlderState() {
    KubeObject map = configMap("a");
    kube.applier().apply(map);
    CompletableFuture<Optional<KubeObject>> holder =
        kube.resource(map).awaitAsync(Conditions.deleted(), MINUTE);

    for (int i = 0; i < 100; i++) {
      String value = "v" + i;
      kube.resource(map).patch(Patch.merge(Map.of("data", Map.of("k", value))));
      assertThat(
              kube.resource(map)
                  .await(Conditions.exists(), MINUTE)
                  .flatMap(live -> live.string("data.k")))
          .hasValue(value);
    }

    kube.resource(map).delete();
    assertThat(holder.join()).isEmpty();
  }

  @Test
  void aSlowOrThrowingConditionHarmsOnlyItsOwnWaitAndCatchesUp() {
    KubeObject map = configMap("a").with("data.large", "x".repeat(900_000));
    kube.applier().apply(map);
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    Condition last = Conditions.jsonPath("{.data.k}", "20");
    CompletableFuture<?> slow =
        kube.resource(map)
            .awaitAsync(
                object -> release.join() ? last.evaluate(object) : Verdict.failed("never"), MINUTE);
    CompletableFuture<?> throwing =
        kube.resource(map)
            .awaitAsync(
                object -> {
                  throw new IllegalStateException("mine");
                },
                MINUTE);
    CompletableFuture<?> plain = kube.resource(map).awaitAsync(last, MINUTE);

    IntStream.rangeClosed(2, 20)
        .forEach(i -> kube.resource(map).patch(Patch.merge(Map.of("data", Map.of("k", "" + i)))));

    assertThat(plain).succeedsWithin(MINUTE);
    assertThatThrownBy(throwing::join).hasRootCauseMessage("mine");
    release.complete(true);
    assertThat(slow).succeedsWithin(MINUTE);
  }

  @Test
  void manyNamespacesFallBackWhereTheClusterIsForbiddenOrTurnedOff() {
    TestUser user = plane.newUser("tenant");
    List<KubeObject> maps =
        Stream.generate(plane::newNamespace).limit(6).map(configMap("a")::withNamespace).toList();
    maps.forEach(
        map -> plane.grant(user.name(), map.namespace().orElseThrow(), "list,watch", "configmaps"));
    try (Kube tenant = connect(user.kubeconfig());
        Kube narrow =
            Kube.builder()
                .kubeconfig(plane.kubeconfig())
                .connection(Connection.Builder::withoutClusterWideReads)
                .connect()) {
      RequestLog log = plane.requests();
      List<CompletableFuture<WaitReport>> waits =
          Stream.of(tenant, narrow)
              .map(one -> one.waiter().awaitAllAsync(maps, Conditions.exists(), MINUTE))
              .toList();

      kube.applier().apply(maps);

      assertThat(waits).allMatch(wait -> wait.join().objects().size() == 6);
      assertThat(log.entries())
          .filteredOn(
              request -> request.resource().equals("configmaps") && request.namespace().isEmpty())
          .map(LoggedRequest::user)
          .containsOnly(user.name());
    }
  }

  @Test
  void aSetIsWatchedAsItGrows() {
    Applier applier = kube.applier().prune(namespace, "set");
    try (Watch watch = applier.watchSet()) {
      kube.resource(configMap("stranger")).create();
      applier.apply(configMap("a"));
      assertThat(watch.next(MINUTE).orElseThrow())
          .hasToString("ADDED ConfigMap " + namespace + "/a");

      applier.apply(KubeObject.of("v1", "Secret", "b"));

      assertThat(
              watch.stream()
                  .limit(2)
                  .map(event -> event.type() + " " + event.object().orElseThrow().name()))
          .containsExactlyInAnyOrder("ADDED b", "DELETED a");
    }
  }

  @ParameterizedTest
  @CsvSource({"waits, 128", "watch, 64", "apply, 256"})
  void fitsASmallHeap(String job, int megabytes) throws IOException {
    if (job.equals("watch")) {
      IntStream.range(0, 70).forEach(i -> kube.resource(SmallHeap.large(i)).create());
    }
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + megabytes + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeap.class.getName(),
                job,
                plane.kubeconfig().toString(),
                namespace)
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(new String(child.getInputStream().readAllBytes(), UTF_8)).contains("done: " + job);
    } finally {
      child.destroyForcibly();
      kubectl("delete", "--raw", "/api/v1/namespaces/" + namespace + "/configmaps");
    }
  }

  /** Runs in a JVM of its own. */
  static final class SmallHeap {
    static KubeObject large(int number) {
      return configMap("c" + number).with("data.large", "x".repeat(1_000_000));
    }

    public static void main(String[] args) {
      try (Kube kube = Kube.builder().kubeconfig(Path.of(args[1])).namespace(args[2]).connect()) {
        switch (args[0]) {
          case "waits" -> holdWaits(kube);
          case "watch" -> readLate(kube);
          default ->
              assertThatThrownBy(
                      () ->
                          kube.applier()
                              .apply(IntStream.range(0, 200).mapToObj(SmallHeap::large).toList()))
                  .hasMessageContaining("at most 128 MiB");
        }
      }
      System.out.println("done: " + args[0]);
    }

    private static void holdWaits(Kube kube) {
      Set<Integer> judged = ConcurrentHashMap.newKeySet();
      List<CompletableFuture<Optional<KubeObject>>> waits =
          IntStream.range(0, 10_000)
              .mapToObj(
                  i ->
                      kube.resources("cm")
                          .named("w" + i)
                          .awaitAsync(
                              object -> {
                                judged.add(i);
                                return Conditions.exists().evaluate(object);
                              },
                              Duration.ofMinutes(2)))
              .toList();
      Poller.of("the first verdicts")
          .await(
              () ->
                  judged.size() == waits.size()
                      ? Verdict.met("all")
                      : Verdict.pending("" + judged.size()),
              MINUTE);
      kube.resource(configMap("w9999")).create();
      assertThat(waits.get(9999).join()).isPresent();
      assertThat(Thread.activeCount()).isLessThan(100);
    }

    private static void readLate(Kube kube) {
      try (Watch watch = kube.resources("cm").watch()) {
        Poller.of("a full buffer")
            .await(
                () ->
                    Thread.getAllStackTraces().entrySet().stream()
                            .anyMatch(
                                thread ->
                                    thread.getKey().getState() == Thread.State.WAITING
                                        && Stream.of(thread.getValue())
                                            .anyMatch(
                                                frame -> frame.getClassName().endsWith("Mailbox")))
                        ? Verdict.met("full")
                        : Verdict.pending("filling"),
                MINUTE);
        assertThat(watch.stream().limit(70).filter(event -> event.object().isPresent()).count())
            .isEqualTo(70);
      }
    }
  }

  @Test
  void manySlowConditionsDoNotStarveAnotherWait() {
    kube.resource(configMap("there")).create();
    Semaphore never = new Semaphore(0);
    Condition blocked =
        object -> {
          never.acquireUninterruptibly();
          return Verdict.met("released");
        };
    IntStream.range(0, 100)
        .forEach(
            i -> {
              var unused = kube.resource(configMap("w" + i)).awaitAsync(blocked, MINUTE);
            });

    try {
      assertThat(kube.resource(configMap("there")).awaitAsync(Conditions.exists(), MINUTE))
          .succeedsWithin(MINUTE);
    } finally {
      never.release(100);
    }
  }
}
