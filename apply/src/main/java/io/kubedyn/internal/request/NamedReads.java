package io.kubedyn.internal.request;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.ResourceClient;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads objects by name, with whichever of get and list the user is allowed. */
public final class NamedReads {
  /** More gets than this cost more than one list. */
  private static final int FEW = 8;

  private NamedReads() {}

  /**
   * Those of the named objects that exist.
   *
   * @throws ForbiddenException if the user may neither get nor list them
   */
  public static List<KubeObject> read(ResourceClient client, Set<String> names) {
    boolean few = names.size() <= FEW;
    try {
      return few ? get(client, names) : list(client, names);
    } catch (ForbiddenException e) {
      return few ? list(client, names) : get(client, names);
    }
  }

  /** The present state of this very object; empty if it is gone or was replaced. */
  public static Optional<KubeObject> again(ResourceClient client, KubeObject object) {
    return read(client, Set.of(object.name())).stream()
        .filter(live -> live.uid().equals(object.uid()))
        .findFirst();
  }

  /** An owner reference may hold any text as a name, though no object can have it. */
  private static List<KubeObject> get(ResourceClient client, Set<String> names) {
    return names.stream()
        .filter(name -> !name.matches("\\.{0,2}|.*[/%].*"))
        .flatMap(name -> client.get(name).stream())
        .toList();
  }

  private static List<KubeObject> list(ResourceClient client, Set<String> names) {
    return (names.size() == 1
            ? client.selectingField("metadata.name", names.iterator().next())
            : client)
        .stream().filter(object -> names.contains(object.name())).toList();
  }
}
