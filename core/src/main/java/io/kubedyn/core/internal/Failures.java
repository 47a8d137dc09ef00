package io.kubedyn.core.internal;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeException;
import java.util.function.Supplier;

/**
 * Hands any Throwable on to the caller. Kotlin, Scala, Groovy and Lombok throw checked exceptions
 * through any lambda, so code that calls users' code must catch more than RuntimeException.
 */
public final class Failures {
  private static final class CheckedFailure extends KubeException {
    private static final long serialVersionUID = 1L;

    CheckedFailure(String what, Throwable cause) {
      super(what + ": " + cause, cause);
    }
  }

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
        : new CheckedFailure(what, failure);
  }

  /** Runs work on this thread, and throws its failure as {@link #unchecked} gives it. */
  public static <T> T call(String what, Supplier<T> work) {
    try {
      return work.get();
    } catch (Throwable e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw unchecked(what, e);
    }
  }

  /** Whether code has failed and not the cluster, so that it must not be reported as a gap. */
  public static boolean isFromCode(Throwable failure) {
    return !(failure instanceof KubeException) || failure instanceof CheckedFailure;
  }

  static boolean wrapsChecked(Throwable failure) {
    return failure instanceof CheckedFailure
        || (failure instanceof CancelledException
            && failure.getCause() instanceof InterruptedException
            && !Thread.currentThread().isInterrupted());
  }
}
