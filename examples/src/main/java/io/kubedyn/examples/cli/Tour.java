package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.manifest.Manifests;
import java.util.List;

/** The steps of the demo. Each is a use of the library that you can copy. */
final class Tour {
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
    meetAConflict();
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
            .onProgress(event -> terminal.progress(event.toString()))
            .apply(bundle));
  }

  private void applyItAgain() {
    heading("Apply it again");
    showReport(kube.applier().fieldManager("bakery").apply(bundle));
  }

  private void resolveNames() {
    heading("Resolve names as people type them, the new kind's too");
    for (String name : List.of("deploy", "Namespace", "rcp")) {
      ResourceType type = kube.mapper().resolve(name);
      show(name + " is " + type.gvk().kind() + " in " + type.gvk().apiVersion());
    }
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
