package io.kubedyn.core.internal;

import io.kubedyn.core.CancelledException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Works on many items with a bounded number of threads, and gives the results in the items' order.
 *
 * <p>After the first Throwable no further item is begun, and it is thrown. An interrupt is passed
 * on to the workers. Either way, no work is still running when the call returns.
 */
final class FanOut<T, R> {
  private final List<T> items;
  private final Function<T, R> work;
  private final AtomicReferenceArray<R> results;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private final Semaphore finished = new Semaphore(0);

  /** Guarded by itself, so that no thread is interrupted after it has moved on to other work. */
  private final Set<Thread> working = new HashSet<>();

  FanOut(List<T> items, Function<T, R> work) {
    this.items = List.copyOf(items);
    this.work = work;
    this.results = new AtomicReferenceArray<>(items.size());
  }

  List<R> run(Operations operations, int parallelism) {
    if (items.size() <= 1) {
      return Failures.call("the call", () -> items.stream().map(work).toList());
    }
    int started = 0;
    try {
      for (; started < Math.min(parallelism, items.size()); started++) {
        var unused = operations.start(this::drain);
      }
      finished.acquire(started);
    } catch (InterruptedException e) {
      abort(Interrupts.cancelled("the call", e), started);
    } catch (CancelledException | Error e) {
      abort(e, started);
    }
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw Failures.unchecked("the call", thrown);
    }
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  private boolean drain() {
    synchronized (working) {
      working.add(Thread.currentThread());
    }
    try {
      for (int i = next.getAndIncrement();
          i < items.size() && failure.get() == null;
          i = next.getAndIncrement()) {
        results.set(i, work.apply(items.get(i)));
      }
    } catch (Throwable e) {
      // An Error outranks an exception, which callers may catch and report as one failed item.
      failure.updateAndGet(
          first -> first == null || (e instanceof Error && !(first instanceof Error)) ? e : first);
    } finally {
      synchronized (working) {
        working.remove(Thread.currentThread());
      }
      finished.release();
    }
    return true;
  }

  private void abort(Throwable cause, int started) {
    failure.updateAndGet(first -> first instanceof Error ? first : cause);
    synchronized (working) {
      working.forEach(Thread::interrupt);
    }
    finished.acquireUninterruptibly(started);
  }
}
