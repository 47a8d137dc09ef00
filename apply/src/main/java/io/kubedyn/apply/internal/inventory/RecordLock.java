package io.kubedyn.apply.internal.inventory;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.retry.Races;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * Makes the runs on one bundle exclude each other, by an annotation on its record.
 *
 * <p>A run reads without the lock, and takes it before its first write, on condition that the
 * record is still as it was before those reads. The holder rewrites the annotation several times in
 * a lease. A run that sees it unchanged for a whole lease takes it over, so no clocks need agree.
 */
public final class RecordLock implements AutoCloseable {

  private static final Duration LONGEST_RELEASE = Duration.ofSeconds(3);

  private static final FieldPath ANNOTATION =
      FieldPath.of("metadata", "annotations", SetMarks.LOCK);

  /** Tells people who holds a lock. */
  private static final String PROCESS =
      "process "
          + ProcessHandle.current().pid()
          + " of "
          + System.getProperty("user.name")
          + Optional.ofNullable(System.getenv("HOSTNAME")).map(host -> " on " + host).orElse("");

  private enum State {
    FREE,
    /** A write that takes the lock was sent, and its answer is missing. */
    MAYBE_HELD,
    HELD,
    /** Another run wrote after this one had begun to read. */
    OUTDATED,
    LOST
  }

  private final KubeObject blank;
  private final String bundle;
  private final ResourceClient client;
  private final Connection connection;
  private final Operations operations;
  private final Duration lease;
  private final String holder;

  /** Guards the fields below, and is held while the record is written. */
  private final ReentrantLock mutex = new ReentrantLock(true);

  @Nullable private volatile KubeObject record;
  @Nullable private volatile Future<?> renewal;
  private long writes;

  /** How many writes have taken or renewed the lock. */
  private final AtomicLong confirmations = new AtomicLong();

  /** The threads to interrupt when the lock is lost. Guarded by itself. */
  private final Set<Thread> waiters = new HashSet<>();

  private volatile String successor = "";
  private volatile State state = State.FREE;
  private volatile Deadline trusted = Deadline.after(Duration.ZERO);

  /**
   * Runs with the same {@code holder} do not wait for each other.
   *
   * @param blank the record to create, if there is none
   * @param bundle names the bundle in messages
   */
  public RecordLock(
      KubeObject blank,
      String bundle,
      ResourceClient client,
      Connection connection,
      String holder,
      Duration lease) {
    this.connection = connection;
    this.lease = lease;
    this.blank = blank;
    this.bundle = bundle;
    this.client = client;
    this.operations = connection.operations();
    this.holder = holder;
  }

  public boolean isHeld() {
    return state == State.HELD;
  }

  /**
   * Reads the record until no other run holds the lock. It is later taken only if the record is
   * still as returned.
   *
   * @param read gives the record, after checking that it is this bundle's
   */
  public Optional<KubeObject> awaitFree(
      Supplier<Optional<KubeObject>> read, Consumer<String> waiting) {
    Backoff backoff = new Backoff(Duration.ofMillis(500));
    String last = "";
    Deadline expiry = Deadline.never();
    while (true) {
      boolean expired = expiry.hasPassed();
      long doubts = connection.transport().doubts();
      Optional<KubeObject> live = last.isEmpty() ? read.get() : operations.throughOutages(read);
      if (doubts != connection.transport().doubts()) {
        // The holder could not renew the lock during an outage.
        expired = false;
        expiry = Deadline.after(lease);
      }
      String entry = live.map(RecordLock::entryOf).orElse("");
      if (entry.isEmpty() || isOurs(entry) || (expired && entry.equals(last))) {
        exclusively(
            () -> {
              record = live.orElse(null);
              state = isHeld() ? State.HELD : State.FREE;
            });
        return live;
      }
      if (last.isEmpty()) {
        waiting.accept("waiting for " + holderOf(entry) + " on " + bundle);
      }
      if (!entry.equals(last)) {
        last = entry;
        expiry = Deadline.after(lease);
      }
      Duration pause = backoff.next();
      if (pause.multipliedBy(2).compareTo(operations.deadline().remaining()) >= 0) {
        throw new DeadlineException(
            holderOf(entry)
                + " holds the lock of "
                + bundle
                + ", and did not finish in time; try again later");
      }
      operations.pause("wait for the lock of " + bundle, pause);
    }
  }

