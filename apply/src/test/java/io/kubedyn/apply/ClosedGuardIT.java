package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.WithNodes;
import io.kubedyn.core.KubeObject;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.Deletion;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the guard keeps because it cannot see, or because something that stays needs it. */
@WithNodes
class ClosedGuardIT extends OnCluster {
  private static final KubeObject KEPT = configMap("kept");

  @Test
  void aCustomResourceStaysIfItsDependentsCannotBeListed() {
    kube.applier().apply(crd("Widget"));
    TestUser user = plane.newUser(namespace);
    plane.grant(
        user.name(), namespace, "get,list,create,patch,delete", "configmaps,widgets." + group());
    try (Kube tenant = connect(user.kubeconfig())) {
      Applier applier = tenant.applier().prune(namespace, "set");
      applier.apply(
          KEPT,
          configMap("old"),
          configMap("named"),
          custom("Widget", "w").with("spec.settings", "named"));

      assertThat(applier.apply(KEPT).toString())
          .contains(
              "old pruned",
              "named skipped",
              "/w skipped",
              "the right to list persistentvolumeclaims in " + namespace);
      assertThat(actions(applier.allowDataLoss().apply(KEPT))).contains("w pruned");
    }
  }

  @Test
  void aKeepMarkCountsOnADependentOfAnyKindAndNamespace() {
    kube.applier().apply(crd("Backup"));
    Applier applier = kube.applier().prune(namespace, "set");
    KubeObject owner =
        applier
            .apply(KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace), KEPT)
            .changes()
            .get(0)
            .object()
            .orElseThrow();
    kube.resource(
            ownedBy(
                custom("Backup", "b")
                    .withNamespace(plane.newNamespace())
                    .withLabel("kustomize.toolkit.fluxcd.io/ssa", "ignore"),
                owner))
        .create();

    assertThat(actions(applier.apply(KEPT))).contains(namespace + " skipped");
  }

  @Test
  void aConfigMapStaysUntilTheOldPodsAreGone() {
    Applier applier = kube.applier().prune(namespace, "set");
    applier.apply(configMap("v1"), mounting("v1"));
    kube.resources("pods").awaitAll(Conditions.ready(), Duration.ofMinutes(1));
    List<KubeObject> next = List.of(configMap("v2"), mounting("v2"));

    assertThat(
            actions(
                applier.apply(
                    next.get(0),
                    next.get(1).with("spec.template.spec.containers[0].image", "stuck"))))
        .contains("v1 skipped");

    assertThat(actions(applier.awaitReady(Duration.ofMinutes(1)).apply(next)))
        .contains("v1 pruned");
  }

  @Test
  void aControllerOutlivesTheServiceThatHasItsFinalizer() {
    List<KubeObject> bundle = List.of(deployment("controller"), held(service("web")));
    kube.applier().apply(bundle);

    assertThatThrownBy(() -> kube.applier().timeout(Duration.ofSeconds(6)).delete(bundle))
        .hasMessageContaining("example.com/hold");
    assertThat(stored("deploy", "controller").orElseThrow().isBeingDeleted()).isFalse();
  }

  @Test
  void aStayingCrdKeepsItsConversionWebhook() {
    KubeObject crd = crd("Widget");
    crd =
        crd.with("spec.versions[1]", crd.get("spec.versions[0]").orElseThrow())
            .with("spec.versions[1].name", "v2")
            .with("spec.versions[1].storage", false)
            .with(
                "spec.conversion",
                Map.of(
                    "strategy",
                    "Webhook",
                    "webhook",
                    Map.of(
                        "conversionReviewVersions",
                        List.of("v1"),
                        "clientConfig",
                        Map.of("service", Map.of("namespace", namespace, "name", "convert")))));
    List<KubeObject> bundle =
        List.of(crd, service("convert"), deployment("convert"), deployment("other"));
    kube.applier().apply(bundle);

    assertThat(kube.applier().delete(bundle).deletions(Deletion.Outcome.DELETED))
        .map(deletion -> deletion.ref().name())
        .containsExactly("other");
    kube.resource(crd).delete();
  }

  @Test
  void aDeletionThatCannotSeeThePodsHasTheServerWait() {
    kube.applier()
        .apply(
            deployment("web")
                .with("spec.template.metadata.finalizers", List.of("example.com/hold")));
    kube.resources("pods").awaitAll(Conditions.exists(), Duration.ofMinutes(1));
    TestUser user = plane.newUser(namespace);
    plane.grant(user.name(), namespace, "get,list,watch,delete", "deployments.apps");
    try (Kube tenant = connect(user.kubeconfig())) {
      assertThatThrownBy(
              () -> tenant.resources("deploy").named("web").deleteAndAwait(Duration.ofSeconds(3)))
          .isInstanceOf(DeleteException.class)
          .hasMessageContaining("still there");
    }
  }

  @Test
  void anUninstallFindsAKindUnderItsFormerGroup() {
    kube.applier().apply(deployment("web"));

    assertThat(
            kube.applier()
                .delete(List.of(KubeObject.of("extensions/v1beta1", "Deployment", "web")))
                .deletions(Deletion.Outcome.DELETED))
        .hasSize(1);
  }

  private static KubeObject mounting(String configMap) {
    return deployment("web")
        .with(
            "spec.template.spec.volumes",
            List.of(Map.of("name", "v", "configMap", Map.of("name", configMap))));
  }

  private static KubeObject service(String name) {
    return KubeObject.of("v1", "Service", name)
        .with("spec.selector.app", name)
        .with("spec.ports", List.of(Map.of("port", 443)));
  }
}
