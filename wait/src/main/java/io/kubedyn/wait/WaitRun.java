package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.ListenerThread;
import io.kubedyn.core.internal.Mailbox;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.watch.ListWatch;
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
import java.util.Set;
import java.util.function.Consumer;

/** One wait: its streams, its deadline, and its ending. Lives on the waiting thread. */
final class WaitRun {
  /** How often verdicts are renewed without an event, for conditions that look at the clock. */
  private static final Duration TICK = Duration.ofSeconds(1);

  private static final int OBJECTS_IN_MESSAGE = 20;

  private record Work(Feed feed, Runnable action) {}

  final WaitSettings settings;
  private final Operations operations;
  private final String subject;
  private final Deadline deadline;
  private final boolean looksOnce;
  private final Mailbox<Work> mailbox = new Mailbox<>(256);
  private final Set<Tracked> objects = new LinkedHashSet<>();
  private final Map<Feed, ListWatch> unsatisfied = new LinkedHashMap<>();
  private final ListenerThread listenerThread = ListenerThread.of("the progress listener");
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
  }

  WaitReport until(List<Feed> feeds) {
    return operations.run(
        "wait",
        subject,
        () -> {
          List<ListWatch> streams = new ArrayList<>();
          try {
            for (Feed feed : feeds) {
              streams.add(ListWatch.start(settings.connection, feed::client, feed));
              unsatisfied.put(feed, streams.get(streams.size() - 1));
            }
            follow();
          } finally {
            listenerThread.close();
            streams.forEach(ListWatch::cancel);
            // After a success they end in the background, so that the answer is not held up.
            if (!unsatisfied.isEmpty()) {
              streams.forEach(ListWatch::close);
            }
          }
          return conclude();
        });
  }

  /** From a stream's thread. */
  void post(Feed feed, Runnable action) {
    mailbox.put(new Work(feed, action));
  }

  /** From a stream's thread. */
  void abort(Feed feed, Throwable failure) {
    mailbox.putLast(
        new Work(
            feed,
            () -> {
              throw Failures.unchecked("wait for " + subject, failure);
            }));
  }

  Tracked track(Tracked object) {
    objects.add(object);
    return object;
  }

  void forget(Tracked object) {
    objects.remove(object);
  }

  int metCount() {
    return met;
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
      met += after.isMet() ? 1 : 0;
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
    if (listener == null || listenerOverdue) {
      return;
    }
    WaitEvent event = new WaitEvent(object.observation(null), met, objects.size());
    if (!listenerThread.call(operations.inCurrentScope(() -> listener.accept(event)), deadline)) {
      listenerOverdue = true;
      listenerThread.interrupt();
    }
  }

  private void follow() {
    Deadline tick = Deadline.after(TICK);
    while (!isMet()
        && !isLost()
        && !(looksOnce && unsatisfied.keySet().stream().allMatch(Feed::hasLooked))) {
      Work work =
          mailbox.poll("wait for " + subject, deadline.earlier(tick).remaining()).orElse(null);
      if (work != null && unsatisfied.containsKey(work.feed())) {
        work.action().run();
        releaseIfSatisfied(work.feed());
      }
      if (tick.hasPassed()) {
        tick = Deadline.after(TICK);
        for (Feed feed : List.copyOf(unsatisfied.keySet())) {
          // What cannot be read now may have changed, so the clock alone must not decide it.
          if (feed.trouble() == null) {
            feed.tracked().forEach(object -> update(object, object::judgeAgain));
            releaseIfSatisfied(feed);
          }
        }
      }
    }
  }

  private boolean isMet() {
    return unsatisfied.isEmpty() || (settings.untilAny && met > 0 && !failed);
  }

  private void releaseIfSatisfied(Feed feed) {
    if (feed.isSatisfied()) {
      requireNonNull(unsatisfied.remove(feed)).cancel();
    }
  }

  private WaitReport conclude() {
    Map<Tracked, KubeException> troubles = new HashMap<>();
    for (Feed feed : unsatisfied.keySet()) {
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
            settings.explains ? new Explanations(settings).addTo(observations) : observations);
    if (failed) {
      throw new WaitFailedException(
          "the wait for " + subject + " failed" + unmet(report), null, report);
    }
    KubeException trouble =
        unsatisfied.keySet().stream()
            .map(Feed::trouble)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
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
    StringBuilder text = new StringBuilder(":");
    unsatisfied
        .keySet()
        .forEach(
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