  /**
   * Takes the lock, or confirms that it is still held.
   *
   * @throws OvertakenException if another run has written since {@link #awaitFree}
   * @throws ConflictException if the lock was lost
   */
  public void hold() {
    throwIfRenewalDied();
    if (!isHeld() || trusted.hasPassed()) {
      // Where writes are slower than the lease, one that ends after this call began has to do.
      long before = confirmations.get();
      exclusively(
          () -> {
            if (!isHeld() || confirmations.get() == before) {
              update(UnaryOperator.identity());
            }
          });
    }
  }

  /** Changes the record, and takes or renews the lock in the same write. Fails as {@link #hold}. */
  public KubeObject update(UnaryOperator<KubeObject> change) {
    exclusively(
        () -> {
          // The rest of a lease is the time that a write has to arrive.
          Deadline renewed = Deadline.after(lease.multipliedBy(3).dividedBy(5));
          write(
              base -> change.apply(base).with(ANNOTATION, holder + " " + ++writes + " " + PROCESS),
              false);
          trusted = renewed;
          confirmations.incrementAndGet();
          state = State.HELD;
          if (renewal == null) {
            renewal =
                operations.start(() -> operations.detached(Deadline.never(), this::keepRenewing));
          }
        });
    return requireNonNull(record);
  }

  /** Changes the record, and gives the lock up in the same write. Fails as {@link #hold} does. */
  public void release(UnaryOperator<KubeObject> change) {
    exclusively(
        () -> {
          write(base -> change.apply(base).without(ANNOTATION), true);
          state = State.OUTDATED;
        });
  }

  /** Throws as {@link #hold} does, unless the record shows that no other run has intervened. */
  public void check(Optional<KubeObject> live) {
    throwIfRenewalDied();
    exclusively(() -> checkAgainst(live.orElse(null)));
  }

  /** Runs a wait, which ends as {@link #hold} does if a renewal finds the lock lost. */
  public <T> T whileHeld(Supplier<T> wait) {
    synchronized (waiters) {
      throwIfLost();
      waiters.add(Thread.currentThread());
    }
    try {
      return wait.get();
    } finally {
      synchronized (waiters) {
        if (!waiters.remove(Thread.currentThread())) {
          var unused = Thread.interrupted();
          throwIfLost();
        }
      }
    }
  }

  /** Runs a last write that ends the record, and the lock with it. */
  public void end(Consumer<KubeObject> deleteRecord) {
    exclusively(
        () -> {
          hold();
          deleteRecord.accept(requireNonNull(record));
          state = State.OUTDATED;
        });
  }

  /** Gives the lock up if it can, also after an interrupt or a timeout. Otherwise it expires. */
  @Override
  public void close() {
    close(UnaryOperator.identity());
  }

