package io.kubedyn.apply.internal.steps;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The order of an uninstall: hooks, the members backwards, and hooks again. */
public final class UninstallPlanner {
  private UninstallPlanner() {}

  /** A namespace in which a last hook runs goes after that hook. */
  public static StepGraph plan(List<ObjectRef> members, Dependencies order, List<Hook> hooks) {
    Set<Hook.Event> after = Set.of(Hook.Event.POST_DELETE);
    Set<Identity> homes =
        HookPlanner.due(hooks, after).stream()
            .map(run -> run.key().object().home())
            .collect(toSet());
    Predicate<ObjectRef> holdsHook = ref -> homes.contains(Identity.of(ref));
    StepGraph.Builder steps = new StepGraph.Builder();
    HookPlanner.run(steps, hooks, Set.of(Hook.Event.PRE_DELETE));
    steps.then(
        List.of(new Step.Delete(members.stream().filter(holdsHook.negate()).toList(), order)));
    HookPlanner.run(steps, hooks, after);
    if (members.stream().anyMatch(holdsHook)) {
      steps.then(List.of(new Step.Delete(members.stream().filter(holdsHook).toList(), order)));
    }
    return steps.build();
  }
}
