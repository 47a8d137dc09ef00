package io.kubedyn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.apply.Action;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.Change;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.resource.Resources;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Conditions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

@Order(1) // Long, so it starts early.
class ConcurrencyIT extends OnCluster {
  private static final int THREADS = 64;

  @Test
  void sixtyFourThreadsShareOneKube() throws Exception {
    shareOneKube(Executors.newFixedThreadPool(THREADS));
  }

  @Test
  @EnabledForJreRange(minVersion = 21, disabledReason = "virtual threads need JDK 21")
  void virtualThreadsShareOneKubeAndCanBeInterrupted() throws Exception {
    shareOneKube(virtualThreads());

    ExecutorService threads = virtualThreads();
    CountDownLatch waiting = new CountDownLatch(1);
    Future<Throwable> ending =
        threads.submit(
            () ->
                catchThrowable(
                    () ->
                        kube.waiter()
                            .onProgress(event -> waiting.countDown())
                            .await(
                                configMap("never"), Conditions.exists(), Duration.ofMinutes(1))));
    waiting.await();
    threads.shutdownNow();
    assertThat(ending.get()).isInstanceOf(CancelledException.class);
  }

  @Test
  void twoKubesOnDifferentClustersShareNothing() {
    try (ControlPlane otherPlane = ControlPlane.start()) {
      KubeObject widget = custom("Widget", "w");
      try (Kube other = Kube.builder().kubeconfig(otherPlane.kubeconfig()).connect()) {
        kube.applier().apply(crd("Widget"), widget);
        assertThat(other.mapper().isServed(widget.gvk())).isFalse();

        RequestLog here = plane.requests();
        other.applier().apply(crd("Widget").with("spec.scope", "Cluster"), widget);
        assertThat(here.entries()).isEmpty();
        assertThat(other.mapper().resolve(widget.gvk()).isNamespaced()).isFalse();
      }
      assertThat(kube.mapper().resolve(widget.gvk()).isNamespaced()).isTrue();
      assertThat(kube.resource(widget).get()).isPresent();
    }
  }

  @Test
  void twoProcessesThatApplyOneInputToOneSetLoseNothing(@TempDir Path folder) throws Exception {
    List<Process> processes = List.of(startDeployer(), startDeployer());
    try {
      List<KubeObject> before = List.of();
      for (int round = 0; round < 6; round++) {
        // Each round drops five objects, adds five, and swaps one kind for another.
        List<KubeObject> input =
            new ArrayList<>(
                IntStream.range(5 * round, 5 * round + 15)
                    .mapToObj(i -> configMap("c" + i))
                    .toList());
        input.add(KubeObject.of("v1", round % 2 == 0 ? "Secret" : "ServiceAccount", "odd"));
        Path file = Files.writeString(folder.resolve(round + ".yaml"), Manifests.toYaml(input));
        for (Process process : processes) {
          process.outputWriter(UTF_8).append(file + "\n").flush();
        }
        List<String> endings = new ArrayList<>();
        for (Process process : processes) {
          endings.add(process.inputReader(UTF_8).readLine());
        }

        assertThat(endings)
            .contains("done")
            .allMatch(
                ending ->
                    ending.equals("done") || ending.contains("someone else changed the parent"));
        List<KubeObject> members =
            kube.allKinds().selecting("applyset.kubernetes.io/part-of").list().objects();
        assertThat(members)
            .extracting(KubeObject::ref)
            .containsExactlyInAnyOrderElementsOf(
                input.stream().map(object -> object.withNamespace(namespace).ref()).toList());
        assertThat(members)
            .as("what stays is untouched")
            .filteredOn(before::contains)
            .hasSize(round == 0 ? 0 : 10);
        before = members;
      }
    } finally {
      processes.forEach(Process::destroyForcibly);
    }
  }

  private void shareOneKube(ExecutorService threads)
      throws InterruptedException, ExecutionException {
    kube.resource(configMap("counter").with("data.k", "0")).create();
    kube.mapper().invalidate();
    CyclicBarrier start = new CyclicBarrier(THREADS);
    try {
      for (Future<Change> created :
          threads.invokeAll(
              IntStream.range(0, THREADS)
                  .<Callable<Change>>mapToObj(
                      i ->
                          () -> {
                            start.await();
                            return workOn(configMap("c" + i));
                          })
                  .toList())) {
        assertThat(created.get().action()).isEqualTo(Action.CREATED);
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(stored("cm", "counter").orElseThrow().string("data.k")).contains("" + THREADS);
    assertThat(kubectl("get", "cm", "-o", "name")).doesNotContainPattern("/c\\d");
  }

  private Change workOn(KubeObject own) {
    Change change = kube.resource(own).apply();
    Resources maps = kube.resources("cm");
    maps.named(own.name()).await(Conditions.jsonPath("{.data.k}", "1"), Duration.ofMinutes(1));
    maps.named("counter")
        .edit(
            counter ->
                counter.with(
                    "data.k", "" + (Integer.parseInt(counter.string("data.k").orElseThrow()) + 1)));
    assertThat(maps.list()).extracting(KubeObject::name).contains(own.name());
    assertThat(maps.named(own.name()).delete()).isEqualTo(DeleteOutcome.DELETED);
    return change;
  }

  /** By reflection, since the tests are compiled for JDK 17. */
  private static ExecutorService virtualThreads() throws ReflectiveOperationException {
    return (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  private Process startDeployer() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Deployer.class.getName(),
            plane.kubeconfig().toString(),
            namespace)
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  /** Applies each file that is named on its standard input, and says how that ended. */
  static final class Deployer {
    public static void main(String[] args) {
      try (Kube kube = Kube.builder().kubeconfig(Path.of(args[0])).namespace(args[1]).connect()) {
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
            .lines()
            .forEach(
                file -> {
                  try {
                    kube.applier().prune(args[1], "shared").apply(Manifests.read(Path.of(file)));
                    System.out.println("done");
                  } catch (ApplyException e) {
                    System.out.println(e.getMessage().replace('\n', ' '));
                  }
                });
      }
    }

    private Deployer() {}
  }
}
