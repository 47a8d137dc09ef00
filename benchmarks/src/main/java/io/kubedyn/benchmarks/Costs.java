package io.kubedyn.benchmarks;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.sweep.Watch;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts the requests, streams and threads of small jobs on a cluster with 300 CRDs and 100
 * namespaces.
 */
final class Costs {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private final Lab lab;
  private final Results results;

  private Costs(Lab lab, Results results) {
    this.lab = lab;
    this.results = results;
  }

  static void run(Results results) throws IOException {
    try (Lab lab = new Lab()) {
      lab.kube
          .applier()
          .awaitReady(MINUTE)
          .apply(
              Stream.concat(
                      IntStream.range(0, 300)
                          .mapToObj(Sweeping::crdAndObject)
                          .map(both -> both.findFirst().orElseThrow()),
                      IntStream.range(0, 100)
                          .mapToObj(i -> KubeObject.of("v1", "Namespace", "n" + i)))
                  .toList());
      lab.kube.allKinds().metadataOnly().list();
      new Costs(lab, results).measure();
    }
  }

  private void measure() {
    List<KubeObject> members = maps(21, i -> "member", i -> i);
    lab.kube.applier().prune("n0", "set").apply(members);
    count(
        "prune 20 ConfigMaps in 20 namespaces: requests",
        "",
        kube -> kube.applier().prune("n0", "set").apply(members.get(0)));

    List<KubeObject> three = maps(3, i -> "gone", i -> i);
    lab.kube.applier().apply(three);
    count(
        "uninstall 3 objects in 3 namespaces: requests", "", kube -> kube.applier().delete(three));

    List<KubeObject> spread = maps(100, i -> "spread", i -> i);
    count(
        "one wait over 100 namespaces: watches",
        "watch",
        kube ->
            awaitWhileCreating(
                spread, List.of(kube.waiter().awaitAllAsync(spread, Conditions.exists(), MINUTE))));

    List<KubeObject> together = maps(200, i -> "w" + i, i -> 0);
    count(
        "200 separate waits in one namespace: watches",
        "watch",
        kube -> {
          List<CompletableFuture<?>> waits =
              together.stream()
                  .<CompletableFuture<?>>map(
                      map ->
                          CompletableFuture.runAsync(
                              () -> kube.waiter().await(map, Conditions.exists(), MINUTE),
                              work -> new Thread(work).start()))
                  .toList();
          settle();
          results.add(
              new Results.Figure(
                  "200 separate waits in one namespace: library threads",
                  (double)
                      Thread.getAllStackTraces().keySet().stream()
                          .filter(thread -> thread.getName().startsWith("kubedyn"))
                          .count()));
          awaitWhileCreating(together, waits);
        });

    count(
        "watch all kinds in 6 namespaces: watches",
        "watch",
        kube -> {
          try (Watch watch =
              kube.allKinds().inNamespace("n1", "n2", "n3", "n4", "n5", "n6").watch()) {
            while (!watch.hasSynced()) {
              watch.next(Duration.ofMillis(100));
            }
            settle();
          }
        });
  }

  private void count(String name, String verb, Consumer<Kube> job) {
    RequestLog log = lab.plane.requests();
    try (Kube kube = Kube.builder().kubeconfig(lab.kubeconfig(Network.LOOPBACK)).connect()) {
      job.accept(kube);
    }
    results.add(
        new Results.Figure(
            name,
            (double)
                log.entries().stream()
                    .filter(
                        request ->
                            request.user().equals(ControlPlane.ADMIN_USER)
                                && (verb.isEmpty() || request.verb().equals(verb)))
                    .count()));
  }

  private void awaitWhileCreating(List<KubeObject> objects, List<CompletableFuture<?>> waits) {
    settle();
    lab.kube.applier().apply(objects);
    waits.forEach(CompletableFuture::join);
  }

  /** Lets the streams open, and idle threads end. */
  private static void settle() {
    CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS))
        .join();
  }

  private static List<KubeObject> maps(
      int count, IntFunction<String> name, IntUnaryOperator namespace) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                KubeObject.of("v1", "ConfigMap", name.apply(i))
                    .withNamespace("n" + namespace.applyAsInt(i)))
        .toList();
  }
}
