package io.kubedyn.benchmarks;

import io.kubedyn.Kube;
import io.kubedyn.testkit.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A fresh control plane, two ways to it, and a folder for the contenders' files. */
final class Lab implements AutoCloseable {
  final ControlPlane plane = ControlPlane.builder().progress(System.err::println).start();

  /** For setting the scene, as a user whose requests are not counted. */
  final Kube kube;

  /** Inside the control plane's own folder, and removed with it. */
  final Path folder;

  private final DelayProxy proxy;
  private final Path delayedKubeconfig;

  Lab() throws IOException {
    folder = Files.createDirectory(plane.kubeconfig().resolveSibling("benchmark"));
    plane.grantClusterWide(ControlPlane.LIMITED_USER, "*", "*.*");
    kube = Kube.builder().kubeconfig(plane.limitedKubeconfig()).connect();
    proxy = new DelayProxy(plane.server().getPort(), Duration.ofMillis(20));
    delayedKubeconfig =
        Files.writeString(
            folder.resolve("delayed.kubeconfig"),
            Files.readString(plane.kubeconfig())
                .replace(
                    plane.server().toString(),
                    "https://" + plane.server().getHost() + ":" + proxy.port()));
  }

  Path kubeconfig(Network network) {
    return network == Network.LOOPBACK ? plane.kubeconfig() : delayedKubeconfig;
  }

  @Override
  public void close() throws IOException {
    try (plane;
        proxy) {
      kube.close();
    }
  }
}
