package io.kubedyn.apply.internal.run;

import io.kubedyn.apply.internal.input.Preflight;
import io.kubedyn.apply.internal.input.RuleCheck;
import io.kubedyn.apply.internal.steps.Transition;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.internal.order.Dependencies;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What one call has been told. The parts of the engine get only their own share of it.
 *
 * @param listLife how long a list stands for the live state
 * @param transition empty for an install or upgrade, which the cluster decides between
 */
public record RunSettings(
    Cluster cluster,
    boolean dryRun,
    Duration timeout,
    Preflight.Order order,
    WriteRules writes,
    WaitRules waits,
    boolean continuesOnError,
    Undo undo,
    Optional<Consumer<Progress.Event>> listener,
    Duration listLife,
    RuleCheck.Others others,
    Optional<Transition> transition) {

  /** When a call's writes are rolled back. */
  public enum Undo {
    NEVER,
    ON_FAILURE,
    ON_FAILURE_OR_INTERRUPT
  }

  public boolean rollsBack() {
    return undo != Undo.NEVER && !dryRun;
  }

  /** The same call as a dry run that tells nobody. */
  RunSettings preview() {
    return new RunSettings(
        cluster,
        true,
        timeout,
        order,
        writes,
        waits,
        continuesOnError,
        Undo.NEVER,
        Optional.empty(),
        listLife,
        others,
        transition);
  }

  Operations operations() {
    return cluster.connection().operations();
  }

  /** Tells the listener why the call is delayed. */
  public Consumer<String> waiting() {
    return progress(0)::waiting;
  }

  Progress progress(int total) {
    return new Progress(operations(), listener.orElse(null), total);
  }

  /** The waves and dependencies that the annotations of live objects give, if they are followed. */
  Dependencies orderOf(List<KubeObject> objects) {
    return order == Preflight.Order.NOT_READ ? Dependencies.none() : new Dependencies(objects);
  }

  /** Deletes step by step, each step's objects being gone before the next. */
  DeletePolicy deleting(KeepMarks.Purpose purpose) {
    return DeletePolicy.of(writes.protection().during(purpose))
        .awaitingObjects(writes.patience(), waits.waiter());
  }
}
