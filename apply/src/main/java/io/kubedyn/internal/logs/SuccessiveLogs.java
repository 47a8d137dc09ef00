package io.kubedyn.internal.logs;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.core.rest.LogOptions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The logs of an object's pods, one pod after another. A Job's are followed until it has ended. For
 * one thread, apart from {@link #close}.
 */
final class SuccessiveLogs implements PodLogs.Lines {
  private final Cluster cluster;
  private final KubeObject owner;
  private final LogOptions options;
  private final Set<String> seen = new HashSet<>();
  private final Deque<KubeObject> due = new ArrayDeque<>();
  private volatile Stream<String> current = Stream.empty();
  private volatile boolean closed;
  private Iterator<String> lines = Collections.emptyIterator();
  private boolean hasAllPods;
  private String prefix = "";

  SuccessiveLogs(Cluster cluster, KubeObject owner, LogOptions options) {
    this.cluster = cluster;
    this.owner = owner;
    this.options = options;
  }

  @Override
  public boolean hasNext() {
    Backoff backoff = new Backoff(Duration.ofSeconds(1));
    Operations operations = cluster.connection().operations();
    while (!closed && !lines.hasNext()) {
      if (!due.isEmpty()) {
        open(due.remove());
      } else if (hasAllPods) {
        return false;
      } else if (!findPods()) {
        if (operations.deadline().hasPassed()) {
          throw new DeadlineException(
              "follow the log of "
                  + owner.ref()
                  + ": it did not end within "
                  + operations.deadline());
        }
        operations.pause("follow the log of " + owner.ref(), backoff.next());
      }
    }
    return !closed;
  }

  @Override
  public String next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return prefix + lines.next();
  }

  @Override
  public void close() {
    closed = true;
    current.close();
  }

  /** Returns whether there is any news. */
  private boolean findPods() {
    // Asked before the pods are, so that no pod can come in between.
    hasAllPods =
        !options.follows()
            || PodLogs.again(cluster, owner)
                .map(live -> JobOutcome.of(live).isPresent())
                .orElse(true);
    PodLogs.selectedBy(cluster, owner).stream()
        .filter(pod -> options.follows() || hasStarted(pod))
        .filter(pod -> seen.add(pod.name()))
        .forEach(due::add);
    if (!options.follows() && due.isEmpty()) {
      throw new KubeException(owner.ref() + " has no pod that has started, and so no log");
    }
    return hasAllPods || !due.isEmpty();
  }

  private void open(KubeObject pod) {
    prefix = seen.size() > 1 && !PodLogs.isJob(owner) ? PodLogs.prefix(pod, options) : "";
    current = PodLogs.pods(cluster, owner).logLines(pod.name(), options);
    lines = current.iterator();
    try {
      var unused = lines.hasNext();
    } catch (NotFoundException deletedMeanwhile) {
      lines = Collections.emptyIterator();
    }
  }

  private boolean hasStarted(KubeObject pod) {
    String container = options.containerIn(pod);
    return Stream.of("containerStatuses", "initContainerStatuses")
        .flatMap(list -> Json.objects(pod.get("status." + list).orElse(null)).stream())
        .anyMatch(
            status ->
                Json.text(status, "name").equals(container)
                    && (Json.at(status, "state", "waiting") == null
                        || Json.at(status, "lastState", "terminated") != null));
  }
}
