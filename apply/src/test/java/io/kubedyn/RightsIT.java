package io.kubedyn;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.delete.Deletion;
import io.kubedyn.reconcile.Component;
import io.kubedyn.resource.Resource;
import io.kubedyn.sweep.Gap;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each operation succeeds with no more than the rights that docs/rights.md gives for it. */
class RightsIT extends OnCluster {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  @Test
  void applyDiffAndPrune() {
    KubeObject secret = KubeObject.of("v1", "Secret", "a");
    try (Kube user = userWith("get,create,patch", "secrets")) {
      assertThat(user.applier().dryRun().apply(secret).summary()).contains("1 created");
      assertThat(user.applier().apply(secret).summary()).isEqualTo("1 created");
    }
    try (Kube user =
        userWith("get,create,patch,list,delete", "secrets", "get,create,patch", "configmaps")) {
      Applier pruning = user.applier().prune(namespace, "set");
      pruning.apply(secret, secret.withName("b"));
      assertThat(pruning.apply(secret).changes(Action.PRUNED)).hasSize(1);
    }
  }

  @Test
  void editScaleAndWait() {
    kube.resource(deployment("web")).create();
    try (Kube user = userWith("get,patch", "deployments.apps", "patch", "deployments.apps/scale")) {
      Resource web = user.resources("deploy").named("web");
      web.edit(object -> object.withLabel("edited", "yes"));
      web.scale(2);
      assertThat(
              web.await(Conditions.jsonPath("{.spec.replicas}", "2"), TIMEOUT)
                  .orElseThrow()
                  .labels())
          .containsKey("edited");
    }
  }

  @Test
  void aHandleWithAUidNeedsNoRightToRead() {
    KubeObject web = kube.resource(deployment("web")).create();
    try (Kube user = userWith("patch", "deployments.apps/scale")) {
      assertThat(user.resource(web).scale(2).integer("spec.replicas")).hasValue(2);
    }
  }

  @Test
  void deleteAndUninstall() {
    kube.applier().apply(configMap("a"), configMap("b"), configMap("c"));
    try (Kube user = userWith("delete", "configmaps")) {
      assertThat(user.resources("cm").named("a").delete()).isEqualTo(DeleteOutcome.DELETED);
    }
    try (Kube user = userWith("get,delete", "configmaps")) {
      assertThat(user.resources("cm").named("b").deleteAndAwait(TIMEOUT).gaps())
          .isNotEmpty()
          .allMatch(Gap::isForbidden);
      assertThat(user.applier().delete(List.of(configMap("c"))).deletions(Deletion.Outcome.DELETED))
          .hasSize(1);
    }
  }

  @Test
  void reconcile() {
    KubeObject owner = kube.resource(configMap("owner")).create();
    KubeObject part = KubeObject.of("v1", "Secret", "part");
    try (Kube user =
        userWith(
            "get,create,patch,delete",
            "secrets",
            "get",
            "configmaps",
            "get,create,patch",
            "events")) {
      assertThat(user.reconciler().reconcile(owner, List.of(Component.of(part))).isReady())
          .isTrue();
      assertThat(
              user.reconciler()
                  .reconcile(owner, List.of(Component.of(part).enabled(false)))
                  .isReady())
          .isTrue();
    }
    assertThat(kubectl("get", "events", "-o", "jsonpath={.items[*].reason}"))
        .contains("Created", "Deleted");
  }

  private Kube userWith(String... verbsAndResources) {
    TestUser user = plane.newUser("least");
    for (int i = 0; i < verbsAndResources.length; i += 2) {
      plane.grant(user.name(), namespace, verbsAndResources[i], verbsAndResources[i + 1]);
    }
    return connect(user.kubeconfig());
  }
}
