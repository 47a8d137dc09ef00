package io.kubedyn.testkit;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The threads of the simulation. All are daemons, and none is left after {@link #stop}. */
final class Workers {
  private static final int SHORT_WORKERS = 8;

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  /** For work that ends soon, such as one request. */
  private final ScheduledExecutorService quick =
      Executors.newScheduledThreadPool(SHORT_WORKERS, this::daemon);

  /** For work that blocks: watches, followed logs, and tests' own code. */
  final ExecutorService blocking = Executors.newCachedThreadPool(this::daemon);

  void after(Duration delay, Runnable work) {
    try {
      var unused = quick.schedule(work, delay.toNanos(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException stopped) {
      // The control plane is being closed.
    }
  }

  boolean isStopped() {
    return quick.isShutdown();
  }

  /**
   * Interrupts all threads, and waits for them, on an interrupted thread too.
   *
   * @param unblock ends the requests that an interrupt does not
   */
  void stop(Runnable unblock) {
    quick.shutdownNow();
    blocking.shutdownNow();
    boolean interrupted = Thread.interrupted();
    try {
      // A test's own work may ignore the interrupt, or be what closes the control plane.
      Instant end = Instant.now().plusSeconds(10);
      Poll.until(
          "the nodes to stop",
          () -> {
            unblock.run();
            return Instant.now().isAfter(end)
                || threads.stream()
                    .noneMatch(
                        thread -> thread.isAlive() && !thread.equals(Thread.currentThread()));
          });
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private Thread daemon(Runnable work) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(work, "kubedyn-testkit-nodes");
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }
}
