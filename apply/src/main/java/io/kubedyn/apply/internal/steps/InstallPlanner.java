package io.kubedyn.apply.internal.steps;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Input;
import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.apply.internal.steps.Step.RunHook;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Stream;

/** The order of an install or upgrade: hooks, each wave in stages, the wait, and hooks again. */
public final class InstallPlanner {
  private InstallPlanner() {}

  /**
   * Like Helm, an install creates namespaces and CRDs before any hook, and changes those that exist
   * only after. These are the members for which that matters.
   */
  public static List<Member> foundations(Input input, Transition transition) {
    Dependencies order = input.dependencies();
    return HookPlanner.due(input.hooks(), transition.before).isEmpty()
        ? List.of()
        : input.members().stream()
            .filter(
                member ->
                    member.stage() == Stage.FOUNDATIONS
                        && order.needsOf(member.identity()).isEmpty()
                        && order.waveOf(member.identity()) <= 0)
            .toList();
  }

  /**
   * Plans the work up to the prune.
   *
   * @param missing those of the {@link #foundations} that do not exist
   * @param awaitsReady whether the user asked to wait for the members
   */
  public static StepGraph plan(
      Input input, Transition transition, List<Member> missing, boolean awaitsReady) {
    StepGraph.Builder steps = new StepGraph.Builder();
    Waves.inStages(steps, missing, Step.Apply::new);
    List<RunHook> ofSync =
        new ArrayList<>(HookPlanner.runInSync(steps, input.hooks(), transition.before));

    Set<Identity> early = missing.stream().map(Member::identity).collect(toSet());
    Set<String> used =
        Stream.concat(
                input.members().stream().map(Member::object),
                input.hooks().stream().map(Hook::object))
            .map(object -> object.gvk().groupKind())
            .collect(toSet());
    NavigableMap<Integer, List<Member>> waves = Waves.of(input.members(), input.dependencies());
    List<RunHook> sync = HookPlanner.due(input.hooks(), transition.during);
    sync.forEach(run -> waves.putIfAbsent(run.hook().order(), List.of()));
    waves.forEach(
        (wave, members) -> {
          Waves.write(
              steps,
              members.stream()
                  .filter(member -> !early.contains(member.identity()))
                  .map(member -> inItsTurn(member, used))
                  .toList(),
              input.dependencies()::needsOf,
              Step.Apply::new);
          steps.then(sync.stream().filter(run -> run.hook().order() == wave).toList());
          if (!wave.equals(waves.lastKey())) {
            Waves.await(steps, members, Step.Await.Reason.WAVE);
          }
        });
    ofSync.addAll(sync);

    if (awaitsReady
        || HookPlanner.due(input.hooks(), transition.after).stream()
            .anyMatch(run -> run.hook().ofArgo())) {
      Waves.await(steps, input.members(), Step.Await.Reason.END);
    }
    ofSync.addAll(HookPlanner.runInSync(steps, input.hooks(), transition.after));
    // A member has taken the place of a hook with its name.
    Set<Identity> members = input.members().stream().map(Member::identity).collect(toSet());
    ofSync.removeIf(run -> members.contains(run.key().object()));
    HookPlanner.deleteSucceeded(steps, ofSync);
    return steps.build();
  }

  /**
   * A CRD is slow to store. If the input has no object of its kind, only the workloads must wait
   * for it.
   */
  private static Member inItsTurn(Member member, Set<String> usedKinds) {
    return member.ref().gvk().groupKind().equals(Bundle.CRD)
            && !usedKinds.contains(Bundle.definedKind(member.object()))
        ? new Member(member.object(), member.ref(), Stage.CONFIGURATION)
        : member;
  }
}
