package io.kubedyn.core.internal.watch;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * One user's share of a {@link SharedStream}: a read that is newer than the subscription, and then
 * the events after that read. They queue here, so that the stream never waits for a user. If the
 * queue fills, events are dropped and another read takes their place.
 */
public final class Subscription {
  private static final long MOST_BYTES = 8 << 20;

  private enum State {
    NEEDS_READ,
    READING,
    LIVE,
    OVERFLOWED,
    CLOSED
  }

  private record Item(Consumer<WatchSink> delivery, long bytes) {}

  private record Event(KubeObject object, boolean deleted, long bytes) {}

  final GroupVersionKind gvk;
  final String namespace;

  /** Null for all that the stream brings. */
  @Nullable final Set<String> names;

  private final SharedStreams streams;
  private final Runnable wake;
  private final Set<String> settled = ConcurrentHashMap.newKeySet(1);
  @Nullable volatile SharedStream stream;

  // Guarded by this.
  private final Queue<Item> queue = new ArrayDeque<>(2);
  private final List<Event> duringRead = new ArrayList<>(0);
  private long bytes;
  private State state = State.NEEDS_READ;
  private int reads;

  /**
   * The version of the last read, by name; empty where the stream itself goes on from that read.
   */
  private UnaryOperator<String> readAt = name -> "";

  Subscription(
      SharedStreams streams,
      GroupVersionKind gvk,
      String namespace,
      @Nullable Set<String> names,
      Runnable wake) {
    this.streams = streams;
    this.gvk = gvk;
    this.namespace = namespace;
    this.names = names;
    this.wake = wake;
  }

  /** Hands the next item to the sink, on this thread. Returns false if there was none. */
  public boolean deliverNext(WatchSink sink) {
    Item item;
    synchronized (this) {
      item = queue.poll();
      if (item != null) {
        bytes -= item.bytes();
      } else if (state == State.OVERFLOWED) {
        state = State.NEEDS_READ;
      } else {
        return false;
      }
    }
    if (item == null) {
      sink.listing();
      requireNonNull(stream).catchUp(this);
      return false;
    }
    item.delivery().accept(sink);
    return true;
  }

  /** Says that a name needs no more reads. */
  public void settle(String name) {
    settled.add(name);
  }

  /**
   * Leaves the stream, and returns it if it ends with that. It then needs a moment to let go of its
   * thread.
   */
  public Optional<ListWatch> close() {
    synchronized (this) {
      state = State.CLOSED;
      queue.clear();
      duringRead.clear();
    }
    return streams.leave(this);
  }

  Stream<String> openNames() {
    return names == null ? Stream.empty() : names.stream().filter(name -> !settled.contains(name));
  }

  boolean isIn(KubeObject object) {
    return names == null || object.namespace().map(namespace::equals).orElse(true);
  }

  synchronized boolean isClosed() {
    return state == State.CLOSED;
  }

  synchronized boolean isLive() {
    return state == State.LIVE;
  }

  /** Returns the number of the read that begins now. A later one overrides it. */
  synchronized int beginRead() {
    if (state != State.CLOSED && state != State.OVERFLOWED) {
      state = State.READING;
    }
    duringRead.forEach(event -> bytes -= event.bytes());
    duringRead.clear();
    return ++reads;
  }

  synchronized boolean needsRead() {
    return state == State.NEEDS_READ;
  }

  /** Takes back a read that brought nothing. */
  synchronized void abandonRead(int read) {
    if (read == reads && state == State.READING) {
      state = State.NEEDS_READ;
    }
  }

  void endRead(int read, List<KubeObject> objects, UnaryOperator<String> versions) {
    long weight = objects.stream().mapToLong(KubeObject::weight).sum();
    change(
        () -> {
          if (read == reads && state == State.READING) {
            state = State.LIVE;
            readAt = versions;
            List<Event> held = List.copyOf(duringRead);
            held.forEach(event -> bytes -= event.bytes());
            duringRead.clear();
            // The user keeps what was read, so it counts only if it piles up.
            add(sink -> sink.listed(objects.stream()), queue.isEmpty() ? 0 : weight);
            held.forEach(this::accept);
          }
        });
  }

  void event(KubeObject object, boolean deleted, long weight) {
    change(() -> accept(new Event(object, deleted, weight)));
  }

  void tell(Consumer<WatchSink> news) {
    change(() -> add(news, 1024));
  }

  void fail(Throwable failure) {
    change(() -> queue.add(new Item(sink -> sink.failed(failure), 0)));
  }

  private void accept(Event event) {
    if (state == State.READING) {
      duringRead.add(event);
      bytes += event.bytes();
      if (bytes > MOST_BYTES) {
        beginRead();
        state = State.OVERFLOWED;
      }
    } else if (state == State.LIVE) {
      String read = readAt.apply(event.object().name());
      String version = event.object().resourceVersion().orElse("");
      if (!read.isEmpty() && !(Versions.isOrdered(read) && Versions.isOrdered(version))) {
        state = State.OVERFLOWED; // It may be older than the read, so it only calls for another.
      } else if (read.isEmpty() || Versions.isNewer(version, read)) {
        add(
            sink -> {
              if (event.deleted()) {
                sink.deleted(event.object());
              } else {
                sink.changed(event.object());
              }
            },
            event.bytes());
      }
    }
  }

  private void add(Consumer<WatchSink> delivery, long weight) {
    if (bytes + weight > MOST_BYTES && !queue.isEmpty()) {
      state = State.OVERFLOWED;
    } else {
      queue.add(new Item(delivery, weight));
      bytes += weight;
    }
  }

  /** Wakes the user outside the lock, if there was nothing for them before. */
  private void change(Runnable change) {
    boolean wakes;
    synchronized (this) {
      if (state == State.CLOSED) {
        return;
      }
      boolean idle = queue.isEmpty() && state != State.OVERFLOWED;
      change.run();
      wakes = idle && (!queue.isEmpty() || state == State.OVERFLOWED);
    }
    if (wakes) {
      wake.run();
    }
  }
}
