package io.kubedyn.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Selector;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Selection;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanNamespaceIT extends OnPlans {
  @Test
  void aWaitLooksWhereItsPhaseApplies() {
    String prod = namespace + "-prod";
    KubeObject space = KubeObject.of("v1", "Namespace", prod).withLabel("of", namespace);
    KubeObject db = configMap("db").withLabel("app", "db");
    kube.applier().apply(space, db.with("data.k", "staging"));
    Phase phase =
        applying("db", db.with("data.k", "prod"))
            .awaitAfter(exists("db").capturing("named", "data.k"))
            .awaitAfter(
                Wait.onAll(
                        Selection.of(CONFIG_MAP).selecting(Selector.parse("app=db")),
                        Conditions.exists())
                    .capturing("selected", "data.k"))
            .awaitAfter(Wait.on(space.ref(), Conditions.exists()))
            .awaitAfter(
                Wait.onAll(
                    Selection.of(space.gvk()).selecting(Selector.parse("of=" + namespace)),
                    Conditions.exists()));

    for (Plan plan :
        List.of(
            Plan.of(phase).applier(a -> a.defaultNamespace(prod)),
            Plan.of(phase.applier(a -> a.defaultNamespace(prod)))
                .applier(a -> a.defaultNamespace(namespace)))) {
      assertThat(kube.run(plan).phases().get(0).waits())
          .flatExtracting(wait -> wait.captured().values())
          .containsExactly("prod", "prod");
    }
  }
}
