package io.kubedyn.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.kubedyn.Kube;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Lives the {@link Story} once for each seed. The seeds of a round run at once, and meet one
 * restart of the server. A seed fixes the faults that are drawn; which request meets which is up to
 * the threads.
 */
@Order(1) // Long, so it starts early.
class FaultsIT {
  static final GroupVersionKind WIDGET = GroupVersionKind.of("faults.example.com/v1", "Widget");
  private static final int ROUND = 4;
  private static final int FIRST_SEED = Integer.getInteger("kubedyn.faults.first", 0);
  private static final int SEEDS = Integer.getInteger("kubedyn.faults.seeds", ROUND);
  private static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.faults.example.com}
      spec:
        group: faults.example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  default: {conditions: [{type: Ready, status: "False"}]}
      """;

  @RegisterExtension static final ControlPlaneExtension PLANE = ControlPlaneExtension.fresh();

  @TempDir Path folder;

  @BeforeAll
  static void installWidgets(ControlPlane plane) {
    try (Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).connect()) {
      kube.applier().apply(Manifests.parse(CRD));
      kube.mapper().awaitServed(List.of(WIDGET), Duration.ofMinutes(1));
    }
  }

  static IntStream rounds() {
    return IntStream.iterate(
        FIRST_SEED, first -> first < FIRST_SEED + SEEDS, first -> first + ROUND);
  }

  @ParameterizedTest(name = "seeds from {0}")
  @MethodSource("rounds")
  @Timeout(600)
  void theClusterEndsAsIfUndisturbedAndEveryErrorIsTrue(int first, ControlPlane plane)
      throws InterruptedException {
    CountDownLatch stepsBeforeRestart =
        new CountDownLatch(1 + new Random(first).nextInt(ROUND * Story.STEPS - 2));
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      Map<Integer, Future<Integer>> stories = new TreeMap<>();
      for (int seed : IntStream.range(first, first + ROUND).toArray()) {
        String namespace = plane.newNamespace();
        stories.put(seed, threads.submit(() -> live(plane, namespace, seed, stepsBeforeRestart)));
      }
      stepsBeforeRestart.await();
      plane.restart();
      assertAll(
          stories.entrySet().stream()
              .map(
                  story ->
                      () -> {
                        try {
                          assertThat(story.getValue().get())
                              .as("faults of seed %d", story.getKey())
                              .isPositive();
                        } catch (ExecutionException e) {
                          throw new AssertionError(
                              "seed " + story.getKey() + ": " + e.getCause(), e.getCause());
                        }
                      }));
    } finally {
      threads.shutdownNow();
    }
  }

  /** Returns how many faults the story met. */
  private int live(ControlPlane plane, String namespace, int seed, CountDownLatch steps)
      throws IOException {
    try (Disturbed disturbed = new Disturbed(plane, namespace, seed, folder);
        Kube judge =
            Kube.builder()
                .kubeconfig(plane.kubeconfig())
                .namespace(namespace)
                .connection(c -> c.maxRetries(100))
                .connect()) {
      new Story(disturbed, judge, steps::countDown).live();
      return disturbed.faults();
    } catch (RuntimeException | AssertionError e) {
      IntStream.range(0, Story.STEPS).forEach(unused -> steps.countDown());
      throw e;
    }
  }
}
