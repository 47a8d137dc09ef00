package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.resource.Resource;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** An object, named as {@code TYPE/NAME} or {@code TYPE NAME}. A name alone is a pod's. */
final class TargetOptions {
  @Parameters(
      arity = "1..2",
      paramLabel = "TYPE/NAME",
      description = "The object, such as deploy/web. A name alone is a pod's.")
  List<String> words = new ArrayList<>();

  Resource in(Kube kube) {
    String[] parts = String.join("/", words).split("/", 2);
    return parts.length == 1
        ? kube.resources("pods").named(parts[0])
        : kube.resources(parts[0]).named(parts[1]);
  }
}
