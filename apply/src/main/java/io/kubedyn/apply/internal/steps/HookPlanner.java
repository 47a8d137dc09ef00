package io.kubedyn.apply.internal.steps;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Hook.Event;
import io.kubedyn.apply.internal.steps.Step.RunHook;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The order in which hooks are run and deleted. */
public final class HookPlanner {
  private HookPlanner() {}

  /** The hooks of some events, with nothing around them. */
  public static StepGraph plan(List<Hook> hooks, Set<Event> events) {
    StepGraph.Builder steps = new StepGraph.Builder();
    run(steps, hooks, events);
    return steps.build();
  }

  /** What the delete policies still ask for, when a graph has failed. */
  public static StepGraph cleanUp(StepGraph failed, Journal journal) {
    List<RunHook> ended =
        failed.steps(RunHook.class).stream()
            .filter(
                run ->
                    journal
                        .get(run.key())
                        .filter(
                            entry -> entry.object().isPresent() && !entry.is(Entry.Flag.SETTLED))
                        .isPresent())
            .toList();
    Function<RunHook, Outcome> outcome = run -> journal.get(run.key()).orElseThrow().outcome();
    List<RunHook> ofHelm = ended.stream().filter(run -> !run.hook().ofArgo()).toList();
    List<RunHook> succeeded =
        ofHelm.stream().filter(run -> outcome.apply(run).isApplied()).toList();
    List<RunHook> unsuccessful =
        ofHelm.stream().filter(run -> outcome.apply(run) == Outcome.FAILED).toList();
    StepGraph.Builder steps = new StepGraph.Builder();
    delete(steps, unsuccessful, Hook.DeletePolicy.HOOK_FAILED);
    if (unsuccessful.isEmpty()) {
      deleteSucceeded(steps, succeeded);
    } else {
      // After a hook has failed, Helm deletes the earlier ones in the order in which they ran.
      delete(steps, succeeded, Hook.DeletePolicy.HOOK_SUCCEEDED);
    }
    // Argo CD's policies go by the outcome of the whole sync, and not by the hook's own.
    delete(
        steps,
        ended.stream().filter(run -> run.hook().ofArgo()).toList(),
        Hook.DeletePolicy.HOOK_FAILED);
    return steps.build();
  }

  /** The hooks of some events, in the order in which they begin. */
  static List<RunHook> due(List<Hook> hooks, Set<Event> events) {
    return hooks.stream()
        .filter(hook -> !Collections.disjoint(hook.events(), events))
        .sorted(Hook.ORDER)
        .map(
            hook ->
                new RunHook(
                    hook,
                    hook.events().stream()
                        .filter(events::contains)
                        .map(Event::toString)
                        .collect(joining(","))))
        .toList();
  }

  /** Runs the hooks of some events, and then deletes those that ask for it. */
  static void run(StepGraph.Builder steps, List<Hook> hooks, Set<Event> events) {
    deleteSucceeded(steps, runInSync(steps, hooks, events));
  }

  /**
   * Runs Helm's hooks singly and Argo CD's by wave, and then deletes Helm's that ask for it.
   * Returns Argo CD's, which stay until the whole sync has succeeded.
   */
  static List<RunHook> runInSync(StepGraph.Builder steps, List<Hook> hooks, Set<Event> events) {
    List<RunHook> due = due(hooks, events);
    for (List<RunHook> wave :
        due.stream()
            .collect(groupingBy(run -> run.hook().order(), TreeMap::new, toList()))
            .values()) {
      steps.then(wave.stream().filter(run -> run.hook().ofArgo()).toList());
      wave.stream().filter(run -> !run.hook().ofArgo()).forEach(run -> steps.then(List.of(run)));
    }
    deleteSucceeded(steps, due.stream().filter(run -> !run.hook().ofArgo()).toList());
    return due.stream().filter(run -> run.hook().ofArgo()).toList();
  }

  /** In reverse order, so that a hook's account outlives its Job. */
  static void deleteSucceeded(StepGraph.Builder steps, List<RunHook> runs) {
    List<RunHook> reversed = new ArrayList<>(runs);
    Collections.reverse(reversed);
    delete(steps, reversed, Hook.DeletePolicy.HOOK_SUCCEEDED);
  }

  private static void delete(
      StepGraph.Builder steps, List<RunHook> runs, Hook.DeletePolicy policy) {
    runs.stream()
        .filter(run -> run.hook().policies().contains(policy))
        .forEach(run -> steps.then(List.of(new Step.DeleteHook(run))));
  }
}
