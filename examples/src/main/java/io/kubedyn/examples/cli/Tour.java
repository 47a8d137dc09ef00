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
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The second part of the demo. Each is a use of the library that you can copy. */
final class Tour {
  private static final ObjectRef OVEN =
      ObjectRef.of(GroupVersionKind.of("apps/v1", "Deployment"), "bakery", "oven");
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Kube kube;

  private final Terminal terminal;
  private final List<KubeObject> bundle =
      Manifests.fromClasspath("io/kubedyn/examples/cli/bakery.yaml");

  Tour(Kube kube, Terminal terminal) {
    this.kube = kube;
    this.terminal = terminal;
  }

  void run() {

    readTheBundle();
    applyIt();
    applyItAgain();
    resolveNames();
    previewAChange();
    meetAConflict();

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

  private void awaitTheRollout() {
    heading("Change an image, and wait for the rollout");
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
    terminal.section(text, "");
  }

  private void showReport(ApplyReport report) {
    report.changes().forEach(this::show);
    show(report.summary());
  }

  private void show(Object line) {
    terminal.result("  " + line);
  }
}
