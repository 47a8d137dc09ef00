package io.kubedyn.apply.internal.steps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The order in which a failed apply is undone: as an apply of the former objects would go. */
public final class RollbackPlanner {
  private RollbackPlanner() {}

  /**
   * Plans from what the failed apply read and wrote. There are no steps if it changed no member.
   *
   * @param order reads the waves and dependencies of some objects
   * @param awaitsReady whether to wait for what was restored
   */
  public static StepGraph plan(
      Journal failed,
      List<Hook> hooks,
      Function<List<KubeObject>, Dependencies> order,
      boolean awaitsReady) {
    StepGraph.Builder steps = new StepGraph.Builder();
    List<Entry> written =
        failed.entries().stream()
            .filter(
                entry ->
                    entry.isOfMember()
                        && entry.outcome() != Outcome.UNCHANGED
                        && failed.readOf(entry.ref()).isPresent())
            .toList();
    if (written.isEmpty()) {
      return steps.build();
    }
    HookPlanner.run(steps, hooks, Set.of(Hook.Event.PRE_ROLLBACK));

    // Webhooks come first, since those of the failed version may refuse all the rest.
    Predicate<Entry> intercepts = entry -> Stage.of(entry.ref().gvk()) == Stage.EXTENSIONS;
    List<Member> restored = new ArrayList<>();
    for (Predicate<Entry> part : List.of(intercepts, intercepts.negate())) {
      List<Entry> entries = written.stream().filter(part).toList();
      restored.addAll(restore(steps, entries, failed, order));
      List<Entry> created =
          entries.stream().filter(entry -> before(failed, entry).isEmpty()).toList();
      if (!created.isEmpty()) {
        steps.then(
            List.of(
                new Step.Delete(
                    created.stream().map(Entry::ref).toList(),
                    order.apply(
                        created.stream().flatMap(entry -> entry.object().stream()).toList()))));
      }
    }

    if (awaitsReady) {
      Waves.await(steps, restored, Step.Await.Reason.END);
    }
    HookPlanner.run(steps, hooks, Set.of(Hook.Event.POST_ROLLBACK));
    return steps.build();
  }

  /** Adds the steps for those that existed before, and returns them as they were. */
  private static List<Member> restore(
      StepGraph.Builder steps,
      List<Entry> written,
      Journal failed,
      Function<List<KubeObject>, Dependencies> orderOf) {
    Map<Identity, Step.Restore> restores = new LinkedHashMap<>();
    written.forEach(
        entry ->
            before(failed, entry)
                .ifPresent(
                    before ->
                        restores.put(
                            Identity.of(entry.ref()),
                            new Step.Restore(
                                new Member(before, entry.ref(), Stage.of(before.gvk())), entry))));
    Dependencies order =
        orderOf.apply(restores.values().stream().map(step -> step.before().object()).toList());
    List<Member> members =
        restores.values().stream()
            .map(Step.Restore::before)
            .sorted(Comparator.comparing(Member::identity, order.order()))
            .toList();
    NavigableMap<Integer, List<Member>> waves = Waves.of(members, order);
    waves.forEach(
        (wave, inWave) -> {
          // What the apply did not change is as it was, and is not waited for.
          Waves.write(
              steps,
              inWave,
              object ->
                  order.needsOf(object).stream()
                      .filter(restores::containsKey)
                      .collect(toCollection(LinkedHashSet::new)),
              member -> requireNonNull(restores.get(member.identity())));
          if (!wave.equals(waves.lastKey())) {
            Waves.await(steps, inWave, Step.Await.Reason.WAVE);
          }
        });
    return members;
  }

  private static Optional<KubeObject> before(Journal failed, Entry entry) {
    return failed.readOf(entry.ref()).flatMap(Journal.Read::live);
  }
}
