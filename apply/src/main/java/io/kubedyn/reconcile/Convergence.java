package io.kubedyn.reconcile;

import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.Change;
import io.kubedyn.apply.internal.edit.Edits;
import io.kubedyn.apply.internal.normalize.SemanticEquality;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.request.ConditionalDelete;
import io.kubedyn.reconcile.ComponentResult.Outcome;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.State;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/** Brings one component, whose turn has come, to what it should be. */
final class Convergence {
  private final ReconcileSettings settings;
  private final Owner owner;
  private final Component.Fields component;
  private final KubeObject wanted;
  private final ResourceClient client;
  private final String manager;

  Convergence(
      ReconcileSettings settings,
      Owner owner,
      Component component,
      KubeObject placed,
      ResourceType type) {
    this.settings = settings;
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
    return Edits.retryingConflicts(
        settings.cluster.connection(),
        () -> {
          KubeObject live = client.liveStateOf(wanted).orElse(null);
          if (!component.enabled) {
            return live == null ? result(Outcome.UNCHANGED, true, "it is disabled") : remove(live);
          }
          return live == null ? create() : update(live);
        });
  }

  private ComponentResult remove(KubeObject live) {
    if (!owner.owns(live)) {
      return result(
          Outcome.SKIPPED, true, "it is disabled, and the live object is not this owner's");
    }
    if (live.isBeingDeleted()) {
      return result(Outcome.UNCHANGED, false, "it is disabled, and still being deleted");
    }
    DeleteOutcome outcome = ConditionalDelete.ifUnchanged(client, live, DeleteOptions.defaults());
    return result(
        outcome == DeleteOutcome.ABSENT ? Outcome.UNCHANGED : Outcome.DELETED,
        outcome != DeleteOutcome.DELETING,
        "it is disabled");
  }

  private ComponentResult create() {
    if (owner.isGoing()) {
      return result(Outcome.SKIPPED, false, "its owner is being deleted");
    }
    return assessed(
        Outcome.CREATED,
        component.update == null
            ? apply(null).object().orElseThrow()
            : client.create(
                updated(SemanticEquality.withoutServerFields(wanted), component.update)));
  }

  private ComponentResult update(KubeObject live) {
    boolean ours = owner.owns(live);
    Optional<String> rival = owner.rivalOf(live);
    if (rival.isPresent()) {
      return result(Outcome.REFUSED, false, "it is controlled by " + rival.get());
    }
    if (live.isBeingDeleted()) {
      return result(Outcome.BLOCKED, false, "it is being deleted, and will then be made anew");
    }
    if (!ours && (owner.object.isBeingDeleted() || (component.adopts && owner.isGoing()))) {
      return result(Outcome.SKIPPED, false, "its owner is being deleted");
    }
    if (!ours && !component.adopts) {
      return result(
          Outcome.REFUSED, false, "it exists and nobody owns it; ask for adoption to take it over");
    }
    KubeObject next =
        component.update == null ? owner.mark(wanted) : updated(live, component.update);
    boolean marked = owner.mark(live).equals(live);
    if (marked
        && (component.equality != null
            ? component.equality.test(live, next)
            : component.update != null && SemanticEquality.equal(live, next))) {
      return assessed(Outcome.UNCHANGED, live);
    }
    if (component.update == null) {
      Change change = apply(live);
      return assessed(
          change.action() == Action.UNCHANGED ? Outcome.UNCHANGED : Outcome.UPDATED,
          change.object().orElseThrow());
    }
    // The server may only put back the defaults that the function took out, and then stores
    // nothing.
    KubeObject written = Edits.write(client, live, next);
    return assessed(
        written.resourceVersion().equals(live.resourceVersion())
            ? Outcome.UNCHANGED
            : Outcome.UPDATED,
        written);
  }

  private Change apply(@Nullable KubeObject live) {
    return Applier.on(settings.cluster)
        .fieldManager(manager)
        .force()
        .applyOver(owner.mark(wanted), Optional.ofNullable(live));
  }

  private KubeObject updated(KubeObject current, UnaryOperator<KubeObject> update) {
    KubeObject next = update.apply(current);
    if (!next.ref().equals(current.ref())) {
      throw new InvalidInputException("the update of " + wanted + " turned it into " + next.ref());
    }
    return owner.mark(SemanticEquality.asStored(next));
  }

  private ComponentResult assessed(Outcome outcome, KubeObject live) {
    Assessment assessment = settings.assess(component.readiness, live);
    return new ComponentResult(
        wanted, outcome, assessment.state() == State.CURRENT, assessment.reason(), live, null);
  }

  private ComponentResult result(Outcome outcome, boolean ready, String reason) {
    return new ComponentResult(wanted, outcome, ready, reason, null, null);
  }
}
