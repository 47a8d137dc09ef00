package io.kubedyn.examples.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Lets work say what it has done before a signal ends the JVM. */
final class CtrlC {
  /** Long enough for a rollback. Any other work ends at once when it is interrupted. */
  private static final Duration GRACE = Duration.ofHours(1);

  private CtrlC() {}

  /** Runs the work. On SIGINT or SIGTERM it is interrupted, and the exit waits for it. */
  static <T> T interrupts(Supplier<T> work) {
    Thread worker = Thread.currentThread();
    CountDownLatch finished = new CountDownLatch(1);
    Thread hook = new Thread(() -> interruptAndAwait(worker, finished), "kubedyn-ctrl-c");
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      return work.get();
    } finally {
      finished.countDown();
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException alreadyExiting) {
        // The hook is running, and has just been released.
      }
    }
  }

  private static void interruptAndAwait(Thread worker, CountDownLatch finished) {
    worker.interrupt();
    try {
      finished.await(GRACE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
