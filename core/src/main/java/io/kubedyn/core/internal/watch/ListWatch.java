package io.kubedyn.core.internal.watch;

import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.ListerWatcher;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.rest.ResourceClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * The project's one list-then-watch loop, on a thread of its own until it is closed.
 *
 * <p>It resumes a broken stream where it left off, and lists again when that history is gone or may
 * have been replaced: a server whose etcd was restored accepts an old version without a word. It
 * outlasts outages and a kind that is not served. Where it may not watch it lists at intervals, and
 * where it may not list it gets.
 */
public final class ListWatch implements AutoCloseable {
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(2);

  /** A server that has just started refuses users until it has loaded their roles. */
  private static final Duration START_UP = Duration.ofSeconds(5);

  private final Operations operations;
  private final Supplier<ResourceClient> client;
  private final WatchSink sink;
  private final CountDownLatch ended = new CountDownLatch(1);

  // Guarded by this, so that a cancel reaches whatever the loop is blocked in.
  private boolean cancelled;
  @Nullable private Thread thread;
  @Nullable private ListerWatcher.Events open;

  // For the loop's thread alone.
  private final Backoff backoff = new Backoff(LONGEST_PAUSE);
  @Nullable private ListerWatcher target;
  private String version = "";
  private boolean mayList = true;
  private boolean mayWatch = true;
  private boolean troubled;

  /** Whether the server has accepted this step's watch request. */
  private boolean opened;

  /** Whether the sink kept this step from reading for so long that an outage could pass unseen. */
  private boolean heldBack;

  /** Whether to compare our version with the server's before resuming from it. */
  private boolean inDoubt;

  private Deadline startingUp = Deadline.after(Duration.ZERO);

  private ListWatch(Operations operations, Supplier<ResourceClient> client, WatchSink sink) {
    this.operations = operations;
    this.client = client;
    this.sink = sink;
  }

  /**
   * Starts the loop.
   *
   * @param client asked on the loop's thread, and again whenever its kind proves not to be served
   */
  public static ListWatch start(
      Connection connection, Supplier<ResourceClient> client, WatchSink sink) {
    Operations operations = connection.operations();
    ListWatch loop = new ListWatch(operations, client, sink);
    operations.startStream(loop::run);
    return loop;
  }

  /**
   * The later states of an object that is gone, up to its last, as far as the server still has
   * them. Takes a second at most if it does not find the end.
   */
  public static List<KubeObject> history(ResourceClient client, KubeObject known) {
    List<KubeObject> states = new ArrayList<>();
    if (known.resourceVersion().isEmpty()) {
      return states;
    }
    ListerWatcher target = client.selectingField("metadata.name", known.name()).listerWatcher();
    try (ListerWatcher.Events watch =
        target.watch(known.resourceVersion().get(), Duration.ofSeconds(1))) {
      for (var event = watch.next(); event.isPresent(); event = watch.next()) {
        KubeObject state = event.get().object();
        if (state != null && state.uid().equals(known.uid())) {
          states.add(state);
        }
        if (event.get().deleted()) {
          break;
        }
      }
    } catch (StatusException | UnavailableException | KindNotServedException e) {
      Interrupts.check("watch " + known); // Else the history is out of reach, which is an answer.
    }
    return states;
  }

  /** Asks the loop to end, without waiting for it. The sink is not told. */
  public synchronized void cancel() {
    cancelled = true;
    if (open != null) {
      open.cancel();
    }
    if (thread != null) {
      thread.interrupt();
    }
  }

