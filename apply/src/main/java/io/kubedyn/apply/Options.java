package io.kubedyn.apply;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.PruneSet;
import io.kubedyn.apply.internal.applyset.SetContents;
import io.kubedyn.apply.internal.input.Preflight;
import io.kubedyn.apply.internal.input.RuleCheck;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.inventory.NoInventory;
import io.kubedyn.apply.internal.run.DryRunState;
import io.kubedyn.apply.internal.run.Progress;
import io.kubedyn.apply.internal.run.RunSettings;
import io.kubedyn.apply.internal.run.WaitRules;
import io.kubedyn.apply.internal.steps.Transition;
import io.kubedyn.apply.internal.write.Match;
import io.kubedyn.apply.internal.write.ObjectRules;
import io.kubedyn.apply.internal.write.Ownership;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.FieldValidation;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.retry.TransientRetry;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * What an {@link Applier} has been told. The engine never sees it, and gets immutable values that
 * are made from it.
 */
final class Options extends Settings<Options> {
  final Cluster cluster;
  Set<Option> given = Set.of();

  String namespace;
  String fieldManager = "kubedyn";
  Map<String, String> labels = Map.of();
  FieldValidation validation = FieldValidation.STRICT;
  Ownership ownership = Ownership.SHARE;
  List<BiFunction<KubeObject, Optional<KubeObject>, KubeObject>> amenders = List.of();
  List<Map.Entry<Match, FieldPattern>> leftFields = List.of();
  List<Map.Entry<Match, String>> createOnly = List.of();
  List<Match> createdIfAbsent = List.of();
  List<Match> recreated = List.of();
  List<KindName> protectedKinds = List.of();
  List<Match> named = List.of();
  RuleCheck.Others others = RuleCheck.Others.NONE;

  Preflight.Order order = Preflight.Order.FOLLOWED;
  Duration timeout = Duration.ofMinutes(10);
  Duration patience = TransientRetry.DEFAULT_PATIENCE;
  @Nullable ApplySet set;
  double largestPrunedShare = 1;
  @Nullable ApplyReport reviewed;
  @Nullable String reviewKey;
  @Nullable Consumer<Progress.Event> listener;

  @Nullable Duration readyTimeout;
  Readiness readiness = Readiness.standard();
  List<UnaryOperator<Waiter>> waiterSettings = List.of();

  WaitRules.HookLogs hookLogs = WaitRules.HookLogs.NEVER;
  @Nullable Transition transition;

  /** What the dry runs of one call on a release would have created. */
  @Nullable DryRunState dryRunState;

  /** Gives the inventory of a dry run or a real one, in place of a prune set. */
  @Nullable Function<Boolean, Inventory> inventories;

  // Only tests change these.
  Duration listLife = Duration.ofSeconds(10);
  Duration lease = PruneSet.LEASE;

  Options(Cluster cluster) {
    this.cluster = cluster;
    this.namespace = cluster.connection().defaultNamespace();
  }

  boolean has(Option option) {
    return given.contains(option);
  }

  RunSettings settings() {
    return new RunSettings(
        cluster,
        has(Option.DRY_RUN),
        timeout,
        order,
        writeRules(),
        new WaitRules(Optional.ofNullable(readyTimeout), readiness, this::waiter, hookLogs),
        has(Option.CONTINUE_ON_ERROR),
        has(Option.ROLLBACK_ON_INTERRUPT)
            ? RunSettings.Undo.ON_FAILURE_OR_INTERRUPT
            : has(Option.ROLLBACK_ON_FAILURE)
                ? RunSettings.Undo.ON_FAILURE
                : RunSettings.Undo.NEVER,
        Optional.ofNullable(listener),
        listLife,
        others,
        Optional.ofNullable(transition));
  }

  WriteRules writeRules() {
    return new WriteRules(
        fieldManager,
        namespace,
        labels,
        validation,
        has(Option.FORCE),
        ownership,
        has(Option.REFUSE_MEMBERS_OF_OTHER_SETS),
        has(Option.ALWAYS_SEND),
        new ObjectRules(
            amenders,
            leftFields,
            createOnly,
            createdIfAbsent,
            order == Preflight.Order.NOT_READ
                ? recreated
                : Settings.plus(
                    recreated, ObjectMatcher.where(Annotations::asksForRecreation).match),
            named),
        new Protection(KeepMarks.Purpose.UNINSTALL, has(Option.ALLOW_DATA_LOSS), protectedKinds),
        patience,
        false,
        Optional.ofNullable(reviewKey));
  }

  Inventory inventory(boolean dryRun, String runId) {
    return inventory(dryRun, runId, SetContents.EMPTY);
  }

  /**
   * For an uninstall: members are also looked for under the manager and in the namespace that the
   * user named.
   */
  Inventory inventoryToDelete() {
    return inventory(
        has(Option.DRY_RUN),
        UUID.randomUUID().toString(),
        new SetContents(
            Set.of(),
            has(Option.DEFAULT_NAMESPACE) && set != null && !namespace.equals(set.namespace())
                ? Set.of(namespace)
                : Set.of(),
            has(Option.FIELD_MANAGER) ? Set.of(fieldManager) : Set.of(),
            Set.of()));
  }

  Waiter waiter() {
    Waiter waiter = cluster.waiter();
    for (UnaryOperator<Waiter> setting : waiterSettings) {
      waiter = setting.apply(waiter);
    }
    return waiter;
  }

  private Inventory inventory(boolean dryRun, String runId, SetContents known) {
    return inventories != null
        ? inventories.apply(dryRun)
        : set == null ? new NoInventory() : new PruneSet(set, cluster, dryRun, runId, lease, known);
  }
}
