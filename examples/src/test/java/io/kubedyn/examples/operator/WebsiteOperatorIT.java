package io.kubedyn.examples.operator;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.operator.Operator;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.PodRunner;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
  void runsAWebsiteFromCreationToDeletion(ControlPlane plane) {
    String namespace = plane.newNamespace();

    try (Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect()) {
      Resource lease = kube.resources("leases").named(WebsiteOperator.NAME);
      try (Operator operator = WebsiteOperator.start(kube, namespace, line -> {})) {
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

        // Drift: there is no resync, so a watch must have seen it.
        page.edit(live -> live.with("data", Map.of("index.html", "Closed")));
        await(page, Conditions.jsonPath("{.data.index\\.html}", "Open"));
        service.delete();
        await(service, Conditions.exists());

        // Shrinking.
        site.edit(
            live -> live.with("spec.regions", List.of("east", "west")).with("spec.replicas", 0));
        await(kube.resources("deploy").named("shop.west"), Conditions.exists());
        site.edit(live -> live.with("spec.regions", List.of("east")));
        await(kube.resources("deploy").named("shop.west"), Conditions.deleted());

        // Disable.
        site.edit(live -> live.with("spec.exposed", false));
        await(service, Conditions.deleted());
        await(monitor, Conditions.deleted());
        await(
            site,
            Conditions.status("Ready")
                .and(Conditions.jsonPath("{.status.observedGeneration}", "4")));
        assertThat(plane.kubectl("describe", "website", "shop", "-n", namespace))
            .contains("Created", "Updated", "Deleted");

        // Deletion.
        assertThat(List.of(page.get(), deployment.get())).allMatch(Optional::isPresent);
        site.delete();
        await(page, Conditions.deleted());
        assertThat(deployment.get()).as("it goes before the page that it depends on").isEmpty();
        await(site, Conditions.deleted());
      }
      assertThat(lease.get().orElseThrow().string("spec.holderIdentity").orElse("")).isEmpty();
    }
  }

  @Test
  void fiftyWebsitesCostFewRequestsAndAStandbyTakesOver(ControlPlane plane) {
    String namespace = plane.newNamespace();
    TestUser user = plane.newUser("operator");
    plane.grantClusterWide(user.name(), "*", "*.*");
    try (Kube first = Kube.builder().kubeconfig(user.kubeconfig()).connect();
        Kube second = Kube.builder().kubeconfig(user.kubeconfig()).connect();
        Kube kube = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect();
        PodRunner pods = plane.runPods(namespace)) {
      // The other test may have installed it, and it would add a component.
      kube.applier().allowDataLoss().delete(Manifests.parse(SERVICE_MONITOR_CRD));
      RequestLog log = plane.requests();
      Supplier<List<LoggedRequest>> sent =
          () ->
              log.entries().stream()
                  .filter(
                      request ->
                          request.user().equals(user.name())
                              && !request.resource().equals("leases"))
                  .toList();
      Operator leader = WebsiteOperator.start(first, namespace, line -> {});
      List<KubeObject> sites =
          IntStream.range(0, 50)
              .mapToObj(
                  i ->
                      KubeObject.of("examples.kubedyn.io/v1", "Website", "s" + i)
                          .with("spec.html", "Open"))
              .toList();
      try (leader) {
        kube.applier().awaitReady(TIMEOUT).apply(sites);
        assertThat(
                sent.get().stream()
                    .collect(
                        groupingBy(
                            request ->
                                request.verb() + " " + request.resource() + request.subresource(),
                            Collectors.counting())))
            .matches(counts -> counts.values().stream().mapToLong(n -> n).sum() <= 600);

        Set<String> passed = ConcurrentHashMap.newKeySet();
        try (Operator standby = WebsiteOperator.start(second, namespace, passed::add)) {
          int before = sent.get().size();
          leader.close();
          Poller.of("the standby's passes")
              .await(
                  () ->
                      passed.stream().filter(line -> line.endsWith(" is ready")).count() >= 50
                          ? Verdict.met("done")
                          : Verdict.pending("" + passed.size()),
                  TIMEOUT);
          assertThat(sent.get().subList(before, sent.get().size()))
              .map(LoggedRequest::verb)
              .as("it finds nothing to write")
              .doesNotContain("patch", "create", "delete");

          kube.resources("cm").named("s0").delete();
          await(kube.resources("cm").named("s0"), Conditions.exists());
          kube.applier().delete(sites);
        }
      }
    }
  }

  private static void await(Resource resource, Condition condition) {
    resource.await(condition, TIMEOUT);
  }
}
