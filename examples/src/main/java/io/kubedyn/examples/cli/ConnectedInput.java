package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Manifests, and a connection that was opened while they were read. */
record ConnectedInput(Kube kube, List<KubeObject> objects) implements AutoCloseable {
  /** A fault in the manifests is reported before one in the kubeconfig. */
  static ConnectedInput read(FileOptions files, ClusterOptions cluster, Terminal terminal) {
    CompletableFuture<Kube> connected = new CompletableFuture<>();
    Thread opener =
        new Thread(
            () -> {
              try {
                Kube kube = cluster.connect(terminal);
                connected.complete(kube);
                // A credential plugin may want standard input.
                if (!files.readsStdin()) {
                  var unused = kube.mapper().types();
                }
              } catch (RuntimeException | Error e) {
                connected.completeExceptionally(
                    e); // A failed discovery is tried again, and reported, by the first call.
              }
            });
    opener.setDaemon(true);
    opener.start();
    List<KubeObject> objects;
    try {
      objects = files.readAtLeastOne(terminal);
    } catch (RuntimeException e) {
      var unused = connected.thenAccept(Kube::close);
      throw e;
    }
    try {
      return new ConnectedInput(connected.join(), objects);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    kube.close();
  }
}
