package io.kubedyn.core.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.annotation.Nullable;

/**
 * Calls a listener on a thread of its own, in order and one call at a time, while the caller waits.
 * So the caller can leave at its deadline even if the listener ignores interrupts.
 *
 * <p>A RuntimeException from the listener is logged. Any other Throwable is thrown to the caller.
 * No thread starts before the first call.
 */
public final class ListenerThread implements AutoCloseable {
  /** Lets a listener hear how the work ended, after the deadline or an interrupt. */
  private static final Duration GRACE = Duration.ofMillis(250);

  private static final Duration IDLE = Duration.ofMillis(200);

  /** Calls that may wait behind one that is overdue. Further ones are dropped. */
  private static final int BACKLOG = 1024;

  private final String what;
  private final AtomicInteger overdueCalls;
  private final ThreadPoolExecutor executor =
      new ThreadPoolExecutor(
          1,
          1,
          IDLE.toMillis(),
          TimeUnit.MILLISECONDS,
          new LinkedBlockingQueue<>(BACKLOG),
          this::newThread);

  @Nullable private volatile Thread thread;

  // Guarded by this.
  private Future<Boolean> last = CompletableFuture.completedFuture(false);
  @Nullable private Deadline afterInterrupt;

  /**
   * Keeps one thread until it is closed, so that the listener's thread-locals last.
   *
   * @param overdueCalls counts the calls that the caller has left and that have not returned
   */
  ListenerThread(String what, AtomicInteger overdueCalls) {
    this.what = what;
    this.overdueCalls = overdueCalls;
  }

  /** One whose thread ends when it is idle, so that it need not be closed. */
  public static ListenerThread of(String what) {
    ListenerThread listener = new ListenerThread(what, new AtomicInteger());
    listener.executor.allowCoreThreadTimeOut(true);
    return listener;
  }

  /**
   * Makes a call, and waits for it unless an earlier one is overdue. An interrupt of either thread
   * reaches the other, as if they were one, and the caller's flag stays set.
   *
   * @return whether the listener returned in time
   */
  public synchronized boolean call(Runnable callback, Deadline deadline) {
    boolean behind = !last.isDone();
    CompletableFuture<Boolean> result = new CompletableFuture<>();
    try {
      executor.execute(() -> run(callback, result));
    } catch (RejectedExecutionException full) {
      return false;
    }
    last = result;
    if (!behind && await(result, deadline.plus(GRACE))) {
      return true;
    }
    overdueCalls.incrementAndGet();
    var unused =
        result.whenComplete(
            (interrupted, failure) -> {
              overdueCalls.decrementAndGet();
              if (failure != null) {
                Callbacks.log().warn("{} threw after its call had gone on", what, failure);
              }
            });
    return false;
  }

  /** Interrupts a listener that is overdue. */
  public synchronized void interrupt() {
    Thread running = thread;
    if (running != null && !last.isDone()) {
      running.interrupt();
    }
  }

  /** Lets the thread end after the calls that are left. Does not wait. */
  @Override
  public void close() {
    executor.shutdown();
  }

  private boolean await(Future<Boolean> result, Deadline deadline) {
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        Deadline limit = interrupted ? deadline.earlier(graceAfterInterrupt()) : deadline;
        try {
          interrupted |= result.get(limit.remainingNanos(), TimeUnit.NANOSECONDS);
          return true;
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (TimeoutException e) {
      if (interrupted) {
        interrupt();
      }
      return false;
    } catch (ExecutionException e) {
      throw Failures.unchecked(what, e.getCause() == null ? e : e.getCause());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** One for all calls, so that many slow calls do not add up. */
  private synchronized Deadline graceAfterInterrupt() {
    if (afterInterrupt == null) {
      afterInterrupt = Deadline.after(GRACE);
    }
    return afterInterrupt;
  }

  /** The result says whether the listener left its thread interrupted. */
  private static void run(Runnable callback, CompletableFuture<Boolean> result) {
    try {
      Callbacks.safely(callback);
      result.complete(Thread.interrupted());
    } catch (Throwable e) {
      result.completeExceptionally(e);
    }
  }

  private Thread newThread(Runnable work) {
    Thread created = new Thread(work, "kubedyn-listener");
    created.setDaemon(true);
    thread = created;
    return created;
  }
}
