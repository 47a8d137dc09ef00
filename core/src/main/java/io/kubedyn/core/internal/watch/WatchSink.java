package io.kubedyn.core.internal.watch;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes what a {@link ListWatch} sees, on its thread. A method that blocks holds the stream back.
 */
public interface WatchSink {
  /**
   * A list is about to be sent. What it brings is newer than this moment, and until then events may
   * be missed.
   */
  default void listing() {}

  /**
   * All that exists now, read as it is consumed. Comes first, and again after any break in history.
   */
  void listed(Stream<KubeObject> objects);

  void changed(KubeObject object);

  /** An object was deleted, or no longer matches the selector. */
  void deleted(KubeObject lastState);

  /** Reading fails for now, and is being retried. */
  void troubled(KubeException trouble);

  /** Reading works again, and nothing was missed. */
  void recovered();

  /** Reading has failed for good, with any Throwable. Must not block. */
  void failed(Throwable failure);

  /** The names to get one by one if listing is not allowed; empty if that would not do. */
  default List<String> namesToPoll() {
    return List.of();
  }

  /** Whether lists at intervals will do if watching is not allowed. */
  default boolean mayPoll() {
    return true;
  }

  /** Whether it holds on to all that is listed, so that the limit on whole lists applies. */
  default boolean keepsAll() {
    return false;
  }
}
