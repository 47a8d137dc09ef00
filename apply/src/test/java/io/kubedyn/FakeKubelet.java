package io.kubedyn;

import io.kubedyn.core.KubeObject;
import io.kubedyn.sweep.Watch;
import io.kubedyn.sweep.WatchEvent;
import io.kubedyn.testkit.ControlPlane;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Runs a namespace's pods. Those of Jobs, and bare ones, end at once: in failure if their image is
 * "fail".
 */
public final class FakeKubelet implements AutoCloseable {
  private final Kube kube;
  private final Watch pods;
  private final CompletableFuture<Void> running;

  public FakeKubelet(ControlPlane plane, String namespace) {
    this.kube = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect();
    this.pods = kube.resources("pods").watch();
    this.running =
        CompletableFuture.runAsync(
            () ->
                pods.stream()
                    .filter(event -> event.type() == WatchEvent.Type.ADDED)
                    .forEach(event -> run(plane, namespace, event.object().orElseThrow())),
            work -> new Thread(work).start());
  }

  private static void run(ControlPlane plane, String namespace, KubeObject pod) {
    if (pod.string("spec.containers[0].image").equals(Optional.of("fail"))) {
      plane.markPodFailed(namespace, pod.name());
    } else if (pod.string("spec.restartPolicy").equals(Optional.of("Always"))) {
      plane.markPodRunning(namespace, pod.name());
    } else {
      plane.markPodSucceeded(namespace, pod.name());
    }
  }

  @Override
  public void close() {
    pods.close();
    running.join();
    kube.close();
  }
}
