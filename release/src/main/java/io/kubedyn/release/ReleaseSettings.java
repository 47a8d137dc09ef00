package io.kubedyn.release;

import io.kubedyn.apply.Applier;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.internal.Settings;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** What {@link Releases} and {@link Release} have been told. */
final class ReleaseSettings extends Settings<ReleaseSettings> {
  final Cluster cluster;
  String namespace;
  String helm = "helm";
  boolean waits = true;
  Duration abandonedAfter = Duration.ofHours(1);
  List<UnaryOperator<Applier>> applierSettings = List.of();

  ReleaseSettings(Cluster cluster) {
    this.cluster = cluster;
    this.namespace = cluster.connection().defaultNamespace();
  }
}
