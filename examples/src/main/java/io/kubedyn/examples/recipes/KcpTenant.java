package io.kubedyn.examples.recipes;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.kcp.Kcp;
import io.kubedyn.kcp.KcpWaits;
import io.kubedyn.plan.Phase;
import io.kubedyn.plan.Plan;
import io.kubedyn.plan.PlanReport;
import java.util.List;

/** Makes a kcp workspace for a tenant, waits until it is ready, and fills it. */
public final class KcpTenant {
  private KcpTenant() {}

  /**
   * The plan says {@code root}, and the base decides where that is: staging, say, or production.
   */
  static PlanReport onboard(Kube kube, String base, String tenant) {
    Kcp kcp = Kcp.on(kube.cluster()).withBase(base);
    KubeObject workspace =
        KubeObject.of("tenancy.kcp.io/v1alpha1", "Workspace", tenant)
            .with("spec.type.name", "universal");
    Plan plan =
        Plan.of(
            Phase.named("workspace")
                .in(kcp.target("root"))
                .apply(List.of(workspace))
                .awaitAfter(KcpWaits.workspaceReady(tenant, "tenantCluster")),
            Phase.named("settings")
                .in(kcp.target("root:" + tenant))
                .apply(
                    values ->
                        List.of(
                            KubeObject.of("v1", "ConfigMap", "tenant")
                                .with("data.cluster", values.get("tenantCluster"))
                                .with("data.parent", values.get(Kcp.BASE_CLUSTER)))));
    return kube.run(kcp.configure(plan));
  }

  public static void main(String[] args) {
    try (Kube kube = Kube.connect()) {
      System.out.println(onboard(kube, "root:staging", "bakery"));
    }
  }
}
