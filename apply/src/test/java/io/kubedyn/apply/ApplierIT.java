package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.RequestEvent;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ApplierIT extends OnCluster {
  @Test
  void appliesASetInAnyOrderAndThenFindsItUnchanged() {
    String home = namespace + "-home";
    List<KubeObject> set =
        List.of(
            custom("Gadget", "gadget").withNamespace(home),
            KubeObject.of("v1", "Pod", "pod")
                .withNamespace(home)
                .with("spec.containers", List.of(Map.of("name", "c", "image", "i"))),
            KubeObject.of("v1", "Secret", "secret")
                .withNamespace(home)
                .with("stringData.k", "v")
                .with("metadata.labels", Map.of()),
            crd("Gadget"),
            KubeObject.of("v1", "Namespace", home));
    List<ApplyEvent> events = new ArrayList<>();

    ApplyReport first = kube.applier().onProgress(events::add).apply(set);

    assertThat(first.changes())
        .extracting(change -> change.ref().gvk().kind())
        .containsExactly("CustomResourceDefinition", "Namespace", "Secret", "Pod", "Gadget");
    assertThat(first.summary()).isEqualTo("5 created");
    assertThat(events)
        .filteredOn(event -> event.change().isPresent())
        .extracting(ApplyEvent::done)
        .containsExactly(1, 2, 3, 4, 5);
    assertThat(kube.applier().apply(set).summary()).isEqualTo("5 unchanged");
    assertThat(kube.applier().alwaysSend().apply(set).summary()).isEqualTo("5 unchanged");
  }

  @Test
  void aChangedDroppedOrReorderedFieldIsConfigured() {
    String env = "spec.template.spec.containers[0].env";
    Map<String, String> a = Map.of("name", "A", "value", "1");
    Map<String, String> b = Map.of("name", "B", "value", "2");
    KubeObject web = deployment("web").with(env, List.of(a, b));
    kube.applier().apply(web);
    KubeObject before = applyTwinWithKubectl(web);

    for (KubeObject next :
        List.of(
            web.with(env, List.of(b, a)),
            web.with(env, List.of(b)),
            web.without(env),
            web.without(env).withLabel("x", "y"))) {
      // kubectl is the reference, because an old server does not reorder a list.
      KubeObject twin = applyTwinWithKubectl(next);
      boolean same = twin.get(env).equals(before.get(env)) && twin.labels().equals(before.labels());
      assertThat(actions(kube.applier().apply(next)))
          .containsExactly(same ? "web unchanged" : "web configured");
      assertThat(stored("deploy", "web").orElseThrow().get(env)).isEqualTo(twin.get(env));
      if (plane.version().compareTo("1.29") >= 0) {
        assertThat(same).isFalse();
        assertThat(twin.get(env)).isEqualTo(next.get(env));
      }
      before = twin;
    }
    assertThat(before.get(env)).isEmpty();
  }

  private KubeObject applyTwinWithKubectl(KubeObject object) {
    return KubeObject.fromJson(
        plane.kubectlWithInput(
            object.withName("twin").toJson(),
            "-n",
            namespace,
            "apply",
            "--server-side",
            "-o=json",
            "-f",
            "-"));
  }

  @Test
  void anotherWriteBetweenOurReadAndOurPatchIsNotOurChange() {
    kube.applier().apply(configMap("a"));
    ConnectionListener meddler =
        new ConnectionListener() {
          @Override
          public void requestEnded(RequestEvent request) {
            if (request.method().equals("GET") && request.url().contains("/configmaps")) {
              kubectl(
                  "patch",
                  "cm",
                  "a",
                  "-p",
                  "{\"data\":{\"theirs\":\"1\"},\"metadata\":{\"labels\":{\"x\":\"y\"}}}");
            }
          }
        };
    try (Kube watched =
        Kube.builder()
            .kubeconfig(plane.kubeconfig())
            .namespace(namespace)
            .connection(c -> c.listener(meddler))
            .connect()) {
      Change change = watched.applier().alwaysSend().apply(configMap("a")).changes().get(0);

      assertThat(change.object().orElseThrow().string("data.theirs")).contains("1");
      assertThat(change.action()).isEqualTo(Action.UNCHANGED);
    }
  }

  @Test
  void anExportedObjectAppliesAfterItsOriginalIsGone() {
    kubectl("create", "configmap", "a", "--from-literal=k=v");
    List<KubeObject> exported =
        Manifests.parse(kubectl("get", "cm", "a", "-o", "yaml", "--show-managed-fields"));
    assertThat(actions(kube.applier().apply(exported))).containsExactly("a configured");
    kubectl("delete", "cm", "a");

    assertThat(actions(kube.applier().apply(exported))).containsExactly("a created");
  }

  @Test
  void exportedWorkloadsLoseWhatTheirControllersAdded() {
    kube.applier().apply(deployment("web"));
    awaitField(deployment("web"), "{.status.replicas}=1");
    kubectl("set", "image", "deploy/web", "main=web:2");
    awaitField(
        deployment("web"), "{.metadata.annotations.deployment\\.kubernetes\\.io/revision}=2");
    kubectl("create", "job", "once", "--image=once");
    List<KubeObject> exported =
        Manifests.parse(kubectl("get", "deploy/web", "job/once", "-o", "yaml"));
    kubectl("delete", "deploy/web", "job/once", "--cascade=foreground");

    assertThat(kube.applier().apply(exported).summary()).isEqualTo("2 created");
    awaitField(deployment("web"), "{.status.replicas}=1");
    assertThat(kube.applier().alwaysSend().apply(exported).summary()).isEqualTo("2 unchanged");
  }

  @Test
  void aKeyDroppedFromStringDataLeavesTheSecret() {
    KubeObject secret =
        KubeObject.of("v1", "Secret", "db").with("stringData", Map.of("user", "é", "old", "x"));
    kube.applier().apply(secret);
    kube.applier().apply(secret.without("stringData.old"));

    assertThat(stored("secret", "db").orElseThrow().get("data").orElseThrow())
        .hasToString("{\"user\":\"w6k=\"}");
  }

  @Test
  void defaultsTheNamespaceOnlyForNamespacedKindsAndAddsCommonLabels() {
    KubeObject role =
        KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace + ":reader")
            .withNamespace("stray");

    ApplyReport report =
        kube.applier().commonLabels(Map.of("team", "shop")).apply(configMap("a"), role);

    assertThat(report.changes())
        .extracting(change -> change.ref().namespace().orElse("none"))
        .containsExactly("none", namespace);
    assertThat(stored("cm", "a").orElseThrow().labels()).containsEntry("team", "shop");
  }

  @Test
  void aConflictNamesFieldsAndManagersUntilForced() {
    kube.applier().fieldManager("rival").apply(configMap("a"));
    KubeObject ours = configMap("a").with("data.k", "2");

    ApplyException failure =
        catchThrowableOfType(ApplyException.class, () -> kube.applier().apply(ours));

    assertThat(failure).hasMessageContaining("manager \"rival\" owns .data.k");
    assertThat(((ConflictException) failure.getCause()).fieldsByManager())
        .isEqualTo(Map.of("rival", List.of(".data.k")));
    assertThat(actions(kube.applier().force().apply(ours))).containsExactly("a configured");
  }

  @Test
  void anAggregatedRoleDoesNotFightItsController() {
    List<KubeObject> roles =
        manifests(
            """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: $NS-all}
        aggregationRule: {clusterRoleSelectors: [{matchLabels: {part-of: $NS}}]}
        rules: []
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: $NS-part, labels: {part-of: $NS}}
        rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
        """);
    kube.applier().apply(roles);
    awaitField(roles.get(0), "{.rules[0].verbs[0]}=get");

    assertThat(kube.applier().alwaysSend().apply(roles).summary()).isEqualTo("2 unchanged");
  }

  @Test
  void aKindWhoseCrdWasReplacedIsResolvedAnew() {
    kube.applier().apply(crd("Gadget").with("spec.scope", "Cluster"), custom("Gadget", "g"));
    kubectl("delete", "crd", "gadgets." + group());
    plane.kubectlWithInput(crd("Gadget").toJson(), "create", "-f", "-");

    Change change =
        kube.applier().apply(custom("Gadget", "g").withNamespace("default")).changes().get(0);

    assertThat(change).hasToString("Gadget default/g created");
  }

  @Test
  void aTenantAppliesARoleBeforeItsBinding() {
    TestUser tenant = plane.newUser("tenant");
    plane.grant(tenant.name(), namespace, "get,create,patch", "roles,rolebindings,configmaps");
    try (Kube limited = connect(tenant.kubeconfig())) {
      ApplyReport report =
          limited
              .applier()
              .apply(
                  manifests(
                      """
          apiVersion: rbac.authorization.k8s.io/v1
          kind: RoleBinding
          metadata: {name: binding}
          roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: role}
          subjects: [{kind: ServiceAccount, name: default}]
          ---
          apiVersion: rbac.authorization.k8s.io/v1
          kind: Role
          metadata: {name: role}
          rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
          """));

      assertThat(actions(report)).containsExactly("role created", "binding created");
    }
  }

  /** Not by kubectl, whose older versions fail while the field is missing. */
  private void awaitField(KubeObject object, String expression) {
    kube.resource(object).await(Conditions.jsonPath(expression), Duration.ofMinutes(1));
  }
}
