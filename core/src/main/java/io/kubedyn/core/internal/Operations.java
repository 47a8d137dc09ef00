package io.kubedyn.core.internal;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.Operation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * A connection's threads, and the operation and deadline that each of them is working under.
 *
 * <p>Both follow the work into nested calls and onto other threads. So one deadline holds for
 * everything that a call sets off, even through a user's own resolver or hook.
 */
public final class Operations {
  /** For an operation's start and end, which lie outside the deadline that it sets itself. */
  private static final Duration LONGEST_ANNOUNCEMENT = Duration.ofSeconds(1);

  private record Scope(
      @Nullable Operation operation, Deadline deadline, boolean patient, Runnable beforeWrite) {}

  @SuppressWarnings("ThreadLocalUsage") // Per instance, because connections share nothing.
  private final ThreadLocal<Scope> scopes = new ThreadLocal<>();

  private final ConnectionListeners listeners;
  private final int parallelism;
  private final UnaryOperator<Runnable> context;
  @Nullable private Scheduler scheduler;
  private final CountDownLatch closed = new CountDownLatch(1);

  /** Unbounded, so that nested work always finds a thread. What is bounded is requests. */
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 2, TimeUnit.SECONDS, new SynchronousQueue<>(), Operations::daemon);

  /** Before JDK 24, a virtual thread that waits in OkHttp's monitors keeps its carrier. */
  private final ExecutorService streamThreads =
      Runtime.version().feature() >= 24 ? virtualThreads() : threads;

  /** {@code context} captures the calling thread's state for work that another thread will run. */
  public Operations(
      List<ConnectionListener> listeners, int parallelism, UnaryOperator<Runnable> context) {
    this.context = context;
    this.listeners = new ConnectionListeners(listeners, this::inCurrentScope);
    this.parallelism = parallelism;
  }

  /** Runs work as an operation that listeners hear of. It fails as {@link Failures#call} does. */
  public <T> T run(String name, String subject, Supplier<T> work) {
    Supplier<T> unchecked = () -> Failures.call(name + " " + subject, work);
    return listeners.isEmpty()
        ? unchecked.get()
        : listeners.onOneThread(
            () -> announced(new Operation(name, subject, current()), unchecked));
  }

  /** Runs work under this deadline or the enclosing one, whichever comes first. */
  public <T> T within(Deadline deadline, Supplier<T> work) {
    return Failures.call(
        "the call",
        () ->
            in(
                new Scope(current(), deadline.earlier(deadline()), isPatient(), writeCheck()),
                work));
  }

  /** As {@link #within}, for work with no result. */
  public void runWithin(Deadline deadline, Runnable work) {
    var unused =
        within(
            deadline,
            () -> {
              work.run();
              return true;
            });
  }

  /** Runs work under this deadline alone: for what outlives the call, or explains its timeout. */
  public <T> T detached(Deadline deadline, Supplier<T> work) {
    return in(new Scope(current(), deadline, isPatient(), writeCheck()), work);
  }

  /** Runs work whose requests wait for the end of an outage, until the enclosing deadline. */
  public <T> T throughOutages(Supplier<T> work) {
    return in(new Scope(current(), deadline(), true, writeCheck()), work);
  }

  /** As {@link #throughOutages}, for work with no result. */
  public void runThroughOutages(Runnable work) {
    var unused =
        throughOutages(
            () -> {
              work.run();
              return true;
            });
  }

  /** Whether this thread works {@link #throughOutages}. */
  public boolean isPatient() {
    Scope scope = scopes.get();
    return scope != null && scope.patient();
  }

  /** The deadline of the enclosing work. */
  public Deadline deadline() {
    Scope scope = scopes.get();
    return scope == null ? Deadline.never() : scope.deadline();
  }

  /** The deadline for work that takes this long at most. */
  public Deadline deadline(Duration timeout) {
    return Deadline.after(timeout).earlier(deadline());
  }

  @Nullable
  public Operation current() {
    Scope scope = scopes.get();
    return scope == null ? null : scope.operation();
  }

  /** Runs work, all of whose messages from this thread the listeners hear on one thread. */
  public <T> T withListeners(Supplier<T> work) {
    return listeners.onOneThread(work);
  }

  /** Tells the listeners, and waits for them until the deadline at most. */
  public void tell(Consumer<ConnectionListener> message, Deadline deadline) {
    listeners.tell(message, deadline);
  }

  /** Work that runs under this thread's operation and deadline, on whichever thread. */
  public Runnable inCurrentScope(Runnable work) {
    Scope scope = new Scope(current(), deadline(), isPatient(), writeCheck());
    return context.apply(
        () -> {
          var unused =
              in(
                  scope,
                  () -> {
                    work.run();
                    return true;
                  });
        });
  }

  /** Starts work on another thread, under this thread's operation and deadline. */
  public <T> Future<T> start(Supplier<T> work) {
    AtomicReference<Optional<T>> result = new AtomicReference<>();
    Runnable task = inCurrentScope(() -> result.set(Optional.ofNullable(work.get())));
    try {
      return threads.submit(
          () -> {
            task.run();
            return requireNonNull(result.get(), "the context propagation did not run its task")
                .orElse(null);
          });
    } catch (RejectedExecutionException e) {
      throw closedException();
    }
  }

  /**
   * Starts work that mostly waits for a socket, with no deadline. It must handle its own failures.
   */
  public void startStream(Runnable work) {
    Runnable task = detached(Deadline.never(), () -> inCurrentScope(work));
    try {
      streamThreads.execute(task);
    } catch (RejectedExecutionException e) {
      throw closedException();
    }
  }

  /** Starts work that belongs to no caller: it brings its own scope, or needs none. */
  void execute(Runnable work) {
    try {
      threads.execute(work);
    } catch (RejectedExecutionException e) {
      throw closedException();
    }
  }

  /** Runs short steps of work that is waiting on no thread of its own. */
  public synchronized Scheduler scheduler() {
    if (scheduler == null) {
      scheduler = new Scheduler(this);
    }
    return scheduler;
  }

  /** The result of work on another thread, or whatever it threw. Does not cancel the work. */
  public <T> T await(String what, Future<T> future, Deadline deadline) {
    try {
      return future.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw Interrupts.cancelled(what, e);
    } catch (TimeoutException e) {
      throw new DeadlineException(what + ": no answer within " + deadline);
    } catch (ExecutionException e) {
      throw Failures.unchecked(what, e.getCause() == null ? e : e.getCause());
    }
  }

  /** Works on the items concurrently, as {@link FanOut} describes. */
  public <T, R> List<R> map(List<T> items, Function<T, R> work) {
    return new FanOut<>(items, work).run(this, parallelism);
  }

  /** As {@link #map}, for work with no result. */
  public <T> void forEach(List<T> items, Consumer<T> work) {
    var unused =
        map(
            items,
            item -> {
              work.accept(item);
              return item;
            });
  }

  /** Sleeps, unless the thread is interrupted or the connection closed. */
  public void pause(String what, Duration duration) {
    try {
      if (closed.await(duration.toNanos(), TimeUnit.NANOSECONDS)) {
        throw closedException();
      }
    } catch (InterruptedException e) {
      throw Interrupts.cancelled(what, e);
    }
  }

  /** Runs work in which a check comes before each attempt to write, and stops it by throwing. */
  public <T> T checkingWrites(Runnable check, Supplier<T> work) {
    return in(new Scope(current(), deadline(), isPatient(), check), work);
  }

  public Runnable writeCheck() {
    Scope scope = scopes.get();
    return scope == null ? () -> {} : scope.beforeWrite();
  }

  /** Throws if the connection is closed. */
  public void checkOpen() {
    if (isClosed()) {
      throw closedException();
    }
  }

  public boolean isClosed() {
    return closed.getCount() == 0;
  }

  public void close() {
    closed.countDown();
    threads.shutdownNow();
    streamThreads.shutdownNow();
    synchronized (this) {
      if (scheduler != null) {
        scheduler.close();
      }
    }
  }

  private <T> T announced(Operation operation, Supplier<T> work) {
    long start = System.nanoTime();
    T result;
    try {
      announce(listener -> listener.operationStarted(operation));
      result = in(new Scope(operation, deadline(), isPatient(), writeCheck()), work);
    } catch (RuntimeException | Error e) {
      Duration duration = since(start);
      try {
        announce(listener -> listener.operationEnded(operation, duration, e));
      } catch (RuntimeException second) {
        e.addSuppressed(second);
      }
      throw e;
    }
    Duration duration = since(start);
    announce(listener -> listener.operationEnded(operation, duration, null));
    return result;
  }

  private void announce(Consumer<ConnectionListener> message) {
    tell(message, deadline(LONGEST_ANNOUNCEMENT));
  }

  private <T> T in(Scope scope, Supplier<T> work) {
    Scope outer = scopes.get();
    scopes.set(scope);
    try {
      return work.get();
    } finally {
      if (outer == null) {
        scopes.remove();
      } else {
        scopes.set(outer);
      }
    }
  }

  private static Duration since(long startNanos) {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  private static CancelledException closedException() {
    return new CancelledException("the connection is closed");
  }

  private static ExecutorService virtualThreads() {
    try {
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      Class<?> type = Class.forName("java.lang.Thread$Builder");
      Object factory =
          type.getMethod("factory")
              .invoke(type.getMethod("name", String.class).invoke(builder, "kubedyn-stream"));
      return (ExecutorService)
          Executors.class
              .getMethod("newThreadPerTaskExecutor", ThreadFactory.class)
              .invoke(null, factory);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK lacks its virtual threads", e);
    }
  }

  static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "kubedyn-worker");
    thread.setDaemon(true);
    return thread;
  }
}
