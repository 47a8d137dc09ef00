package io.kubedyn.operator;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Handle;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.ReconcileCache;
import io.kubedyn.wait.readiness.Readiness;
import io.kubernetes.client.extended.workqueue.DefaultRateLimitingQueue;
import io.kubernetes.client.extended.workqueue.RateLimitingQueue;
import io.kubernetes.client.extended.workqueue.ratelimiter.ItemExponentialFailureRateLimiter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/**
 * A running operator: it watches owners and their components, and makes a pass over an owner
 * whenever one of them changes.
 *
 * <pre>{@code
 * try (Operator operator = Operator.on(kube.cluster())
 *     .reconciling(WEBSITE, site -> components(site))
 *     .leaderElection("shop", "websites")
 *     .start()) {
 *   operator.awaitTermination();
 * }
 * }</pre>
 *
 * <p>An owner has one pass at a time. A pass that fails is retried after 200 ms, and then after
 * pauses that double up to five minutes. Only one operator may reconcile an owner, since each would
 * remove the other's components.
 */
public final class Operator implements AutoCloseable {
  private record Key(int controller, ObjectRef owner) {}

  private final Operations operations;
  private final List<ControlLoop<?>> loops = new CopyOnWriteArrayList<>();
  private final ExecutorService delays =
      Executors.newSingleThreadExecutor(task -> daemon(task, "kubedyn-delays"));
  private final RateLimitingQueue<Key> queue =
      new DefaultRateLimitingQueue<>(
          delays,
          new ItemExponentialFailureRateLimiter<>(Duration.ofMillis(200), Duration.ofMinutes(5)));
  private final List<Thread> workers;
  private final CountDownLatch terminated = new CountDownLatch(1);
  @Nullable private volatile Election election;
  @Nullable private volatile KubeException failure;
  private volatile boolean stopping;

  private Operator(Fields fields) {
    this.operations = fields.cluster.connection().operations();
    this.workers =
        IntStream.range(0, fields.workers)
            .mapToObj(i -> daemon(this::work, "kubedyn-worker-" + i))
            .toList();
  }

  /** Begins the settings of an operator. Sends nothing. */
  public static Builder on(Cluster cluster) {
    return new Builder(new Fields(requireNonNull(cluster, "cluster")));
  }

  /**
   * For a probe: whether it runs, its watches of the owners are up to date, and some process holds
   * the Lease. A standby is healthy. Sends nothing.
   */
  public boolean isHealthy() {
    Election running = election;
    return !stopping
        && !operations.isClosed()
        && loops.stream().allMatch(ControlLoop::isCurrent)
        && (running == null || running.isWorking());
  }

  /**
   * Blocks until the operator is closed.
   *
   * @throws KubeException if it ended by itself, because it lost the Lease or its connection was
   *     closed. Let the process exit, so that it is restarted.
   * @throws CancelledException if the thread is interrupted
   */
  public void awaitTermination() {
    try {
      while (!terminated.await(1, TimeUnit.SECONDS)) {
        if (operations.isClosed()) {
          abort(new KubeException("the operator's connection was closed"));
        }
      }
    } catch (InterruptedException e) {
      throw Interrupts.cancelled("wait for the operator", e);
    }
    KubeException cause = failure;
    if (cause != null) {
      throw cause;
    }
  }

