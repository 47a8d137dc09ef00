package io.kubedyn.core.internal;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeException;

/**
 * Hands any Throwable on to the caller. Kotlin, Scala, Groovy and Lombok throw checked exceptions
 * through any lambda, so code that calls users' code must catch more than RuntimeException.
 */
public final class Failures {
  private Failures() {}

  /**
   * The exception to throw for a failure: itself if it is unchecked, else a {@link KubeException}
   * with it as the cause. An Error is thrown from here.
   */
  public static RuntimeException unchecked(String what, Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof InterruptedException) {
      return new CancelledException(what + ": interrupted", failure);
    }
    return failure instanceof RuntimeException unchecked
        ? unchecked
        : new KubeException(what + ": " + failure, failure);
  }
}
