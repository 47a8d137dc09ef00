package io.kubedyn.delete.internal.guard;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.wait.Waiter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** How a prune, an uninstall, a sweep and a recreation differ. Set before the removal begins. */
public final class RemovalSettings {
  /** What must be gone before the next step begins. */
  public enum Await {
    NOTHING,
    /** The objects themselves, unless no step follows. */
    OBJECTS,
    /** The objects and all that they own. */
    DEPENDENTS
  }

  final Protection protection;
  final Await await;

  /** How long a step waits, before those objects go that need not wait for it. */
  public Duration patience = Duration.ofSeconds(30);

  /**
   * Why to keep an object for a reason of the caller's. It is asked again if the object changes.
   */
  public Function<KubeObject, Optional<String>> objection = object -> Optional.empty();

  /** Runs before each attempt to write, and stops it by throwing. */
  public Runnable beforeWrite = () -> {};

  public Consumer<RemovalStep> beforeStep = step -> {};

  /** The collections that hold exactly some of these objects, to delete in one request each. */
  public Function<List<KubeObject>, List<ResourceClient>> collections = objects -> List.of();

  /** The parent of the set, if the caller deletes it before the last step. */
  public Optional<ObjectRef> parent = Optional.empty();

  /** More kinds in which to look for keep marks, such as those of a set's former members. */
  public Set<String> furtherKinds = Set.of();

  /** The waves and dependencies of the objects that go or stay, which a removal takes backwards. */
  public Function<List<KubeObject>, Dependencies> order = objects -> Dependencies.none();

  public Function<Cluster, Waiter> waiter = Cluster::waiter;

  public RemovalSettings(Protection protection, Await await) {
    this.protection = protection;
    this.await = await;
  }

  Optional<String> reasonToKeep(KubeObject object) {
    return objection.apply(object).or(() -> protection.reason(object));
  }
}
