package io.kubedyn.delete.internal.guard;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.sweep.Gap;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether an object may go although some of what it could own cannot be read. Does no I/O.
 */
final class UnseenDependents {
  private static final int MOST_NAMED = 3;

  private UnseenDependents() {}

  /**
   * A StatefulSet may own its claims, and a custom resource or a cluster-scoped object anything.
   * The other kinds own no data unless someone has made them.
   *
   * @param gaps what could not be read, of the kinds that may hold data
   */
  static Optional<String> reasonToKeep(KubeObject object, List<Gap> gaps) {
    boolean mayOwnAnything =
        object.namespace().isEmpty() || !BuiltInKinds.isGroup(object.gvk().group());
    List<String> unread =
        gaps.stream()
            .filter(
                gap ->
                    mayOwnAnything
                        || (object.gvk().groupKind().equals("StatefulSet.apps")
                            && gap.subject().equals("persistentvolumeclaims")))
            .filter(
                gap ->
                    object.namespace().isEmpty()
                        || gap.namespace().equals(object.namespace())
                        || gap.subject().contains("/"))
            .filter(
                gap ->
                    object.namespace().isPresent()
                        || gap.namespace().isEmpty()
                        || gaps.stream()
                            .noneMatch(
                                other ->
                                    other.subject().equals(gap.subject())
                                        && other.namespace().isEmpty()))
            .map(
                gap ->
                    gap.isForbidden()
                        ? "the right to list "
                            + gap.subject()
                            + gap.namespace()
                                .map(namespace -> " in " + namespace)
                                .orElse(" in the whole cluster")
                        : "an answer from " + gap.subject())
            .sorted(
                Comparator.comparing((String need) -> !need.contains("persistentvolumeclaims"))
                    .thenComparing(Comparator.naturalOrder()))
            .toList();
    return unread.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "it is not known what would go with it, which needs "
                + unread.stream().limit(MOST_NAMED).collect(joining(", "))
                + (unread.size() > MOST_NAMED
                    ? " and " + (unread.size() - MOST_NAMED) + " more"
                    : "")
                + "; to delete it all the same, use allowDataLoss()");
  }
}
