package io.kubedyn.examples.recipes;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.plan.Phase;
import io.kubedyn.plan.Plan;
import io.kubedyn.plan.PlanException;
import io.kubedyn.plan.Wait;
import io.kubedyn.wait.Conditions;
import java.util.List;
import java.util.Map;

/**
 * Installs in two phases, the second of which needs an address that the server chose in the first.
 */
public final class PhasedInstall {
  private static final KubeObject DATABASE =
      KubeObject.of("v1", "Service", "database").with("spec.ports", List.of(Map.of("port", 5432)));

  private PhasedInstall() {}

  static Plan plan() {
    return Plan.of(
            Phase.named("database")
                .apply(List.of(DATABASE))
                .awaitAfter(
                    Wait.onApplied(DATABASE.gvk(), Conditions.jsonPath("{.spec.clusterIP}"))
                        .capturing("address", "spec.clusterIP")),
            Phase.named("settings").apply(values -> List.of(settings(values.get("address")))))
        .applier(applier -> applier.fieldManager("shop"));
  }

  private static KubeObject settings(String address) {
    return KubeObject.of("v1", "ConfigMap", "settings").with("data.database", address + ":5432");
  }

  public static void main(String[] args) {
    try (Kube kube = Kube.connect()) {
      System.out.println(kube.run(plan().dryRun()));
      System.out.println(kube.run(plan()));
    } catch (PlanException e) {
      System.err.println(e.report());
      System.exit(1);
    }
  }
}
