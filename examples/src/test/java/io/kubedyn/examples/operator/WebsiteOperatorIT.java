package io.kubedyn.examples.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.PodRunner;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WebsiteOperatorIT {
  // The operator watches the whole cluster, and the test needs one without ServiceMonitors.
  @RegisterExtension static final ControlPlaneExtension PLANE = ControlPlaneExtension.fresh();

  // The garbage collector learns of a new kind only every 30 seconds.
  private static final Duration TIMEOUT = Duration.ofSeconds(90);

  private static final String SERVICE_MONITOR_CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: servicemonitors.monitoring.coreos.com}
      spec:
        group: monitoring.coreos.com
        scope: Namespaced
        names: {kind: ServiceMonitor, plural: servicemonitors}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
      """;

  @Test
  void runsAWebsiteFromCreationToDeletion(ControlPlane plane) throws IOException {
    String namespace = plane.newNamespace();
    ApiClient client = Clients.fromEnvironment(Map.of("KUBECONFIG", plane.kubeconfig().toString()));
    try (Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect()) {
      Resource lease = kube.resources("leases").named(WebsiteOperator.NAME);
      try (WebsiteOperator operator =
          WebsiteOperator.start(client, namespace, Duration.ofSeconds(1), line -> {})) {
        Resource site = kube.resources(Website.GVK).named("shop");
        Resource page = kube.resources("configmaps").named("shop");
        Resource deployment = kube.resources("deployments").named("shop");
        Resource service = kube.resources("services").named("shop");

        // Create: it is ready only once its pods are.
        kube.applier()
            .apply(
                KubeObject.of("examples.kubedyn.io/v1", "Website", "shop")
                    .with("spec.html", "Open"));
        await(site, Conditions.status("Ready", "False"));
        try (PodRunner pods = plane.runPods(namespace)) {
          await(site, Conditions.status("Ready"));
        }
        assertThat(lease.get().orElseThrow().string("spec.holderIdentity").orElse("")).isNotEmpty();

        // Late CRD: nothing else changes, so the operator has to come back by itself.
        kube.applier().awaitReady(TIMEOUT).apply(Manifests.parse(SERVICE_MONITOR_CRD));
        Resource monitor = kube.resources("servicemonitors").named("shop");
        await(monitor, Conditions.exists());

        // Drift: the timeout is shorter than the resync, so a watch must have seen it.
        page.edit(live -> live.with("data", Map.of("index.html", "Closed")));
        await(page, Conditions.jsonPath("{.data.index\\.html}", "Open"));
        service.delete();
        await(service, Conditions.exists());

        // Disable.
        site.edit(live -> live.with("spec.exposed", false));
        await(service, Conditions.deleted());
        await(monitor, Conditions.deleted());
        await(
            site,
            Conditions.status("Ready")
                .and(Conditions.jsonPath("{.status.observedGeneration}", "2")));
        assertThat(plane.kubectl("describe", "website", "shop", "-n", namespace))
            .contains("Created", "Updated", "Deleted");

        // Deletion.
        assertThat(List.of(page.get(), deployment.get())).allMatch(Optional::isPresent);
        site.delete();
        await(page, Conditions.deleted());
        await(deployment, Conditions.deleted());
      }
      assertThat(lease.get().orElseThrow().string("spec.holderIdentity").orElse("")).isEmpty();
    }
  }

  private static void await(Resource resource, Condition condition) {
    resource.await(condition, TIMEOUT);
  }
}
