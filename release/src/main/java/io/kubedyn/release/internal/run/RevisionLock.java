package io.kubedyn.release.internal.run;

import io.kubedyn.apply.internal.inventory.OvertakenException;
import io.kubedyn.apply.internal.inventory.RecordLock;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.internal.retry.Races;
import io.kubedyn.release.internal.record.History;
import io.kubedyn.release.internal.record.RecordStore;
import io.kubedyn.release.internal.record.ReleaseName;
import io.kubedyn.release.internal.record.ReleaseRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * One run's hold on a release. A pending record is the lock, for Helm too. Ours also renew an
 * annotation on it, so that the next run can tell whether they are alive. For one use.
 */
final class RevisionLock implements AutoCloseable {
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

  private final Connection connection;
  private final ReleaseName release;
  private final ResourceClient client;
  private final Duration lease;
  private final String holder = UUID.randomUUID().toString();
  private final Lock checking = new ReentrantLock();
  @Nullable private volatile RecordLock lock;
  private volatile int revision;
  private volatile Deadline checked = Deadline.after(Duration.ZERO);
  private volatile boolean overtaken;
  private String cause = "it was stopped";

  RevisionLock(Connection connection, ReleaseName release, Duration lease) {
    this.connection = connection;
    this.release = release;
    this.client = RecordStore.secrets(connection).inNamespace(release.namespace());
    this.lease = lease;
  }

  /**
   * Reads the history once no other run is at work. A pending record whose holder is gone is marked
   * as failed.
   *
   * @param abandonedAfter how long a record of Helm's must have been pending, since Helm gives no
   *     sign of life
   */
  History awaitTurn(Duration abandonedAfter, Consumer<String> waiting) {
    while (true) {
      History history = RecordStore.history(connection, release);
      ReleaseRecord pending = history.latest().filter(ReleaseRecord::isPending).orElse(null);
      if (pending == null) {
        return history;
      }
      if (RecordLock.entryOf(pending.secret()).isEmpty()
          && ageOf(pending).compareTo(abandonedAfter) < 0) {
        throw ConflictException.refused(
            "Helm holds "
                + release
                + ": revision "
                + pending.revision()
                + " has been "
                + pending.status()
                + " for "
                + Durations.format(ageOf(pending))
                + "; try again later, or if that run is dead, use abandonedAfter()");
      }
      try (RecordLock other = lockOn(pending)) {
        if (other
            .awaitFree(() -> client.get(pending.secret().name()), waiting)
            .filter(
                live ->
                    !RecordLock.entryOf(live).isEmpty()
                        || live.resourceVersion().equals(pending.secret().resourceVersion()))
            .isPresent()) {
          other.release(
              secret -> ReleaseRecord.read(secret).failed("its process is gone").secret());
        }
      } catch (OvertakenException e) {
        // Its holder is alive after all, or another run was faster.
      }
    }
  }

  /** Stores a new pending record, on condition that the history is still as it was read. */
  void begin(History history, ReleaseRecord pending) {
    RecordLock mine = take(pending);
    try {
      mine.update(UnaryOperator.identity());
    } catch (OvertakenException e) {
      throw overtaken();
    } catch (NotFoundException e) {
      throw new NotFoundException(
          "cannot record " + release + ": " + e.status().message() + "; create its namespace first",
          e.status());
    }
    if (history
        .latest()
        .filter(latest -> !versionOf(latest.revision()).equals(latest.secret().resourceVersion()))
        .isPresent()) {
      mine.end(unused -> client.delete(pending.secret().name()));
      throw overtaken();
    }
  }

  /** Marks the latest record as uninstalling, on the same condition. */
  void beginUninstall(ReleaseRecord latest) {
    RecordLock mine = take(latest);
    try {
      var unused = mine.awaitFree(() -> Optional.of(latest.secret()), why -> {});
      mine.update(
          secret ->
              latest.status().equals(ReleaseRecord.UNINSTALLED)
                  ? secret
                  : ReleaseRecord.read(secret)
                      .with(ReleaseRecord.UNINSTALLING, "Deletion in progress")
                      .secret());
    } catch (OvertakenException e) {
      throw overtaken();
    }
    if (versionOf(revision + 1).isPresent()) {
      mine.release(
          secret ->
              ReleaseRecord.read(secret).with(latest.status(), latest.description()).secret());
      throw overtaken();
    }
  }

  /** Whether a pending record has been stored, or may have been. */
  boolean hasBegun() {
    return lock != null && !overtaken;
  }

  /**
   * Whether another run came between, before this one had changed anything. It can then start
   * again.
   */
  boolean wasOvertaken() {
    return overtaken;
  }

