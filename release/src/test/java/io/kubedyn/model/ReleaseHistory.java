package io.kubedyn.model;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.KubeObject;
import io.kubedyn.model.Version.Flaw;
import io.kubedyn.model.World.Attempt;
import io.kubedyn.release.Chart;
import io.kubedyn.release.Release;
import io.kubedyn.release.Releases;
import io.kubedyn.testkit.internal.Helm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Runs one history on a release, on which kubedyn and one version of Helm take turns. */
final class ReleaseHistory {
  private static final String NAME = "a";

  private final World world;
  private final Helm helm;
  private final Path folder;

  /** The good revisions by number. */
  private final NavigableMap<Integer, Version> good = new TreeMap<>();

  /** The version of the latest record, good or not. */
  private Optional<Version> latest = Optional.empty();

  private Map<String, KubeObject> objects = Map.of();

  ReleaseHistory(World world, Helm helm, Path folder) {
    this.world = world;
    this.helm = helm;
    this.folder = folder.resolve(world.namespace);
  }

  void play(Move given) {
    Move move = given instanceof Move.ByHelm wrapped ? wrapped.move() : given;
    boolean byHelm = given instanceof Move.ByHelm;
    Map<String, KubeObject> before = objects;
    if (move instanceof Move.Deploy deploy) {
      // The two differ on what follows an install that failed.
      Version version = good.isEmpty() ? deploy.version().with(Flaw.NONE) : deploy.version();
      if (byHelm) {
        helm(
            version.flaw() == Flaw.NONE,
            "upgrade",
            "--install",
            NAME,
            version.toChart(folder, world.namespace).toString());
      } else {
        deploy(version, deploy.fault());
      }
      if (byHelm && version.flaw() != Flaw.NONE) {
        latest = Optional.of(version);
        return;
      }
      assertDeployed(version.flaw() == Flaw.NONE ? version : good.lastEntry().getValue());
    } else if (move instanceof Move.Rollback rollback && !good.isEmpty()) {
      int revision = List.copyOf(good.keySet()).get(rollback.choice() % good.size());
      Version target = good.get(revision);
      // Helm cannot roll back over an object that was kept, and that the latest revision lacks.
      byHelm &=
          namesOf(target).stream()
              .noneMatch(
                  name ->
                      before.containsKey(name) && !namesOf(latest.orElseThrow()).contains(name));
      if (byHelm) {
        helm(true, "rollback", NAME, "" + revision);
      } else {
        HookOrder.ofRollback(target, namesOf(target))
            .check(
                attempts(rollback.fault(), true, release -> release.rollback(revision)),
                objects.keySet());
      }
      assertDeployed(target);
    } else if (move instanceof Move.Uninstall uninstall && latest.isPresent()) {
      uninstall(byHelm, uninstall.fault());
    }
    if (!byHelm) {
      before.forEach(
          (name, object) -> {
            if (object.kind().equals("PersistentVolumeClaim")) {
              assertThat(objects).as("the objects").containsKey(name);
            }
          });
    }
  }

  private void deploy(Version version, Move.Fault fault) {
    List<Attempt<ApplyReport>> attempts =
        attempts(
            fault,
            version.flaw() == Flaw.NONE,
            release ->
                version.number() % 2 == 0
                    ? release.deploy(Chart.at(version.toChart(folder, world.namespace)))
                    : release.deploy(version.render(world.namespace, Set.of())));
    HookOrder.ofDeploy(version, good.isEmpty(), false, namesOf(version))
        .undoneTo(
            version.flaw() == Flaw.NONE
                ? Optional.empty()
                : Optional.of(good.lastEntry().getValue()))
        .check(attempts, objects.keySet());
  }

  private void uninstall(boolean byHelm, Move.Fault fault) {
    Set<String> going = members().keySet();
    if (byHelm) {
      helm(true, "uninstall", NAME);
    } else {
      HookOrder.ofUninstall(latest, going)
          .check(attempts(fault, true, Release::uninstall), objects.keySet());
    }
    assertThat(members()).as("the members after an uninstall").isEmpty();
    assertThat(objects.keySet())
        .as("the records")
        .noneMatch(name -> name.startsWith("sh.helm.") || name.startsWith("kubedyn-"));
    good.clear();
    latest = Optional.empty();
  }

  private void assertDeployed(Version version) {
    Map<String, String> expected = new TreeMap<>();
    for (KubeObject object : version.with(Flaw.NONE).render(world.namespace, Set.of())) {
      if (SetHistory.isMemberName(object.name())) {
        assertThat(objects).as("the objects").containsKey(object.name());
        assertThat(Held.of(objects.get(object.name()), "").content())
            .as(object.name())
            .isEqualTo(Held.of(object, "").content());
        // Helm 3 leaves the keep mark on an object that it takes back.
        if (!Held.of(objects.get(object.name()), "").isKept()) {
          expected.put(object.name(), Held.of(object, "").content());
        }
      }
    }
    assertThat(members()).as("the members").isEqualTo(expected);
    NavigableMap<Integer, String> statuses = records();
    assertThat(statuses.lastEntry().getValue())
        .as("the last of %s", statuses)
        .isEqualTo("deployed");
    assertThat(statuses.headMap(statuses.lastKey()).values())
        .as("the earlier records")
        .isSubsetOf("superseded", "failed");
    good.put(statuses.lastKey(), version.with(Flaw.NONE));
    good.keySet().retainAll(statuses.keySet());
    latest = Optional.of(version);
  }

  private <T> List<Attempt<T>> attempts(
      Move.Fault fault, boolean succeeds, Function<Release, T> call) {
    Function<Kube, T> onRelease =
        kube ->
            call.apply(
                Releases.on(kube.cluster())
                    .inNamespace(world.namespace)
                    .helm(helm.program())
                    .named(NAME)
                    .abandonedAfter(Duration.ZERO)
                    .applier(Applier::rollbackOnFailure));
    List<Attempt<T>> attempts = new ArrayList<>(List.of(world.run(fault, onRelease)));
    objects = world.snapshot();
    if (attempts.get(0).wasDisturbed()
        && attempts.get(0).failure().isPresent()
        && !(records().isEmpty() && !good.isEmpty())) {
      records().keySet().stream()
          .max(Comparator.naturalOrder())
          .ifPresent(number -> world.expireLock("secret", "sh.helm.release.v1.a.v" + number));
      attempts.add(world.run(Move.Fault.NONE, onRelease));
      objects = world.snapshot();
    }
    Attempt<T> last = attempts.get(attempts.size() - 1);
    assertThat(last.result().isPresent())
        .as("success, with %s", last.failure())
        .isEqualTo(succeeds);
    return attempts;
  }

  private void helm(boolean succeeds, String... command) {
    Helm.Result result = world.helm(helm, List.of(command));
    assertThat(result.succeeded()).as(result.output()).isEqualTo(succeeds);
    objects = world.snapshot();
  }

  /** Those that a prune would not keep. */
  private Map<String, String> members() {
    return objects.values().stream()
        .filter(object -> SetHistory.isMemberName(object.name()) && !Held.of(object, "").isKept())
        .collect(toMap(KubeObject::name, object -> Held.of(object, "").content()));
  }

  private NavigableMap<Integer, String> records() {
    return objects.values().stream()
        .filter(object -> object.name().startsWith("sh.helm."))
        .collect(
            toMap(
                record -> Integer.valueOf(record.labels().get("version")),
                record -> record.labels().get("status"),
                (a, b) -> a,
                TreeMap::new));
  }

  private static Set<String> namesOf(Version version) {
    return version.members().stream().map(Item::name).collect(toSet());
  }
}
