package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Kube;
import io.kubedyn.apply.internal.normalize.Desired;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Applies other projects' bundles to one fresh control plane, and has kubectl do so to another. */
@EnabledIfSystemProperty(
    named = "kubedyn.shared",
    matches = ".+",
    disabledReason = "the bundles are not part of this repository")
class RealBundlesIT {
  /** What each cluster picks for itself, or its controllers add in their own time. */
  private static final List<String> PER_CLUSTER =
      List.of(
          "status",
          "spec.clusterIP",
          "spec.clusterIPs",
          "spec.healthCheckNodePort",
          "spec.ports[0].nodePort",
          "spec.ports[1].nodePort",
          "metadata.annotations[\"deployment.kubernetes.io/revision\"]");

  @Test
  void oneCallStoresWhatKubectlStoresAndASecondChangesNothing() {
    Path shared = Path.of(System.getProperty("kubedyn.shared"));
    try (ControlPlane ours = ControlPlane.start();
        ControlPlane theirs = ControlPlane.start();
        Kube kube = Kube.builder().kubeconfig(ours.kubeconfig()).connect()) {
      ours.kubectl("create", "namespace", "argocd");
      theirs.kubectl("create", "namespace", "argocd");
      for (String name :
          List.of(
              "inputs/unordered.yaml",
              "manifests/argo-cd.yaml",
              "manifests/ingress-nginx.yaml",
              "manifests/kube-prometheus")) {
        Path path = shared.resolve(name);
        List<KubeObject> bundle = Manifests.read(path);
        Applier applier = kube.applier().defaultNamespace("argocd");

        assertThat(applier.apply(bundle).summary()).as(name).isEqualTo(bundle.size() + " created");
        assertThat(applier.apply(bundle).summary())
            .as(name)
            .isEqualTo(bundle.size() + " unchanged");

        List<String> files =
            name.contains("argo")
                ? List.of("-n", "argocd", "-f", path.toString())
                : List.of("-R", "-f", path.toString());
        applyUntilItWorks(theirs, files);
        assertThat(stored(ours, files))
            .as(name)
            .hasSameSizeAs(bundle)
            .isEqualTo(stored(theirs, files));
      }
    }
  }

  private static void applyUntilItWorks(ControlPlane plane, List<String> files) {
    if (catchThrowable(() -> kubectl(plane, files, "apply", "--server-side")) != null) {
      plane.kubectl("wait", "crd", "--all", "--for=condition=Established");
      var unused = catchThrowable(() -> kubectl(plane, files, "apply", "--server-side"));
      kubectl(plane, files, "apply", "--server-side");
    }
  }

  private static List<String> stored(ControlPlane plane, List<String> files) {
    return Manifests.parse(kubectl(plane, files, "get", "-o", "json")).stream()
        .map(RealBundlesIT::comparable)
        .toList();
  }

  private static String comparable(KubeObject stored) {
    KubeObject object = stored;
    for (String path : PER_CLUSTER) {
      object = object.without(path);
    }
    // A Job's selector and labels hold its UID.
    return Desired.of(object, Map.of()).toJson().replace(stored.uid().orElseThrow(), "UID");
  }

  private static String kubectl(ControlPlane plane, List<String> files, String... args) {
    return plane.kubectl(Stream.concat(Stream.of(args), files.stream()).toArray(String[]::new));
  }
}
