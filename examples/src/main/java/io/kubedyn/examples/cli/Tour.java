package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.PodRule;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Selection;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The steps of the demo. Each is a use of the library that you can copy. */
final class Tour {
  private static final ObjectRef OVEN =
      ObjectRef.of(GroupVersionKind.of("apps/v1", "Deployment"), "bakery", "oven");
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Kube kube;
  private final ControlPlane plane;
  private final Terminal terminal;
  private final List<KubeObject> bundle =
      Manifests.fromClasspath("io/kubedyn/examples/cli/bakery.yaml");

  Tour(Kube kube, ControlPlane plane, Terminal terminal) {
    this.plane = plane;
    this.kube = kube;
    this.terminal = terminal;
  }

  void run() {
    // No container runs on the test kit's nodes. A rule says what a pod does.
    plane.nodes().add(PodRule.forImage("example.com/oven:1").failingToPull());
    readTheBundle();
    applyIt();
    applyItAgain();
    resolveNames();
    previewAChange();
    meetAConflict();
    explainATimeout();
    awaitTheRollout();
    deleteWithDependents();
    listAllKinds();
  }

  private void readTheBundle() {
    heading("Read a bundle whose custom resource comes before its CRD and its namespace");
    bundle.forEach(object -> show(object.ref()));
  }

  private void applyIt() {
    heading("Apply it in one call");
    showReport(
        kube.applier()
            .fieldManager("bakery")
            .prune("bakery", "tour")
            .onProgress(event -> terminal.progress(event.toString()))
            .apply(bundle));
  }

  private void applyItAgain() {
    heading("Apply it again");
    showReport(kube.applier().fieldManager("bakery").prune("bakery", "tour").apply(bundle));
  }

  private void resolveNames() {
    heading("Resolve names as people type them, the new kind's too");
    for (String name : List.of("deploy", "Namespace", "rcp")) {
      ResourceType type = kube.mapper().resolve(name);
      show(name + " is " + type.gvk().kind() + " in " + type.gvk().apiVersion());
    }
  }

  private void previewAChange() {
    heading("Preview the bundle without its recipe, which would be pruned");
    List<KubeObject> smaller =
        bundle.stream().filter(object -> !object.kind().equals("Recipe")).toList();
    kube.applier()
        .fieldManager("bakery")
        .prune("bakery", "tour")
        .dryRun()
        .apply(smaller)
        .diff()
        .lines()
        .forEach(this::show);
  }

  private void meetAConflict() {
    KubeObject hotter =
        KubeObject.of("v1", "ConfigMap", "settings")
            .withNamespace("bakery")
            .with("data.celsius", "250");
    Applier nightShift = kube.applier().fieldManager("night-shift");

    heading("Change a field that another manager owns");
    try {
      showReport(nightShift.apply(hotter));
    } catch (ApplyException e) {
      if (!(e.getCause() instanceof ConflictException conflict)) {
        throw e;
      }
      conflict
          .fieldsByManager()
          .forEach(
              (manager, fields) ->
                  show("conflict: " + manager + " owns " + String.join(", ", fields)));
    }

    heading("Take the field over by force");
    showReport(nightShift.force().apply(hotter));
  }

  private void explainATimeout() {
    heading("Wait for a Deployment whose image cannot be pulled");
    kube.waiter()
        .awaitAll(
            Selection.of(GroupVersionKind.of("v1", "Pod")).inNamespace("bakery").atLeast(2),
            Conditions.jsonPath("{.status.containerStatuses}"),
            PATIENCE);
    try {
      kube.waiter().await(OVEN, Conditions.ready(), Duration.ofSeconds(1));
    } catch (WaitTimeoutException e) {
      String.valueOf(e.getMessage()).lines().forEach(this::show);
    }
  }

  private void awaitTheRollout() {
    heading("Fix the image, and wait again");
    kube.resources("deploy")
        .inNamespace("bakery")
        .named("oven")
        .edit(oven -> oven.with("spec.template.spec.containers[0].image", "example.com/oven:2"));
    show(kube.waiter().awaitAll(Map.of(OVEN, Conditions.ready()), PATIENCE));
  }

  private void deleteWithDependents() {
    heading("See what the Deployment owns, then delete it and wait until all of that is gone");
    Resource oven = kube.resources("deploy").inNamespace("bakery").named("oven");
    oven.dependents().orElseThrow().toString().lines().forEach(this::show);
    show(oven.deleteAndAwait(PATIENCE).summary());
  }

  private void listAllKinds() {
    heading("List what is left, across all kinds");
    kube.allKinds().inNamespace("bakery").excluding("events").list().objects().forEach(this::show);
  }

  private void heading(String text) {
    terminal.result("");
    terminal.result(text);
  }

  private void showReport(ApplyReport report) {
    report.changes().forEach(this::show);
    show(report.summary());
  }

  private void show(Object line) {
    terminal.result("  " + line);
  }
}
