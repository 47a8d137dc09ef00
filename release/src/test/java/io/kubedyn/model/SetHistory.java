package io.kubedyn.model;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.apply.ObjectMatcher;
import io.kubedyn.apply.OwnershipPolicy;
import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.core.KubeObject;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.model.Version.Flaw;
import io.kubedyn.model.World.Attempt;
import io.kubedyn.model.World.Write;
import io.kubedyn.wait.readiness.Readiness;
import io.kubedyn.wait.readiness.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Runs one history on prune sets, and holds each step to what the manual says of it. */
final class SetHistory {
  private final World world;
  private final Map<String, Version> lastGiven = new HashMap<>();

  /** The sets whose next apply is an upgrade. */
  private final Set<String> installed = new HashSet<>();

  /**
   * The names that have ever existed. A rollback may keep one that the former version holds too.
   */
  private final Set<String> seen = new HashSet<>();

  private Map<String, KubeObject> objects = Map.of();

  SetHistory(World world) {
    this.world = world;
  }

  void play(Move move) {
    if (move instanceof Move.Deploy deploy) {
      deploy(deploy);
    } else if (move instanceof Move.Uninstall uninstall) {
      uninstall(uninstall);
    } else {
      world.meddle((Move.Meddle) move);
      objects = world.snapshot();
    }
    seen.addAll(objects.keySet());
    assertThat(objects.keySet())
        .as("what a run saved for itself")
        .noneMatch(name -> name.startsWith("kubedyn-"));
  }

  Map<String, KubeObject> objects() {
    return objects;
  }

  Optional<Version> lastGiven(String set) {
    return Optional.ofNullable(lastGiven.get(set));
  }

  private void deploy(Move.Deploy move) {
    String set = move.bundle();
    Map<String, KubeObject> objectsBefore = objects;
    Map<String, Held> before = members();
    Set<String> stuck =
        move.version().members().stream()
            .filter(item -> item.kind().runsServers() && isOf(before.get(item.name()), set))
            .map(Item::name)
            .collect(toSet());
    Version version =
        move.version().flaw() == Flaw.STUCK_WORKLOAD && stuck.isEmpty()
            ? move.version().with(Flaw.LAST_HOOK)
            : move.version();
    List<KubeObject> input = version.render(world.namespace, stuck);
    Map<String, Held> wanted = new TreeMap<>();
    input.stream()
        .filter(SetHistory::isMember)
        .filter(object -> !object.name().equals(Version.INVALID))
        .forEach(
            object ->
                wanted.put(
                    world.nameOf(object.name()),
                    Held.of(object, set).over(before.get(world.nameOf(object.name())))));
    List<String> foreign =
        wanted.keySet().stream()
            .filter(name -> before.containsKey(name) && !isOf(before.get(name), set))
            .toList();
    if (!move.adopts() && foreign.contains(World.CRD)) {
      wanted.put(World.CRD, before.get(World.CRD));
    }
    boolean isRefused =
        !move.adopts() && foreign.stream().anyMatch(name -> !name.equals(World.CRD));
    boolean isInstall =
        installed.contains(set)
            ? before.entrySet().stream()
                .noneMatch(held -> isOf(held.getValue(), set) || wanted.containsKey(held.getKey()))
            : foreign.stream()
                .allMatch(name -> before.get(name).isKept() || wanted.get(name).isKept());

    List<Attempt<ApplyReport>> attempts =
        attempts(
            set,
            move.fault(),
            kube -> {
              Applier applier =
                  applier(kube, set)
                      .awaitReady(Duration.ofMinutes(2))
                      .waiting(waiter -> waiter.failingFast(Duration.ZERO))
                      .recreateIfImmutable(ObjectMatcher.kind("Job"))
                      .recreateIfImmutable(ObjectMatcher.kind("Secret"))
                      .leaveToOthers(
                          ObjectMatcher.where(
                              object ->
                                  object.labels().containsKey(Item.VERSION) && isMember(object)),
                          "metadata.annotations." + Item.THEIRS);
              applier = move.adopts() ? applier.ownership(OwnershipPolicy.adopt()) : applier;
              return (move.rollsBack() ? applier.rollbackOnFailure() : applier).apply(input);
            });

    Attempt<ApplyReport> last = attempts.get(attempts.size() - 1);
    ApplyReport report =
        last.result().orElseGet(() -> ((ApplyException) last.failure().orElseThrow()).report());
    assertThat(last.result().isPresent())
        .as("the success of%n%s", report)
        .isEqualTo(!isRefused && version.flaw() == Flaw.NONE);
    if (isRefused) {
      assertThat(last.writes()).as("the writes of a refused apply").isEmpty();
      return;
    }
    Map<String, Held> after = members();
    Map<String, Held> expected = new TreeMap<>(before);
    if (version.flaw() == Flaw.NONE) {
      expected.values().removeIf(held -> isOf(held, set) && !held.isKept());
      expected.putAll(wanted);
      lastGiven.put(set, version);
      wanted
          .keySet()
          .forEach(
              name ->
                  assertThat(Readiness.standard().assess(objects.get(name)).state())
                      .as("the state of " + name)
                      .isEqualTo(State.CURRENT));
    } else {
      // How far the writes came is not fixed. A rollback leaves only what it may not delete.
      wanted.forEach(
          (name, held) -> {
            boolean mayStay =
                !move.rollsBack()
                    || (!before.containsKey(name) && (held.isKept() || seen.contains(name)))
                    || name.equals(World.CRD);
            if (mayStay && held.equals(after.get(name))) {
              expected.put(name, held);
            }
          });
      report
          .rollback()
          .ifPresent(
              rollback ->
                  assertThat(rollback.failure()).as("the failure of%n%s", report).isEmpty());
      lastGiven.putIfAbsent(set, version.with(Flaw.NONE));
    }
    assertThat(after).as("the members after%n%s", report).isEqualTo(expected);
    assertSameObjects(
        objectsBefore,
        name -> !(wanted.containsKey(name) && name.matches(".*(immutable-secret|job)")));
    HookOrder.ofDeploy(version, isInstall, move.rollsBack(), wanted.keySet())
        .check(attempts, objects.keySet());
    assertMatchesLog(report, last);
    if (version.flaw() == Flaw.NONE || !isInstall) {
      installed.add(set);
    } else {
      installed.remove(set);
    }
  }

