package io.kubedyn.core.internal;

import io.kubedyn.core.KubeObject;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The reads of one collection that a list-then-watch loop is made of. */
public interface ListerWatcher {
  /** A watch's event. A bookmark has only a version. */
  record Event(String resourceVersion, @Nullable KubeObject object, boolean deleted) {}

  /** One open watch request. */
  interface Events extends AutoCloseable {
    /** The next event, or empty at the end. An error event is thrown, as the refusal it holds. */
    Optional<Event> next();

    /** Unblocks the reader, from any thread. */
    void cancel();

    @Override
    void close();
  }

  ListerWatcher withMaxRetries(int retries);

  Duration requestTimeout();

  /**
   * Gives the objects to the reader, and returns the list's version.
   *
   * @param kept whether the reader keeps them all, so that the limit on whole lists applies
   */
  String list(boolean kept, Consumer<Stream<KubeObject>> reader);

  /** The server's version now, at the cost of one small list. */
  String currentVersion();

  Optional<KubeObject> get(String name);

  /** Opens a watch that the server is to end after {@code length}. */
  Events watch(String resourceVersion, Duration length);
}
