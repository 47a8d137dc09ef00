package io.kubedyn.core.internal;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls observers, whose faults must not fail the work that they observe. */
public final class Callbacks {
  private Callbacks() {}

  public static void safely(Runnable callback) {
    try {
      callback.run();
    } catch (RuntimeException e) {
      log().warn("A listener threw; carrying on", e);
    }
  }

  /** Looked up on use, so that a program with nothing to log never starts SLF4J. */
  public static Logger log() {
    return LoggerFactory.getLogger("io.kubedyn");
  }
}
