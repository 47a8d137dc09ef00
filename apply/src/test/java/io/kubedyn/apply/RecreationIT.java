package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RecreationIT extends OnCluster {
  private static final KubeObject POD =
      KubeObject.of("v1", "Pod", "p")
          .with("spec.containers", List.of(Map.of("name", "a", "image", "a:1")));

  @Test
  void recognisesEachRefusalOfTheRealServer() {
    KubeObject crd =
        crd("Disk")
            .with(
                "spec.versions[0].schema.openAPIV3Schema.properties.size",
                Map.of(
                    "type",
                    "integer",
                    "x-kubernetes-validations",
                    List.of(Map.of("rule", "self == oldSelf"))));
    KubeObject binding =
        KubeObject.of("rbac.authorization.k8s.io/v1", "RoleBinding", "b")
            .with(
                "roleRef",
                Map.of(
                    "apiGroup",
                    "rbac.authorization.k8s.io",
                    "kind",
                    "ClusterRole",
                    "name",
                    "view"));
    KubeObject disk = custom("Disk", "d").with("size", 1);
    kube.applier().apply(crd, POD, binding, disk, deployment("web"));

    ApplyReport report =
        recreating()
            .apply(
                POD.with("spec.containers[1]", Map.of("name", "b", "image", "b:1")),
                binding.with("roleRef.name", "edit"),
                disk.with("size", 2),
                deployment("other").withName("web"));

    assertThat(report.changes()).hasSize(4).allMatch(Change::wasRecreated);
  }

  @Test
  void whatTheOldObjectHoldsIsFreeButWhatAnotherHoldsIsNot() {
    KubeObject service =
        KubeObject.of("v1", "Service", "web")
            .with(
                "spec",
                Map.of(
                    "type",
                    "LoadBalancer",
                    "loadBalancerClass",
                    "example.com/a",
                    "ports",
                    List.of(Map.of("port", 80))));
    List<KubeObject> live =
        kube.applier().apply(service, service.withName("other")).changes().stream()
            .map(change -> change.object().orElseThrow())
            .toList();
    Function<KubeObject, KubeObject> withPortOf =
        holder ->
            service
                .with("spec.loadBalancerClass", "example.com/b")
                .with(
                    "spec.ports[0].nodePort",
                    holder.integer("spec.ports[0].nodePort").orElseThrow())
                .with("spec.clusterIP", live.get(0).string("spec.clusterIP").orElseThrow());

    assertThatThrownBy(() -> recreating().apply(withPortOf.apply(live.get(1))))
        .hasMessageContaining("already allocated");
    assertThat(stored("svc", "web").flatMap(KubeObject::uid)).isEqualTo(live.get(0).uid());

    assertThat(recreating().apply(withPortOf.apply(live.get(0))).changes().get(0).wasRecreated())
        .isTrue();
  }

  @Test
  void aFullQuotaTakesAReplacementThatIsNoLarger() {
    KubeObject pod = POD.with("spec.containers[0].resources.requests.cpu", "500m");
    KubeObject quota =
        KubeObject.of("v1", "ResourceQuota", "q")
            .with("spec.hard", Map.of("pods", "1", "requests.cpu", "500m"));
    kube.applier().apply(quota, pod);
    kube.resource(quota)
        .await(Conditions.jsonPath("{.status.used.pods}", "1"), Duration.ofMinutes(1));
    Optional<String> uid = stored("pod", "p").flatMap(KubeObject::uid);
    KubeObject next = pod.with("spec.containers[0].args", List.of("x"));

    assertThatThrownBy(
            () ->
                recreating().apply(next.with("spec.containers[0].resources.requests.cpu", "600m")))
        .hasMessageContaining("exceeded quota");
    assertThat(stored("pod", "p").flatMap(KubeObject::uid)).isEqualTo(uid);

    assertThat(recreating().apply(next).changes().get(0).wasRecreated()).isTrue();
  }

  @Test
  void aRunningJobGoesOnlyIfNamed() {
    KubeObject job =
        KubeObject.of("batch/v1", "Job", "j")
            .with(
                "spec.template.spec",
                POD.with("spec.restartPolicy", "Never").get("spec").orElseThrow());
    Function<String, KubeObject> version =
        image -> job.with("spec.template.spec.containers[0].image", image);
    kube.applier().apply(job);

    assertThatThrownBy(() -> recreating().apply(version.apply("a:2")))
        .hasMessageContaining("still running");
    KubeObject second =
        kube.applier()
            .recreateIfImmutable(ObjectMatcher.kind("Job"))
            .apply(version.apply("a:2"))
            .changes()
            .get(0)
            .object()
            .orElseThrow();

    KubeObject pod =
        kube.resources("pods")
            .selecting("controller-uid=" + second.uid().orElseThrow())
            .awaitAll(Conditions.exists(), Duration.ofMinutes(1))
            .objects()
            .get(0);
    plane.markPodSucceeded(namespace, pod.name());
    kube.resource(second).await(Conditions.status("Complete"), Duration.ofMinutes(1));
    assertThat(recreating().apply(version.apply("a:3")).changes().get(0).wasRecreated()).isTrue();
  }

  @Test
  void anotherObjectOfTheInputDoesNotGoWithItsOwner() {
    KubeObject frozen = configMap("a").with("immutable", true);
    KubeObject account = KubeObject.of("v1", "ServiceAccount", "dependent");
    KubeObject owner = kube.resource(frozen).apply().object().orElseThrow();
    kube.resource(ownedBy(account, owner)).create();

    for (Applier applier : List.of(recreating().dryRun(), recreating())) {
      assertThatThrownBy(() -> applier.apply(frozen.with("data.k", "2"), account))
          .hasMessageContaining("would take ServiceAccount");
    }
    assertThat(stored("cm", "a").flatMap(KubeObject::uid)).isEqualTo(owner.uid());
  }

  @Test
  void whatMustNotGoIsNotRecreated() {
    KubeObject frozen = configMap("a").with("immutable", true);
    KubeObject owner = kube.resource(frozen).apply().object().orElseThrow();
    KubeObject changed = frozen.with("data.k", "2");

    assertThatThrownBy(
            () -> recreating().apply(changed.withAnnotation("helm.sh/resource-policy", "keep")))
        .hasMessageContaining("resource-policy");

    kube.resource(
            ownedBy(
                KubeObject.of("batch/v1", "Job", "j")
                    .with(
                        "spec.template.spec",
                        POD.with("spec.restartPolicy", "Never").get("spec").orElseThrow()),
                owner))
        .create();
    assertThatThrownBy(() -> recreating().apply(changed)).hasMessageContaining("would take Job");
    assertThat(stored("cm", "a").flatMap(KubeObject::uid)).isEqualTo(owner.uid());
  }

  @Test
  void neitherASetsParentNorAKeptFormerMemberGoes() {
    Applier applier = recreating().prune(namespace, "set");
    KubeObject parent = configMap("set").with("immutable", true);
    KubeObject frozen = configMap("a").with("immutable", true);
    KubeObject owner = kube.resource(frozen).apply().object().orElseThrow();
    applier.apply(
        parent,
        frozen,
        ownedBy(KubeObject.of("v1", "ServiceAccount", "kept"), owner)
            .withAnnotation("kubedyn.io/prune", "disabled"));

    assertThatThrownBy(() -> applier.apply(parent.with("data.k", "2"), frozen))
        .hasMessageContaining("parent of a prune set");
    assertThatThrownBy(() -> applier.apply(parent, frozen.with("data.k", "2")))
        .hasMessageContaining("would take ServiceAccount");
  }

  @Test
  void aServiceIsNotDeletedForAnAddressThatAnotherHas() {
    KubeObject service =
        KubeObject.of("v1", "Service", "web").with("spec.ports", List.of(Map.of("port", 80)));
    KubeObject other =
        kube.applier()
            .apply(service, service.withName("other"))
            .changes()
            .get(1)
            .object()
            .orElseThrow();

    assertThatThrownBy(
            () ->
                recreating()
                    .apply(
                        service.with(
                            "spec.clusterIP", other.string("spec.clusterIP").orElseThrow())))
        .hasMessageContaining("other has the address");
    assertThat(stored("svc", "web")).isPresent();
  }

  @Test
  void aFieldThatIsLeftToOthersKeepsItsValue() {
    Applier applier = recreating().leaveToOthers(ObjectMatcher.any(), "spec.replicas");
    applier.apply(deployment("web"));
    kubectl("scale", "deployment/web", "--replicas=3");

    Change change = applier.apply(deployment("other").withName("web")).changes().get(0);

    assertThat(change.wasRecreated()).isTrue();
    assertThat(change.object().orElseThrow().integer("spec.replicas")).hasValue(3);
  }

  @Test
  void theCallersOwnBindingIsNotDeleted() {
    TestUser user = plane.newUser("deployer");
    KubeObject binding =
        KubeObject.of("rbac.authorization.k8s.io/v1", "RoleBinding", "own")
            .with(
                "roleRef",
                Map.of(
                    "apiGroup",
                    "rbac.authorization.k8s.io",
                    "kind",
                    "ClusterRole",
                    "name",
                    "cluster-admin"))
            .with("subjects", List.of(Map.of("kind", "User", "name", user.name())));
    kube.applier().apply(binding);
    plane.grant(user.name(), namespace, "watch", "pods"); // Returns once the bindings are in force.

    try (Kube limited = connect(user.kubeconfig())) {
      assertThatThrownBy(
              () ->
                  limited
                      .applier()
                      .recreateIfImmutable(ObjectMatcher.any())
                      .apply(binding.with("roleRef.name", "admin")))
          .hasMessageContaining("the caller's permission");
    }
    assertThat(stored("rolebinding", "own")).isPresent();
  }

  private Applier recreating() {
    return kube.applier().recreateIfImmutable(ObjectMatcher.any());
  }
}
