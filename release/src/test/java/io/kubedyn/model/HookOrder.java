package io.kubedyn.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.model.Version.Flaw;
import io.kubedyn.model.World.Attempt;
import io.kubedyn.model.World.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The hooks that are due in one step.
 *
 * @param first those that must have run before any member is written or deleted
 * @param during Argo CD's Sync hooks, which run in their waves
 * @param last those that follow the members
 * @param undoing those of a rollback, which are due if there is something to undo
 */
record HookOrder(
    List<Item> first,
    List<Item> during,
    List<Item> last,
    List<Item> undoing,
    Set<String> members,
    boolean succeeds,
    boolean deletes) {
  static HookOrder ofDeploy(
      Version version, boolean isInstall, boolean rollsBack, Set<String> members) {
    String event = isInstall ? "install" : "upgrade";
    Flaw flaw = version.flaw();
    List<Item> last = new ArrayList<>();
    if (flaw == Flaw.NONE || flaw == Flaw.LAST_HOOK) {
      last.addAll(untilFailure(version.hooks("post-" + event, "PostSync")));
    }
    if (flaw != Flaw.NONE) {
      last.addAll(version.hooks("SyncFail"));
    }
    return new HookOrder(
        untilFailure(version.hooks("pre-" + event, "PreSync")),
        flaw == Flaw.FIRST_HOOK ? List.of() : version.hooks("Sync"),
        last,
        flaw == Flaw.NONE || isInstall || !rollsBack
            ? List.of()
            : Stream.concat(
                    version.hooks("pre-rollback").stream(), version.hooks("post-rollback").stream())
                .toList(),
        members,
        flaw == Flaw.NONE,
        false);
  }

  static HookOrder ofRollback(Version target, Set<String> members) {
    return new HookOrder(
        target.hooks("pre-rollback"),
        List.of(),
        target.hooks("post-rollback"),
        List.of(),
        members,
        true,
        false);
  }

  /** A release is undone with the hooks of the revision that it goes back to. */
  HookOrder undoneTo(Optional<Version> good) {
    return new HookOrder(
        first,
        during,
        Stream.concat(
                last.stream(),
                good.stream()
                    .flatMap(
                        version ->
                            Stream.of("pre-rollback", "post-rollback")
                                .flatMap(event -> version.hooks(event).stream())))
            .toList(),
        List.of(),
        members,
        succeeds,
        deletes);
  }

  /** {@code version} is empty if no hooks are due. */
  static HookOrder ofUninstall(Optional<Version> version, Set<String> members) {
    return new HookOrder(
        version.map(given -> given.hooks("pre-delete", "PreDelete")).orElse(List.of()),
        List.of(),
        version.map(given -> given.hooks("post-delete", "PostDelete")).orElse(List.of()),
        List.of(),
        members,
        true,
        true);
  }

  /** {@code left} are the names of the objects after the last attempt. */
  void check(List<? extends Attempt<?>> attempts, Set<String> left) {
    Attempt<?> attempt = attempts.get(attempts.size() - 1);
    List<String> ran = hooksOf(attempt);
    boolean isRerun = attempts.size() > 1;
    List<String> ranBefore = isRerun ? hooksOf(attempts.get(0)) : List.of();
    List<String> expected = new ArrayList<>(names(first));
    // An uninstall that is resumed does not repeat its first hooks once a member is gone.
    boolean hadBegun = isRerun && attempts.get(0).writes().stream().anyMatch(this::isOfMember);
    if (deletes
        && isRerun
        && ranBefore.containsAll(expected)
        && (hadBegun || (members.isEmpty() && Collections.disjoint(ran, expected)))) {
      expected.clear();
    }
    // A failure comes in some wave, and the Sync hooks of the later ones do not run.
    names(during).stream().filter(name -> succeeds || ran.contains(name)).forEach(expected::add);
    // One that died after it had deleted its own record has run all its hooks.
    boolean hadFinished =
        deletes
            && isRerun
            && ranBefore.containsAll(names(last))
            && attempts.get(0).writes().stream()
                .anyMatch(
                    write -> write.isDelete() && write.name().startsWith("kubedyn-uninstall-"));
    expected.addAll(hadFinished ? List.of() : names(last));
    boolean hasWritten =
        attempt.writes().stream()
            .anyMatch(write -> !write.isDelete() && members.contains(write.name()));
    if (hasWritten || (isRerun && ran.containsAll(names(undoing)))) {
      expected.addAll(names(undoing));
    }
    assertThat(ran)
        .as("the hooks that ran, in %s", attempts.stream().map(Attempt::writes).toList())
        .isEqualTo(expected);

    List<Write> writes = attempt.writes();
    int[] ofMembers =
        IntStream.range(0, writes.size()).filter(i -> isOfMember(writes.get(i))).toArray();
    if (ofMembers.length > 0) {
      assertThat(names(first))
          .as("the first hooks, in %s", writes)
          .allMatch(name -> writes.indexOf(new Write(false, name)) < ofMembers[0]);
    }
    if (succeeds) {
      assertThat(names(last))
          .as("the last hooks, in %s", writes)
          .allMatch(
              name ->
                  IntStream.of(ofMembers)
                      .allMatch(i -> i < writes.indexOf(new Write(false, name))));
      Stream.of(first, during, last)
          .flatMap(List::stream)
          .forEach(
              hook ->
                  assertThat(left.contains(hook.name()))
                      .as("whether %s is left", hook)
                      .isEqualTo(!hook.hasPolicy("hook-succeeded")));
    }
  }

  /** A CRD is created before any hook. */
  private boolean isOfMember(Write write) {
    return write.isDelete() == deletes
        && members.contains(write.name())
        && !write.name().equals(World.CRD);
  }

  /** A write whose answer was lost may be sent again. */
  private static List<String> hooksOf(Attempt<?> attempt) {
    Stream<String> names =
        attempt.writes().stream()
            .filter(write -> !write.isDelete())
            .map(Write::name)
            .filter(name -> name.contains("-hook-") || name.equals(Version.FAILING));
    List<String> ran = new ArrayList<>();
    names
        .filter(
            name ->
                !attempt.wasDisturbed() || ran.isEmpty() || !ran.get(ran.size() - 1).equals(name))
        .forEachOrdered(ran::add);
    return ran;
  }

  private static List<Item> untilFailure(List<Item> hooks) {
    int failing = names(hooks).indexOf(Version.FAILING);
    return failing < 0 ? hooks : hooks.subList(0, failing + 1);
  }

  private static List<String> names(List<Item> hooks) {
    return hooks.stream().map(Item::name).toList();
  }
}
