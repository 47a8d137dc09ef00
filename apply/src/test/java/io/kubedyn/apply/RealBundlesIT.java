package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Applies other projects' bundles to one fresh control plane, and has kubectl do so to another. */
@EnabledIfSystemProperty(
    named = "kubedyn.shared",
    matches = ".+",
    disabledReason = "the bundles are not part of this repository")
@Order(1) // Long, so it starts early.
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
  void oneCallStoresWhatKubectlStoresAndASecondChangesNothing(@TempDir Path folder)
      throws IOException {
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
        // kubectl knows no hooks.
        Path path =
            name.contains("nginx")
                ? Files.writeString(
                    folder.resolve("nginx.yaml"),
                    Files.readString(shared.resolve(name))
                        .replace("helm.sh/hook", "example.com/hook"))
                : shared.resolve(name);
        List<KubeObject> bundle = Manifests.read(path);
        Applier applier = kube.applier().defaultNamespace("argocd");

        assertThat(applier.apply(bundle).summary()).as(name).isEqualTo(bundle.size() + " created");
        RequestLog log = ours.requests();
        assertThat(applier.apply(bundle).summary())
            .as(name)
            .isEqualTo(bundle.size() + " unchanged");
        assertThat(log.entries())
            .as(name)
            .filteredOn(request -> !Set.of("get", "list").contains(request.verb()))
            .isEmpty();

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
    // To validate, kubectl would parse the server's OpenAPI documents again in each attempt.
    ThrowingCallable apply =
        () -> kubectl(plane, files, "apply", "--server-side", "--validate=false");
    Throwable failure = catchThrowable(apply);
    for (int retry = 0; retry < 2 && failure != null; retry++) {
      // kubectl's wait fails while a new CRD's conditions are null.
      try (Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).connect()) {
        kube.resources("crd").awaitAll(Conditions.status("Established"), Duration.ofMinutes(1));
      }
      failure = catchThrowable(apply);
    }
    assertThat(failure).as("the failure of kubectl's last attempt").isNull();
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

  @Test
  void anUnchangedChartSendsNoWrite() {
    try (ControlPlane plane = ControlPlane.start();
        Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).connect()) {
      for (Map.Entry<String, String> chart :
          List.of(Map.entry("cert-manager.yaml", "cm"), Map.entry("gatekeeper-new.yaml", "gk"))) {
        plane.kubectl("create", "namespace", chart.getValue());
        List<KubeObject> bundle =
            Manifests.read(
                Path.of(System.getProperty("kubedyn.shared"), "manifests", chart.getKey()));
        Applier applier =
            kube.applier()
                .withoutHooks()
                .defaultNamespace(chart.getValue())
                .prune(chart.getValue(), "set");
        applier.apply(bundle);
        RequestLog log = plane.requests();

        applier.apply(bundle);

        assertThat(log.entries())
            .as(chart.getKey())
            .filteredOn(request -> !Set.of("get", "list").contains(request.verb()))
            .isEmpty();
      }
    }
  }

  @Test
  void chartsWithHooksAreInstalledUpgradedAndUninstalled() {
    Function<String, List<KubeObject>> chart =
        name ->
            Manifests.read(
                Path.of(System.getProperty("kubedyn.shared"), "manifests", name + ".yaml"));
    try (ControlPlane plane = ControlPlane.builder().nodes(2).start();
        Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).connect()) {
      Stream.of("gk", "cm", "argocd")
          .forEach(namespace -> plane.kubectl("create", "namespace", namespace));
      assertThat(
              kube.applier()
                  .defaultNamespace("argocd")
                  .awaitReady(Duration.ofMinutes(1))
                  .apply(chart.apply("argo-cd"))
                  .summary())
          .isEqualTo("59 created");

      Applier gatekeeper = kube.applier().defaultNamespace("gk").prune("gk", "set");
      Function<ApplyReport, List<String>> jobs =
          report ->
              report.changes().stream()
                  .filter(change -> change.ref().gvk().kind().equals("Job"))
                  .flatMap(change -> change.hook().stream())
                  .toList();

      assertThat(jobs.apply(gatekeeper.apply(chart.apply("gatekeeper-old"))))
          .containsExactly("pre-install", "post-install");
      assertThat(jobs.apply(gatekeeper.apply(chart.apply("gatekeeper-new"))))
          .containsExactly("pre-upgrade");
      gatekeeper.delete(chart.apply("gatekeeper-new"));
      assertThat(
              plane.kubectl(
                  "get",
                  "deploy,jobs,validatingwebhookconfigurations,clusterroles",
                  "-n",
                  "gk",
                  "-o",
                  "name"))
          .doesNotContain("gatekeeper");

      assertThat(
              jobs.apply(
                  kube.applier()
                      .defaultNamespace("cm")
                      .prune("cm", "set")
                      .awaitReady(Duration.ofMinutes(1))
                      .apply(chart.apply("cert-manager"))))
          .containsExactly("post-install");
    }
  }
}
