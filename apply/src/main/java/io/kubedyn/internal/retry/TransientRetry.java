package io.kubedyn.internal.retry;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.internal.edit.Edits;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Retries work that meets an obstacle which may pass. Objects behind the same obstacle share one
 * allowance, so that a hundred of them do not wait a hundred times as long.
 */
public final class TransientRetry {
  public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  /** What the server says when something that a controller or a pod provides is not there yet. */
  private static final Pattern PASSING =
      Pattern.compile(
          "failed calling webhook \"[^\"]*\"|conversion webhook for \\S+|serviceaccount \"default\" not found|status unknown for quota: [\\w.-]+");

  private final Operations operations;
  private final Duration patience;
  private final Duration requestTimeout;
  private final Consumer<String> waiting;
  private final Map<String, Deadline> allowances = new ConcurrentHashMap<>();

  public TransientRetry(Connection connection, Duration patience, Consumer<String> waiting) {
    this.operations = connection.operations();
    this.requestTimeout = connection.transport().timeout();
    this.patience = patience;
    this.waiting = waiting;
  }

  /** Names the obstacle behind a failure, if it is one that any object may meet. */
  public static Optional<String> commonObstacle(KubeException failure) {
    Matcher obstacle = PASSING.matcher(String.valueOf(failure.getMessage()));
    return obstacle.find() ? Optional.of(obstacle.group()) : Optional.empty();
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
    Deadline races = null;
    Set<String> met = new HashSet<>();
    while (true) {
      try {
        T result = work.get();
        met.forEach(allowances::remove);
        return result;
      } catch (KubeException e) {
        boolean lostRace = e instanceof ConflictException conflict && Edits.isLostRace(conflict);
        String obstacle = lostRace ? "conflict" : obstacleOf.apply(e).orElseThrow(() -> e);
        races = lostRace && races == null ? operations.deadline(requestTimeout) : races;
        Deadline allowance =
            lostRace
                ? requireNonNull(races)
                : allowances.computeIfAbsent(obstacle, o -> operations.deadline(patience));
        Duration pause = backoff.next();
        if (pause.compareTo(allowance.remaining()) >= 0) {
          throw e;
        }
        if (!lostRace && met.add(obstacle)) {
          waiting.accept("waiting up to " + allowance + ": " + e.getMessage());
        }
        operations.pause(obstacle, pause);
      }
    }
  }
}
