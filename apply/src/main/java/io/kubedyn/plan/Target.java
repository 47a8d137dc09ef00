package io.kubedyn.plan;

import static java.util.Objects.requireNonNull;

import io.kubedyn.cluster.Cluster;

/**
 * The cluster in which a phase applies or a wait reads. A lambda can choose it from the plan's
 * values:
 *
 * <pre>{@code
 * Target tenant = (base, values) -> base.at("/clusters/" + values.get("tenant"));
 * }</pre>
 */
@FunctionalInterface
public interface Target {
  /**
   * Chooses the cluster. It may return a new instance each time: a run keeps the first one for each
   * address of a connection, so that there is one discovery cache.
   *
   * @param base the cluster that the plan runs on
   * @param values the plan's values so far
   * @return the cluster to use
   */
  Cluster resolve(Cluster base, Values values);

  /** The API under a {@linkplain Cluster#at path prefix} of the plan's own server. */
  static Target at(String path) {
    requireNonNull(path, "path");
    return (base, values) -> base.at(path);
  }

  /** Any cluster. The plan does not close its connection. */
  static Target of(Cluster cluster) {
    requireNonNull(cluster, "cluster");
    return (base, values) -> cluster;
  }
}
