package io.kubedyn.core.internal.http;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Where requests leave word that a group's kinds have changed, so that a mapper stops trusting its
 * cache. The mapper asks, so nothing here keeps a mapper alive.
 */
public final class StaleTypes {
  private final AtomicLong clock = new AtomicLong();
  private final Map<String, Long> markedAt = new ConcurrentHashMap<>();

  /** Notes that a type in this group proved not to be served, or that its CRD was written. */
  public void mark(String group) {
    markedAt.merge(group, clock.incrementAndGet(), Math::max);
  }

  /** A stamp to take before reading discovery. It rises with every mark of any group. */
  public long stamp() {
    return clock.get();
  }

  public boolean markedSince(String group, long stamp) {
    return markedAt.getOrDefault(group, 0L) > stamp;
  }
}
