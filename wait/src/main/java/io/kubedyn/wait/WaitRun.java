package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.ListenerThread;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Scheduler;
import io.kubedyn.core.internal.watch.ListWatch;
import io.kubedyn.core.internal.watch.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * One wait: its subscriptions, its deadline, and its ending. It advances in steps, on the caller's
 * thread or on the scheduler's, so that users' code never runs on a stream's.
 */
final class WaitRun {
  /** How often verdicts are renewed without an event, for conditions that look at the clock. */
  private static final Duration TICK = Duration.ofSeconds(1);

  private static final int OBJECTS_IN_MESSAGE = 20;

  final WaitSettings settings;
  final String subject;
  private final Operations operations;
  private final Deadline deadline;
  private final boolean looksOnce;
  private final Set<Tracked> objects = new LinkedHashSet<>();
  private final Map<Feed, Subscription> followed = new LinkedHashMap<>();
  private final Set<Feed> unsatisfied = new LinkedHashSet<>();
  private final Queue<Subscription> subscriptions = new ConcurrentLinkedQueue<>();
  private final Queue<Feed> woken = new ConcurrentLinkedQueue<>();
  @Nullable private final ListenerThread listenerThread;
  private Deadline tick = Deadline.after(TICK);
  private boolean listenerOverdue;
  private int met;
  private boolean failed;

  WaitRun(WaitSettings settings, String subject, Duration timeout) {
    this.settings = settings;
    this.operations = settings.connection.operations();
    this.subject = subject;
    this.looksOnce = timeout.isZero();
    this.deadline =
        operations.deadline(looksOnce ? settings.connection.transport().timeout() : timeout);
    this.listenerThread =
        settings.listener == null ? null : ListenerThread.of("the progress listener");
  }

  /** Waits on this thread. */
  WaitReport until(List<Feed> feeds) {
    return operations.run(
        "wait",
        subject,
        () -> {
          Semaphore news = new Semaphore(0);
          try {
            subscribe(feeds, news::release);
            while (!advance()) {
              var unused =
                  news.tryAcquire(deadline.earlier(tick).remainingNanos(), TimeUnit.NANOSECONDS);
              news.drainPermits();
            }
          } catch (InterruptedException e) {
            throw Interrupts.cancelled("wait for " + subject, e);
          } finally {
            List<ListWatch> ending = release();
            // After a success they end in the background, so that the answer is not held up.
            if (!isMet()) {
              ending.forEach(ListWatch::close);
            }
          }
          return conclude();
        });
  }

  /**
   * Waits on no thread. The result is made here, since a future derived from this one could not
   * cancel it.
   */
  <T> CompletableFuture<T> start(List<Feed> feeds, Function<WaitReport, T> result) {
    CompletableFuture<T> future = new CompletableFuture<>();
    AtomicReference<Scheduler.Job> job = new AtomicReference<>();
    AtomicReference<Future<?>> timer = new AtomicReference<>(future);
    job.set(
        operations
            .scheduler()
            .job(
                () -> {
                  Scheduler.Job self = requireNonNull(job.get());
                  if (timer.compareAndSet(future, CompletableFuture.completedFuture(null))) {
                    subscribe(feeds, self::wake);
                  }
                  requireNonNull(timer.get()).cancel(false);
                  if (future.isDone()) {
                    release();
                  } else if (advance()) {
                    release();
                    future.complete(result.apply(conclude()));
                  } else {
                    timer.set(self.wakeAfter(deadline.earlier(tick).remaining()));
                  }
                },
                future::completeExceptionally));
    // A step may be subscribing just now, so another one releases what this misses.
    var unused =
        future.whenComplete(
            (value, failure) -> {
              release();
              requireNonNull(job.get()).wake();
            });
    requireNonNull(job.get()).wake();
    return future;
  }

  Tracked track(Tracked object) {
    objects.add(object);
    return object;
  }

  void forget(Tracked object) {
    objects.remove(object);
    met -= object.verdict().isMet() ? 1 : 0;
  }

  /** Whether the wait can no longer succeed. */
  boolean isLost() {
    return failed || deadline.hasPassed();
  }

  /** Makes a change to an object, and takes note if its verdict is a new one. */
  void update(Tracked object, Runnable change) {
    Verdict before = object.verdict();
    withinDeadline(change);
    Verdict after = object.verdict();
    if (!after.equals(before)) {
      met += (after.isMet() ? 1 : 0) - (before.isMet() ? 1 : 0);
      failed |= after.isFailed();
      tell(object);
    }
  }

  /** Judging can read from the cluster. If time runs out meanwhile, the last verdict stands. */
  private void withinDeadline(Runnable change) {
    try {
      var unused =
          operations.within(
              deadline,
              () -> {
                change.run();
                return true;
              });
    } catch (DeadlineException e) {
      if (!deadline.hasPassed()) {
        throw e;
      }
    }
  }

