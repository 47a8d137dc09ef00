package io.kubedyn.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.OnCluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.wait.Conditions;
import java.util.List;

/** What the tests of plans share. */
abstract class OnPlans extends OnCluster {
  static final GroupVersionKind CONFIG_MAP = GroupVersionKind.of("v1", "ConfigMap");

  static Phase applying(String name, KubeObject... objects) {
    return Phase.named(name).apply(List.of(objects));
  }

  static Wait exists(String configMap) {
    return Wait.on(ObjectRef.of(CONFIG_MAP, configMap), Conditions.exists());
  }

  static Plan pruning(String namespace, Phase... phases) {
    return Plan.of(phases).applier(applier -> applier.prune(namespace, "set"));
  }

  static List<String> outcomes(PlanReport report) {
    return report.phases().stream().map(phase -> phase.name() + " " + phase.outcome()).toList();
  }

  final PlanException failureOf(Plan plan) {
    PlanException failure = catchThrowableOfType(PlanException.class, () -> kube.run(plan));
    assertThat(failure).as("the plan's failure").isNotNull();
    return failure;
  }

  /** A custom object whose phase is Failed. */
  final KubeObject failedWidget() {
    kube.applier().apply(crd("Widget"), custom("Widget", "w"));
    kubectl(
        "patch",
        "widgets." + group(),
        "w",
        "--subresource=status",
        "--type=merge",
        "-p",
        "{\"status\":{\"phase\":\"Failed\",\"message\":\"no disk\"}}");
    return custom("Widget", "w");
  }
}
