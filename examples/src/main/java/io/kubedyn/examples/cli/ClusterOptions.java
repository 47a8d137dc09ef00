package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import java.nio.file.Path;
import javax.annotation.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that choose a cluster. Every verb takes them, so that a script can always pass them.
 */
final class ClusterOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig to use instead of KUBECONFIG or ~/.kube/config.")
  @Nullable
  Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "The context to use instead of the current one.")
  @Nullable
  String context;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The namespace to use instead of the context's.")
  @Nullable
  String namespace;

  Kube connect(Terminal terminal) {
    Kube.Builder builder = Kube.builder().connection(c -> c.listener(new ServerWarnings(terminal)));
    if (kubeconfig != null) {
      builder = builder.kubeconfig(kubeconfig);
    }
    if (context != null) {
      builder = builder.context(context);
    }
    if (namespace != null) {
      builder = builder.namespace(namespace);
    }
    Kube kube = builder.connect();
    kube.connection().warnings().forEach(warning -> terminal.note("warning: " + warning));
    return kube;
  }
}
