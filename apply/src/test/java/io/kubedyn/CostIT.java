package io.kubedyn;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.delete.Deletion;
import io.kubedyn.sweep.Watch;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitReport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

/** Requests, streams and threads follow the job, on a cluster with 300 CRDs and 100 namespaces. */
@Timeout(300)
@Isolated("looks at all of the JVM's threads")
class CostIT {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final GroupVersionKind CONFIG_MAP = GroupVersionKind.of("v1", "ConfigMap");
  private static ControlPlane plane;

  @BeforeAll
  static void fill() {
    plane = ControlPlane.start();
    try (Kube kube = connect()) {
      List<KubeObject> crds =
          IntStream.range(0, 300)
              .mapToObj(
                  i ->
                      Manifests.parse(
                              """
       {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: k%1$ds.g%2$d.example.com},
        spec: {group: g%2$d.example.com, scope: Namespaced, names: {kind: K%1$d, plural: k%1$ds},
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
       """
                                  .formatted(i, i / 10))
                          .get(0))
              .toList();
      kube.applier()
          .awaitReady(MINUTE)
          .apply(
              Stream.concat(
                      crds.stream(),
                      IntStream.range(0, 100)
                          .mapToObj(i -> KubeObject.of("v1", "Namespace", "n" + i)))
                  .toList());
      // The first list of a new kind can be turned away, and would count twice.
      kube.allKinds().metadataOnly().list();
    }
  }

  @AfterAll
  static void stop() {
    plane.close();
  }

  @Test
  void aPruneInTwentyNamespaces() {
    try (Kube kube = connect()) {
      Applier applier = kube.applier().prune("n0", "set");
      applier.apply(IntStream.rangeClosed(0, 20).mapToObj(i -> map("pruned", i)).toList());
      RequestLog log = plane.requests();

      assertThat(applier.apply(map("pruned", 0)).changes(Action.PRUNED)).hasSize(20);

      // The guard lists each custom kind once, since any of them may hold a dependent with a keep
      // mark.
      assertThat(log.entries())
          .filteredOn(request -> request.apiGroup().endsWith(".example.com"))
          .map(LoggedRequest::resource)
          .doesNotHaveDuplicates();
      assertThat(log.entries())
          .filteredOn(request -> !request.apiGroup().endsWith(".example.com"))
          .hasSizeLessThanOrEqualTo(200);
    }
  }

  @Test
  void anUninstallInThreeNamespacesAndSteps() {
    List<KubeObject> objects =
        List.of(
            OnCluster.deployment("gone").withNamespace("n1"),
            map("gone", 2),
            KubeObject.of("v1", "ServiceAccount", "gone").withNamespace("n3"));
    try (Kube kube = connect()) {
      kube.applier().apply(objects);
      RequestLog log = plane.requests();

      assertThat(kube.applier().delete(objects).deletions(Deletion.Outcome.DELETED)).hasSize(3);

      assertThat(count(log, "")).isLessThanOrEqualTo(900);
    }
  }

  @Test
  void concurrentDeletionsShareTheirLists() {
    try (Kube kube = connect()) {
      List<KubeObject> maps = IntStream.range(0, 10).mapToObj(i -> map("shared" + i, 4)).toList();
      kube.applier().apply(maps);
      RequestLog log = plane.requests();

      kube.connection()
          .operations()
          .forEach(maps, map -> kube.resource(map).deleteAndAwait(MINUTE));

      assertThat(count(log, "list")).as("alone, each would list 330 kinds twice").isLessThan(3000);
    }
  }

  @Test
  void oneWaitOverAHundredNamespaces() {
    List<KubeObject> maps = IntStream.range(0, 100).mapToObj(i -> map("awaited", i)).toList();
    try (Kube kube = connect()) {
      RequestLog log = plane.requests();
      CompletableFuture<WaitReport> wait =
          kube.waiter().awaitAllAsync(maps, Conditions.exists(), MINUTE);

      kube.applier().apply(maps);

      assertThat(wait.join().objects()).hasSize(100);
      assertThat(count(log, "watch")).isLessThanOrEqualTo(5);
    }
  }

  @Test
  void twoHundredSeparateWaits() {
    try (Kube kube = connect()) {
      RequestLog log = plane.requests();
      CountDownLatch judged = new CountDownLatch(200);
      Set<Thread> ofOtherTests = Thread.getAllStackTraces().keySet();
      List<CompletableFuture<Optional<KubeObject>>> waits =
          IntStream.range(0, 200)
              .mapToObj(
                  i -> {
                    AtomicBoolean first = new AtomicBoolean(true);
                    return CompletableFuture.supplyAsync(
                        () ->
                            kube.waiter()
                                .await(
                                    ObjectRef.of(CONFIG_MAP, "n5", "w" + i),
                                    object -> {
                                      if (first.getAndSet(false)) {
                                        judged.countDown();
                                      }
                                      return Conditions.exists().evaluate(object);
                                    },
                                    MINUTE),
                        work -> new Thread(work).start());
                  })
              .toList();
      until(
          () ->
              judged.getCount() == 0
                  && Thread.getAllStackTraces().keySet().stream()
                          .filter(thread -> !ofOtherTests.contains(thread))
                          .map(Thread::getName)
                          .filter(
                              name ->
                                  name.startsWith("kubedyn") && !name.startsWith("kubedyn-testkit"))
                          .count()
                      <= 40);

      kube.applier().apply(IntStream.range(0, 200).mapToObj(i -> map("w" + i, 5)).toList());

      assertThat(waits).allMatch(wait -> wait.join().isPresent());
      assertThat(count(log, "watch")).isLessThanOrEqualTo(20);
    }
  }

  @Test
  void aWatchOnAllKindsInSixNamespaces() {
    try (Kube kube = connect()) {

      RequestLog log = plane.requests();
      try (Watch watch =
          kube.allKinds().inNamespace("n10", "n11", "n12", "n13", "n14", "n15").watch()) {
        kube.applier()
            .apply(
                KubeObject.of("g0.example.com/v1", "K0", "outside").withNamespace("n16"),
                KubeObject.of("g0.example.com/v1", "K1", "inside").withNamespace("n15"));

        assertThat(
                watch.stream()
                    .flatMap(event -> event.object().stream())
                    .takeWhile(object -> !object.name().equals("inside"))
                    .toList())
            .allMatch(object -> object.namespace().orElseThrow().matches("n1[0-5]"));
        until(() -> count(log, "watch") >= 330);
        assertThat(
                log.entries().stream()
                    .filter(request -> request.verb().equals("watch"))
                    .map(request -> request.apiGroup() + request.resource() + request.namespace())
                    .distinct())
            .hasSizeLessThanOrEqualTo(400);
      }
    }
  }

  private static void until(BooleanSupplier test) {
    Poller.of("the test's state")
        .await(() -> test.getAsBoolean() ? Verdict.met("so") : Verdict.pending("not yet"), MINUTE);
  }

  private static long count(RequestLog log, String verb) {
    return log.entries().stream()
        .filter(request -> verb.isEmpty() || request.verb().equals(verb))
        .count();
  }

  private static KubeObject map(String name, int namespace) {
    return OnCluster.configMap(name).withNamespace("n" + namespace);
  }

  private static Kube connect() {
    return Kube.builder().kubeconfig(plane.kubeconfig()).connect();
  }
}
