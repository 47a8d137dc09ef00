package io.kubedyn.core.internal;

import io.kubedyn.core.CancelledException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A queue from many threads to one. Senders wait while it is full, which bounds its memory. */
public final class Mailbox<T> {
  private record Letter<T>(T content, int weight) {}

  private final BlockingQueue<Letter<T>> letters = new LinkedBlockingQueue<>();
  private final Semaphore room;
  private final int capacity;

  /** {@code capacity} is in bytes. */
  public Mailbox(int capacity) {
    this.capacity = capacity;
    this.room = new Semaphore(capacity, true);
  }

  /**
   * Waits for room, or until the box is empty if the content is larger than it. Throws {@link
   * CancelledException} on an interrupt.
   */
  public void put(T content, long bytes) {
    int weight = (int) Math.min(bytes, capacity);
    try {
      room.acquire(weight);
    } catch (InterruptedException e) {
      throw Interrupts.cancelled("watch", e);
    }
    letters.add(new Letter<>(content, weight));
  }

  /** Never waits: for a sender's last word, which must arrive even if it has been interrupted. */
  public void putLast(T content) {
    letters.add(new Letter<>(content, 0));
  }

  /** The next content, or empty if none comes in time. */
  public Optional<T> poll(String what, Duration patience) {
    try {
      Letter<T> letter = letters.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
      if (letter != null) {
        room.release(letter.weight());
      }
      return Optional.ofNullable(letter).map(Letter::content);
    } catch (InterruptedException e) {
      throw Interrupts.cancelled(what, e);
    }
  }
}
