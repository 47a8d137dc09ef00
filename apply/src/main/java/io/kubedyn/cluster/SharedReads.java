package io.kubedyn.cluster;

import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.watch.SharedRead;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Lets concurrent calls that need the same fresh read share it. Nothing is kept once they have it.
 */
final class SharedReads {
  private static final class Entry {
    final SharedRead<Object> read;
    int users;

    Entry(SharedRead<Object> read) {
      this.read = read;
    }
  }

  /** Each request of a read has a timeout of its own, and the read ends with its last user. */
  private static final Duration UNLIMITED = Duration.ofDays(1);

  private final Connection connection;
  private final Map<Object, Entry> entries = new HashMap<>();

  SharedReads(Connection connection) {
    this.connection = connection;
  }

  /** The result of a read for this key that began after this call. */
  <T> T fresh(Object key, String what, Class<T> type, Supplier<T> read) {
    long now = System.nanoTime() - 1;
    Entry entry;
    synchronized (this) {
      entry =
          entries.computeIfAbsent(
              key, unused -> new Entry(new SharedRead<>(connection, what, UNLIMITED, read::get)));
      entry.users++;
    }
    try {
      return type.cast(entry.read.after(now).value());
    } finally {
      synchronized (this) {
        if (--entry.users == 0) {
          entries.remove(key);
          entry.read.cancel();
        }
      }
    }
  }
}
