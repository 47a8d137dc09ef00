package io.kubedyn.internal.retry;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.text.ServerMessages;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Retries work that meets an obstacle which may pass. Objects behind the same obstacle share one
 * allowance, so that a hundred of them do not wait a hundred times as long.
 */
public final class TransientRetry {
  public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  private final Operations operations;
  private final Duration patience;
  private final Connection connection;
  private final Consumer<String> waiting;
  private final Map<String, Deadline> allowances = new ConcurrentHashMap<>();

  public TransientRetry(Connection connection, Duration patience, Consumer<String> waiting) {
    this.operations = connection.operations();
    this.connection = connection;
    this.patience = patience;
    this.waiting = waiting;
  }

  /** Names the obstacle behind a failure, if it is one that any object may meet. */
  public static Optional<String> commonObstacle(KubeException failure) {
    return ServerMessages.obstacle(String.valueOf(failure.getMessage()));
  }

  /** Forgets how long the obstacles have been waited for. */
  public void renew() {
    allowances.clear();
  }

  /**
   * Runs the work until it succeeds, fails for another reason, or the allowance is used up. Work
   * that lost a race for its object starts over, for as long as one request may take.
   */
  public <T> T retry(Supplier<T> work, Function<KubeException, Optional<String>> obstacleOf) {
    Backoff backoff = new Backoff(LONGEST_PAUSE);

    Set<String> met = new HashSet<>();
    while (true) {
      try {
        T result = Races.retry(connection, work);
        met.forEach(allowances::remove);
        return result;
      } catch (KubeException e) {
        String obstacle = obstacleOf.apply(e).orElseThrow(() -> e);
        Deadline allowance =
            allowances.computeIfAbsent(obstacle, o -> operations.deadline(patience));
        Duration pause = backoff.next();
        if (pause.compareTo(allowance.remaining()) >= 0) {
          throw e;
        }
        if (met.add(obstacle)) {
          waiting.accept("waiting up to " + allowance + ": " + e.getMessage());
        }
        operations.pause(obstacle, pause);
      }
    }
  }
}
