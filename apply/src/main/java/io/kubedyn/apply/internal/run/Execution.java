package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Input;
import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.repair.Blockers;
import io.kubedyn.apply.internal.steps.Executor;
import io.kubedyn.apply.internal.steps.HookPlanner;
import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.apply.internal.steps.StepGraph;
import io.kubedyn.apply.internal.write.Autoscalers;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.apply.internal.write.WriteContext;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Identity;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What the steps of one install, rollback or uninstall share. For one thread, apart from its
 * journal and its progress.
 */
final class Execution {
  final RunSettings settings;
  final Cluster cluster;
  final Journal journal;
  final Inventory inventory;
  final Progress progress;
  final WriteContext writes;
  final Precondition precondition;
  private final List<Hook> hooks;
  private Deadline deadline;

  /** The hooks whose objects are left as they are. See {@link HooksInUse}. */
  Set<Identity> hooksInUse = Set.of();

  /** {@code members} are where the input's objects go, and those of a plan's earlier phases. */
  Execution(
      RunSettings settings,
      Input input,
      List<ObjectRef> members,
      Inventory inventory,
      Precondition precondition,
      Journal journal,
      Deadline deadline) {
    this.precondition = precondition;
    this.settings = settings;
    this.cluster = settings.cluster();
    this.journal = journal;
    this.inventory = inventory;
    this.deadline = deadline;
    this.hooks = input.hooks();
    this.progress = settings.progress(0);
    this.writes =
        new WriteContext(
            cluster,
            journal,
            inventory,
            members,
            input.bundle(),
            new Autoscalers(
                cluster, input.members().stream().map(Member::object).toList(), input.bundle()),
            progress::waiting,
            settings.listLife());
  }

  Deadline deadline() {
    return deadline;
  }

  /**
   * Runs requests under the deadline. Waits are kept outside, so that they have time to explain a
   * timeout.
   */
  void within(Runnable work) {
    settings.operations().runWithin(deadline, work);
  }

  /** Runs a wait that has a time of its own, so that what follows gets what was left before it. */
  <T> T besideTheDeadline(Supplier<T> wait) {
    Duration left = deadline.remaining();
    try {
      return wait.get();
    } finally {
      deadline = Deadline.after(left);
    }
  }

  /** Gives the report the order of the work. A member gets a place only if it passes the test. */
  void announce(StepGraph graph, Predicate<ObjectRef> isReported) {
    for (Step step : graph.steps()) {
      if (step instanceof Step.RunHook hook) {
        journal.expect(hook.hook().object().ref(), hook.event());
      }
      step.members().stream().filter(isReported).forEach(ref -> journal.expect(ref, ""));
    }
  }

  /** What follows a failure has the whole time again, since the failure may be that it ran out. */
  void renewDeadline() {
    deadline = Deadline.after(settings.timeout());
  }

  boolean hasHookNamedAs(ObjectRef member) {
    return hooks.stream()
        .anyMatch(hook -> Identity.of(hook.object().ref()).equals(Identity.of(member)));
  }

  Blockers blockers() {
    return new Blockers(cluster, this::willBePruned, this::formerMembers);
  }

  private boolean willBePruned(KubeObject live) {
    return inventory.hasMember(live)
        && writes.members().stream().map(Identity::of).noneMatch(Identity.of(live.ref())::equals);
  }

  private List<KubeObject> formerMembers() {
    Set<Identity> staying = writes.members().stream().map(Identity::of).collect(toSet());
    return inventory.members().stream()
        .filter(live -> !staying.contains(Identity.of(live.ref())))
        .toList();
  }

  /** Whether the call may still send requests after this failure. */
  boolean mayGoOnAfter(KubeException failure) {
    return !(failure instanceof CancelledException) && mayGoOn();
  }

  boolean mayGoOn() {
    return !journal.isDryRun()
        && !Thread.currentThread().isInterrupted()
        && !settings.operations().isClosed();
  }

  /**
   * Reports the hooks that the graph does not run as skipped, and throws if one that it runs is not
   * allowed.
   */
  void checkHooks(StepGraph graph) {
    within(() -> new HookRunner(this, hooks).check(graph.steps(Step.RunHook.class)));
  }

  /**
   * Runs a graph. If it fails, its hooks are deleted as their policies say.
   *
   * @param executor has the handlers for all but the hooks
   * @throws KubeException the first failure
   */
  void run(StepGraph graph, Executor executor) {
    HookRunner runner = new HookRunner(this, hooks);
    executor.on(Step.RunHook.class, runner::run).on(Step.DeleteHook.class, runner::delete);
    progress.add(graph.steps(Step.RunHook.class).size());
    boolean hadFailed = journal.firstFailure().isPresent();
    try {
      executor.run(graph);
      if (!hadFailed) {
        journal.throwFirstFailure();
      }
    } catch (KubeException e) {
      if (mayGoOnAfter(e)) {
        renewDeadline();
        try {
          new Executor()
              .on(Step.DeleteHook.class, runner::delete)
              .run(HookPlanner.cleanUp(graph, journal));
        } catch (KubeException second) {
          journal.warn("the hooks were not all cleaned up: " + second.getMessage());
        }
      }
      throw e;
    }
  }
}
