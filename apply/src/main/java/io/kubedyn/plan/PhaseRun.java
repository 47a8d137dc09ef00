package io.kubedyn.plan;

import static java.util.Objects.requireNonNull;

import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.apply.ApplySession;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.plan.PhaseReport.Outcome;
import io.kubedyn.plan.Targets.Site;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/** One phase of one run. It can report at any point. */
final class PhaseRun {
  private final PlanRun plan;
  private final Phase phase;
  private final List<WaitResult> waits = new ArrayList<>();
  private Outcome outcome = Outcome.NOT_STARTED;
  private String reason = "";
  @Nullable private Site site;
  @Nullable private ApplyReport applied;

  PhaseRun(PlanRun plan, Phase phase) {
    this.plan = plan;
    this.phase = phase;
  }

  void run() {
    try {
      PlanRun.stopIfInterrupted();
      if (phase.fields.before.stream()
          .allMatch(
              wait ->
                  wait.fields.target
                      == null)) { // Else its target may depend on what those waits capture.
        plan.targets.failIfDown(site());
      }
      phase.fields.before.forEach(wait -> await(wait, true));
      List<KubeObject> objects = objects();
      phase.fields.after.forEach(wait -> checkHeld(wait, objects));
      if (!objects.isEmpty()) {
        awaitKinds(
            Bundle.neededKinds(
                objects.stream().filter(object -> !Annotations.isHook(object)).toList()));
        apply(objects);
      } else if (!phase.fields.objects.isEmpty() && plan.targets.prunes()) {
        plan.emptied.put(site().address(), site().session());
      }
      phase.fields.after.forEach(wait -> await(wait, false));
      outcome = Outcome.DONE;
    } catch (Throwable thrown) {
      RuntimeException e = Failures.unchecked("its function threw", thrown);
      reason = PlanRun.describe(e);
      boolean lacks =
          e instanceof NotEvaluatedException
              || e instanceof MissingValueException
              || e instanceof ForbiddenException;
      outcome = lacks && plan.isDryRun() ? Outcome.NOT_EVALUATED : Outcome.FAILED;
      if (outcome == Outcome.FAILED) {
        throw e;
      }
    }
  }

  PhaseReport report() {
    return new PhaseReport(
        phase.name(), outcome, reason, site == null ? "" : site.address(), applied, waits);
  }

  @Override
  public String toString() {
    return phase.toString();
  }

  /** Found at the first need, so that a wait that looks elsewhere can capture its address. */
  private Site site() {
    if (site == null) {
      site = plan.targets.resolve(phase.fields.target, plan.values);
    }
    return site;
  }

  private List<KubeObject> objects() {
    List<KubeObject> objects = new ArrayList<>();
    for (Function<Values, ? extends Collection<KubeObject>> source : phase.fields.objects) {
      objects.addAll(requireNonNull(source.apply(plan.values), "its function returned null"));
    }
    return objects;
  }

  private static void checkHeld(Wait wait, List<KubeObject> objects) {
    if (wait.subject instanceof Wait.Applied kind
        && objects.stream().noneMatch(o -> o.gvk().groupKind().equals(kind.gvk().groupKind()))) {
      throw new InvalidInputException(
          "it waits for %s, but applies no %s; it holds %s"
              .formatted(
                  wait,
                  kind.gvk().groupKind(),
                  objects.stream().map(o -> o.gvk().groupKind()).distinct().toList()));
    }
  }

  private void awaitKinds(List<GroupVersionKind> kinds) {
    RestMapper mapper = site().cluster().mapper();
    if (!plan.isDryRun()) {
      mapper.awaitServed(kinds, phase.fields.servedWithin);
      return;
    }
    List<GroupVersionKind> missing =
        kinds.stream()
            .filter(gvk -> !site().session().group().wouldDefine(gvk) && !isServed(mapper, gvk))
            .toList();
    if (!missing.isEmpty()) {
      throw new NotEvaluatedException("its target does not serve " + missing);
    }
  }

  private static boolean isServed(RestMapper mapper, GroupVersionKind gvk) {
    try {
      return mapper.isServed(gvk);
    } catch (UnavailableException e) {
      // With no gap to blame, it is the server that is down, and not one group.
      if (mapper.types().gaps().isEmpty()) {
        throw e;
      }
      throw new NotEvaluatedException(PlanRun.describe(e));
    }
  }

  private void apply(List<KubeObject> objects) {
    try {
      applied =
          site()
              .session()
              .apply(
                  site().applier(),
                  base -> plan.secrets.guard(withOwnSettings(base)),
                  objects,
                  plan.objectsBeside(phase));
    } catch (ApplyException e) {
      applied = e.report();
      throw e;
    }
  }

  private Applier withOwnSettings(Applier ofThePlan) {
    Applier applier = ofThePlan;
    for (UnaryOperator<Applier> settings : phase.fields.applierSettings) {
      applier = requireNonNull(settings.apply(applier), "the applier's settings returned null");
    }
    return applier;
  }

  private void await(Wait wait, boolean before) {
    Target other = wait.fields.target;
    Site where = other == null ? site() : plan.targets.resolve(other, plan.values);
    WaitStep step =
        new WaitStep(plan, wait, where, ApplySession.namespaceOf(withOwnSettings(where.applier())));
    try {
      step.run(applied == null ? List.of() : applied.changes(), where.equals(site));
    } finally {
      waits.add(step.result(before));
    }
  }
}
