package io.kubedyn.internal.retry;

import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Starts work over when someone else wrote its object first. */
public final class Races {
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(400);
  private static final int MOST_OTHER_FAILURES = 8;

  private Races() {}

  /** Whether someone else wrote or created the object first, so that reading it again will help. */
  public static boolean isLost(KubeException failure) {
    return failure instanceof ConflictException conflict
        && (conflict.isAlreadyExists()
            || (conflict.status().reason().equals("Conflict")
                && conflict.fieldsByManager().isEmpty()));
  }

  /** Repeats an attempt that reads and writes, for as long as one request may take. */
  public static <T> T retry(Connection connection, Supplier<T> attempt) {
    return retry(connection, failure -> false, failures -> attempt.get());
  }

  /**
   * As {@link #retry(Connection, Supplier)}, for a write that can find out whether it arrived.
   *
   * @param alsoAfter other failures, such as a lost answer, that are worth a few more attempts
   * @param attempt gets the failures so far
   */
  public static <T> T retry(
      Connection connection,
      Predicate<KubeException> alsoAfter,
      Function<List<KubeException>, T> attempt) {
    List<KubeException> failures = new ArrayList<>();
    Backoff backoff = new Backoff(LONGEST_PAUSE);
    Deadline deadline = null;
    for (int others = 0; ; ) {
      try {
        return attempt.apply(failures);
      } catch (KubeException e) {
        failures.add(e);
        if (isLost(e)) {
          deadline =
              deadline != null
                  ? deadline
                  : connection.operations().deadline(connection.transport().timeout());
          Duration pause = backoff.next();
          if (pause.compareTo(deadline.remaining()) >= 0) {
            throw e;
          }
          connection.operations().pause("write again", pause);
        } else if (!alsoAfter.test(e) || ++others == MOST_OTHER_FAILURES) {
          throw e;
        }
      }
    }
  }
}