  /** Ends the loop, and waits until it has let go of its stream and thread. */
  @Override
  public void close() {
    cancel();
    // An interrupted caller is the likeliest to be here, and must wait all the same.
    boolean interrupted = Thread.interrupted();
    try {
      ended.await(LONGEST_CLOSE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      attach(Thread.currentThread(), null);
      while (!isCancelled()) {
        if (!step()) {
          operations.pause("watch", backoff.next());
        }
      }
    } catch (Throwable e) {
      if (!isCancelled()) {
        sink.failed(e);
      }
    } finally {
      attach(null, null);
      ended.countDown();
    }
  }

  /** Lists if need be, then watches once. Returns whether to go on without a pause. */
  private boolean step() {
    opened = false;
    heldBack = false;
    try {
      if (target == null) {
        ResourceClient resolved = client.get();
        // Few retries, so that the sink soon hears of trouble; but one, to honour Retry-After.
        target = resolved.listerWatcher().withMaxRetries(1);
        mayWatch &= resolved.type().verbs().contains("watch");
      }
      if (inDoubt && !version.isEmpty() && mayBeRewound(target)) {
        version = "";
      }
      inDoubt = false;
      if (version.isEmpty()) {
        list(target);
      }
      if (mayList && mayWatch && !version.isEmpty()) {
        return watch(target);
      }
      version = "";
    } catch (KindNotServedException e) {
      target = null;
      version = "";
      report(e);
    } catch (UnavailableException | DeadlineException e) {
      startingUp = Deadline.after(START_UP);
      int code =
          e instanceof UnavailableException unavailable
              ? unavailable.status().map(ApiStatus::code).orElse(0)
              : 0;
      // After an outage, a restored etcd may have passed our version again, so no check would tell.
      // A 504 is "Too large resource version".
      if (code == 504 || heldBack || (!opened && code != 429)) {
        version = "";
      }
      inDoubt |= opened;
      report(e);
    } catch (StatusException e) {
      if (e.status().code() == 410) {
        version = "";
      } else if (e.status().code() == 500 || !startingUp.hasPassed()) {
        version = ""; // As after any outage.
        report(e);
      } else {
        throw e;
      }
    }
    return false;
  }

  /** Whether the server's version is behind ours, or cannot be compared with it. One small list. */
  private boolean mayBeRewound(ListerWatcher target) {
    String current = target.currentVersion();
    try {
      return Long.parseLong(current) < Long.parseLong(version);
    } catch (NumberFormatException opaque) {
      return !current.equals(version);
    }
  }

  private void list(ListerWatcher target) {
    sink.listing();
    if (mayList) {
      try {
        version = target.list(sink.keepsAll(), sink::listed);
      } catch (StatusException e) {
        if (!isNotAllowed(e) || sink.namesToPoll().isEmpty()) {
          throw e;
        }
        mayList = false;
      }
    }
    if (!mayList) {
      sink.listed(
          operations.map(sink.namesToPoll(), target::get).stream().flatMap(Optional::stream));
    }
    recover();
  }

  private boolean watch(ListerWatcher target) {
    Duration timeout = target.requestTimeout();
    Duration length =
        timeout.plusMillis(ThreadLocalRandom.current().nextLong(timeout.toMillis() + 1));
    // A stream that ends at once with nothing must not be reopened in a tight loop.
    Deadline respectable = Deadline.after(LONGEST_PAUSE);
    boolean brought = false;
    try (ListerWatcher.Events watch = target.watch(version, length)) {
      attach(Thread.currentThread(), watch);
      opened = true;
      recover();
      for (var next = watch.next(); next.isPresent() && !isCancelled(); next = watch.next()) {
        Deadline prompt = Deadline.after(LONGEST_PAUSE);
        deliver(next.get());
        heldBack |= prompt.hasPassed();
        brought = true;
        backoff.reset();
      }
    } catch (StatusException e) {
      if (!isNotAllowed(e) || !sink.mayPoll()) {
        throw e;
      }
      mayWatch = false;
    }
    // A watch from a future version brings nothing, not even a bookmark.
    inDoubt = heldBack || (!brought && respectable.hasPassed());
    return brought || respectable.hasPassed();
  }

  private void deliver(ListerWatcher.Event event) {
    KubeObject object = event.object();
    if (object != null && event.deleted()) {
      sink.deleted(object);
    } else if (object != null) {
      sink.changed(object);
    }
    version = event.resourceVersion();
  }

  private boolean isNotAllowed(StatusException refusal) {
    return (refusal.status().code() == 403 || refusal.status().code() == 405)
        && startingUp.hasPassed();
  }

  private void report(KubeException trouble) {
    operations.checkOpen();
    if (!isCancelled()) {
      troubled = true;
      sink.troubled(trouble);
    }
  }

  private void recover() {
    if (troubled) {
      troubled = false;
      sink.recovered();
    }
  }

  private synchronized void attach(@Nullable Thread thread, @Nullable ListerWatcher.Events open) {
    this.thread = thread;
    this.open = open;
    if (cancelled && open != null) {
      open.cancel();
    }
  }

  private synchronized boolean isCancelled() {
    return cancelled;
  }
}
