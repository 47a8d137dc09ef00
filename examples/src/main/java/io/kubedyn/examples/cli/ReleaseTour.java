package io.kubedyn.examples.cli;

import static java.util.stream.Collectors.joining;

import io.kubedyn.Kube;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.release.Release;
import io.kubedyn.release.Releases;
import io.kubedyn.release.Revision;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.PodRule;
import java.time.Duration;
import java.util.List;

/**
 * The first part of the demo: a release with a hook, an upgrade that fails and is undone, and its
 * history.
 */
final class ReleaseTour {
  private static final String BROKEN_IMAGE = "example.com/web:2";

  private final ControlPlane plane;
  private final Terminal terminal;
  private final Release shop;

  ReleaseTour(Kube kube, ControlPlane plane, Terminal terminal) {
    this.plane = plane;
    this.terminal = terminal;
    this.shop =
        Releases.on(kube.cluster())
            .named("shop")
            .applier(
                applier ->
                    applier
                        .rollbackOnFailure()
                        .onProgress(event -> terminal.progress(event.toString())));
  }

  void run() {
    // No container runs on the test kit's nodes. A rule says what a pod does.
    plane.nodes().add(PodRule.forImage(BROKEN_IMAGE).failingToPull());
    List<KubeObject> first = Manifests.fromClasspath("io/kubedyn/examples/cli/shop.yaml");
    terminal.section(
        "Install a release, whose hook migrates the database first", shop.deploy(first));

    List<KubeObject> second =
        List.of(
            first.get(0),
            first.get(1).with("spec.template.spec.containers[0].image", BROKEN_IMAGE));
    try {
      terminal.section(
          "Upgrade it",
          shop.applier(
                  applier -> applier.waiting(waiter -> waiter.failingFast(Duration.ofSeconds(2))))
              .deploy(second));
    } catch (ApplyException e) {
      terminal.section("Upgrade it to an image that cannot be pulled", e.report());
    }
    terminal.section(
        "Read its history, which Helm can read too",
        shop.history().stream().map(Revision::toString).collect(joining("\n")));
  }
}
