package io.kubedyn.core.internal;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls listeners. */
public final class Callbacks {
  private Callbacks() {}

  /**
   * Logs a RuntimeException, and throws any other Throwable as {@link Failures} does. A failure
   * that has been wrapped once is not swallowed by an enclosing call.
   */
  public static void safely(Runnable callback) {
    try {
      callback.run();
    } catch (Throwable e) {
      if (!(e instanceof RuntimeException) || Failures.wrapsChecked(e)) {
        throw Failures.unchecked("a listener threw", e);
      }
      log().warn("A listener threw; carrying on", e);
    }
  }

  /** Looked up on use, so that a program with nothing to log never starts SLF4J. */
  public static Logger log() {
    return LoggerFactory.getLogger("io.kubedyn");
  }
}
