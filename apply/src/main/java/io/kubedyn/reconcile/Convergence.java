package io.kubedyn.reconcile;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.Change;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.SharedLists;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.fields.ScaleDown;
import io.kubedyn.internal.normalize.SemanticEquality;
import io.kubedyn.internal.retry.Races;
import io.kubedyn.internal.retry.TransientFailure;
import io.kubedyn.reconcile.ComponentResult.Outcome;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.State;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/** Brings one enabled component, whose turn has come, to what it should be. */
final class Convergence {
  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private final Component.Fields component;
  private final KubeObject wanted;
  private final ResourceClient client;
  private final String manager;
  private final List<Component> all;

  Convergence(
      ReconcileSettings settings,
      PassReads reads,
      Owner owner,
      Component component,
      KubeObject placed,
      ResourceType type,
      List<Component> all) {
    this.all = all;
    this.settings = settings;
    this.reads = reads;
    this.owner = owner;
    this.component = component.fields;
    this.wanted = placed;
    this.manager = Objects.requireNonNullElse(component.fields.fieldManager, settings.fieldManager);
    this.client =
        ResourceClient.of(settings.cluster.connection(), type)
            .beside(placed.ref())
            .fieldManager(manager);
  }

  /**
   * Every write is on condition that the object is as read, so ownership is never judged on a stale
   * state.
   */
  ComponentResult run() {
    try {
      return Races.retry(
          settings.cluster.connection(),
          () -> reads.component(client, wanted).map(this::update).orElseGet(this::create));
    } catch (TransientFailure e) {
      return result(Outcome.BLOCKED, false, String.valueOf(e.getMessage()));
    }
  }

  private ComponentResult create() {
    JobRun job = component.runsOnce ? jobRun() : null;
    Optional<ComponentResult> ran = job == null ? Optional.empty() : job.recordedResult(client);
    if (ran.isPresent()) {
      return ran.get();
    }
    if (owner.isGoing()) {
      return result(Outcome.SKIPPED, false, "its owner is being deleted");
    }
    UnaryOperator<KubeObject> update = component.update;
    if (update == null) {
      ComponentResult created = apply(job == null ? wanted : job.toStart(), null);
      if (job != null) {
        job.recordStart(created.object().orElseThrow());
      }
      return created;
    }
    KubeObject initial = updated(SemanticEquality.withoutServerFields(wanted), update);
    return assessed(
        Outcome.CREATED, reads.writing(wanted.ref(), () -> client.create(initial), Optional::of));
  }

  private ComponentResult update(KubeObject found) {
    boolean ours = owner.marks.owns(found);
    Optional<OwnerMarks.NamedOwner> rival = owner.marks.rivalOf(found);
    if (rival.isPresent() && !(component.adopts && owner.isGone(rival.get()))) {
      return result(
          Outcome.REFUSED,
          false,
          rival.get().ref().equals(Optional.of(owner.object.ref()))
              ? "it was kept from an earlier " + rival.get() + "; to take it over, use adopting()"
              : "it is controlled by " + rival.get());
    }
    if (ours && component.runsOnce && JobOutcome.of(found).isPresent()) {
      jobRun().record(found);
    }
    if (found.isBeingDeleted()) {
      return result(Outcome.BLOCKED, false, "it is being deleted, and will then be made anew");
    }
    if (!ours && component.adopts) {
      // An orphaning delete may have just released it.
      owner.distrust();
    }
    if (!ours && (owner.object.isBeingDeleted() || (component.adopts && owner.isGoing()))) {
      return result(Outcome.SKIPPED, false, "its owner is being deleted");
    }
    if (!ours && !component.adopts) {
      return result(
          Outcome.REFUSED,
          false,
          "it exists and nobody owns it; mark the component as adopting() to take it over");
    }
    KubeObject live =
        rival.isEmpty() ? found : edit(found, owner.marks.mark(OwnerMarks.unmarked(found)));
    if (component.runsOnce) {
      return updateJob(jobRun(), live);
    }
    KubeObject next =
        component.update == null ? owner.marks.mark(wanted, live) : updated(live, component.update);
    Outcome atLeast = rival.isEmpty() ? Outcome.UNCHANGED : Outcome.UPDATED;
    if (owner.marks.mark(live).equals(live)
        && (component.equality != null
            ? component.equality.test(live, next)
            : component.update != null && SemanticEquality.equal(live, next))) {
      return assessed(atLeast, live);
    }
    if (component.update == null) {
      ComponentResult applied = apply(wanted, live);
      return applied.outcome() == Outcome.UNCHANGED
          ? assessed(atLeast, applied.object().orElseThrow())
          : applied;
    }
    if (reads.wasSent(PassReads.content(next), live)) {
      return assessed(atLeast, live);
    }
    if (!settings.allowDataLoss) {
      ScaleDown.refuseIfClaimsWouldGo(live, next);
    }
    // The server may only put back the defaults that the function took out, and then stores
    // nothing.
    KubeObject written = edit(live, next);
    reads.noteSent(PassReads.content(next), written);
    return assessed(
        written.resourceVersion().equals(live.resourceVersion()) ? atLeast : Outcome.UPDATED,
        written);
  }

