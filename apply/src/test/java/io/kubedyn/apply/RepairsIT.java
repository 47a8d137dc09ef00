package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.gson.JsonElement;
import io.kubedyn.OnCluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.faults.ScriptedProxy;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The upgrades that server-side apply alone gets wrong, beyond those that random pairs reach. */
class RepairsIT extends OnCluster {
  private static final KubeObject RECREATE =
      deployment("web")
          .with("spec.strategy.type", "Recreate")
          .with("spec.template.spec.containers[0].image", "web:2");
  private static final KubeObject SERVICE =
      KubeObject.of("v1", "Service", "web")
          .with("spec.ports", List.of(Map.of("name", "http", "port", 80)));

  @TempDir Path folder;

  @Test
  void aRepairIsOneStepForTheControllerAndIsReported() {
    kube.applier().apply(deployment("web").with("spec.paused", true));

    Change change = ApplyReport.fromJson(kube.applier().apply(RECREATE).toJson()).changes().get(0);

    assertThat(change.repairs())
        .containsExactly("removed spec.strategy.rollingUpdate, which nobody owned");
    KubeObject live = kube.resource(RECREATE).get().orElseThrow();
    assertThat(live.generation().orElseThrow())
        .as("one write, and at most the controller's revision")
        .isLessThanOrEqualTo(3);
    assertThat(live.toJson()).doesNotContain("kubedyn-repair");
  }

  @Test
  void aRunThatDiesAfterItsPatchIsCompletedByTheNext() throws IOException {
    kube.applier().apply(deployment("web"));
    KubeObject second = RECREATE.with("spec.minReadySeconds", 5);
    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      AtomicBoolean patched = new AtomicBoolean();
      proxy.refuse(
          request ->
              patched.getAndSet(
                      patched.get()
                          || (request.contains("kubedyn-repair") && !request.contains("dryRun")))
                  ? 403
                  : 0);
      assertThatThrownBy(() -> proxy.kube.applier().apply(second))
          .isInstanceOf(ApplyException.class);
    }

