package io.kubedyn.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.core.internal.Deadline;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A call on a thread of its own. */
final class Caller<T> {
  private final FutureTask<T> task;
  private final Thread thread;

  Caller(Callable<T> call) {
    task = new FutureTask<>(call);
    thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
  }

  /** Starts a call, and returns once it is waiting for something. */
  static <T> Caller<T> blocked(Callable<T> call) {
    Caller<T> caller = new Caller<>(call);
    until(() -> caller.thread.getState() == Thread.State.TIMED_WAITING || caller.task.isDone());
    return caller;
  }

  static void until(BooleanSupplier condition) {
    Deadline deadline = Deadline.after(Duration.ofSeconds(30));
    while (!condition.getAsBoolean()) {
      assertThat(deadline.hasPassed()).as("gave up waiting").isFalse();
      LockSupport.parkNanos(5_000_000);
    }
  }

  void interrupt() {
    thread.interrupt();
  }

  T result() throws Exception {
    return task.get(30, TimeUnit.SECONDS);
  }

  Throwable failure() {
    return catchThrowableOfType(ExecutionException.class, this::result).getCause();
  }
}
