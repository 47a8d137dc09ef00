package io.kubedyn.plan;

import static java.util.Objects.requireNonNull;

import io.kubedyn.cluster.Cluster;

/**
 * Where a phase applies, or a wait looks. A lambda can choose by the values so far:
 *
 * <pre>{@code
 * Target tenant = (base, values) -> base.at("/clusters/" + values.get("tenant"));
 * }</pre>
 */
@FunctionalInterface
public interface Target {
  /**
   * Gives the cluster. It may be a new one each time: a run keeps the first that it meets for each
   * address of a connection, and so one discovery cache.
   *
   * @param base the cluster that the plan runs on
   */
  Cluster resolve(Cluster base, Values values);

  /** The API under a {@linkplain Cluster#at path prefix} of the plan's own server. */
  static Target at(String path) {
    requireNonNull(path, "path");
    return (base, values) -> base.at(path);
  }

  /** Any cluster. Its connection stays the caller's to close. */
  static Target of(Cluster cluster) {
    requireNonNull(cluster, "cluster");
    return (base, values) -> cluster;
  }
}
