package io.kubedyn.testkit;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Marks each new pod of a namespace running, until it or its control plane is closed. */
public final class PodRunner implements AutoCloseable {
  private static final long STEP_MILLIS = 50;

  private final CountDownLatch closed = new CountDownLatch(1);
  private final CompletableFuture<Void> finished;

  PodRunner(Runnable step, BooleanSupplier planeIsOpen) {
    finished = CompletableFuture.runAsync(() -> repeat(step, planeIsOpen), PodRunner::startDaemon);
  }

  private static void startDaemon(Runnable work) {
    Thread thread = new Thread(work, "kubedyn-testkit-pods");
    thread.setDaemon(true);
    thread.start();
  }

  private void repeat(Runnable step, BooleanSupplier planeIsOpen) {
    try {
      do {
        step.run();
      } while (!closed.await(STEP_MILLIS, TimeUnit.MILLISECONDS) && planeIsOpen.getAsBoolean());
    } catch (InterruptedException e) {
      throw ControlPlaneException.interrupted("pods", e);
    }
  }

  /**
   * Stops. No pod is marked after this returns.
   *
   * @throws ControlPlaneException if the server found a pod's status invalid
   */
  @Override
  public void close() {
    closed.countDown();
    try {
      finished.join();
    } catch (CompletionException e) {
      throw new ControlPlaneException("Could not mark a pod running", e);
    }
  }
}
