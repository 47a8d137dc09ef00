package io.kubedyn.internal.logs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.core.rest.LogOptions;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Follows all the pods of a workload at once, also those that come later, until the workload is
 * gone or the Job has ended. For one thread, apart from {@link #close}.
 */
final class MergedLogs implements PodLogs.Lines {
  private static final Duration BETWEEN_LISTS = Duration.ofSeconds(1);

  private final Cluster cluster;
  private final Operations operations;
  private final KubeObject workload;
  private final LogOptions options;

  /** Small, so that a slow reader holds the server back. */
  private final BlockingQueue<String> lines = new ArrayBlockingQueue<>(256);

  /** By the pod's UID, as a StatefulSet uses a name again. */
  private final Map<String, Future<?>> followers = new ConcurrentHashMap<>();

  private volatile boolean closed;
  private volatile boolean hasSeveral;
  private boolean isGone;
  private Deadline nextList = Deadline.after(Duration.ZERO);
  @Nullable private String next;

  MergedLogs(Cluster cluster, KubeObject workload, LogOptions options) {
    this.cluster = cluster;
    this.operations = cluster.connection().operations();
    this.workload = workload;
    this.options = options;
  }

  @Override
  public boolean hasNext() {
    try {
      while (!closed && next == null) {
        if (nextList.hasPassed()) {
          findPods();
        }
        if (isGone && followers.values().stream().allMatch(Future::isDone) && lines.isEmpty()) {
          return false;
        }
        next = lines.poll(nextList.remainingNanos(), TimeUnit.NANOSECONDS);
      }
      return next != null;
    } catch (InterruptedException e) {
      close();
      throw Interrupts.cancelled("follow the log of " + workload.ref(), e);
    } catch (RuntimeException e) {
      boolean wasClosed = closed;
      close();
      if (wasClosed) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public String next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    String line = requireNonNull(next);
    next = null;
    return line;
  }

  @Override
  public void close() {
    closed = true;
    followers.values().forEach(follower -> follower.cancel(true));
  }

  private void findPods() {
    nextList = Deadline.after(BETWEEN_LISTS);
    followers.values().stream()
        .filter(Future::isDone)
        .forEach(
            done ->
                operations.await("follow the log of " + workload.ref(), done, Deadline.never()));
    List<KubeObject> pods;
    try {
      isGone =
          PodLogs.again(cluster, workload).filter(live -> JobOutcome.of(live).isEmpty()).isEmpty();
      pods = PodLogs.selectedBy(cluster, workload);
    } catch (UnavailableException e) {
      if (followers.isEmpty()) {
        throw e;
      }
      return; // The followers sit the outage out, or fail.
    }
    Set<String> present = pods.stream().map(pod -> pod.uid().orElseThrow()).collect(toSet());
    hasSeveral =
        hasSeveral
            || Stream.concat(present.stream(), followers.keySet().stream()).distinct().count() > 1;
    followers
        .entrySet()
        .removeIf(follower -> follower.getValue().isDone() && !present.contains(follower.getKey()));
    pods.forEach(
        pod ->
            followers.computeIfAbsent(
                pod.uid().orElseThrow(), uid -> operations.start(() -> follow(pod))));
    if (closed) {
      close();
    }
  }

  private KubeObject follow(KubeObject pod) {
    String prefix = PodLogs.prefix(pod, options);
    try (Stream<String> log = PodLogs.pods(cluster, pod).logLines(pod.name(), options)) {
      for (Iterator<String> each = log.iterator(); each.hasNext(); ) {
        lines.put((hasSeveral ? prefix : "") + each.next());
      }
    } catch (NotFoundException deletedMeanwhile) {
      // The other pods go on.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return pod;
  }
}
