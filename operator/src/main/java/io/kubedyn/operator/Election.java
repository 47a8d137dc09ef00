package io.kubedyn.operator;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Deadline;
import io.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.kubernetes.client.extended.leaderelection.LeaderElectionRecord;
import io.kubernetes.client.extended.leaderelection.LeaderElector;
import io.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Predicate;

/** Runs the official client's leader election, and tells whether this process may write. */
final class Election implements AutoCloseable {
  private static final Duration LEASE = Duration.ofSeconds(15);
  private static final Duration RENEWAL = Duration.ofSeconds(10);
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final ObjectRef lease;
  private final LeaderElector elector;
  private final Thread thread;
  private volatile Deadline heldUntil = Deadline.after(Duration.ZERO);
  private volatile Deadline expectedBy = Deadline.after(LEASE);

  /** Throws if the Lease may not be read. {@code lost} is also called on {@link #close}. */
  Election(Cluster cluster, ObjectRef lease, Runnable won, Runnable lost) {
    this.lease = lease;
    var unused = cluster.client(lease).get(lease.name());
    ApiClient client =
        cluster.connection().apiClient().setReadTimeout((int) RENEWAL.dividedBy(2).toMillis());
    this.elector =
        new LeaderElector(
            new LeaderElectionConfig(
                new TimedLock(lease.namespace().orElseThrow(), lease.name(), client),
                LEASE,
                RENEWAL,
                RETRY),
            failure ->
                Callbacks.log().warn("The election for {} failed: {}", lease, failure.toString()));
    this.thread = new Thread(() -> elector.run(won, lost), "kubedyn-election");
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  /** The elector learns of a loss only later, and after a long pause of the process, much later. */
  void checkHeld() {
    if (heldUntil.hasPassed()) {
      throw new CancelledException("this process does not hold " + lease, null);
    }
  }

  /** Whether the Lease is held, by this process or by another. */
  boolean isWorking() {
    return !expectedBy.hasPassed();
  }

  /** Gives up the Lease. */
  @Override
  public void close() {
    if (!thread.equals(Thread.currentThread())) {
      thread.interrupt();
    }
    boolean interrupted = Thread.interrupted();
    elector.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Notes how long each renewal holds. */
  private final class TimedLock extends LeaseLock {
    TimedLock(String namespace, String name, ApiClient client) {
      super(namespace, name, UUID.randomUUID().toString(), client);
    }

    @Override
    public LeaderElectionRecord get() throws ApiException {
      LeaderElectionRecord record = super.get();
      if (!identity().equals(record.getHolderIdentity())) {
        heldUntil = Deadline.after(Duration.ZERO);
        if (record.getHolderIdentity() != null && !record.getHolderIdentity().isEmpty()) {
          expectedBy = Deadline.after(LEASE);
        }
      }
      return record;
    }

    @Override
    public boolean create(LeaderElectionRecord record) {
      return timed(record, super::create);
    }

    @Override
    public boolean update(LeaderElectionRecord record) {
      return timed(record, super::update);
    }

    private boolean timed(LeaderElectionRecord record, Predicate<LeaderElectionRecord> write) {
      Deadline until =
          Deadline.after(identity().equals(record.getHolderIdentity()) ? RENEWAL : Duration.ZERO);
      boolean written = write.test(record);
      if (written) {
        heldUntil = until;
        expectedBy = Deadline.after(LEASE);
      }
      return written;
    }
  }
}
