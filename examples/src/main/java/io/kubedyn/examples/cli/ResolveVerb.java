package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.core.ResourceType;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "resolve",
    description = "Print the apiVersion, plural, kind and scope that a name stands for.")
final class ResolveVerb implements Runnable {
  private final Terminal terminal;

  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Parameters(
      paramLabel = "NAME",
      description = "A resource type, such as deploy, Deployment or deployments.v1.apps.")
  String name = "";

  ResolveVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (Kube kube = cluster.connect(terminal)) {
      ResourceType type = kube.mapper().resolve(name);
      terminal.result(
          type.gvk().apiVersion(),
          type.plural(),
          type.gvk().kind(),
          type.isNamespaced() ? "Namespaced" : "Cluster");
    }
  }
}
