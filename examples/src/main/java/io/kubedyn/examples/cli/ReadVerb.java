package io.kubedyn.examples.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "read",
    description = "Print each object in the manifests as one line of JSON. Needs no cluster.")
final class ReadVerb implements Runnable {
  private final Terminal terminal;

  @Mixin FileOptions files = new FileOptions();
  @Mixin ClusterOptions ignored = new ClusterOptions();

  ReadVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    files.read(terminal).forEach(object -> terminal.result(object.toJson()));
  }
}
