package io.kubedyn.apply;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.FieldValidation;
import io.kubedyn.wait.Explainer;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** What an {@link Applier} has been told. */
final class ApplySettings extends Settings<ApplySettings> {
  final Cluster cluster;
  String namespace;
  String fieldManager = "kubedyn";
  boolean force;
  boolean continueOnError;
  boolean alwaysSend;
  boolean dryRun;
  boolean allowDataLoss;
  FieldValidation validation = FieldValidation.STRICT;
  Map<String, String> labels = Map.of();
  Duration timeout = Duration.ofMinutes(10);
  Duration patience = Duration.ofSeconds(30);

  /** Null if the apply is not to wait. */
  @Nullable Duration readyTimeout;

  Readiness readiness = Readiness.standard();
  List<Map.Entry<String, Explainer>> explainers = List.of();
  Consumer<ApplyEvent> listener = event -> {};

  ApplySettings(Cluster cluster) {
    this.cluster = cluster;
    this.namespace = cluster.connection().defaultNamespace();
  }

  Operations operations() {
    return cluster.connection().operations();
  }

  Waiter waiter() {
    Waiter waiter = cluster.waiter();
    for (Map.Entry<String, Explainer> explainer : explainers) {
      waiter = waiter.explaining(explainer.getKey(), explainer.getValue());
    }
    return waiter;
  }
}
