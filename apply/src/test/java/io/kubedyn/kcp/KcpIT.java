package io.kubedyn.kcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.plan.Phase;
import io.kubedyn.plan.Plan;
import io.kubedyn.plan.PlanException;
import io.kubedyn.plan.Wait;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code kube} talks to the control plane directly and plays kcp's controllers. */
class KcpIT extends OnCluster {
  private static final String OWNER = "experimental.tenancy.kcp.io/owner";

  private WorkspaceProxy proxy;
  private Kube front;
  private Kcp kcp;
  private String team;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    kube.applier().apply(Manifests.fromClasspath("io/kubedyn/kcp/crds.yaml"));
    team = namespace;
    proxy = new WorkspaceProxy();
    proxy.route(plane, "root", "root:a", "root:a:" + team, "root:" + team, "c1");
    front = proxy.connect(folder, "/gateway/clusters/root:elsewhere", namespace);
    kcp = Kcp.on(front.cluster());
  }

  @AfterEach
  void stop() {
    front.close();
    proxy.close();
  }

  @Test
  void eachWorkspaceHasItsOwnPathAndDiscovery() throws IOException {
    try (ControlPlane second = ControlPlane.start()) {
      proxy.route(second, "root:other");
      KubeObject widget = custom("Widget", "w").withNamespace("default");

      kcp.applier("root:other").apply(crd("Widget"), widget);

      assertThat(second.kubectl("get", "widgets", "-n", "default", "-o", "name")).contains("/w");
      try (Kube other = Kube.using(kcp.workspace("root:other"))) {
        assertThat(other.resource(widget).get()).isPresent();
      }
      assertThat(kcp.workspace("root:other").mapper().isServed(widget.gvk())).isTrue();
      assertThat(kcp.workspace("root:a").mapper().isServed(widget.gvk())).isFalse();
      assertThat(kcp.workspace("root:a")).isSameAs(kcp.withBase("root:a").workspace("root"));
      assertThat(proxy.requests())
          .allMatch(request -> request.matches("\\w+ /gateway/clusters/root:(a|other)/.*"));
    }
  }

  @Test
  void aLogicalClusterIsReadFromTheParent() {
    kube.applier().apply(workspace(team).with("spec.cluster", "c1"));

    assertThat(kcp.logicalCluster("root")).isEqualTo("root");
    assertThat(kcp.logicalCluster("c9")).isEqualTo("c9");
    assertThat(kcp.logicalCluster("root:a:" + team)).isEqualTo("c1");
    assertThat(proxy.requests())
        .containsExactly(
            "GET /gateway/clusters/root:a/apis/tenancy.kcp.io/v1alpha1/workspaces/" + team);
  }

  @Test
  void aMissingOrUnscheduledWorkspaceHasNoLogicalCluster() {
    assertThatThrownBy(() -> kcp.logicalCluster("root:" + team))
        .hasMessage("there is no Workspace " + team + " in root");

    kube.applier().apply(workspace(team).with("status.phase", "Scheduling"));
    assertThatThrownBy(() -> kcp.logicalCluster("root:" + team))
        .hasMessageContainingAll("no logical cluster yet", "Scheduling");
  }

  @Test
  void newWorkspacesGetTheCallerFromOneReviewInRoot() {
    assumeReviews();
    List<KubeObject> workspaces =
        IntStream.range(0, 8).mapToObj(i -> workspace(team + "-" + i)).toList();
    KubeObject me =
        KubeObject.fromJson(
            kubectl("auth", "whoami", "-o", "json", "--kubeconfig=" + plane.kubeconfig()));

    kcp.withBase("root:a").applier("root").apply(workspaces);
    kcp.applier("root:a").apply(workspace(team));

    assertThat(List.of(ownerOf(team), ownerOf(team + "-0"), ownerOf(team + "-7")))
        .containsOnly(
            Optional.of(
                "{\"username\":\"admin\",\"groups\":"
                    + me.get("status.userInfo.groups").orElseThrow()
                    + "}"));
    assertThat(reviews())
        .containsExactly(
            "POST /gateway/clusters/root/apis/authentication.k8s.io/v1/selfsubjectreviews");
  }

  @Test
  void aSecondApplyIsUnchangedAndNeedsNoReview() {
    assumeReviews();
    kcp.applier("root").apply(workspace(team));

    ApplyReport again = Kcp.on(front.cluster()).applier("root").apply(workspace(team));

    assertThat(actions(again)).containsExactly(team + " " + Action.UNCHANGED);
    assertThat(reviews()).hasSize(1);
  }

  @Test
  void aGivenOrLiveOwnerIsKeptAndSoIsHavingNone() {
    kube.applier().apply(workspace(team + "-unowned"));
    kcp.applier("root").apply(workspace(team).withAnnotation(OWNER, "theirs"), configMap("other"));

    kcp.applier("root")
        .apply(workspace(team).withLabel("tier", "gold"), workspace(team + "-unowned"));

    assertThat(ownerOf(team)).contains("theirs");
    assertThat(ownerOf(team + "-unowned")).isEmpty();
    assertThat(stored("configmap", "other").orElseThrow().annotations()).isEmpty();
    assertThat(reviews()).isEmpty();
  }

  @Test
  void aRefusedReviewCreatesNothingAndIsAskedAgain() throws IOException {
    assumeReviews();
    proxy.forbid("root");
    assertThatThrownBy(() -> kcp.applier("root:a").apply(workspace(team)))
        .isInstanceOf(ApplyException.class)
        .hasMessageContaining("SelfSubjectReview");
    assertThat(stored("workspace", team)).isEmpty();

    proxy.route(plane, "root");
    kcp.applier("root:a").apply(workspace(team));
    assertThat(ownerOf(team)).isPresent();
  }

  @Test
  void aChangedSchemaIsRefusedWithAdvice() {
    KubeObject schema = api("APIResourceSchema", team).with("spec.scope", "Cluster");
    Applier applier = kcp.applier("root");
    applier.apply(schema);

    assertThat(applier.apply(schema).changed()).isZero();
    assertThatThrownBy(() -> applier.apply(schema.with("spec.scope", "Namespaced")))
        .hasMessageContainingAll("spec.scope", "new revision name");
    assertThat(stored("apiresourceschema", team).orElseThrow().string("spec.scope"))
        .contains("Cluster");
  }

  @Test
  void aPlanRunsUnderItsBaseAndUsesLogicalClusters() throws Exception {
    assumeReviews();
    kube.applier().apply(workspace("a").with("spec.cluster", "base1"));
    Kcp based = kcp.withBase("root:a");
    Plan plan =
        Plan.of(
            Phase.named("workspace")
                .in(based.target("root"))
                .apply(List.of(workspace(team)))
                .awaitAfter(KcpWaits.workspaceReady(team, "team")),
            Phase.named("by path")
                .in(based.target("root:" + team))
                .apply(
                    values ->
                        List.of(
                            configMap("ids")
                                .with(
                                    "data",
                                    Map.of(
                                        "base",
                                        values.get(Kcp.BASE_CLUSTER),
                                        "team",
                                        values.get("team"))))),
            Phase.named("by cluster")
                .in(based.target(values -> values.get("team")))
                .apply(List.of(configMap("direct"))));

    CompletableFuture<?> run =
        CompletableFuture.runAsync(() -> based.configure(plan).run(front.cluster()));
    Kube.using(kcp.workspace("root").connection())
        .waiter()
        .await(workspace(team).ref(), Conditions.exists(), Duration.ofMinutes(1));
    kubectl(
        "patch",
        "workspace",
        team,
        "--type=merge",
        "-p",
        "{\"spec\":{\"cluster\":\"c1\"},\"status\":{\"phase\":\"Ready\"}}");
    run.get();

    assertThat(kubectl("get", "configmap", "ids", "-o", "jsonpath={.data.base} {.data.team}"))
        .isEqualTo("base1 c1");
    assertThat(ownerOf(team)).isPresent();
    assertThat(proxy.requests())
        .contains(
            "PATCH /gateway/clusters/root:a/apis/tenancy.kcp.io/v1alpha1/workspaces/" + team,
            "PATCH /gateway/clusters/root:a:%1$s/api/v1/namespaces/%1$s/configmaps/ids"
                .formatted(team),
            "PATCH /gateway/clusters/c1/api/v1/namespaces/" + team + "/configmaps/direct");
  }

  @Test
  void anExportIsAwaitedUntilItsIdentityIsValid() {
    kube.applier().apply(having(api("APIExport", team), "IdentityValid", "False"));
    assertThatThrownBy(() -> lookOnce(KcpWaits.exportIdentityValid(team)))
        .hasMessageContaining("IdentityValid=False");

    kube.applier().apply(having(api("APIExport", team), "IdentityValid", "True"));
    assertThatCode(() -> lookOnce(KcpWaits.exportIdentityValid(team))).doesNotThrowAnyException();
  }

  @Test
  void everyBindingMustBeReady() {
    kube.applier()
        .apply(
            having(api("APIBinding", "bound"), "Ready", "True"),
            having(api("APIBinding", "late"), "Ready", "False"));
    assertThatThrownBy(() -> lookOnce(KcpWaits.bindingsReady()))
        .hasMessageContainingAll("late", "Ready=False");

    kube.applier().apply(having(api("APIBinding", "late"), "Ready", "True"));
    assertThatCode(() -> lookOnce(KcpWaits.bindingsReady())).doesNotThrowAnyException();
    assertThatThrownBy(() -> lookOnce(KcpWaits.bindingsReady("later")))
        .hasMessageContaining("later pending: it does not exist");
  }

  @Test
  void aStuckWorkspaceIsExplainedFromInside() {
    kube.applier().apply(stuck());
    kube.applier()
        .apply(
            manifests(
                """
        apiVersion: core.kcp.io/v1alpha1
        kind: LogicalCluster
        metadata: {name: cluster}
        status:
          conditions:
            - {type: APIBindingsInitialized, status: "False", reason: Waiting, message: 1 of 2 bound}
            - {type: Scheduled, status: "True"}
        """));

    assertThatThrownBy(() -> lookOnce(KcpWaits.workspaceReady(team)))
        .isInstanceOf(PlanException.class)
        .hasMessageContainingAll(
            "phase: Initializing",
            "initializers left: system:apibindings, root:quota",
            "LogicalCluster in root:a:"
                + team
                + ": APIBindingsInitialized=False (Waiting: 1 of 2 bound)")
        .hasMessageNotContaining("Scheduled");
    assertThat(proxy.requests())
        .contains(
            "GET /gateway/clusters/root:a:"
                + team
                + "/apis/core.kcp.io/v1alpha1/logicalclusters/cluster");
  }

  @Test
  void aWorkspaceThatCannotBeEnteredIsStillExplained() {
    kube.applier().apply(stuck());
    proxy.forbid("root:a:" + team);

    assertThatThrownBy(() -> lookOnce(KcpWaits.workspaceReady(team)))
        .hasMessageContainingAll(
            "phase: Initializing", "system:apibindings", "LogicalCluster", "403");
  }

  private void lookOnce(Wait wait) {
    kcp.configure(
            Plan.of(
                Phase.named("look")
                    .in(kcp.target("root:a"))
                    .awaitBefore(wait.timeout(Duration.ZERO))))
        .run(front.cluster());
  }

  private Optional<String> ownerOf(String name) {
    return Optional.ofNullable(stored("workspace", name).orElseThrow().annotations().get(OWNER));
  }

  private List<String> reviews() {
    return proxy.requests().stream()
        .filter(request -> request.endsWith("/selfsubjectreviews"))
        .toList();
  }

  private KubeObject stuck() {
    return workspace(team)
        .with("status.phase", "Initializing")
        .with("status.initializers", List.of("system:apibindings", "root:quota"));
  }

  private static KubeObject workspace(String name) {
    return KubeObject.of("tenancy.kcp.io/v1alpha1", "Workspace", name)
        .with("spec.type.name", "universal");
  }

  private static KubeObject api(String kind, String name) {
    return KubeObject.of("apis.kcp.io/v1alpha1", kind, name);
  }

  private static KubeObject having(KubeObject object, String type, String status) {
    return object.with("status.conditions", List.of(Map.of("type", type, "status", status)));
  }

  private void assumeReviews() {
    assumeTrue(
        plane.version().compareTo("1.28") >= 0,
        "an older server cannot stand in for kcp, which serves SelfSubjectReview");
  }
}
