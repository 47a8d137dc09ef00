package io.kubedyn.core.internal;

import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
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

  /** A failure of the same type and status with another message. */
  public static KubeException reworded(KubeException failure, String message) {
    KubeException copy;
    if (failure instanceof StatusException refusal) {
      ApiStatus status = refusal.status();
      copy =
          failure instanceof ForbiddenException
              ? new ForbiddenException(message, status)
              : failure instanceof NotFoundException
                  ? new NotFoundException(message, status)
                  : failure instanceof ConflictException
                      ? new ConflictException(message, status)
                      : new StatusException(message, status);
    } else if (failure instanceof UnavailableException outage) {
      copy =
          outage
              .status()
              .map(status -> new UnavailableException(status, message))
              .orElseGet(() -> new UnavailableException(message, failure));
    } else if (failure instanceof KindNotServedException) {
      copy = new KindNotServedException(message, failure);
    } else {
      copy =
          failure instanceof DeadlineException
              ? new DeadlineException(message, failure)
              : new KubeException(message, failure);
    }
    return copy;
  }
}
