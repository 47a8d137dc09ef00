package io.kubedyn.apply.internal.steps;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The order of the writes to members, which an install and a rollback share. */
final class Waves {
  private Waves() {}

  static NavigableMap<Integer, List<Member>> of(List<Member> members, Dependencies order) {
    return members.stream()
        .collect(groupingBy(member -> order.waveOf(member.identity()), TreeMap::new, toList()));
  }

  /**
   * Adds the writes of one wave: in stages what depends on nothing, and then each other object once
   * what it depends on is ready.
   *
   * @param needsOf what must be ready before an object is written
   */
  static void write(
      StepGraph.Builder steps,
      List<Member> wave,
      Function<Identity, Set<Identity>> needsOf,
      Function<Member, Step> write) {
    Set<Identity> needed =
        wave.stream()
            .flatMap(member -> needsOf.apply(member.identity()).stream())
            .collect(toCollection(LinkedHashSet::new));
    // Webhooks and APIServices wait for the rest, as they do among the stages: their backend may be
    // part of it.
    boolean needsApi =
        wave.stream()
            .anyMatch(
                member -> member.stage() == Stage.AGGREGATED && needed.contains(member.identity()));
    Predicate<Member> isLate =
        member ->
            !needed.isEmpty()
                && member.stage().compareTo(Stage.EXTENSIONS) >= 0
                && !needed.contains(member.identity())
                && !(needsApi && member.ref().gvk().groupKind().equals(Bundle.API_SERVICE));
    Predicate<Member> isFree = member -> needsOf.apply(member.identity()).isEmpty();
    inStages(steps, wave.stream().filter(isFree.and(isLate.negate())).toList(), write);

    Map<Identity, Integer> writes = new HashMap<>();
    Map<Identity, Integer> awaits = new HashMap<>();
    Function<Identity, Integer> await =
        object ->
            awaits.computeIfAbsent(
                object,
                first ->
                    steps.add(
                        new Step.Await(object, Step.Await.Reason.DEPENDENCY),
                        Stream.ofNullable(writes.get(object)).toList()));
    for (Member member : wave.stream().filter(isFree.or(isLate).negate()).toList()) {
      writes.put(
          member.identity(),
          steps.add(
              write.apply(member), needsOf.apply(member.identity()).stream().map(await).toList()));
    }
    var unused = needed.stream().map(await).toList(); // Also those that only a late object needs.
    steps.endGroup();
    inStages(steps, wave.stream().filter(isLate).toList(), write);
  }

  static void inStages(
      StepGraph.Builder steps, List<Member> members, Function<Member, Step> write) {
    members.stream()
        .collect(groupingBy(Member::stage, TreeMap::new, toList()))
        .values()
        .forEach(stage -> steps.then(stage.stream().map(write).toList()));
  }

  static void await(StepGraph.Builder steps, List<Member> members, Step.Await.Reason reason) {
    steps.then(members.stream().map(member -> new Step.Await(member.identity(), reason)).toList());
  }
}
