package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Charts;
import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.testkit.internal.Helm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TakingOverIT extends OnCluster {
  private static final String CONTAINER = "spec.template.spec.containers[0]";
  private static final KubeObject WEB =
      deployment("web").with(CONTAINER + ".resources.limits.cpu", "1000m");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  void adoptsAHelmRelease(int version) {
    Helm helm = version == 3 ? Helm.version3() : Helm.version4();
    KubeObject secret = KubeObject.of("v1", "Secret", "s").with("stringData.a", "1");
    KubeObject old =
        WEB.with(CONTAINER + ".env", List.of(Map.of("name", "OLD", "value", "1")))
            .with("spec.template.spec.serviceAccountName", "old");
    assertThat(
            helm.run(
                plane.kubeconfig(),
                "install",
                "r",
                Charts.of(folder, List.of(old, secret.with("stringData.old", "1"))),
                "-n",
                namespace))
        .matches(Helm.Result::succeeded);
    KubeObject next = WEB.with("spec.strategy.type", "Recreate");
    Applier applier = kube.applier().ownership(OwnershipPolicy.adopt("helm"));

    assertThat(applier.dryRun().apply(next).diff()).containsPattern("(?m)^-.*OLD");
    KubeObject adopted = applier.apply(next).changes().get(0).object().orElseThrow();

    assertThat(adopted.get("spec"))
        .isEqualTo(kube.resource(next.withName("fresh")).dryRun().create().get("spec"));
    assertThat(adopted.toJson()).doesNotContain("helm");
    assertThat(applier.apply(next).summary()).isEqualTo("1 unchanged");
    assertThat(applier.apply(secret).changes().get(0).object().orElseThrow().get("data.old"))
        .isEmpty();
  }

  @Test
  void driftSaysWhoDidWhatAndNamedManagersAreUndone() {
    KubeObject secret =
        KubeObject.of("v1", "Secret", "s")
            .with("stringData", Map.of("a", "private", "b", "private"));
    List<KubeObject> input = List.of(secret, WEB);
    kube.applier().apply(input);
    assertThat(kube.applier().drift(input)).allMatch(Drift::isInSync);
    kubectl("set", "env", "deploy/web", "DEBUG=1");
    kubectl("set", "image", "deploy/web", "main=web:9");
    kubectl("rollout", "pause", "deploy/web");
    kubectl("annotate", "deploy/web", "injected=yes", "--field-manager=operator");
    kubectl(
        "patch",
        "secret",
        "s",
        "--type=merge",
        "-p",
        "{\"data\":{\"a\":null,\"c\":\"cHJpdmF0ZQ==\"}}");
    Optional<String> version = stored("secret", "s").flatMap(KubeObject::resourceVersion);

    List<Drift> drift = kube.applier().drift(List.of(secret, configMap("absent"), WEB));

    assertThat(
            drift.stream().flatMap(entry -> entry.toString().replace(namespace + "/", "").lines()))
        .containsExactlyInAnyOrder(
            "Secret s drifted",
            "  missing data.a: (none) -> \"***\"",
            "  added data.c: \"***\" -> (none) (by kubectl-patch)",
            "ConfigMap absent absent",
            "Deployment web drifted",
            "  changed spec.template.spec.containers[name=main].image: \"web:9\" -> \"web:1\" (by kubectl-set)",
            "  added spec.template.spec.containers[name=main].env[name=DEBUG]: {\"name\":\"DEBUG\",\"value\":\"1\"} -> (none) (by kubectl-set)",
            "  added spec.paused: true -> (none) (by kubectl-rollout)",
            "  added metadata.annotations.injected: \"yes\" -> (none) (by operator)");
    assertThat(stored("secret", "s").flatMap(KubeObject::resourceVersion)).isEqualTo(version);

    kube.applier().ownership(OwnershipPolicy.adopt("kubectl*")).apply(input);

    assertThat(kube.applier().drift(input).stream().flatMap(entry -> entry.added().stream()))
        .map(FieldChange::managers)
        .containsExactly(List.of("operator"));
  }

  @Test
  void driftThatCannotBePutRightIsStillShown() {
    kube.resource(configMap("a").with("immutable", true)).create();

    Drift drift = kube.applier().drift(List.of(configMap("a").with("data.k", "2"))).get(0);

    assertThat(drift.changed()).map(field -> field.path().toString()).containsExactly("data.k");
    assertThat(drift.failure()).get().asString().contains("immutable");
  }

  @Test
  void anotherOrderAndAnEmptySelectorAreDrift() {
    List<Map<String, String>> env = List.of(Map.of("name", "A"), Map.of("name", "B"));
    KubeObject budget =
        KubeObject.of("policy/v1", "PodDisruptionBudget", "b").with("spec.minAvailable", 1);
    List<KubeObject> input = List.of(budget, WEB.with(CONTAINER + ".env", env));
    kube.applier().apply(input);
    kube.resource(WEB).edit(live -> live.with(CONTAINER + ".env", List.of(env.get(1), env.get(0))));
    kubectl("patch", "pdb", "b", "--type=merge", "-p", "{\"spec\":{\"selector\":{}}}");

    assertThat(kube.applier().drift(input)).hasSize(2).noneMatch(Drift::isInSync);
  }

  @Test
  void adoptingUndoesAScale() {
    kube.applier().apply(WEB);
    kubectl("scale", "deploy/web", "--replicas=3");

    assertThat(
            kube.applier()
                .ownership(OwnershipPolicy.adopt("kubectl*"))
                .apply(WEB)
                .changes()
                .get(0)
                .object()
                .orElseThrow()
                .integer("spec.replicas"))
        .hasValue(1);
  }

  @Test
  void aReleaseWhoseNamespaceIsMissingIsAbsent() {
    List<KubeObject> input =
        List.of(
            configMap("a"),
            WEB.withAnnotation("argocd.argoproj.io/sync-wave", "1"),
            configMap("h").withAnnotation("helm.sh/hook", "post-install"));

    assertThat(kube.applier().defaultNamespace("missing").prune("missing", "set").drift(input))
        .hasSize(2)
        .allMatch(Drift::isAbsent);
  }
}
