package io.kubedyn.apply;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.FieldValidation;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

/** What an {@link Applier} has been told. */
final class ApplySettings extends Settings<ApplySettings> {
  final Cluster cluster;
  String namespace;
  String fieldManager = "kubedyn";
  boolean force;
  boolean continueOnError;
  boolean alwaysSend;
  FieldValidation validation = FieldValidation.STRICT;
  Map<String, String> labels = Map.of();
  Duration timeout = Duration.ofMinutes(10);
  Duration patience = Duration.ofSeconds(30);
  Consumer<ApplyEvent> listener = event -> {};

  ApplySettings(Cluster cluster) {
    this.cluster = cluster;
    this.namespace = cluster.connection().defaultNamespace();
  }

  Operations operations() {
    return cluster.connection().operations();
  }
}
