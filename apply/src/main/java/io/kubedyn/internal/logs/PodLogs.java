package io.kubedyn.internal.logs;

import com.google.gson.JsonObject;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.rest.LogOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.request.NamedReads;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Finds the pods of a Job or a workload, and their logs. */
public final class PodLogs {
  public static final ResourceType PODS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Pod"), "pods");

  interface Lines extends Iterator<String>, AutoCloseable {
    @Override
    void close();
  }

  private PodLogs() {}

  /** The lines of a pod, or of the pods that an object selects. */
  public static Stream<String> of(Cluster cluster, KubeObject object, LogOptions options) {
    if (object.gvk().equals(PODS.gvk())) {
      return pods(cluster, object).logLines(object.name(), options);
    }
    Lines lines =
        options.follows() && (!isJob(object) || object.integer("spec.parallelism").orElse(1) > 1)
            ? new MergedLogs(cluster, object, options.acrossRestarts())
            : new SuccessiveLogs(cluster, object, options.acrossRestarts());
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(lines, Spliterator.ORDERED), false)
        .onClose(lines::close);
  }

  /** The pods that an object's selector chooses, the oldest first. */
  public static List<KubeObject> selectedBy(Cluster cluster, KubeObject owner) {
    return podsOf(cluster, owner).stream()
        .sorted(Comparator.comparing(pod -> pod.string("metadata.creationTimestamp").orElse("")))
        .toList();
  }

  public static ResourceClient podsOf(Cluster cluster, KubeObject owner) {
    if (!(owner.get("spec.selector").orElse(null) instanceof JsonObject selector)
        || selector.isEmpty()) {
      throw new InvalidInputException(owner + " has no pods, since it has no spec.selector");
    }
    // A Service or a ReplicationController has the labels directly in it.
    JsonObject labels =
        selector.has("matchLabels") || selector.has("matchExpressions")
            ? selector
            : Models.toTree(Map.of("matchLabels", selector)).getAsJsonObject();
    return pods(cluster, owner).selecting(Selector.fromLabelSelector(labels));
  }

  public static ResourceClient pods(Cluster cluster, KubeObject beside) {
    return ResourceClient.of(cluster.connection(), PODS).beside(beside.ref());
  }

  static boolean isJob(KubeObject object) {
    return object.gvk().groupKind().equals("Job.batch");
  }

  /** As {@code kubectl logs --prefix} writes it. */
  static String prefix(KubeObject pod, LogOptions options) {
    return "[pod/" + pod.name() + "/" + options.containerIn(pod) + "] ";
  }

  /** The same object as the server has it now. */
  static Optional<KubeObject> again(Cluster cluster, KubeObject object) {
    return NamedReads.again(cluster.client(object.ref()), object);
  }
}
