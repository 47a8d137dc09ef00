package io.kubedyn.apply;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.apply.internal.input.RuleCheck;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.run.DryRunState;
import io.kubedyn.apply.internal.run.RunSettings;
import io.kubedyn.apply.internal.run.WaitRules;
import io.kubedyn.apply.internal.steps.Transition;
import io.kubedyn.apply.internal.write.IrreversibleChanges;
import io.kubedyn.apply.internal.write.Ownership;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The user's settings, as each call on a release needs them. Members are written under Helm's field
 * manager, and what Helm 3 wrote passes to it, so that neither tool conflicts with the other.
 *
 * @hidden
 */
@Internal
public final class ReleaseApplier {
  private static final String MANAGER = "helm";
  private static final Set<Option> UNDOING =
      Set.of(Option.ROLLBACK_ON_FAILURE, Option.ROLLBACK_ON_INTERRUPT);
  private static final Set<Option> LIMITS = Set.of(Option.AS_REVIEWED, Option.PRUNE_AT_MOST);

  private final Options options;

  /** Throws if the applier has an option that the release itself decides. */
  public ReleaseApplier(Applier applier, String namespace) {
    Stream.of(Option.FIELD_MANAGER, Option.DEFAULT_NAMESPACE, Option.PRUNE)
        .filter(applier.options::has)
        .findFirst()
        .ifPresent(
            option -> {
              throw new InvalidInputException(
                  "a release cannot honour "
                      + option
                      + ", since Helm's records decide that; use an applier without it");
            });
    this.options =
        applier.options.with(
            s -> {
              s.fieldManager = MANAGER;
              s.namespace = namespace;
              s.dryRunState = s.has(Option.DRY_RUN) ? new DryRunState() : null;
              s.ownership =
                  new Ownership(
                      s.ownership.refusedPrefixes(),
                      Settings.plus(s.ownership.adopted(), MANAGER),
                      s.ownership.takesOver());
              s.hookLogs =
                  s.has(Option.FOLLOW_HOOK_LOGS) ? s.hookLogs : WaitRules.HookLogs.ON_FAILURE;
            });
  }

  public RunSettings settings() {
    return options.settings();
  }

  public Duration lease() {
    return options.lease;
  }

  /** For a deploy. Unless it {@code undoes} a failure itself, that is left to the caller. */
  @CheckReturnValue
  public Applier forDeploy(Function<Boolean, Inventory> inventories, boolean undoes) {
    return without(option -> !undoes && UNDOING.contains(option), s -> s.inventories = inventories);
  }

  /** One that follows a failure was not reviewed, and is held to no limit. */
  @CheckReturnValue
  public Applier forRollback(Function<Boolean, Inventory> inventories, boolean afterFailure) {
    return without(
        option -> UNDOING.contains(option) || (afterFailure && LIMITS.contains(option)),
        s -> {
          s.inventories = inventories;
          s.transition = Transition.ROLLBACK;
          s.amenders =
              Settings.plus(
                  s.amenders,
                  (former, live) ->
                      IrreversibleChanges.keptIn(
                          former, live, options.has(Option.ALLOW_DATA_LOSS)));
        });
  }

  /** A dry run that tells nobody, and has no hooks. */
  @CheckReturnValue
  public Applier forPreview(Function<Boolean, Inventory> inventories) {
    return without(
            option -> UNDOING.contains(option) || LIMITS.contains(option),
            s -> {
              s.inventories = inventories;
              s.listener = null;
            })
        .dryRun()
        .withoutHooks();
  }

  /** For a chart's CRDs, which are no members. */
  @CheckReturnValue
  public Applier forCrds() {
    return without(
        option -> UNDOING.contains(option) || option == Option.PRUNE_AT_MOST,
        s -> s.others = new RuleCheck.Others(List.of(), true));
  }

  @CheckReturnValue
  public Applier forTest() {
    return without(
        option -> UNDOING.contains(option) || option == Option.PRUNE_AT_MOST,
        s -> {
          s.transition = Transition.TEST;
          s.others = new RuleCheck.Others(List.of(), true);
        });
  }

  /** A limit that it cannot honour is still refused. */
  @CheckReturnValue
  public Applier forUninstall(Function<Boolean, Inventory> inventories) {
    Option.Call call =
        options.has(Option.WITHOUT_HOOKS) ? Option.Call.DELETE : Option.Call.DELETE_WITH_HOOKS;
    Applier applier =
        without(
            option -> !call.takes(option) && !LIMITS.contains(option),
            s -> s.inventories = inventories);
    call.check(applier.options.given);
    return applier;
  }

  @CheckReturnValue
  public Applier forDrift(Function<Boolean, Inventory> inventories) {
    return without(option -> !Option.Call.DRIFT.takes(option), s -> s.inventories = inventories);
  }

  /** One report of two applies. */
  public static ApplyReport joined(ApplyReport first, ApplyReport second) {
    return new ApplyReport(
        second.isDryRun(),
        Stream.concat(first.changes().stream(), second.changes().stream()).toList(),
        second.notAttempted(),
        Stream.concat(first.warnings().stream(), second.warnings().stream()).toList(),
        second.failure().orElse(""),
        second.rollback().orElse(null));
  }

  public static ApplyReport withRollback(ApplyReport failed, ApplyReport rollback) {
    return new ApplyReport(
        false,
        failed.changes(),
        failed.notAttempted(),
        failed.warnings(),
        failed.failure().orElse(""),
        rollback);
  }

  private Applier without(Predicate<Option> dropped, Consumer<Options> change) {
    return new Applier(
        options.with(
            change.andThen(
                s -> {
                  s.given =
                      s.given.stream()
                          .filter(dropped.negate())
                          .collect(Collectors.toUnmodifiableSet());
                  s.reviewed = s.has(Option.AS_REVIEWED) ? s.reviewed : null;
                  s.largestPrunedShare = s.has(Option.PRUNE_AT_MOST) ? s.largestPrunedShare : 1;
                })));
  }
}
