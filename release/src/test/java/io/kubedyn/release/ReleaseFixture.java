package io.kubedyn.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.internal.Helm;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A namespace in which kubedyn and Helm take turns. */
@Timeout(180)
abstract class ReleaseFixture {
  final ControlPlane plane;
  final String namespace;
  final Kube kube;

  @TempDir Path folder;

  ReleaseFixture(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
    this.kube = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect();
  }

  static Stream<Helm> helms() {
    return Stream.of(Helm.version3(), Helm.version4());
  }

  @AfterEach
  final void disconnect() {
    kube.close();
  }

  final String helm(Helm helm, String... arguments) {
    Helm.Result result =
        helm.run(
            plane.kubeconfig(),
            Stream.concat(Stream.of(arguments), Stream.of("-n", namespace)).toArray(String[]::new));
    assertThat(result.succeeded()).as(result.output()).isTrue();
    return result.output();
  }
}
