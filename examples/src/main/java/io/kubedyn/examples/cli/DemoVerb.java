package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.testkit.ControlPlane;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "demo",
    description = "Run a demo on a temporary local control plane. Uses no other cluster.")
final class DemoVerb implements Runnable {
  private final Terminal terminal;

  @Mixin ClusterOptions ignored = new ClusterOptions();

  DemoVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (ControlPlane plane = ControlPlane.builder().nodes(1).progress(terminal::note).start();
        Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).connect()) {
      terminal.result(
          "A throwaway Kubernetes " + plane.version() + " is running at " + plane.server());
      new ReleaseTour(kube, plane, terminal).run();
      new Tour(kube, terminal).run();
    }
    terminal.result("");
    terminal.result(
        "The control plane is gone. Try your own manifests: examples/kubedyn apply -f PATH");
  }
}
