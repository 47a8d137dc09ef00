package io.kubedyn.apply.internal.steps;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The order of an uninstall: hooks, the members backwards, and hooks again. */
public final class UninstallPlanner {
  public static final Set<Hook.Event> EVENTS =
      Set.of(Hook.Event.PRE_DELETE, Hook.Event.POST_DELETE);

  private UninstallPlanner() {}

  /**
   * The events whose hooks are still to run. As in Helm, a bundle that is not installed has none.
   *
   * @param members the UIDs of the live members that an uninstall deletes
   * @param isRecorded whether the inventory says that the bundle is installed
   * @param unfinished the members when an earlier uninstall had run its first hooks
   */
  public static Set<Hook.Event> dueEvents(
      Set<String> members, boolean isRecorded, Optional<Set<String>> unfinished) {
    if (unfinished.isEmpty()) {
      return members.isEmpty() && !isRecorded ? Set.of() : EVENTS;
    }
    // While all members are there, or new ones, the bundle may have run since. Its backup is then
    // out of date.
    boolean isHalfGone =
        unfinished.get().containsAll(members)
            && (members.isEmpty() || !members.containsAll(unfinished.get()));
    return isHalfGone ? Set.of(Hook.Event.POST_DELETE) : EVENTS;
  }

  /**
   * The last step is always a deletion, with which the bundle's record goes. A namespace that a
   * last hook or the record needs is left for that step.
   */
  public static StepGraph plan(
      List<ObjectRef> members,
      Dependencies order,
      List<Hook> hooks,
      Set<Hook.Event> due,
      Optional<ObjectRef> record) {
    Set<Hook.Event> after =
        due.contains(Hook.Event.POST_DELETE) ? Set.of(Hook.Event.POST_DELETE) : Set.of();
    List<Step.RunHook> lastHooks = HookPlanner.due(hooks, after);
    Set<Identity> homes =
        Stream.concat(
                lastHooks.stream().map(run -> run.key().object()),
                record.map(Identity::of).stream())
            .map(Identity::home)
            .collect(toSet());
    Predicate<ObjectRef> isLast = ref -> lastHooks.isEmpty() || homes.contains(Identity.of(ref));
    StepGraph.Builder steps = new StepGraph.Builder();
    if (due.contains(Hook.Event.PRE_DELETE)) {
      HookPlanner.run(steps, hooks, Set.of(Hook.Event.PRE_DELETE));
    }
    if (!lastHooks.isEmpty()) {
      steps.then(
          List.of(new Step.Delete(members.stream().filter(isLast.negate()).toList(), order)));
      HookPlanner.run(steps, hooks, after);
    }
    steps.then(List.of(new Step.Delete(members.stream().filter(isLast).toList(), order)));
    return steps.build();
  }
}