  /** As {@link #close()}, with a last change to the record. */
  public void close(UnaryOperator<KubeObject> change) {
    boolean interrupted = Thread.interrupted();
    try {
      var unused =
          operations.detached(
              Deadline.after(LONGEST_RELEASE),
              () -> {
                if (state == State.HELD || state == State.MAYBE_HELD) {
                  release(change);
                }
                return state;
              });
    } catch (KubeException | OvertakenException e) {
      Callbacks.log().debug("The lock of {} is left to expire: {}", bundle, e.getMessage());
    } finally {
      state = State.LOST;
      Optional.ofNullable(renewal).ifPresent(running -> running.cancel(true));
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void write(UnaryOperator<KubeObject> change, boolean releasing) {
    var unused =
        Races.retry(
            connection,
            failure ->
                failure instanceof UnavailableException
                    || (failure instanceof NotFoundException && record != null),
            failures -> {
              if (!failures.isEmpty()) {
                KubeObject live = client.get(blank.name()).orElse(null);
                if (releasing
                    && failures.stream().anyMatch(UnavailableException.class::isInstance)
                    && (live == null || !isOurs(entryOf(live)))) {
                  return state; // Only the answer was lost.
                }
                checkAgainst(live);
                record = live;
              }
              throwIfGivenUp();
              send(change);
              return state;
            });
  }

  private void send(UnaryOperator<KubeObject> change) {
    KubeObject base = record;
    try {
      record =
          base == null
              ? client.create(change.apply(blank))
              : Edits.write(client, base, change.apply(base));
    } catch (UnavailableException | CancelledException | DeadlineException e) {
      state = state == State.FREE ? State.MAYBE_HELD : state;
      throw e;
    }
  }

  private void checkAgainst(@Nullable KubeObject live) {
    boolean ours = state != State.FREE && live != null && isOurs(entryOf(live));
    if (!ours && (isHeld() || !versionOf(live).equals(versionOf(record)))) {
      successor = live == null ? "" : entryOf(live);
      state = isHeld() || state == State.LOST ? State.LOST : State.OUTDATED;
    }
    throwIfGivenUp();
  }

  private void throwIfGivenUp() {
    if (state == State.OUTDATED) {
      throw new OvertakenException(bundle);
    }
    throwIfLost();
  }

  private void throwIfLost() {
    if (state == State.LOST) {
      throw ConflictException.refused(
          "this run has lost the lock of "
              + bundle
              + (successor.isEmpty() ? "" : " to " + holderOf(successor))
              + ", and has stopped writing; run it again");
    }
  }

  private void throwIfRenewalDied() {
    Future<?> running = renewal;
    if (running != null && running.isDone() && isHeld()) {
      var unused = operations.await("renew the lock of " + bundle, running, operations.deadline());
    }
  }

  /**
   * A slow write is not cut short, and the next one follows at once. A renewal is then always under
   * way before a waiting run's write to take the lock over, and so that write conflicts.
   */
  private boolean keepRenewing() {
    Duration interval = lease.dividedBy(5);
    Deadline next = Deadline.after(interval);
    while (isHeld()) {
      operations.pause("renew the lock of " + bundle, next.remaining());
      next = Deadline.after(interval);
      try {
        exclusively(
            () -> {
              if (isHeld()) {
                update(UnaryOperator.identity());
              }
            });
      } catch (KubeException e) {
        // The run's next write renews the lock itself if it has to, and reports any failure.
      }
    }
    synchronized (waiters) {
      if (state == State.LOST) {
        waiters.forEach(Thread::interrupt);
        waiters.clear();
      }
    }
    return true;
  }

  /** An entry has an id, a count, and usually a description. */
  private static String holderOf(String entry) {
    String[] parts = entry.split(" ", 3);
    return "another run (" + Printable.line(parts.length == 3 ? parts[2] : parts[0]) + ")";
  }

  private void exclusively(Runnable work) {
    try {
      if (!mutex.tryLock(operations.deadline().remainingNanos(), TimeUnit.NANOSECONDS)) {
        throw new DeadlineException("no time was left to write the record of " + bundle);
      }
    } catch (InterruptedException e) {
      throw Interrupts.cancelled("write the record of " + bundle, e);
    }
    try {
      work.run();
    } finally {
      mutex.unlock();
    }
  }

  private boolean isOurs(String entry) {
    return entry.startsWith(holder + " ");
  }

  public static String entryOf(KubeObject record) {
    return record.annotations().getOrDefault(SetMarks.LOCK, "");
  }

  private static Optional<String> versionOf(@Nullable KubeObject object) {
    return Optional.ofNullable(object).flatMap(KubeObject::resourceVersion);
  }
}