  private void uninstall(Move.Uninstall move) {
    String set = move.bundle();
    Map<String, KubeObject> objectsBefore = objects;
    Map<String, Held> before = members();
    Optional<Version> given = lastGiven(set).filter(version -> move.withManifests());
    Set<String> keptByManifest =
        given.stream()
            .flatMap(version -> version.members().stream())
            .filter(item -> item.annotations().containsKey("helm.sh/resource-policy"))
            .map(Item::name)
            .collect(toSet());
    Set<String> going =
        before.keySet().stream()
            .filter(
                name ->
                    isOf(before.get(name), set)
                        && !before.get(name).isKept()
                        && !keptByManifest.contains(name))
            .collect(toSet());

    List<Attempt<DeleteReport>> attempts =
        attempts(
            set,
            move.fault(),
            kube ->
                given
                    .map(
                        version ->
                            applier(kube, set).delete(version.render(world.namespace, Set.of())))
                    .orElseGet(() -> applier(kube, set).deleteSet()));

    Attempt<DeleteReport> last = attempts.get(attempts.size() - 1);
    assertThat(last.result().isPresent())
        .as("success, with %s", last.failure())
        .isEqualTo(given.isPresent() || objectsBefore.containsKey(set));
    Map<String, Held> expected = new TreeMap<>(before);
    expected.keySet().removeAll(going);
    assertThat(members()).as("the members after%n%s", last.result()).isEqualTo(expected);
    assertSameObjects(objectsBefore, name -> true);
    assertThat(objects.containsKey(set))
        .as("whether the parent stays")
        .isEqualTo(expected.values().stream().anyMatch(held -> isOf(held, set)));
    boolean wasInstalled = installed.remove(set) || !going.isEmpty();
    HookOrder.ofUninstall(given.filter(version -> wasInstalled), going)
        .check(attempts, objects.keySet());
    last.result()
        .ifPresent(
            report ->
                assertThat(
                        report.deletions().stream()
                            .filter(
                                deletion ->
                                    Set.of(Deletion.Outcome.DELETED, Deletion.Outcome.DELETING)
                                        .contains(deletion.outcome()))
                            .map(deletion -> deletion.ref().name())
                            .filter(SetHistory::isMemberName))
                    .as("what the report has as deleted")
                    .containsExactlyInAnyOrderElementsOf(written(last, true)));
  }

