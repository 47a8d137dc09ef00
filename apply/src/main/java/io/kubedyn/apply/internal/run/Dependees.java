package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.input.Input;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The objects outside an input that its members depend on. */
final class Dependees {
  static final Dependees NONE = new Dependees(Map.of());

  private final Map<Identity, Supplier<Optional<KubeObject>>> readers;

  private Dependees(Map<Identity, Supplier<Optional<KubeObject>>> readers) {
    this.readers = readers;
  }

  /**
   * Finds them among a plan's earlier phases, or else in the cluster.
   *
   * @throws InvalidInputException if one is in neither, after putting that in the journal
   */
  static Dependees find(Execution run, Input input, List<Entry> earlier) {
    Map<Identity, Supplier<Optional<KubeObject>>> readers = new HashMap<>();
    earlier.forEach(entry -> readers.put(Identity.of(entry.ref()), entry::object));
    Set<Identity> hooks =
        input.hooks().stream().map(hook -> Identity.of(hook.object().ref())).collect(toSet());
    input
        .dependencies()
        .external()
        .forEach(
            (needed, dependent) -> {
              if (readers.containsKey(needed)) {
                return;
              }
              Supplier<InvalidInputException> missing =
                  () ->
                      new InvalidInputException(
                          dependent
                              + ": it depends on "
                              + needed
                              + ", which "
                              + (hooks.contains(needed)
                                  ? "is a hook"
                                  : "is neither among the input's objects nor in the cluster")
                              + "; add it, or fix "
                              + Dependencies.DEPENDS_ON);
              if (hooks.contains(needed) || read(run.cluster, needed).isEmpty()) {
                run.journal.putAside(Entry.failed(dependent, missing.get()));
              }
              // It is read again when its turn comes, since hooks and earlier waves take time.
              readers.put(
                  needed, () -> Optional.of(read(run.cluster, needed).orElseThrow(missing)));
            });
    run.journal.throwFirstFailure();
    return new Dependees(readers);
  }

  Optional<KubeObject> get(Identity object) {
    return readers.getOrDefault(object, Optional::empty).get();
  }

  private static Optional<KubeObject> read(Cluster cluster, Identity object) {
    Supplier<Optional<ResourceType>> served =
        () ->
            cluster.mapper().types().types().stream()
                .filter(
                    type ->
                        type.gvk().groupKind().equals(object.groupKind())
                            && type.isNamespaced() != object.namespace().isEmpty())
                .findFirst();
    return served
        .get()
        .or(
            () -> {
              cluster.distrustDiscovery();
              return served.get();
            })
        .flatMap(
            type ->
                ResourceClient.of(cluster.connection(), type)
                    .beside(ObjectRef.of(type.gvk(), object.namespace(), object.name()))
                    .get(object.name()));
  }
}
