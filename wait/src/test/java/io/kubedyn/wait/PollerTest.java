package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.UnavailableException;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PollerTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Duration SHORT = Duration.ofMillis(500);
  private static final Verdict UP = Verdict.met("up");
  private static final Verdict STARTING = Verdict.pending("starting");

  private final Poller poller = Poller.of("the database").maxInterval(Duration.ofMillis(1));
  private final AtomicInteger calls = new AtomicInteger();
  private final CountDownLatch interrupted = new CountDownLatch(1);

  @Test
  void preparesOnceThenReportsEachChangeUntilMet() {
    Verdict warming = Verdict.pending("warming");
    Iterator<Verdict> answers = List.of(STARTING, STARTING, warming, UP).iterator();
    List<Object> events = new CopyOnWriteArrayList<>();
    Poller prepared = poller.preparing(() -> events.add("prepared")).onProgress(events::add);

    assertThat(prepared.await(answers::next, LONG)).isEqualTo(UP);
    assertThat(poller.await(() -> UP, LONG)).isEqualTo(UP);
    assertThat(events).containsExactly("prepared", STARTING, warming, UP);
  }

  @Test
  void aFailedVerdictEndsTheWait() {
    assertThatThrownBy(() -> poller.await(() -> Verdict.failed("disk full"), LONG))
        .isInstanceOf(WaitFailedException.class)
        .hasMessage("Stopped waiting for the database: disk full");
  }

  @Test
  void checkedAndUnavailableExceptionsArePendingAndCauseTheTimeout() {
    for (Exception e :
        List.of(new IOException("refused"), new UnavailableException("refused", null))) {
      assertThatThrownBy(() -> poller.await(() -> raise(e), SHORT))
          .isInstanceOf(WaitTimeoutException.class)
          .hasMessageContainingAll("after 500ms waiting for the database", "refused")
          .hasCause(e);
    }
  }

  @Test
  void anExceptionThatHasPassedIsNotTheCause() {
    Poller.Probe probe = () -> calls.getAndIncrement() == 0 ? raise(new IOException()) : STARTING;
    assertThatThrownBy(() -> poller.await(probe, SHORT))
        .hasMessageContaining("starting")
        .hasNoCause();
  }

  @Test
  void otherUncheckedExceptionsPropagate() {
    RuntimeException bug = new IllegalStateException("bug");
    assertThatThrownBy(() -> poller.await(() -> raise(bug), LONG)).isSameAs(bug);
    assertThatThrownBy(() -> poller.preparing(() -> raise(bug)).await(() -> UP, LONG))
        .isSameAs(bug);
  }

  @Test
  void aCheckedExceptionFromTheStepFailsTheWait() {
    IOException e = new IOException("no tunnel");
    assertThatThrownBy(() -> poller.preparing(() -> raise(e)).await(() -> UP, LONG))
        .isInstanceOf(WaitFailedException.class)
        .hasCause(e);
  }

  @Test
  void aBlockedStepIsInterruptedAtTheDeadline() throws Exception {
    assertThatThrownBy(() -> poller.preparing(this::block).await(() -> UP, SHORT))
        .isInstanceOf(WaitTimeoutException.class)
        .hasMessageEndingWith("the preparing step did not finish");
    interrupted.await();
  }

  @Test
  void theDeadlineHoldsForAProbeThatIgnoresInterrupts() throws Exception {
    CompletableFuture<Verdict> stuck = new CompletableFuture<>();
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    Poller.Probe probe = () -> thread.complete(Thread.currentThread()) ? STARTING : stuck.join();

    // JUnit's own threads are daemons, and the probe's thread would inherit that.
    FutureTask<Throwable> ending =
        new FutureTask<>(() -> catchThrowable(() -> poller.await(probe, SHORT)));
    Thread caller = new Thread(ending);
    caller.setDaemon(false);
    caller.start();

    assertThat(ending.get())
        .isInstanceOf(WaitTimeoutException.class)
        .hasMessageEndingWith("starting (a later probe did not answer)");
    assertThat(thread.get().isDaemon()).isTrue();
    stuck.complete(UP);
    thread.get().join();
  }

  @Test
  void anInterruptCancelsTheWaitAndTheProbe() throws Exception {
    Thread caller = Thread.currentThread();
    Poller.Probe probe =
        () -> {
          caller.interrupt();
          return block();
        };
    assertThatThrownBy(() -> poller.await(probe, LONG)).isInstanceOf(CancelledException.class);
    assertThat(Thread.interrupted()).isTrue();
    interrupted.await();
  }

  @Test
  void aZeroTimeoutProbesOnce() {
    assertThat(poller.await(() -> UP, Duration.ZERO)).isEqualTo(UP);
    assertThatThrownBy(
            () ->
                poller.await(
                    () -> Verdict.pending("try " + calls.incrementAndGet()), Duration.ZERO))
        .isInstanceOf(WaitTimeoutException.class)
        .hasMessage("Gave up waiting for the database after one probe: try 1");
  }

  @Test
  void aListenerThatThrowsDoesNotFailTheWait() {
    Poller observed =
        poller.onProgress(
            verdict -> {
              throw new IllegalStateException();
            });
    assertThat(observed.await(() -> UP, LONG)).isEqualTo(UP);
  }

  @Test
  void senselessDurationsAreRefused() {
    assertThatThrownBy(() -> poller.maxInterval(Duration.ZERO)).hasMessageContaining("maxInterval");
    assertThatThrownBy(() -> poller.await(() -> UP, SHORT.negated()))
        .hasMessageContaining("negative");
  }

  private static Verdict raise(Exception e) throws Exception {
    throw e;
  }

  private Verdict block() throws InterruptedException {
    try {
      return new SynchronousQueue<Verdict>().take();
    } finally {
      interrupted.countDown();
    }
  }
}
