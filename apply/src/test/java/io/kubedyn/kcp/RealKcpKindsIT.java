package io.kubedyn.kcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.plan.Phase;
import io.kubedyn.plan.Plan;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** On a control plane of its own, since the stand-ins of the other tests have the same names. */
@EnabledIfSystemProperty(
    named = "kubedyn.shared",
    matches = ".+",
    disabledReason = "needs kcp's own CRDs")
@Timeout(120)
class RealKcpKindsIT {
  @RegisterExtension static final ControlPlaneExtension PLANE = ControlPlaneExtension.fresh();

  private static final String OBJECTS =
      """
      {apiVersion: tenancy.kcp.io/v1alpha1, kind: Workspace, metadata: {name: team}, spec: {type: {name: universal}}}
      ---
      apiVersion: apis.kcp.io/v1alpha1
      kind: APIResourceSchema
      metadata: {name: v1.widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [{name: v1, served: true, storage: true, schema: {type: object}}]
      ---
      {apiVersion: apis.kcp.io/v1alpha2, kind: APIExport, metadata: {name: widgets}}
      ---
      {apiVersion: apis.kcp.io/v1alpha2, kind: APIBinding, metadata: {name: widgets}, spec: {reference: {export: {name: widgets}}}}
      """;

  @Test
  void aPlanPublishesAnApiWithKcpsOwnCrds(ControlPlane plane, @TempDir Path folder)
      throws IOException {
    assumeTrue(
        plane.version().compareTo("1.29") >= 0, "an older server refuses the rules in kcp's CRDs");
    try (WorkspaceProxy proxy = new WorkspaceProxy();
        Kube kube = proxy.connect(folder, "/clusters/root", "default")) {
      proxy.route(plane, "root", "root:team");
      kube.applier().apply(Manifests.read(Path.of(System.getProperty("kubedyn.shared"), "kcp")));
      Kcp kcp = Kcp.on(kube.cluster());
      List<KubeObject> objects = Manifests.parse(OBJECTS);
      Applier applier = kcp.applier("root");
      assertThat(applier.apply(objects).changed()).isEqualTo(4);
      assertThat(applier.apply(objects).changed()).isZero();
      assertThatThrownBy(() -> applier.apply(objects.get(1).with("spec.scope", "Cluster")))
          .hasMessageContainingAll("spec.scope", "new revision name");

      applier.apply(KubeObject.of("core.kcp.io/v1alpha1", "LogicalCluster", "cluster"));
      setStatus(plane, "logicalcluster/cluster", condition("WorkspaceInitialized", "False"));
      setStatus(
          plane,
          "workspace/team",
          "{\"phase\":\"Initializing\",\"initializers\":[\"root:universal\"]}");
      Plan plan =
          kcp.configure(
              Plan.of(
                  Phase.named("ready")
                      .in(kcp.target("root"))
                      .awaitBefore(KcpWaits.workspaceReady("team", "team").timeout(Duration.ZERO))
                      .awaitBefore(KcpWaits.exportIdentityValid("widgets"))
                      .awaitBefore(KcpWaits.bindingsReady())
                      .apply(
                          values ->
                              List.of(KubeObject.of("v1", "ConfigMap", values.get("team"))))));
      assertThatThrownBy(() -> plan.run(kube.cluster()))
          .hasMessageContainingAll("Initializing", "root:universal", "WorkspaceInitialized=False");

      plane.kubectl(
          "patch", "workspace/team", "--type=merge", "-p", "{\"spec\":{\"cluster\":\"c1\"}}");
      setStatus(plane, "workspace/team", "{\"phase\":\"Ready\"}");
      setStatus(plane, "apiexport/widgets", condition("IdentityValid", "True"));
      setStatus(plane, "apibinding/widgets", condition("Ready", "True"));
      plan.run(kube.cluster());

      assertThat(plane.kubectl("get", "configmaps", "-n", "default", "-o", "name"))
          .contains("configmap/c1");
      assertThat(kcp.logicalCluster("root:team")).isEqualTo("c1");
    }
  }

  private static String condition(String type, String status) {
    return "{\"conditions\":[{\"type\":\"%s\",\"status\":\"%s\",\"lastTransitionTime\":\"2025-01-01T00:00:00Z\"}]}"
        .formatted(type, status);
  }

  private static void setStatus(ControlPlane plane, String object, String status) {
    plane.kubectl(
        "patch",
        object,
        "--subresource=status",
        "--type=merge",
        "-p",
        "{\"status\":" + status + "}");
  }
}
