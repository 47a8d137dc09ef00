package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Fixtures;
import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With default settings an upgrade loses nothing, and a rule that protects nothing is refused. */
class SafeUpgradesIT extends OnCluster {
  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void replicasAreLeftToAnAutoscaler(boolean inInput, boolean dropped) {
    KubeObject autoscaler =
        KubeObject.of("autoscaling/v2", "HorizontalPodAutoscaler", "web")
            .with(
                "spec",
                Map.of(
                    "maxReplicas",
                    9,
                    "scaleTargetRef",
                    Map.of("apiVersion", "apps/v1", "kind", "Deployment", "name", "web")));
    kube.applier().apply(deployment("web").with("spec.replicas", 5));
    if (!inInput) {
      kube.resource(autoscaler).create();
    }
    KubeObject web = dropped ? deployment("web").without("spec.replicas") : deployment("web");
    List<KubeObject> input = inInput ? List.of(web, autoscaler) : List.of(web);

    kube.applier().apply(input);

    assertThat(stored("deploy", "web").orElseThrow().integer("spec.replicas")).hasValue(5);
    assertThat(kube.applier().drift(input)).allMatch(Drift::isInSync);
  }

  @Test
  void aWorkloadThatWasScaledToZeroHasDrifted() {
    List<KubeObject> input = List.of(deployment("web").without("spec.replicas"));
    kube.applier().apply(input);
    kubectl("scale", "deploy/web", "--replicas=0");

    assertThat(kube.applier().drift(input).get(0).changed())
        .map(FieldChange::toString)
        .containsExactly("spec.replicas: 0 -> 1");
  }

  @Test
  void aCrdMayNotEraseWhatOthersObjectsHold() {
    KubeObject narrow = widgets("v1", "size: {type: integer}");
    KubeObject ours = custom("Widget", "ours").with("spec.size", 1);
    kube.applier()
        .apply(
            widgets("v1", "size: {type: integer}, colour: {type: string}"),
            ours.with("spec.colour", "red"));
    kube.resource(custom("Widget", "theirs").with("spec.colour", "blue"))
        .fieldManager("someone")
        .create();

    assertThatThrownBy(() -> kube.applier().apply(narrow, ours))
        .hasMessageContaining("would erase spec.colour of Widget " + namespace + "/theirs");
    kube.resource(custom("Widget", "theirs")).delete();
    assertThat(actions(kube.applier().apply(narrow, ours)).get(0)).endsWith("configured");
  }

  @Test
  void aCrdCanDropItsStorageVersionAndChangeAType() {
    kube.applier()
        .apply(
            widgets("v1alpha1", "size: {type: string}"),
            KubeObject.of(group() + "/v1alpha1", "Widget", "w").with("spec.size", "big"));
    List<KubeObject> next =
        List.of(widgets("v1", "size: {type: integer}"), custom("Widget", "w").with("spec.size", 3));

    ApplyReport report = kube.applier().apply(next);

    assertThat(
            report
                .changes()
                .get(0)
                .object()
                .orElseThrow()
                .get("status.storedVersions")
                .orElseThrow())
        .hasToString("[\"v1\"]");
    assertThat(report.changes().get(1).object().orElseThrow().integer("spec.size")).hasValue(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      type: LoadBalancer              | type: LoadBalancer, allocateLoadBalancerNodePorts: false | spec.ports[0].nodePort
      ipFamilyPolicy: PreferDualStack | type: ClusterIP                                          | spec.ipFamilyPolicy
      """)
  void aServiceEndsAsAFreshOne(String before, String after, String field) {
    String service =
        "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {%s, ports: [{port: 80}]}}";
    kube.applier().apply(manifests(service.formatted(before)));
    KubeObject next = manifests(service.formatted(after)).get(0);

    kube.applier().apply(next, next.withName("fresh"));

    assertThat(stored("svc", "web").orElseThrow().get(field))
        .isEqualTo(stored("svc", "fresh").orElseThrow().get(field));
    assertThat(actions(kube.applier().apply(next))).containsExactly("web unchanged");
  }

  @Test
  void aKeptSecretGetsNewKeys() {
    Applier applier = kube.applier().createIfAbsent(ObjectMatcher.kind("Secret"));
    applier.apply(secret().with("stringData.a", "1"));
    List<KubeObject> next = List.of(secret().with("stringData.a", "2").with("stringData.b", "2"));

    assertThat(applier.drift(next).get(0).missing()).hasSize(1);
    assertThat(actions(applier.apply(next))).containsExactly("db configured");
    assertThat(stored("secret", "db").orElseThrow().get("data").orElseThrow())
        .hasToString("{\"a\":\"MQ==\",\"b\":\"Mg==\"}");
  }

  @ParameterizedTest
  @CsvSource({
    "Secrte, data.password, false",
    "Secret, stringData.pasword, false",
    "Deployment, spec.replica, false",
    "Deployment, spec.template.spec.containers[*].imag, false",
    "Secret, stringData.password, true",
    "Deployment, spec.paused, true",
    "Deployment, spec.template.spec.containers[*].resources.limits.cpu, true",
    "StatefulSet, spec.replicas, true"
  })
  void aRuleMustBeAbleToProtectSomething(String kind, String path, boolean accepted) {
    Throwable refusal =
        catchThrowable(
            () ->
                kube.applier()
                    .leaveToOthers(ObjectMatcher.kind(kind), path)
                    .apply(secret().with("stringData.password", "x"), deployment("web")));

    assertThat(refusal == null).as("%s", refusal).isEqualTo(accepted);
    assertThat(stored("secret", "db").isPresent()).isEqualTo(accepted);
  }

  private static KubeObject secret() {
    return KubeObject.of("v1", "Secret", "db");
  }

  private KubeObject widgets(String version, String fields) {
    return crd("Widget")
        .with("spec.versions[0].name", version)
        .with(
            "spec.versions[0].schema.openAPIV3Schema",
            Fixtures.object(
                    "v1",
                    "Holder",
                    "schema: {type: object, properties: {spec: {type: object, properties: {"
                        + fields
                        + "}}}}")
                .get("schema")
                .orElseThrow());
  }

  @Test
  void theReplicasOfTheInputHoldAgainOnceTheAutoscalerIsPruned() {
    Applier applier = kube.applier().prune(namespace, "set");
    applier.apply(
        deployment("web"),
        KubeObject.of("autoscaling/v1", "HorizontalPodAutoscaler", "web")
            .with(
                "spec",
                Map.of(
                    "minReplicas",
                    3,
                    "maxReplicas",
                    9,
                    "scaleTargetRef",
                    Map.of("apiVersion", "apps/v1", "kind", "Deployment", "name", "web"))));
    kube.resources("deploy")
        .named("web")
        .await(Conditions.jsonPath("{.spec.replicas}=3"), Duration.ofMinutes(1));
    KubeObject web = deployment("web").with("spec.replicas", 2);

    assertThat(actions(applier.apply(web))).containsExactly("web configured", "web pruned");
    assertThat(stored("deploy", "web").orElseThrow().integer("spec.replicas")).hasValue(2);
    assertThat(
            applier
                .apply(web.with("spec.replicas", 4))
                .changes()
                .get(0)
                .object()
                .orElseThrow()
                .integer("spec.replicas"))
        .hasValue(4);
  }
}
