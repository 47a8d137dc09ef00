package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Selector;
import io.kubedyn.plan.Phase;
import io.kubedyn.plan.Plan;
import io.kubedyn.plan.Wait;
import io.kubedyn.reconcile.Component;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Selection;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What waits read besides the object: CRDs, storage classes, pods and owned workloads. */
class EvidenceIT extends OnCluster {
  private static final Duration LONG = Duration.ofMinutes(1);

  @Test
  void everyWaitReadsTheCrdOnceAndAwaitsItsCondition() {
    kube.applier().apply(printingReady());
    KubeObject widget = kube.resource(custom("Widget", "w")).create();
    TestUser user = plane.newUser("reader");
    plane.grantClusterWide(
        user.name(), "*", "customresourcedefinitions.apiextensions.k8s.io,widgets." + group());
    RequestLog log = plane.requests();

    try (Kube fresh = connect(user.kubeconfig())) {
      Condition combined = Conditions.exists().and(Conditions.ready());
      List<ThrowingCallable> waits =
          List.of(
              () -> fresh.waiter().await(widget, combined, Duration.ZERO),
              () -> fresh.applier().awaitReady(Duration.ZERO).apply(custom("Widget", "w")),
              () ->
                  fresh.run(
                      Plan.of(
                          Phase.named("p")
                              .awaitAfter(
                                  Wait.onAll(List.of(widget.ref()), combined)
                                      .timeout(Duration.ZERO)))));
      waits.forEach(
          wait -> assertThatThrownBy(wait).hasMessageContaining("to write the condition Ready"));
      assertThat(
              fresh
                  .reconciler()
                  .reconcile(widget, List.of(Component.of(custom("Widget", "part"))))
                  .toString())
          .contains("not ready", "condition Ready");
    }

    assertThat(log.entries())
        .filteredOn(
            request ->
                request.user().equals(user.name())
                    && request.resource().equals("customresourcedefinitions"))
        .hasSize(1);
  }

  @Test
  void aUserWhoMayNotReadTheCrdGetsTheSameVerdict() {
    kube.applier().apply(printingReady(), custom("Widget", "w"));
    TestUser user = plane.newUser("tenant");
    plane.grant(user.name(), namespace, "*", "widgets." + group());
    try (Kube tenant = connect(user.kubeconfig())) {
      // The schema is published a moment after the CRD.
      Poller.of("the verdict")
          .await(
              () -> {
                Throwable failure =
                    catchThrowable(
                        () ->
                            tenant
                                .applier()
                                .awaitReady(Duration.ZERO)
                                .apply(custom("Widget", "w")));
                return String.valueOf(failure).contains("to write the condition Ready")
                    ? Verdict.met("")
                    : Verdict.pending(String.valueOf(failure));
              },
              LONG);
      ApplyReport report =
          tenant
              .applier()
              .awaitReady(LONG)
              .apply(custom("Widget", "w").withAnnotation("kubedyn.io/wait", "false"));
      assertThat(ApplyReport.fromJson(report.toJson()).unverified())
          .containsExactly(report.changes().get(0).ref());
      assertThat(report.summary()).isEqualTo("1 configured (1 unverified)");
    }
  }

  @Test
  void aClaimThatAwaitsItsFirstConsumerIsReadyAlsoForWhoMayNotReadItsClass() {
    kube.applier()
        .awaitReady(LONG)
        .apply(
            manifests(
                """
        {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: $NS}, provisioner: example.com/x, volumeBindingMode: WaitForFirstConsumer}
        """));
    KubeObject claim = claim("c").with("spec.storageClassName", namespace);
    TestUser user = plane.newUser("tenant");
    plane.grant(user.name(), namespace, "*", "persistentvolumeclaims,events");

    assertThat(kube.applier().awaitReady(Duration.ZERO).apply(claim).changed()).isOne();
    try (Kube tenant = connect(user.kubeconfig())) {
      assertThat(tenant.applier().awaitReady(LONG).apply(claim).changed()).isZero();
    }
    assertThatThrownBy(
            () ->
                kube.applier()
                    .awaitReady(Duration.ZERO)
                    .apply(claim.withAnnotation("volume.kubernetes.io/selected-node", "n")))
        .hasMessageContaining("Pending");
  }