  /** Runs a call, and again if its fault has made it fail. */
  private <T> List<Attempt<T>> attempts(String set, Move.Fault fault, Function<Kube, T> call) {
    List<Attempt<T>> attempts = new ArrayList<>(List.of(world.run(fault, call)));
    if (attempts.get(0).wasDisturbed()
        && (attempts.get(0).failure().isPresent() || fault.type() == Move.Fault.Type.KILL)) {
      world.expireLock("cm", set);
      attempts.add(world.run(Move.Fault.NONE, call));
    }
    world.expireLock("cm", set);
    objects = world.snapshot();
    return attempts;
  }

  private void assertSameObjects(Map<String, KubeObject> before, Predicate<String> mustBeSame) {
    before.keySet().stream()
        .filter(name -> isMemberName(name) && mustBeSame.test(name) && objects.containsKey(name))
        .forEach(
            name ->
                assertThat(objects.get(name).uid())
                    .as("the UID of " + name)
                    .isEqualTo(before.get(name).uid()));
  }

  private void assertMatchesLog(ApplyReport report, Attempt<?> attempt) {
    Function<Set<Action>, Set<String>> reported =
        actions ->
            Stream.concat(Stream.of(report), report.rollback().stream())
                .flatMap(part -> part.changes().stream())
                .filter(change -> actions.contains(change.action()))
                .map(change -> world.nameOf(change.ref().name()))
                .filter(SetHistory::isMemberName)
                .collect(toSet());
    Set<String> written = written(attempt, false);
    assertThat(written)
        .as("the writes of%n%s", report)
        .containsAll(reported.apply(Set.of(Action.CREATED, Action.CONFIGURED)));
    // A write may prove to change nothing, or be refused.
    assertThat(
            reported.apply(
                Set.of(Action.CREATED, Action.CONFIGURED, Action.UNCHANGED, Action.FAILED)))
        .as("what is reported in%n%s", report)
        .containsAll(written);
    Set<String> deleted = written(attempt, true);
    assertThat(deleted)
        .as("the deletes of%n%s", report)
        .containsAll(reported.apply(Set.of(Action.PRUNED)));
    deleted.removeIf(objects::containsKey);
    assertThat(reported.apply(Set.of(Action.PRUNED)))
        .as("what is reported as deleted in%n%s", report)
        .containsAll(deleted);
  }

  private static Set<String> written(Attempt<?> attempt, boolean deletes) {
    return attempt.writes().stream()
        .filter(write -> write.isDelete() == deletes)
        .map(Write::name)
        .filter(SetHistory::isMemberName)
        .collect(toCollection(TreeSet::new));
  }

  private Applier applier(Kube kube, String set) {
    return kube.applier().defaultNamespace(world.namespace).prune(world.namespace, set);
  }

  private Map<String, Held> members() {
    Map<String, Held> members = new TreeMap<>();
    objects.forEach(
        (name, object) -> {
          if (isMemberName(name)) {
            members.put(
                name,
                Held.of(
                    object,
                    Stream.of("a", "b")
                        .filter(
                            set ->
                                new ApplySet(world.namespace, set)
                                    .id()
                                    .equals(object.labels().get("applyset.kubernetes.io/part-of")))
                        .findFirst()
                        .orElse("")));
          }
        });
    return members;
  }

  private static boolean isOf(@Nullable Held held, String set) {
    return held != null && held.owner().equals(set);
  }

  static boolean isMemberName(String name) {
    return name.equals(World.CRD) || name.matches("[ab]-(?!hook)[a-z-]+");
  }

  private static boolean isMember(KubeObject object) {
    return !object.name().contains("-hook-") && !object.name().equals(Version.FAILING);
  }
}