    assertThat(
            kube.applier()
                .apply(RECREATE)
                .changes()
                .get(0)
                .object()
                .orElseThrow()
                .get("spec.minReadySeconds"))
        .isEmpty();
  }

  @Test
  void whatAnotherManagerOwnsGoesOnlyUnderForce() {
    kube.applier().apply(SERVICE);
    kubectl(
        "patch",
        "svc",
        "web",
        "--type=json",
        "-p",
        "[{\"op\":\"replace\",\"path\":\"/spec/ports/0/port\",\"value\":81}]");

    for (Applier applier : List.of(kube.applier().dryRun(), kube.applier())) {
      assertThatThrownBy(() -> applier.apply(SERVICE))
          .cause()
          .isInstanceOfSatisfying(
              ConflictException.class,
              e -> assertThat(e.fieldsByManager()).containsOnlyKeys("kubectl-patch"));
    }
    assertThat(kube.applier().force().apply(SERVICE).toString())
        .contains("removed spec.ports[port=81,protocol=TCP], which kubectl-patch owned");
  }

  @Test
  void anOrdinaryChangeCostsAReadAndAWrite() {
    kube.applier().apply(deployment("web"));
    RequestLog log = plane.requests();

    kube.applier()
        .apply(
            deployment("web")
                .with("spec.template.spec.containers[0].image", "web:2")
                .without("spec.replicas"));

    assertThat(log.entries())
        .filteredOn(request -> request.resource().equals("deployments"))
        .map(LoggedRequest::verb)
        .containsExactly("get", "patch");
  }

  @Test
  void whatTheServerKeepsFailsOrWarns() {
    KubeObject headless = SERVICE.with("spec.clusterIP", "None");
    kube.applier().apply(headless, deployment("web").with("spec.replicas", 3));

    assertThatThrownBy(() -> kube.applier().apply(SERVICE))
        .hasMessageContainingAll("spec.clusterIP", "recreateIfImmutable");
    assertThat(
            kube.applier()
                .recreateIfImmutable(ObjectMatcher.any())
                .apply(SERVICE)
                .changes()
                .get(0)
                .wasRecreated())
        .isTrue();
    assertThat(kube.applier().dryRun().apply(deployment("web").without("spec.replicas")).warnings())
        .singleElement()
        .asString()
        .contains("from 3 to 1", "leaveToOthers");

    kube.applier().apply(SERVICE.with("spec.ipFamilyPolicy", "PreferDualStack"));
    assertThat(kube.applier().apply(SERVICE).changes().get(0))
        .satisfies(change -> assertThat(change.action()).isEqualTo(Action.CONFIGURED))
        .matches(
            change ->
                change.warnings().toString().contains("keeps spec.ipFamilyPolicy")
                    || change.object().orElseThrow().toJson().contains("SingleStack"));
  }

  @Test
  void ownershipInAVersionThatIsGoneIsMigrated() {
    KubeObject current = crd("Widget");
    JsonElement version = current.get("spec.versions[0]").orElseThrow();
    KubeObject both =
        current
            .with("spec.versions[1]", version)
            .with("spec.versions[1].name", "v1beta1")
            .with("spec.versions[1].storage", false);
    KubeObject widget = custom("Widget", "w").with("spec.size", 1);
    kube.applier()
        .apply(both, widget.with("apiVersion", group() + "/v1beta1").with("spec.old", true));
    kube.applier().apply(current);
    while (kube.mapper().find(GroupVersionKind.of(group() + "/v1beta1", "Widget")).isPresent()) {
      kube.mapper().invalidate();
    }

    for (Applier applier : List.of(kube.applier().dryRun(), kube.applier())) {
      Change change = applier.apply(widget).changes().get(0);
      assertThat(change.repairs())
          .singleElement()
          .asString()
          .contains("moved managedFields from " + group() + "/v1beta1");
      assertThat(change.object().orElseThrow().get("spec")).isEqualTo(widget.get("spec"));
    }
  }

  @Test
  void aDeadWebhookIsFixedEarlyOrNamed() {
    KubeObject webhook =
        manifests(
                """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: $NS}
      webhooks:
      - name: $NS.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
        clientConfig: {url: "https://127.0.0.1:1/"}
      """)
            .get(0);
    Applier applier = kube.applier().prune(namespace, "set").patience(Duration.ofSeconds(2));
    applier.apply(webhook);
    while (catchThrowable(() -> kube.resource(SERVICE).dryRun().create()) == null) {
      Interrupts.check("wait for the webhook to take effect");
    }

    assertThatThrownBy(() -> applier.patience(Duration.ZERO).apply(SERVICE))
        .hasMessageContaining("ValidatingWebhookConfiguration " + namespace + " is in the way")
        .hasMessageContaining("delete it first");
    KubeObject fixed = webhook.with("webhooks[0].failurePolicy", "Ignore");
    assertThat(applier.patience(Duration.ZERO).dryRun().apply(SERVICE, fixed).toString())
        .contains("applied early", "not validated");
    assertThat(applier.apply(SERVICE, fixed).toString()).contains("applied early", "web created");
  }

  @Test
  void aRefusalIsShortAndNamesTheOption() {
    KubeObject job =
        KubeObject.of("batch/v1", "Job", "j")
            .with(
                "spec.template",
                deployment("j")
                    .with("spec.template.spec.restartPolicy", "Never")
                    .get("spec.template")
                    .orElseThrow());
    kube.applier().apply(job);

    assertThatThrownBy(
            () -> kube.applier().apply(job.with("spec.template.spec.containers[0].image", "web:2")))
        .hasMessage(
            "[1 failed] apply Job "
                + namespace
                + "/j: spec.template: field is immutable (422 Invalid); to delete the object and create it anew, name it in recreateIfImmutable");
  }

  @Test
  void aGeneratedPasswordIsCreatedOnce() {
    Applier applier =
        kube.applier().prune(namespace, "set").createIfAbsent(ObjectMatcher.kind("Secret"));
    KubeObject secret = KubeObject.of("v1", "Secret", "s");
    applier.apply(secret.with("stringData.password", "one"));

    assertThat(applier.apply(secret.with("stringData.password", "two")).summary())
        .isEqualTo("1 unchanged");
    assertThat(applier.drift(List.of(secret.with("stringData.password", "two"))))
        .allMatch(Drift::isInSync);
    assertThat(stored("secret", "s").orElseThrow().string("data.password")).hasValue("b25l");
  }

  @Test
  void aForcedRepairRemovesOnlyWhatIsInTheWay() {
    String resources = "spec.template.spec.containers[0].resources";
    kube.applier().apply(deployment("web"));
    kubectl("set", "resources", "deploy/web", "--limits=cpu=2,memory=1Gi");

    Change change =
        kube.applier()
            .force()
            .apply(deployment("web").with(resources + ".requests.cpu", "3"))
            .changes()
            .get(0);

    assertThat(change.object().orElseThrow().get(resources + ".limits").orElseThrow())
        .hasToString("{\"memory\":\"1Gi\"}");
  }

  @Test
  void anAutoscalerThatChangesItsVersionLosesWhatWasDropped() {
    KubeObject first =
        KubeObject.of("autoscaling/v1", "HorizontalPodAutoscaler", "h")
            .with(
                "spec",
                Map.of(
                    "maxReplicas",
                    3,
                    "scaleTargetRef",
                    Map.of("kind", "Deployment", "name", "web", "apiVersion", "apps/v1")));
    KubeObject second = first.with("apiVersion", "autoscaling/v2");
    kube.applier().apply(first.with("spec.targetCPUUtilizationPercentage", 50));

    assertThat(
            kube.applier()
                .apply(second)
                .changes()
                .get(0)
                .object()
                .orElseThrow()
                .integer("spec.metrics[0].resource.target.averageUtilization"))
        .hasValue(80);

    kube.applier()
        .apply(
            second.with(
                "spec.metrics",
                List.of(
                    Map.of(
                        "type",
                        "Resource",
                        "resource",
                        Map.of(
                            "name",
                            "memory",
                            "target",
                            Map.of("type", "Utilization", "averageUtilization", 10))))));
    kube.applier().apply(first);
    assertThat(kube.resource(second).get().orElseThrow().get("spec").orElseThrow().toString())
        .doesNotContain("memory");
  }

  @Test
  void aCustomResourcesEmptyCaBundleLeavesTheInjectedOne() {
    KubeObject widget =
        custom("Widget", "w")
            .with("spec.caBundle", "")
            .with("metadata.finalizers", List.of("example.com/a", "example.com/a"));
    kube.applier().apply(crd("Widget"), widget);
    kubectl(
        "patch",
        "widgets." + group(),
        "w",
        "--type=merge",
        "-p",
        "{\"spec\":{\"caBundle\":\"abc\"}}");

    assertThat(
            kube.applier()
                .apply(widget)
                .changes()
                .get(0)
                .object()
                .orElseThrow()
                .string("spec.caBundle"))
        .hasValue("abc");
  }
}
