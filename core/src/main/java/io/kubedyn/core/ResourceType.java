package io.kubedyn.core;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.Nullable;

/**
 * A kind as a server serves it: where its objects live, and what can be done with them. A {@link
 * TypeResolver} finds these, or you can spell one out and do without discovery:
 *
 * <pre>{@code
 * ResourceType.namespaced(GroupVersionKind.of("apps/v1", "Deployment"), "deployments")
 * }</pre>
 */
public final class ResourceType {
  private static final Set<String> USUAL_VERBS =
      sorted(
          List.of(
              "create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"));

  private final GroupVersionKind gvk;
  private final String plural;
  private final boolean namespaced;
  private final Set<String> verbs;
  private final Set<String> subresources;

  private ResourceType(
      GroupVersionKind gvk,
      String plural,
      boolean namespaced,
      Set<String> verbs,
      Set<String> subresources) {
    this.gvk = gvk;
    this.plural = Names.checkPathSegment("plural", plural);
    this.namespaced = namespaced;
    this.verbs = verbs;
    this.subresources = subresources;
  }

  /**
   * A type whose objects live in namespaces, with the usual verbs and no subresources.
   *
   * @param gvk the group, version and kind
   * @param plural the name in URLs, such as {@code deployments}
   */
  public static ResourceType namespaced(GroupVersionKind gvk, String plural) {
    return new ResourceType(gvk, plural, true, USUAL_VERBS, Set.of());
  }

  /**
   * A type whose objects live outside namespaces, with the usual verbs and no subresources.
   *
   * @param gvk the group, version and kind
   * @param plural the name in URLs, such as {@code nodes}
   */
  public static ResourceType clusterScoped(GroupVersionKind gvk, String plural) {
    return new ResourceType(gvk, plural, false, USUAL_VERBS, Set.of());
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public ResourceType withVerbs(Collection<String> verbs) {
    return new ResourceType(gvk, plural, namespaced, sorted(verbs), subresources);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public ResourceType withSubresources(Collection<String> subresources) {
    return new ResourceType(gvk, plural, namespaced, verbs, sorted(subresources));
  }

  /** The group, version and kind that it serves. */
  public GroupVersionKind gvk() {
    return gvk;
  }

  /** The name in URLs and RBAC rules, such as {@code deployments}. */
  public String plural() {
    return plural;
  }

  /** False for a cluster-scoped kind. */
  public boolean isNamespaced() {
    return namespaced;
  }

  /** What the server offers, such as {@code list}. Whether you are allowed to is another matter. */
  public Set<String> verbs() {
    return verbs;
  }

  /** Such as {@code status} and {@code scale}. */
  public Set<String> subresources() {
    return subresources;
  }

  /** The name whatever the version: {@code deployments.apps}, or {@code pods} in the core group. */
  public String groupResource() {
    return gvk.group().isEmpty() ? plural : plural + "." + gvk.group();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResourceType that
        && gvk.equals(that.gvk)
        && plural.equals(that.plural)
        && namespaced == that.namespaced
        && verbs.equals(that.verbs)
        && subresources.equals(that.subresources);
  }

  @Override
  public int hashCode() {
    return Objects.hash(gvk, plural);
  }

  /** As in {@code deployments.v1.apps}, or {@code pods} in the core group. */
  @Override
  public String toString() {
    return gvk.group().isEmpty() ? plural : plural + "." + gvk.version() + "." + gvk.group();
  }

  private static Set<String> sorted(Collection<String> names) {
    return Collections.unmodifiableSet(new TreeSet<>(names));
  }
}
