package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Durations;
import java.time.Duration;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/**
 * Waits for what has no watch, such as an HTTP endpoint or a database. It needs no cluster.
 *
 * <pre>{@code
 * Poller.of("the orders database")
 *     .preparing(database::start)
 *     .await(
 *         () -> database.isPrimary() ? Verdict.met("primary") : Verdict.pending("a replica"),
 *         Duration.ofMinutes(1));
 * }</pre>
 *
 * <p>A poller is immutable, and may be shared and used again.
 */
public final class Poller {
  /** Work to do once, before the first probe. */
  @FunctionalInterface
  public interface Step {
    void run() throws Exception;
  }

  /** Checks the subject once. */
  @FunctionalInterface
  public interface Probe {
    /** A checked exception or an {@link UnavailableException} counts as pending. */
    Verdict check() throws Exception;
  }

  private final String subject;
  private final Step step;
  private final Duration maxInterval;
  @Nullable private final Consumer<Verdict> listener;

  private Poller(
      String subject, Step step, Duration maxInterval, @Nullable Consumer<Verdict> listener) {
    this.subject = requireNonNull(subject, "subject");
    this.step = requireNonNull(step, "step");
    this.maxInterval = Durations.positive("maxInterval", maxInterval);
    this.listener = listener;
  }

  /**
   * Creates a poller.
   *
   * @param subject what is waited for, such as "the orders database"; it appears in error messages
   */
  public static Poller of(String subject) {
    return new Poller(subject, () -> {}, Duration.ofSeconds(1), null);
  }

  /** Runs the step once in each wait, under the same deadline. Replaces an earlier step. */
  @CheckReturnValue
  public Poller preparing(Step step) {
    return new Poller(subject, step, maxInterval, listener);
  }

  /** The longest pause between probes, 1 s by default. Pauses double from 50 ms. */
  @CheckReturnValue
  public Poller maxInterval(Duration maxInterval) {
    return new Poller(subject, step, maxInterval, listener);
  }

  /**
   * Reports the first verdict, and each change of it, to a listener. The listener runs on a thread
   * of its own, and the wait waits for it until its deadline. A RuntimeException is logged, and any
   * other Throwable fails the wait.
   */
  @CheckReturnValue
  public Poller onProgress(Consumer<Verdict> listener) {
    return new Poller(subject, step, maxInterval, requireNonNull(listener, "listener"));
  }

  /**
   * Calls the probe repeatedly until its verdict is met. The poller itself sends no requests.
   *
   * <p>The step and the probe run on a daemon thread, which is interrupted when the wait ends, so
   * the deadline holds even if they block. Their unchecked exceptions propagate, except for a
   * probe's {@link UnavailableException}.
   *
   * <table>
   * <caption>Event and result</caption>
   * <tr><th>Event</th><th>Result</th></tr>
   * <tr><td>the probe says met</td><td>{@code await} returns that verdict</td></tr>
   * <tr><td>the probe says failed</td><td>{@code WaitFailedException} with the reason</td></tr>
   * <tr><td>the probe throws a checked exception or {@code UnavailableException}</td><td>pending, with the exception as the reason</td></tr>
   * <tr><td>the step throws a checked exception</td><td>{@code WaitFailedException} with it as the cause; the step is not repeated</td></tr>
   * <tr><td>either throws anything else</td><td>it propagates</td></tr>
   * <tr><td>time runs out</td><td>{@code WaitTimeoutException} with the last reason and, if that was an exception, with it as the cause</td></tr>
   * <tr><td>the waiting thread is interrupted</td><td>{@code CancelledException}; the thread's flag stays set</td></tr>
   * </table>
   *
   * <p>The step and the probes run in turn on one daemon thread, which is interrupted when the wait
   * ends. So the deadline holds even if they block, but they do not see the caller's thread-locals.
   * Code that ignores interrupts, such as a read from a plain socket, keeps that thread until it
   * returns: give it a timeout of its own.
   *
   * <p>A zero timeout runs the step and probes once, and allows the two 10 s together.
   *
   * @param probe checks the subject once
   * @param timeout the limit for the whole wait. Zero probes once, and gives the step and that
   *     probe 10 s together.
   * @return the verdict that was met
   * @throws WaitTimeoutException if time runs out. It has the last reason, and the probe's
   *     exception, if any, as its cause.
   * @throws WaitFailedException on a failed verdict, or a checked exception from the step
   * @throws CancelledException if the calling thread is interrupted
   */
  public Verdict await(Probe probe, Duration timeout) {
    requireNonNull(probe, "probe");
    try (PollRun run = new PollRun(subject, timeout)) {
      run.prepare(step);
      return run.poll(probe, new Backoff(maxInterval), listener);
    }
  }
}
