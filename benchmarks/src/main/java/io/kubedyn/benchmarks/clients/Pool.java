package io.kubedyn.benchmarks.clients;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The thread pool that a user of a peer writes round its blocking calls. */
final class Pool {
  /** A call that gives a count. */
  interface Work<T> {
    long on(T item) throws Exception;
  }

  private final ExecutorService threads;

  Pool(int size) {
    threads = Executors.newFixedThreadPool(size);
  }

  <T> long sum(List<T> items, Work<T> work) throws InterruptedException, ExecutionException {
    List<Future<Long>> counts =
        items.stream().map(item -> threads.submit(() -> work.on(item))).toList();
    long sum = 0;
    for (Future<Long> count : counts) {
      sum += count.get();
    }
    return sum;
  }
}