  /**
   * Lets the running passes finish, and then gives up the Lease. If the thread is interrupted
   * meanwhile, so are the passes.
   */
  @Override
  public void close() {
    stop();
    boolean interrupted = false;
    for (Thread worker : workers) {
      try {
        if (!worker.equals(Thread.currentThread())) {
          worker.join();
        }
      } catch (InterruptedException e) {
        interrupted = true;
        workers.forEach(Thread::interrupt);
      }
    }
    release();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void start(Fields fields) {
    // An owner may be another's component, and is not ready before its first pass says so.
    Readiness readiness = Readiness.standard();
    for (Controller<?> controller : fields.controllers) {
      if (ControlLoop.writesStatus(fields.cluster, controller.fields.kind)) {
        readiness = readiness.requiringStatus(controller.fields.kind.groupKind());
      }
    }
    for (Controller<?> controller : fields.controllers) {
      int index = loops.size();
      loops.add(
          new ControlLoop<>(
              fields.cluster,
              controller,
              readiness,
              fields.scope,
              owner -> queue.add(new Key(index, owner))));
    }
    ObjectRef lease = fields.lease;
    if (lease == null) {
      startWorkers();
    } else {
      Election standing =
          new Election(
              fields.cluster,
              lease,
              this::startWorkers,
              () -> abort(new KubeException("the operator has lost " + lease)));
      election = standing;
      standing.start();
    }
  }

  private synchronized void startWorkers() {
    if (!stopping) {
      workers.forEach(Thread::start);
    }
  }

  /** Returns whether it was running. */
  private synchronized boolean stop() {
    boolean wasRunning = !stopping;
    stopping = true;
    queue.shutDown();
    return wasRunning;
  }

  private void abort(KubeException cause) {
    if (stop()) {
      failure = cause;
      workers.forEach(Thread::interrupt);
      release();
    }
  }

  private synchronized void release() {
    if (terminated.getCount() > 0) {
      loops.forEach(ControlLoop::close);
      delays.shutdownNow();
      Optional.ofNullable(election).ifPresent(Election::close);
      terminated.countDown();
    }
  }

  private void work() {
    try {
      for (Key key = queue.get(); key != null && !stopping; key = queue.get()) {
        try {
          pass(key);
        } finally {
          // The user's code may have set the flag, and this worker must go on.
          Thread.interrupted();
          queue.done(key);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void pass(Key key) {
    try {
      Optional<Duration> next =
          operations.checkingWrites(
              () -> Optional.ofNullable(election).ifPresent(Election::checkHeld),
              () ->
                  operations.run(
                      "pass",
                      key.owner().toString(),
                      () -> loops.get(key.controller()).pass(key.owner())));
      queue.forget(key);
      next.ifPresent(delay -> queue.addAfter(key, delay));
    } catch (Throwable thrown) {
      if (operations.isClosed()) {
        abort(new KubeException("the operator's connection was closed"));
      } else if (!stopping) {
        Callbacks.log().warn("The pass over {} failed, and will be retried", key.owner(), thrown);

        queue.addRateLimited(key);
      }
    }
  }

  private static Thread daemon(Runnable task, String name) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  private static final class Fields extends Settings<Fields> {
    final Cluster cluster;
    List<Controller<?>> controllers = List.of();
    UnaryOperator<ReconcileCache.Builder> scope = UnaryOperator.identity();
    int workers = 10;
    @Nullable ObjectRef lease;

    Fields(Cluster cluster) {
      this.cluster = cluster;
    }
  }

  /** The settings of an operator. Each method returns a new builder. */
  public static final class Builder implements Handle {
    private final Fields fields;

    private Builder(Fields fields) {
      this.fields = fields;
    }

    /** Adds a kind of owner. Short for {@code reconciling(Controller.of(kind, components))}. */
    @CheckReturnValue
    public Builder reconciling(
        GroupVersionKind kind, Function<KubeObject, List<Component>> components) {
      return reconciling(Controller.of(kind, components));
    }

    /**
     * Adds a kind of owner.
     *
     * @throws InvalidInputException if the kind has a controller already
     */
    @CheckReturnValue
    public Builder reconciling(Controller<?> controller) {
      String kind = controller.fields.kind.groupKind();
      if (fields.controllers.stream()
          .anyMatch(other -> other.fields.kind.groupKind().equals(kind))) {
        throw new InvalidInputException(
            kind + " has a controller already; return all its components from one");
      }
      return with(f -> f.controllers = Settings.plus(f.controllers, controller));
    }

    /**
     * Watches this namespace, as well as any that was named before. The default is the
     * connection's.
     */
    @CheckReturnValue
    public Builder inNamespace(String namespace) {
      UnaryOperator<ReconcileCache.Builder> earlier = fields.scope;
      return with(f -> f.scope = cache -> earlier.apply(cache).inNamespace(namespace));
    }

    /** Watches the whole cluster. */
    @CheckReturnValue
    public Builder inAllNamespaces() {
      return with(f -> f.scope = ReconcileCache.Builder::inAllNamespaces);
    }

    /** Sets how many passes may run at once; 10 by default. */
    @CheckReturnValue
    public Builder workers(int count) {
      if (count < 1) {
        throw new IllegalArgumentException("count must be positive, but is " + count);
      }
      return with(f -> f.workers = count);
    }

    /**
     * Makes passes only while this process holds a Lease. A standby takes over within 5 s if the
     * leader is closed, and within 20 s if it dies. A leader that has not renewed the Lease for 10
     * s sends no more writes.
     */
    @CheckReturnValue
    public Builder leaderElection(String namespace, String name) {
      return with(
          f ->
              f.lease =
                  ObjectRef.of(
                      GroupVersionKind.of("coordination.k8s.io/v1", "Lease"),
                      Names.checkPathSegment("namespace", namespace),
                      Names.checkPathSegment("name", name)));
    }

    /**
     * Lists the owners, and goes on in the background.
     *
     * @return the operator, which the caller must close
     * @throws KubeException if there is no controller, a kind is not served, or the owners or the
     *     Lease may not be read
     */
    public Operator start() {
      if (fields.controllers.isEmpty()) {
        throw new InvalidInputException("the operator has nothing to do; call reconciling()");
      }
      Operator operator = new Operator(fields);
      try {
        operator.start(fields);
        return operator;
      } catch (RuntimeException e) {
        operator.close();
        throw e;
      }
    }

    private Builder with(Consumer<Fields> change) {
      return new Builder(fields.with(change));
    }
  }
}
