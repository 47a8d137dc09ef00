package io.kubedyn.apply;

import io.kubedyn.apply.internal.input.RuleCheck;
import io.kubedyn.apply.internal.run.ApplyGroup;
import io.kubedyn.apply.internal.run.PruneLimits;
import io.kubedyn.apply.internal.run.RunSettings;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The applies of a plan to one target, which share a lock and one prune. For one thread.
 *
 * @hidden
 */
@Internal
public final class ApplySession implements AutoCloseable {
  private final Options ofThePlan;
  private final ApplyGroup group;

  /** Sessions with one {@code runId} share a lock, in case two addresses lead to one cluster. */
  public ApplySession(Applier ofThePlan, String runId) {
    this.ofThePlan = ofThePlan.options;
    this.group = new ApplyGroup(ofThePlan.options.inventory(ofThePlan.isDryRun(), runId));
  }

  /** Where an applier puts the namespaced objects that name no namespace. */
  public static String namespaceOf(Applier applier) {
    return applier.options.namespace;
  }

  /** What has been applied so far. */
  public ApplyGroup group() {
    return group;
  }

  /**
   * Applies a phase's objects, without pruning.
   *
   * @param base the plan's applier for the phase's target
   * @param others the objects of the plan's other phases
   * @throws ApplyException with the report
   */
  public ApplyReport apply(
      Applier base,
      UnaryOperator<Applier> forThisPhase,
      List<KubeObject> objects,
      RuleCheck.Others others) {
    Applier applier = forThisPhase.apply(base);
    Options own = applier.options;
    if (own.reviewed != null) {
      throw new InvalidInputException(
          "asReviewed works only for a single apply, and not for a plan");
    }
    if (applier.isDryRun() != base.isDryRun()
        || !Objects.equals(own.set, ofThePlan.set)
        || own.largestPrunedShare != ofThePlan.largestPrunedShare
        || !own.cluster.equals(base.cluster())) {
      throw new InvalidInputException(
          "a phase cannot have its own dry run, prune set, prune limit or cluster; set those on the plan");
    }
    applier.checkForApply();
    return ApplyReport.ofCall(
        own.cluster,
        applier.isDryRun(),
        "apply",
        Applier.subject(objects),
        journal ->
            group.apply(
                own.with(s -> s.others = others).settings(),
                Precondition.NONE,
                own.cluster.mapped(objects),
                journal));
  }

  /**
   * Prunes, if the applies were to, applied something, and all succeeded.
   *
   * @param all the plan's sessions, whose objects are never pruned
   * @throws ApplyException with what was pruned
   */
  public Optional<ApplyReport> prune(Collection<ApplySession> all) {
    List<ApplyGroup> groups = all.stream().map(ApplySession::group).toList();
    RunSettings settings = ofThePlan.settings();
    return group.isDueToPrune(groups)
        ? Optional.of(
            ApplyReport.ofCall(
                settings.cluster(),
                settings.dryRun(),
                "prune",
                group.toString(),
                journal ->
                    group.prune(
                        settings,
                        new PruneLimits(ofThePlan.largestPrunedShare, Optional.empty()),
                        groups,
                        journal)))
        : Optional.empty();
  }

  @Override
  public void close() {
    group.close();
  }
}
