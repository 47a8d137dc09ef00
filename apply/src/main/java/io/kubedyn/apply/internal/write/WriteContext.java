package io.kubedyn.apply.internal.write;

import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.inventory.NoInventory;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Bundle;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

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
    Consumer<String> waiting,
    Duration listLife) {

  /** For an object that is written by itself. */
  public static WriteContext alone(Cluster cluster, boolean dryRun) {
    return new WriteContext(
        cluster,
        new Journal(dryRun),
        new NoInventory(),
        List.of(),
        new Bundle(List.of()),
        why -> {},
        Duration.ZERO);
  }

  public boolean isDryRun() {
    return journal.isDryRun();
  }
}
