package io.kubedyn.apply.internal.write;

import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.inventory.NoInventory;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Bundle;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What the write of one object needs to know of the call that it is part of.
 *
 * @param members all the objects that the call applies, and those of a plan's earlier phases
 * @param waiting hears why the work is delayed
 * @param listLife how long a list stands for the live state, in a stage that is slow or stalls
 */
public record WriteContext(
    Cluster cluster,
    Journal journal,
    Inventory inventory,
    List<ObjectRef> members,
    Bundle bundle,
    Autoscalers autoscalers,
    Consumer<String> waiting,
    Duration listLife) {

  /** For an object that is written by itself. */
  public static WriteContext alone(Cluster cluster, boolean dryRun) {
    return alone(cluster, dryRun, List.of());
  }

  /** For work beside an apply of this input, which has no inventory and tells nobody. */
  public static WriteContext alone(Cluster cluster, boolean dryRun, List<KubeObject> input) {
    Bundle bundle = new Bundle(input);
    return new WriteContext(
        cluster,
        new Journal(dryRun),
        new NoInventory(),
        List.of(),
        bundle,
        new Autoscalers(cluster, input, bundle),
        why -> {},
        Duration.ZERO);
  }

  public boolean isDryRun() {
    return journal.isDryRun();
  }

  /** For a dry run whose warnings nobody hears. */
  WriteContext preview() {
    return new WriteContext(
        cluster, new Journal(true), inventory, members, bundle, autoscalers, why -> {}, listLife);
  }

  /** The fields that the user leaves to others, and the replicas under an autoscaler. */
  public List<FieldPattern> leftFields(
      WriteRules rules, KubeObject desired, KubeObject live, ResourceType type) {
    return Stream.concat(
            rules.objects().leftFields(desired).stream(),
            autoscalers.fieldToLeave(desired, live, type, rules.fieldManager()).stream())
        .toList();
  }
}
