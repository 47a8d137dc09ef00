package io.kubedyn.core;

import java.util.List;

/** Finds how a server serves a kind. {@code RestMapper} is the one that asks the server. */
@FunctionalInterface
public interface TypeResolver {
  /**
   * The type for a kind.
   *
   * @throws KindNotServedException if the server does not serve it
   * @throws KubeException of another class if that cannot be told
   */
  ResourceType resolve(GroupVersionKind gvk);

  /** A resolver that knows these types and no others. */
  static TypeResolver of(ResourceType... types) {
    List<ResourceType> known = List.of(types);
    return gvk ->
        known.stream()
            .filter(type -> type.gvk().equals(gvk))
            .findFirst()
            .orElseThrow(
                () -> new KindNotServedException(gvk + " is not among the given types " + known));
  }
}
