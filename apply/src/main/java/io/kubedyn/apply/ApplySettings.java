package io.kubedyn.apply;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.write.LiveState;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.FieldValidation;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.delete.internal.guard.RemovalSettings;
import io.kubedyn.internal.fields.Adoption;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.retry.TransientRetry;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/** What an {@link Applier} has been told. */
final class ApplySettings extends Settings<ApplySettings> {
  final Cluster cluster;
  String namespace;
  String fieldManager = "kubedyn";
  boolean force;
  boolean continueOnError;
  boolean alwaysSend;
  boolean followsAnnotations;

  /**
   * For a handle, whose one object the user has named: it is applied whatever its annotations say.
   */
  boolean ignoresAnnotations;

  boolean rollsBack;

  /** The saved dry run that the apply must keep to. */
  @Nullable ApplyReport reviewed;

  /** Set for the length of one call that keeps to a saved dry run. */
  @Nullable Review review;

  /** How long a list stands for the live state, in a stage that is slow or stalls. */
  Duration listLife = Duration.ofSeconds(10);

  boolean dryRun;
  boolean allowDataLoss;
  List<KindName> protectedKinds = List.of();
  boolean refusesOtherSets;
  double largestPrunedShare = 1;
  @Nullable ApplySet set;
  OwnershipPolicy ownership = OwnershipPolicy.share();
  List<Amender> amenders = List.of();
  List<Map.Entry<ObjectMatcher, FieldPattern>> leftFields = List.of();
  List<Map.Entry<ObjectMatcher, String>> createOnly = List.of();
  List<ObjectMatcher> recreated = List.of();
  List<ObjectMatcher> createdIfAbsent = List.of();
  FieldValidation validation = FieldValidation.STRICT;
  Map<String, String> labels = Map.of();
  Duration timeout = Duration.ofMinutes(10);
  Duration patience = TransientRetry.DEFAULT_PATIENCE;

  /** Null if the apply is not to wait. */
  @Nullable Duration readyTimeout;

  Readiness readiness = Readiness.standard();
  List<UnaryOperator<Waiter>> waiterSettings = List.of();
  @Nullable Consumer<ApplyEvent> listener;

  ApplySettings(Cluster cluster) {
    this.cluster = cluster;
    this.namespace = cluster.connection().defaultNamespace();
  }

  boolean forces() {
    return force || ownership.forces();
  }

  Adoption adoption() {
    return ownership.adoption(fieldManager);
  }

  boolean isOnlyCreatedIfAbsent(KubeObject object) {
    return createdIfAbsent.stream().anyMatch(matcher -> matcher.matches(object));
  }

  Operations operations() {
    return cluster.connection().operations();
  }

  Progress progress(int total) {
    return new Progress(operations(), listener, total);
  }

  Protection protection(KeepMarks.Purpose purpose) {
    return new Protection(purpose, allowDataLoss, protectedKinds);
  }

  RemovalSettings removal(KeepMarks.Purpose purpose, RemovalSettings.Await await) {
    RemovalSettings removal = new RemovalSettings(protection(purpose), await);
    removal.patience = patience;
    removal.order =
        followsAnnotations
            ? objects -> new Dependencies(objects, Set.of())
            : objects -> Dependencies.none();
    removal.waiter = target -> waiter();
    return removal;
  }

  LiveState liveState() {
    return new LiveState(cluster, namespace, listLife);
  }

  Waiter waiter() {
    Waiter waiter = cluster.waiter();
    for (UnaryOperator<Waiter> setting : waiterSettings) {
      waiter = setting.apply(waiter);
    }
    return waiter;
  }

  /** The common labels, and that of the prune set for all but its parent. */
  Map<String, String> allLabels(KubeObject object) {
    if (set == null || set.isParent(object.ref())) {
      return labels;
    }
    Map<String, String> all = new TreeMap<>(labels);
    all.put(SetMarks.PART_OF, set.id());
    return all;
  }

  List<FieldPattern> leftFields(KubeObject object) {
    return leftFields.stream()
        .filter(rule -> rule.getKey().matches(object))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Empty unless the object may only be created. */
  Optional<String> createOnlyAdvice(KubeObject object) {
    return createOnly.stream()
        .filter(rule -> rule.getKey().matches(object))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
