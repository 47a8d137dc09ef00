package io.kubedyn.core.internal;

import io.kubedyn.core.CancelledException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/**
 * Runs many short tasks on few threads, and none while it is idle. Tasks run users' code, so when
 * they block, more threads are added and the others still get their turn.
 */
public final class Scheduler {
  private static final Duration STALL = Duration.ofMillis(50);
  private static final int MOST_WORKERS = 512;

  private final Operations operations;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Operations::daemon);

  // Guarded by this.
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private int workers;
  private final Set<Thread> threads = new HashSet<>();
  private long taken;
  private boolean checking;

  /**
   * Work that runs when it is woken, never on two threads at once, and once more if it is woken
   * meanwhile.
   */
  public final class Job {
    private final Runnable step;
    private final Consumer<Throwable> onFailure;
    private final AtomicInteger wakes = new AtomicInteger();

    private Job(Runnable step, Consumer<Throwable> onFailure) {
      this.step = step;
      this.onFailure = onFailure;
    }

    /** Never blocks. */
    public void wake() {
      if (wakes.getAndIncrement() == 0) {
        enqueue();
      }
    }

    public Future<?> wakeAfter(Duration delay) {
      try {
        return timer.schedule(this::wake, delay.toNanos(), TimeUnit.NANOSECONDS);
      } catch (RejectedExecutionException e) {
        throw new CancelledException("the connection is closed", e);
      }
    }

    private void enqueue() {
      try {
        submit(this::run);
      } catch (CancelledException closed) {
        onFailure.accept(closed);
      }
    }

    private void run() {
      int seen = wakes.get();
      try {
        operations.checkOpen();
        step.run();
      } catch (Throwable e) {
        onFailure.accept(e);
      }
      if (wakes.addAndGet(-seen) > 0) {
        enqueue();
      }
    }
  }

  Scheduler(Operations operations) {
    this.operations = operations;
    timer.setKeepAliveTime(2, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    timer.setRemoveOnCancelPolicy(true);
  }

  /** A job whose steps run under the present thread's operation and context. */
  public Job job(Runnable step, Consumer<Throwable> onFailure) {
    return new Job(operations.inCurrentScope(step), onFailure);
  }

  /** Each task that is left learns that the connection is closed. */
  void close() {
    timer.shutdownNow();
  }

  private synchronized void submit(Runnable task) {
    operations.checkOpen();
    if (workers == 0) {
      addWorker();
    }
    tasks.add(task);
    checkLater();
  }

  private void checkLater() {
    if (!checking) {
      long before = taken;
      try {
        var unused = timer.schedule(() -> check(before), STALL.toNanos(), TimeUnit.NANOSECONDS);
        checking = true;
      } catch (RejectedExecutionException closed) {
        // The workers were interrupted, and empty the queue.
      }
    }
  }

  /**
   * More threads help only if the workers are blocked: they are waiting, or took few tasks since
   * the last look.
   */
  private synchronized void check(long before) {
    checking = false;
    if (!tasks.isEmpty() && !operations.isClosed()) {
      boolean blocked =
          taken - before <= 2L * workers
              || 2
                      * threads.stream()
                          .map(Thread::getState)
                          .filter(
                              state ->
                                  state == Thread.State.WAITING
                                      || state == Thread.State.TIMED_WAITING)
                          .count()
                  > workers;
      for (int more = blocked ? Math.min(workers, tasks.size()) : 0;
          more > 0 && workers < MOST_WORKERS;
          more--) {
        addWorker();
      }
      checkLater();
    }
  }

  private void addWorker() {
    operations.execute(
        () -> {
          for (Runnable task = next(); task != null; task = next()) {
            task.run();
            Thread.interrupted();
          }
        });
    workers++;
  }

  @Nullable
  private synchronized Runnable next() {
    Runnable task = tasks.poll();
    if (task == null) {
      workers--;
      threads.remove(Thread.currentThread());
    } else {
      taken++;
      threads.add(Thread.currentThread());
    }
    return task;
  }
}