  private ComponentResult updateJob(JobRun job, KubeObject live) {
    boolean ended = JobOutcome.of(live).isPresent();
    if (!job.isOfThisVersion(live)) {
      if (!ended) {
        return result(
            Outcome.BLOCKED,
            false,
            "an earlier version of it is still running; if that is stuck, delete the Job");
      }
      ComponentResult removed =
          new ComponentRemoval(
                  settings,
                  reads,
                  owner,
                  wanted,
                  client.type(),
                  "an earlier version of it is there",
                  false)
              .remove(List.of(), new SharedLists(), earlier -> Optional.empty());
      return removed.isReady() && removed.outcome() != Outcome.SKIPPED
          ? create()
          : result(Outcome.BLOCKED, false, removed.reason());
    }
    if (!ended) {
      job.recordStart(live);
      return new ComponentResult(
          wanted,
          Outcome.UNCHANGED,
          false,
          "it has not ended: " + settings.assess(component.readiness, live).reason(),
          live,
          null);
    }
    job.record(live);
    return assessed(Outcome.UNCHANGED, edit(live, job.withTtl(live)));
  }

  private ComponentResult apply(KubeObject desired, @Nullable KubeObject live) {
    KubeObject marked = owner.marks.mark(desired, live == null ? desired : live);
    if (live != null && reads.wasSent(marked, live)) {
      return assessed(Outcome.UNCHANGED, live);
    }
    Applier forced = Applier.on(settings.cluster).fieldManager(manager).force();
    Applier applier = component.applier(settings.allowDataLoss ? forced.allowDataLoss() : forced);
    Change change =
        reads.writing(
            wanted.ref(),
            () -> applier.applyOver(marked, Optional.ofNullable(live), true),
            Change::object);
    KubeObject applied = change.object().orElseThrow();
    // A rule may leave the content alone, but the object must still be marked as ours.
    KubeObject stored = edit(applied, owner.marks.mark(applied));
    // A rule may also hold a hook, which can give another object each time. A message tells of a
    // field that was left to an autoscaler, which may go.
    if (component.applierSettings.isEmpty() && change.message().isEmpty()) {
      reads.noteSent(marked, stored);
    }
    Outcome outcome =
        change.action() == Action.CREATED
            ? Outcome.CREATED
            : change.action() == Action.UNCHANGED && stored.equals(applied)
                ? Outcome.UNCHANGED
                : Outcome.UPDATED;
    return component.runsOnce
        ? new ComponentResult(wanted, outcome, false, "it has been started", stored, null)
        : assessed(outcome, stored);
  }

  private JobRun jobRun() {
    return new JobRun(
        wanted,
        owner,
        new JobOutcomes(
            owner, wanted, all.stream().map(each -> each.ref().name()).collect(toSet())));
  }

  private KubeObject edit(KubeObject live, KubeObject next) {
    return next.equals(live)
        ? live
        : reads.writing(live.ref(), () -> Edits.write(client, live, next), Optional::of);
  }

  private KubeObject updated(KubeObject current, UnaryOperator<KubeObject> update) {
    KubeObject next =
        update
            .apply(current.mappedBy(settings.cluster.models()))
            .mappedBy(settings.cluster.models());
    if (!next.ref().equals(current.ref())) {
      throw new InvalidInputException("the update of " + wanted + " turned it into " + next.ref());
    }
    return owner.marks.mark(SemanticEquality.asStored(next));
  }

  private ComponentResult assessed(Outcome outcome, KubeObject live) {
    Assessment assessment = settings.assess(component.readiness, live);
    if (assessment.state() == State.FAILED && JobOutcome.of(live).isPresent()) {
      return new ComponentResult(
          wanted,
          Outcome.FAILED,
          false,
          assessment.reason(),
          live,
          new KubeException(assessment.reason()));
    }
    return new ComponentResult(
        wanted, outcome, assessment.state() == State.CURRENT, assessment.reason(), live, null);
  }

  private ComponentResult result(Outcome outcome, boolean ready, String reason) {
    return new ComponentResult(wanted, outcome, ready, reason, null, null);
  }
}
