package io.kubedyn.sweep;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.Mailbox;
import io.kubedyn.core.internal.watch.ListWatch;
import io.kubedyn.core.internal.watch.WatchSink;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.sweep.internal.scope.WatchScope;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * A stream of events that lasts until it is closed. It begins with an {@code ADDED} for each object
 * that exists, and continues after an outage without missing the latest state of any object.
 *
 * <pre>{@code
 * try (Watch watch = kube.resources("pods").watch()) {
 *   for (WatchEvent event : watch) {
 *     System.out.println(event);
 *   }
 * }
 * }</pre>
 *
 * <p>Read from one thread only. Any thread may close the watch. If the reader is slow, the watch
 * stops reading from the server until there is room in its buffer.
 */
public final class Watch implements AutoCloseable, Iterable<WatchEvent> {
  private static final int BUFFERED_EVENTS = 256;
  private static final int BUFFERED_BYTES = 16 << 20;

  /** Empty marks the end. */
  private final Mailbox<Optional<WatchEvent>> events = new Mailbox<>(BUFFERED_BYTES);

  /** Guarded by this. */
  private final Set<ListWatch> streams = new HashSet<>();

  @Nullable private Future<?> supervisor;

  private final AtomicLong emitted = new AtomicLong();
  private final AtomicLong delivered = new AtomicLong();

  /** How many events the initial state took; the largest value until that is known. */
  private final AtomicLong initialEvents = new AtomicLong(Long.MAX_VALUE);

  private volatile boolean closed;
  @Nullable private volatile Throwable failure;

  /** Whether the reader has reached the failure. */
  private volatile boolean ended;

  private Watch() {}

  /**
   * Watches one type. A refusal that lasts ends the watch, and is thrown to its reader.
   *
   * @hidden
   */
  @Internal
  public static Watch ofOneType(
      Connection connection, String subject, String namespace, Supplier<ResourceClient> client) {
    Watch watch = new Watch();
    watch.start(
        connection,
        client,
        new WatchEventSource(subject, namespace, object -> true, watch::emit, watch::fail) {
          @Override
          public void listed(Stream<KubeObject> objects) {
            super.listed(objects);
            watch.endInitialState();
          }
        });
    return watch;
  }

  /**
   * Watches every type in a scope, as they come and go.
   *
   * @hidden
   */
  @Internal
  public static Watch ofAll(WatchScope scope) {
    Watch watch = new Watch();
    new AllKindsWatch(scope, watch).start();
    return watch;
  }

  /**
   * Waits for the next event. Sends no request itself: the watch reads from the server in the
   * background. An {@link Error} on one of the watch's threads is rethrown unchanged.
   *
   * @param timeout how long to wait
   * @return the event; empty if none arrives in time, or the watch is closed
   * @throws KubeException if the watch has failed permanently, or the thread is interrupted
   */
  public Optional<WatchEvent> next(Duration timeout) {
    Optional<Optional<WatchEvent>> next =
        closed || ended
            ? Optional.empty()
            : events.poll("watch", Deadline.after(timeout).remaining());
    Throwable failed = failure;
    if ((ended || (next.isPresent() && next.get().isEmpty())) && failed != null && !closed) {
      ended = true;
      throw Failures.unchecked("watch", failed);
    }
    next.flatMap(event -> event).ifPresent(event -> delivered.incrementAndGet());
    return next.flatMap(event -> event);
  }

  /**
   * Whether every object that existed when the watch began has been returned. For a watch on many
   * kinds, a kind that could not be read counts once its {@link WatchEvent.Type#GAP} has been
   * returned.
   *
   * <pre>{@code
   * while (!watch.hasSynced()) {
   *   watch.next(Duration.ofMillis(100)).ifPresent(this::remember);
   * }
   * }</pre>
   */
  public boolean hasSynced() {
    return delivered.get() >= initialEvents.get();
  }

  void endInitialState() {
    initialEvents.compareAndSet(Long.MAX_VALUE, emitted.get());
  }

  /**
   * Returns the events as a stream, which blocks for each event and fails as {@link #next} does.
   *
   * @return a stream that ends when the watch is closed. Closing it closes the watch.
   * @hidden
   */
  @Internal
  public Stream<WatchEvent> stream() {
    return Stream.generate(() -> next(Duration.ofDays(1)))
        .takeWhile(event -> event.isPresent() || !closed)
        .flatMap(Optional::stream)
        .onClose(this::close);
  }

  /** Blocks for each event, fails as {@link #next} does, and ends when the watch is closed. */
  @Override
  public Iterator<WatchEvent> iterator() {
    return stream().iterator();
  }

  /** Ends the events, and frees the streams and threads. */
  @Override
  public void close() {
    List<ListWatch> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(streams);
      streams.clear();
      if (supervisor != null) {
        supervisor.cancel(true);
      }
    }
    events.putLast(Optional.empty());
    open.forEach(ListWatch::cancel);
    open.forEach(ListWatch::close);
  }

  synchronized ListWatch start(
      Connection connection, Supplier<ResourceClient> client, WatchSink sink) {
    if (closed || failure != null) {
      throw new CancelledException("the watch is closed");
    }
    ListWatch stream = ListWatch.start(connection, client, sink);
    streams.add(stream);
    return stream;
  }

  synchronized void adopt(Future<?> supervisor) {
    this.supervisor = supervisor;
    if (failure != null) {
      supervisor.cancel(true);
    }
  }

  void stop(ListWatch stream) {
    stream.close();
    synchronized (this) {
      streams.remove(stream);
    }
  }

  void emit(WatchEvent event) {
    emitted.incrementAndGet();
    events.put(
        Optional.of(event),
        Math.max(
            BUFFERED_BYTES / BUFFERED_EVENTS, event.object().map(KubeObject::weight).orElse(0L)));
  }

  /** Ends the streams. The reader gets the events so far, and then the first failure. */
  synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
      events.putLast(Optional.empty());
      streams.forEach(ListWatch::cancel);
      if (supervisor != null) {
        supervisor.cancel(true);
      }
    }
  }
}
