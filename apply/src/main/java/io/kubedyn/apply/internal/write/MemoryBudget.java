package io.kubedyn.apply.internal.write;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Interrupts;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * An object takes many times its size in memory while it is read or written, so large ones take
 * turns.
 */
public final class MemoryBudget {
  private static final int BYTES_AT_ONCE = 5 << 20;

  private final Semaphore room = new Semaphore(BYTES_AT_ONCE);

  public <T> T spend(KubeObject object, Supplier<T> work) {
    int bytes = (int) Math.min(object.weight(), BYTES_AT_ONCE);
    try {
      room.acquire(bytes);
    } catch (InterruptedException e) {
      throw Interrupts.cancelled("apply " + object.ref(), e);
    }
    try {
      return work.get();
    } finally {
      room.release(bytes);
    }
  }
}
