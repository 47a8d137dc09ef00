package io.kubedyn.core;

import java.util.List;

/**
 * Finds the {@link ResourceType} of a kind. {@code RestMapper} does this by asking the server;
 * {@link #of} uses a fixed list.
 */
@FunctionalInterface
public interface TypeResolver {
  /**
   * Finds the resource type of a kind. The cost in requests depends on the implementation.
   *
   * @param gvk the group, version and kind
   * @return the type's plural, scope and verbs
   * @throws KindNotServedException if the server does not serve the kind
   * @throws KubeException of another class if it is unknown whether the server serves it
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
