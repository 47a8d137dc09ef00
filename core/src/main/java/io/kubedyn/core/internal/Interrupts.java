package io.kubedyn.core.internal;

import io.kubedyn.core.CancelledException;
import javax.annotation.Nullable;

/** Turns an interrupt into the library's exception. */
public final class Interrupts {
  private Interrupts() {}

  /** The exception to throw. Sets the thread's flag again, for the callers further up. */
  public static CancelledException cancelled(String what, @Nullable InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new CancelledException(what + ": interrupted", cause);
  }

  public static void check(String what) {
    if (Thread.currentThread().isInterrupted()) {
      throw cancelled(what, null);
    }
  }
}
