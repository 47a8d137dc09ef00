package io.kubedyn.core;

/** Finds the {@link ResourceType} of a kind. {@code RestMapper} does this by asking the server. */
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
}