  @ParameterizedTest
  @CsvSource({
    "Deployment,  CrashLoopBackOff,           5, 0,  true",
    "Deployment,  CrashLoopBackOff,           5, 60, false",
    "ReplicaSet,  ErrImagePull,               0, 0,  true",
    "Deployment,  CrashLoopBackOff,           1, 0,  false",
    "Deployment,  ImagePullBackOff,           0, 60, false",
    "Deployment,  CreateContainerConfigError, 0, 0,  true",
    "StatefulSet, ErrImagePull,               0, 0,  true"
  })
  void onlyHopelessPodsOfTheCurrentRevisionFailAWait(
      String kind, String reason, int restarts, int grace, boolean hopeless) {
    KubeObject web = deployment("web").with("kind", kind);
    kube.applier().apply(web);
    String pod =
        kube.waiter()
            .awaitAll(Selection.of(GroupVersionKind.of("v1", "Pod")), Conditions.exists(), LONG)
            .objects()
            .get(0)
            .name();
    plane.markPodWaiting(namespace, pod, reason, "no luck");
    kubectl(
        "patch",
        "pod",
        pod,
        "--subresource=status",
        "--type=json",
        "-p",
        "[{\"op\":\"replace\",\"path\":\"/status/containerStatuses/0/restartCount\",\"value\":"
            + restarts
            + "}]");
    Applier applier =
        kube.applier()
            .awaitReady(Duration.ZERO)
            .waiting(waiter -> waiter.failingFast(Duration.ofSeconds(grace)));

    awaitObserved(web);
    assertThatThrownBy(() -> applier.apply(web))
        .hasCauseInstanceOf(hopeless ? WaitFailedException.class : WaitTimeoutException.class)
        .hasMessageContaining(reason);

    KubeObject fixed = web.with("spec.template.spec.containers[0].image", "web:2");
    awaitObserved(fixed);
    assertThatThrownBy(() -> applier.apply(fixed)).hasCauseInstanceOf(WaitTimeoutException.class);
  }

  @Test
  void aDaemonSetThatIsRolledBackIsJudgedByThePodsOfThatRevision() {
    KubeObject first =
        deployment("web")
            .with("kind", "DaemonSet")
            .without("spec.replicas")
            .with("spec.updateStrategy.type", "OnDelete")
            .with("spec.template.spec.nodeSelector.test", namespace)
            .with("spec.template.spec.tolerations", List.of(Map.of("operator", "Exists")));
    KubeObject second = first.with("spec.template.spec.containers[0].image", "web:2");
    Applier applier =
        kube.applier()
            .awaitReady(Duration.ZERO)
            .waiting(waiter -> waiter.failingFast(Duration.ZERO));
    kube.resource(KubeObject.of("v1", "Node", namespace).withLabel("test", namespace)).create();
    try {
      awaitObserved(first);
      String pod =
          kube.waiter()
              .awaitAll(Selection.of(GroupVersionKind.of("v1", "Pod")), Conditions.exists(), LONG)
              .objects()
              .get(0)
              .name();
      plane.markPodWaiting(namespace, pod, "ErrImagePull", "no luck");

      awaitObserved(second);
      assertThatThrownBy(() -> applier.apply(second))
          .hasCauseInstanceOf(WaitTimeoutException.class);
      awaitObserved(first);
      assertThatThrownBy(() -> applier.apply(first)).hasCauseInstanceOf(WaitFailedException.class);
    } finally {
      kubectl("delete", "node", namespace);
    }
  }

  @Test
  void aCustomResourceIsExplainedByItsWorkloadsAndByOptionTheirLog() {
    kube.applier().apply(printingReady());
    KubeObject widget = kube.resource(custom("Widget", "w")).create();
    kube.applier().apply(ownedBy(deployment("web"), widget), deployment("other"));
    String pod =
        kube.waiter()
            .awaitAll(
                Selection.of(GroupVersionKind.of("v1", "Pod")).selecting(Selector.of("app", "web")),
                Conditions.exists(),
                LONG)
            .objects()
            .get(0)
            .name();
    plane.markPodFailed(namespace, pod);
    RequestLog log = plane.requests();

    assertThatThrownBy(() -> kube.waiter().await(widget, Conditions.ready(), Duration.ZERO))
        .hasMessageContainingAll("it owns Deployment web", "exited with")
        .hasMessageNotContaining("other");
    assertThat(log.entries()).noneMatch(request -> request.subresource().equals("log"));
    assertThatThrownBy(
            () -> kube.waiter().showingLogs(7).await(widget, Conditions.ready(), Duration.ZERO))
        .isInstanceOf(WaitTimeoutException.class);
    assertThat(log.entries())
        .anyMatch(request -> request.name().equals(pod) && request.uri().contains("tailLines=7"));
  }

  private void awaitObserved(KubeObject workload) {
    kube.waiter()
        .await(
            kube.resource(workload).apply().object().orElseThrow(),
            Conditions.matching(
                "observed",
                live -> live.integer("status.observedGeneration").equals(live.generation())),
            LONG);
  }

  private KubeObject printingReady() {
    return crd("Widget")
        .with(
            "spec.versions[0].additionalPrinterColumns",
            List.of(
                Map.of(
                    "name",
                    "Ready",
                    "type",
                    "string",
                    "jsonPath",
                    ".status.conditions[?(@.type==\"Ready\")].status")));
  }
}