  /**
   * Throws unless this run holds the release. Helm's rollback heeds no pending record, so it also
   * looks for a newer one.
   */
  void hold() {
    held().hold();
    // One check serves all the writes that wait for it.
    checking.lock();
    try {
      if (checked.hasPassed()) {
        checkNoNewerRevision();
      }
    } finally {
      checking.unlock();
    }
  }

  void checkNoNewerRevision() {
    if (lock != null && versionOf(revision + 1).isPresent()) {
      throw ConflictException.refused(
          "someone else has begun revision "
              + (revision + 1)
              + " of "
              + release
              + ", so this run has stopped");
    }
    checked = Deadline.after(CHECK_INTERVAL);
  }

  <T> T whileHeld(Supplier<T> wait) {
    RecordLock mine = lock;
    return mine == null ? wait.get() : mine.whileHeld(wait);
  }

  /** The pending record changes last, so that a run which dies before that has not succeeded. */
  void succeed(History before) {
    checkNoNewerRevision();
    before.records().stream()
        .filter(record -> record.status().equals(ReleaseRecord.DEPLOYED))
        .forEach(
            record ->
                Races.retry(
                    connection,
                    UnavailableException.class::isInstance,
                    failures ->
                        Edits.untilWritten(
                            connection,
                            client.beforeEachWrite(this::hold),
                            record.secret().name(),
                            secret -> {
                              ReleaseRecord old = ReleaseRecord.read(secret);
                              return old.with(ReleaseRecord.SUPERSEDED, old.description()).secret();
                            })));
    held()
        .release(
            secret -> {
              ReleaseRecord record = ReleaseRecord.read(secret);
              return record
                  .with(
                      ReleaseRecord.DEPLOYED,
                      switch (record.status()) {
                        case "pending-install" -> "Install complete";
                        case "pending-upgrade" -> "Upgrade complete";
                        default -> record.description();
                      })
                  .secret();
            });
    trim(before.surplus(false));
  }

  /**
   * Records that all hooks have run, and the members are gone. A dry run holds no lock, and records
   * nothing.
   */
  void markUninstalled() {
    Optional.ofNullable(lock)
        .ifPresent(
            mine ->
                mine.update(
                    secret ->
                        ReleaseRecord.read(secret)
                            .with(ReleaseRecord.UNINSTALLED, "Uninstallation complete")
                            .secret()));
  }

  /** The latest record goes last, since it is what lets a later call go on. */
  void deleteAll(History history) {
    history.records().stream()
        .filter(record -> record.revision() != revision)
        .forEach(this::delete);
    held().end(unused -> delete(history.requireLatest()));
  }

  /**
   * Marks the pending record as failed, also after an interrupt. If that fails too, the next run
   * does it.
   */
  void fail(History before, KubeException failure) {
    cause = String.valueOf(failure.getMessage());
    close();
    trim(before.surplus(true));
  }

  @Override
  public void close() {
    Optional.ofNullable(lock)
        .ifPresent(mine -> mine.close(secret -> ReleaseRecord.read(secret).failed(cause).secret()));
  }

  /** Says that the run must start again. */
  ConflictException overtaken() {
    overtaken = true;
    return ConflictException.refused(
        "another run has changed " + release + " meanwhile; try again");
  }

  private void trim(List<ReleaseRecord> surplus) {
    try {
      surplus.forEach(this::delete);
    } catch (KubeException e) {
      Callbacks.log()
          .debug("Old records of {} are left for the next run: {}", release, e.getMessage());
    }
  }

  private void delete(ReleaseRecord record) {
    var unused = ConditionalDelete.byUid(client, record.secret(), DeleteOptions.defaults());
  }

  private RecordLock take(ReleaseRecord record) {
    RecordLock mine = lockOn(record);
    revision = record.revision();
    checked = Deadline.after(CHECK_INTERVAL);
    lock = mine;
    return mine;
  }

  /** A run that expected to write nothing has found a change after all. */
  private RecordLock held() {
    RecordLock mine = lock;
    if (mine == null) {
      throw overtaken();
    }
    return mine;
  }

  private RecordLock lockOn(ReleaseRecord record) {
    return new RecordLock(record.secret(), release.toString(), client, connection, holder, lease);
  }

  private Optional<String> versionOf(int number) {
    return client
        .metadataOnly()
        .get(release.recordName(number))
        .flatMap(KubeObject::resourceVersion);
  }

  private static Duration ageOf(ReleaseRecord record) {
    long changed =
        Stream.of("createdAt", "modifiedAt")
            .map(label -> record.secret().labels().getOrDefault(label, ""))
            .filter(seconds -> seconds.matches("\\d{1,12}"))
            .mapToLong(Long::parseLong)
            .max()
            .orElseGet(
                () ->
                    Instant.parse(
                            record.secret().string("metadata.creationTimestamp").orElseThrow())
                        .getEpochSecond());
    return Duration.ofSeconds(Math.max(0, Instant.now().getEpochSecond() - changed));
  }
}
