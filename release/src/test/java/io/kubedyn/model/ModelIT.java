package io.kubedyn.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.PodRule;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.internal.Helm;
import java.nio.file.Path;
import java.util.function.LongPredicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Generated histories, with crashes, lost answers and others' changes. After each step:
 *
 * <ol>
 *   <li>Nothing is deleted or overwritten that the run was not entitled to.
 *   <li>A rerun after a crash ends where an undisturbed run does.
 *   <li>Each hook that is due runs, in order, and no other does.
 *   <li>A success is true, and the report matches the server's audit log.
 *   <li>Where nothing was disturbed, Helm 4 leaves the same objects.
 * </ol>
 */
class ModelIT {
  @RegisterExtension
  static final ControlPlaneExtension PLANE =
      ControlPlaneExtension.fresh(ControlPlane.builder().nodes(2));

  @TempDir Path folder;

  @BeforeAll
  static void addRules(ControlPlane plane) {
    plane.nodes().add(PodRule.forImage("fail:*").exitingWith(1));
    plane.nodes().add(PodRule.forImage("missing:*").failingToPull());
  }

  @Test
  void pruneSets(ControlPlane plane) {
    RequestLog log = plane.requests();
    LongPredicate withHelm = seed -> seed % 6 == 0;
    try (Kube others = Kube.builder().kubeconfig(plane.kubeconfig()).connect()) {
      assertThat(
              Histories.failures(
                  Histories.seeds(30),
                  seed -> new Generator(seed, withHelm.test(seed)).history(),
                  (seed, moves) -> {
                    try (World world = new World(plane, others, log);
                        World twin = withHelm.test(seed) ? new World(plane, others, log) : null) {
                      SetHistory history = new SetHistory(world);
                      Histories.each(
                          moves,
                          move -> {
                            history.play(move);
                            if (twin != null) {
                              new HelmTwin(twin, folder).follow(move, history.objects());
                            }
                          });
                    }
                  }))
          .as("the histories that fail")
          .isEmpty();
    }
  }

  @Test
  void releases(ControlPlane plane) {
    RequestLog log = plane.requests();
    try (Kube others = Kube.builder().kubeconfig(plane.kubeconfig()).connect()) {
      assertThat(
              Histories.failures(
                  Histories.seeds(12),
                  seed -> new Generator(seed, true).releaseHistory(),
                  (seed, moves) -> {
                    try (World world = new World(plane, others, log)) {
                      Histories.each(
                          moves,
                          new ReleaseHistory(
                                  world, seed % 2 == 0 ? Helm.version4() : Helm.version3(), folder)
                              ::play);
                    }
                  }))
          .as("the histories that fail")
          .isEmpty();
    }
  }
}
