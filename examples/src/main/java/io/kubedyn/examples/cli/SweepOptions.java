package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.resource.AllKinds;
import io.kubedyn.sweep.Gap;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that select many objects. */
final class SweepOptions {
  @Option(names = "--all-kinds", description = "Select objects of every kind.")
  boolean allKinds;

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "A label selector, such as app=shop,tier!=cache.")
  String selector = "";

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Select in all namespaces, and include cluster-scoped objects.")
  boolean allNamespaces;

  boolean isUsed() {
    return allKinds || allNamespaces || !selector.isEmpty();
  }

  AllKinds of(Kube kube) {
    return (allNamespaces ? kube.allKinds().inAllNamespaces() : kube.allKinds())
        .selecting(selector);
  }

  /** A tenant has dozens of forbidden types, so those share a line. */
  static void note(Terminal terminal, List<Gap> gaps) {
    gaps.stream().filter(gap -> !gap.isForbidden()).forEach(gap -> terminal.note("gap: " + gap));
    List<String> forbidden =
        gaps.stream().filter(Gap::isForbidden).map(Gap::subject).distinct().toList();
    if (!forbidden.isEmpty()) {
      terminal.note("gap: forbidden to list " + String.join(", ", forbidden));
    }
  }
}
