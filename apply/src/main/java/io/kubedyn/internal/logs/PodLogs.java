package io.kubedyn.internal.logs;

import com.google.gson.JsonObject;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.core.rest.LogOptions;
import io.kubedyn.core.rest.ResourceClient;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Follows the logs of a pod or of a Job. A Job's pods are read one after another, until the Job has
 * ended. For one thread.
 */
public final class PodLogs implements Iterator<String> {
  public static final ResourceType PODS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Pod"), "pods");

  private final Cluster cluster;
  private final KubeObject job;
  private final LogOptions options;
  private final Set<String> read = new HashSet<>();
  private volatile Stream<String> current = Stream.empty();
  private volatile boolean closed;
  private Iterator<String> lines = Collections.emptyIterator();

  private PodLogs(Cluster cluster, KubeObject job, LogOptions options) {
    this.cluster = cluster;
    this.job = job;
    this.options = options;
  }

  public static Stream<String> follow(Cluster cluster, KubeObject object, LogOptions options) {
    if (!object.gvk().groupKind().equals("Job.batch")) {
      return pods(cluster, object).followLog(object.name(), options);
    }
    PodLogs logs = new PodLogs(cluster, object, options);
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(logs, Spliterator.ORDERED), false)
        .onClose(
            () -> {
              logs.closed = true;
              logs.current.close();
            });
  }

  /** The pods that an object's selector chooses, the oldest first. */
  public static List<KubeObject> selectedBy(Cluster cluster, KubeObject owner) {
    if (!(owner.get("spec.selector").orElse(null) instanceof JsonObject selector)
        || selector.isEmpty()) {
      throw new InvalidInputException(owner + " has no pods, since it has no spec.selector");
    }
    // A Service or a ReplicationController has the labels directly in it.
    JsonObject labels =
        selector.has("matchLabels") || selector.has("matchExpressions")
            ? selector
            : Models.toTree(Map.of("matchLabels", selector)).getAsJsonObject();
    return pods(cluster, owner).selecting(Selector.fromLabelSelector(labels)).stream()
        .sorted(Comparator.comparing(pod -> pod.string("metadata.creationTimestamp").orElse("")))
        .toList();
  }

  public static ResourceClient pods(Cluster cluster, KubeObject beside) {
    return ResourceClient.of(cluster.connection(), PODS).beside(beside.ref());
  }

  @Override
  public boolean hasNext() {
    Backoff backoff = new Backoff(Duration.ofSeconds(1));
    Operations operations = cluster.connection().operations();
    while (!closed && !lines.hasNext()) {
      // Asked before the pods are, so that no pod can come in between.
      boolean hasEnded =
          cluster
              .client(job.ref())
              .get(job.name())
              .filter(live -> live.uid().equals(job.uid()))
              .map(live -> JobOutcome.of(live).isPresent())
              .orElse(true);
      Optional<KubeObject> next =
          selectedBy(cluster, job).stream().filter(pod -> !read.contains(pod.name())).findFirst();
      if (next.isPresent()) {
        read.add(next.get().name());
        current = pods(cluster, job).followLog(next.get().name(), options);
        lines = current.iterator();
      } else if (hasEnded) {
        return false;
      } else if (operations.deadline().hasPassed()) {
        throw new DeadlineException(
            "follow the log of " + job.ref() + ": it did not end within " + operations.deadline());
      } else {
        operations.pause("follow the log of " + job.ref(), backoff.next());
      }
    }
    return !closed;
  }

  @Override
  public String next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return lines.next();
  }
}
