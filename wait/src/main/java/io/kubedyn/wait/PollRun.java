package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.ListenerThread;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** One wait of a {@link Poller}: its deadline, and the thread that runs the user's code. */
final class PollRun implements AutoCloseable {
  /** A zero timeout asks for one answer, which takes time but must not take for ever. */
  private static final Duration SINGLE_PROBE_LIMIT = Duration.ofSeconds(10);

  private record Answer(Verdict verdict, @Nullable Throwable cause) {}

  private final String waiting;
  private final boolean once;
  private final Deadline deadline;
  private final ExecutorService worker;
  private final ListenerThread listenerThread = ListenerThread.of("the progress listener");

  PollRun(String subject, Duration timeout) {
    this.waiting = "waiting for " + subject;
    this.once = timeout.isZero();
    this.deadline = Deadline.after(once ? SINGLE_PROBE_LIMIT : timeout);
    this.worker =
        Executors.newSingleThreadExecutor(
            task -> {
              Thread thread = new Thread(task, "kubedyn-poller");
              thread.setDaemon(true);
              return thread;
            });
  }

  void prepare(Poller.Step step) {
    try {
      call(Executors.callable(() -> run(step)));
    } catch (TimeoutException e) {
      throw timedOut("the preparing step did not finish", null);
    }
  }

  Verdict poll(Poller.Probe probe, Backoff backoff, @Nullable Consumer<Verdict> listener) {
    Answer last = null;
    do {
      Answer answer = ask(probe, last);
      Verdict verdict = answer.verdict();
      if (listener != null && (last == null || !verdict.equals(last.verdict()))) {
        listenerThread.call(() -> listener.accept(verdict), deadline);
      }
      if (verdict.isMet()) {
        return verdict;
      }
      if (verdict.isFailed()) {
        throw failed(verdict.reason(), null);
      }
      if (once) {
        throw new WaitTimeoutException(
            "Gave up " + waiting + " after one probe: " + verdict.reason(), answer.cause());
      }
      last = answer;
      pause(backoff.next());
    } while (!deadline.hasPassed());
    throw timedOut(last.verdict().reason(), last.cause());
  }

  /** Does not wait for the thread, since code that ignores interrupts would break the deadline. */
  @Override
  public void close() {
    worker.shutdownNow();
    listenerThread.interrupt();
    listenerThread.close();
  }

  private Answer ask(Poller.Probe probe, @Nullable Answer last) {
    try {
      return call(() -> check(probe));
    } catch (TimeoutException e) {
      throw last == null
          ? timedOut("the probe did not answer", null)
          : timedOut(last.verdict().reason() + " (a later probe did not answer)", last.cause());
    }
  }

  private void run(Poller.Step step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw failed("the preparing step threw " + e, e);
    }
  }

  private static Answer check(Poller.Probe probe) {
    try {
      return new Answer(requireNonNull(probe.check(), "the probe returned no verdict"), null);
    } catch (UnavailableException e) {
      return new Answer(Verdict.pending(String.valueOf(e.getMessage())), e);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      return new Answer(Verdict.pending(e.toString()), e);
    }
  }

  private <T> T call(Callable<T> task) throws TimeoutException {
    Interrupts.check(waiting);
    try {
      return worker.submit(task).get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw Interrupts.cancelled(waiting, e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw failed(String.valueOf(e.getCause()), e.getCause());
    }
  }

  private void pause(Duration pause) {
    try {
      TimeUnit.NANOSECONDS.sleep(deadline.cap(pause).toNanos());
    } catch (InterruptedException e) {
      throw Interrupts.cancelled(waiting, e);
    }
  }

  private WaitTimeoutException timedOut(String reason, @Nullable Throwable cause) {
    return new WaitTimeoutException(
        "Timed out after " + deadline + " " + waiting + ": " + reason, cause);
  }

  private WaitFailedException failed(String reason, @Nullable Throwable cause) {
    return new WaitFailedException("Stopped " + waiting + ": " + reason, cause);
  }
}