  private void tell(Tracked object) {
    Consumer<WaitEvent> listener = settings.listener;
    if (listener == null || listenerThread == null || listenerOverdue) {
      return;
    }
    WaitEvent event = new WaitEvent(object.observation(null), met, objects.size());
    if (!listenerThread.call(operations.inCurrentScope(() -> listener.accept(event)), deadline)) {
      listenerOverdue = true;
      listenerThread.interrupt();
    }
  }

  private void subscribe(List<Feed> feeds, Runnable wake) {
    for (Feed feed : feeds) {
      Subscription subscription =
          feed.subscribe(
              () -> {
                woken.add(feed);
                wake.run();
              });
      subscriptions.add(subscription);
      followed.put(feed, subscription);
      unsatisfied.add(feed);
    }
  }

  /** Leaves the streams, from any thread. Returns those that end with that. */
  private List<ListWatch> release() {
    if (listenerThread != null) {
      listenerThread.close();
    }
    return Stream.generate(subscriptions::poll)
        .takeWhile(Objects::nonNull)
        .flatMap(subscription -> subscription.close().stream())
        .toList();
  }

  /**
   * Takes in all that has arrived, since a later event may take back an earlier one. Returns
   * whether the wait is over.
   */
  private boolean advance() {
    for (Feed feed = woken.poll(); feed != null && !isLost(); feed = woken.poll()) {
      while (!isLost() && followed.containsKey(feed) && deliverNext(feed)) {
        Interrupts.check("wait for " + subject);
        review(feed);
        judgeByTheClock();
      }
    }
    judgeByTheClock();
    return isOver();
  }

  private boolean deliverNext(Feed feed) {
    AtomicBoolean delivered = new AtomicBoolean();
    withinDeadline(() -> delivered.set(requireNonNull(followed.get(feed)).deliverNext(feed)));
    return delivered.get();
  }

  private void judgeByTheClock() {
    if (tick.hasPassed() && !isOver()) {
      for (Feed feed : List.copyOf(unsatisfied)) {
        feed.judgeAgain();
        review(feed);
      }
      tick = Deadline.after(TICK);
    }
  }

  private boolean isOver() {
    return isMet() || isLost() || (looksOnce && unsatisfied.stream().allMatch(Feed::hasLooked));
  }

  private boolean isMet() {
    return unsatisfied.isEmpty() || (settings.untilAny && met > 0 && !failed);
  }

  private void review(Feed feed) {
    if (feed.isSatisfied()) {
      unsatisfied.remove(feed);
    } else {
      unsatisfied.add(feed);
    }
    if (feed.isSettled()) {
      requireNonNull(followed.remove(feed)).close();
    }
  }

  private WaitReport conclude() {
    Map<Tracked, KubeException> troubles = new HashMap<>();
    for (Feed feed : unsatisfied) {
      Optional.ofNullable(feed.trouble())
          .ifPresent(trouble -> feed.tracked().forEach(object -> troubles.put(object, trouble)));
    }
    List<Observation> observations = new ArrayList<>(objects.size());
    objects.forEach(object -> observations.add(object.observation(troubles.get(object))));
    if (isMet()) {
      return new WaitReport(observations);
    }
    WaitReport report =
        new WaitReport(
            settings.explains
                ? new Explanations(settings, deadline).addTo(observations)
                : observations);
    if (failed) {
      throw new WaitFailedException(
          "the wait for " + subject + " failed" + unmet(report), null, report);
    }
    KubeException trouble =
        unsatisfied.stream().map(Feed::trouble).filter(Objects::nonNull).findFirst().orElse(null);
    throw new WaitTimeoutException(
        "timed out after "
            + (looksOnce ? "one look" : deadline)
            + " waiting for "
            + subject
            + unmet(report),
        trouble,
        report);
  }

  /** A line for each object that is not done, the failed ones first. */
  private String unmet(WaitReport report) {
    List<Observation> unmet =
        report.observations().stream()
            .filter(o -> !o.verdict().isMet())
            .sorted(Comparator.comparing(o -> !o.verdict().isFailed()))
            .toList();
    int done = report.observations().size() - unmet.size();
    StringBuilder text =
        new StringBuilder(
            done == 0 ? ":" : ", with " + done + " of " + report.observations().size() + " done:");
    unsatisfied.forEach(
        feed -> feed.shortfall().ifPresent(shortfall -> text.append('\n').append(shortfall)));
    unmet.stream()
        .limit(OBJECTS_IN_MESSAGE)
        .forEach(observation -> text.append('\n').append(observation));
    if (unmet.size() > OBJECTS_IN_MESSAGE) {
      text.append("\nand ").append(unmet.size() - OBJECTS_IN_MESSAGE).append(" more");
    }
    return text.toString();
  }
}
