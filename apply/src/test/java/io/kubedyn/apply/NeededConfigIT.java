package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.WithNodes;
import io.kubedyn.core.KubeObject;
import io.kubedyn.faults.ScriptedProxy;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A workload that the guard protects keeps the ConfigMaps and Secrets that it needs. */
@WithNodes
class NeededConfigIT extends StatefulFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPruneOrAnUninstallLeavesTheSecretOfAWorkloadThatIsKept(boolean prunes) {
    Applier set = kube.applier().prune(namespace, "set");
    set.awaitReady(MINUTE).apply(database(1), secret("1"), configMap("unused"));

    String report = prunes ? set.apply(configMap("other")).toString() : set.deleteSet().toString();

    assertThat(stored("secrets", "key")).isPresent();
    assertThat(stored("configmaps", "unused")).isEmpty();
    assertThat(report).contains("db stays, and uses it");
    set.allowDataLoss().deleteSet();
    assertThat(stored("secrets", "key")).isEmpty();
  }

  @Test
  void aKeptCustomResourceKeepsTheSecretsThatAnyOfItsFieldsNames() {
    kube.applier().apply(crd("Database"));
    Applier set = kube.applier().prune(namespace, "set");
    set.apply(
        custom("Database", "db")
            .withAnnotation("helm.sh/resource-policy", "keep")
            .with("spec.backup.credentials", "key"),
        secret("1"),
        configMap("unused"));

    set.deleteSet();

    assertThat(stored("secrets", "key")).isPresent();
    assertThat(stored("configmaps", "unused")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"prune", "uninstall", "owner"})
  void aProtectedWorkloadThatIsSomeoneElsesKeepsItsSecret(String deletion) {
    List<KubeObject> config = List.of(secret("1"), configMap("plain"));
    Applier set = kube.applier().prune(namespace, "set");
    Reconciler reconciler = kube.reconciler().forOperator(null);
    Resource owner = kube.resource(configMap("owner"));
    if (deletion.equals("owner")) {
      reconciler.reconcile(
          kube.resource(configMap("owner")).create(), config.stream().map(Component::of).toList());
    } else {
      set.apply(config);
    }
    kube.applier().awaitReady(MINUTE).apply(database(1), using("plain", deployment("web")));

    switch (deletion) {
      case "prune" -> set.apply(configMap("other"));
      case "uninstall" -> set.deleteSet();
      default -> {
        owner.delete();
        reconciler.reconcile(owner.get().orElseThrow(), List.of());
        assertThat(owner.get()).isEmpty();
      }
    }

    assertThat(stored("secrets", "key").orElseThrow().ownerReferences()).isEmpty();
    assertThat(stored("configmaps", "plain")).isEmpty();
    kube.applier().allowDataLoss().delete(List.of(secret("1")));
    assertThat(stored("secrets", "key")).isEmpty();
  }

  @Test
  void aRollbackADryRunAndASweepLeaveTheSecretOfSomeoneElsesProtectedWorkload() {
    kube.applier().apply(database(0).withAnnotation("helm.sh/resource-policy", "keep"));
    KubeObject key = secret("1").withLabel("old", "true");

    assertThatThrownBy(
            () ->
                kube.applier()
                    .rollbackOnFailure()
                    .awaitReady(MINUTE)
                    .apply(key, configMap("plain"), job("check", "fail")))
        .isInstanceOf(ApplyException.class);

    assertThat(stored("configmaps", "plain")).isEmpty();
    assertThat(
            List.of(
                kube.applier().dryRun().delete(List.of(key)),
                kube.allKinds().inNamespace(namespace).selecting("old=true").delete()))
        .allSatisfy(report -> assertThat(report.toString()).contains("db stays, and uses it"));
    assertThat(stored("secrets", "key")).isPresent();
  }

  @Test
  void someoneElsesCustomResourceKeepsASecretButNoConfigMapForAMereWord() {
    kube.applier()
        .apply(
            crd("Database"),
            custom("Database", "db")
                .withAnnotation("helm.sh/resource-policy", "keep")
                .with("spec", Map.of("database", "app", "password", "key")),
            secret("1"),
            configMap("app"));

    assertThat(kube.applier().delete(List.of(secret("1"), configMap("app"))).toString())
        .contains("db stays, and uses it");

    assertThat(stored("secrets", "key")).isPresent();
    assertThat(stored("configmaps", "app")).isEmpty();
  }

  @Test
  void neitherAnEndedJobNorAPodOfUnknownOwnersKeepsAConfigMapForOthers() {
    KubeObject web = using("plain", deployment("web"));
    KubeObject ended =
        using("plain", job("migrate", "ok")).withAnnotation("helm.sh/resource-policy", "keep");
    kube.applier().awaitReady(MINUTE).apply(database(1), ended, web, configMap("plain"));

    try (Kube limited =
        withRightsOn(
            "configmaps,pods,persistentvolumeclaims,deployments.apps,statefulsets.apps,jobs.batch")) {
      limited.applier().delete(List.of(configMap("plain")));
    }

    assertThat(stored("configmaps", "plain")).isEmpty();
  }

  @Test
  void aPodOfUnknownOwnersKeepsItsConfigMapBesideAProtectedCustomResource() {
    kube.applier().apply(crd("Database"));
    KubeObject db =
        kube.resource(custom("Database", "db").withAnnotation("helm.sh/resource-policy", "keep"))
            .create();
    kube.applier()
        .awaitReady(MINUTE)
        .apply(using("plain", deployment("web")).withOwner(db), configMap("plain"));

    try (Kube limited = withRightsOn("configmaps,pods,databases." + db.gvk().group())) {
      assertThat(limited.applier().delete(List.of(configMap("plain"))).toString())
          .contains("its owners may not be read");
    }

    assertThat(stored("configmaps", "plain")).isPresent();
  }

  @Test
  void anOwnersOwnKeepMarkDoesNotKeepItsDisabledSecret() {
    kube.applier().apply(crd("Site"));
    KubeObject owner =
        kube.resource(
                custom("Site", "shop")
                    .withAnnotation("helm.sh/resource-policy", "keep")
                    .with("spec.secretName", "key"))
            .create();
    kube.reconciler().reconcile(owner, List.of(Component.of(secret("1"))));

    kube.reconciler().reconcile(owner, List.of(Component.of(secret("1")).enabled(false)));

    assertThat(stored("secrets", "key")).isEmpty();
  }

  @Test
  void anOwnersDeletionLeavesTheSecretOfAKeptComponentInEveryPass() {
    Resource owner = kube.resource(configMap("owner"));
    Reconciler reconciler = kube.reconciler().finalizer("example.com/cleanup");
    Component key = Component.of(secret("1"));
    List<Component> components =
        List.of(
            key,
            Component.of(configMap("unused")),
            Component.of(database(1)).dependsOn(key),
            Component.of(held(configMap("slow"))).dependsOn(key));
    reconciler.reconcile(kube.resource(configMap("owner")).create(), components);
    kube.resource(database(1)).await(Conditions.ready(), MINUTE);
    owner.delete();

    reconciler.reconcile(owner.get().orElseThrow(), components);
    kube.resource(configMap("slow")).edit(live -> live.without("metadata.finalizers"));
    reconciler.reconcile(owner.get().orElseThrow(), components);

    assertThat(owner.get()).isEmpty();
    assertThat(stored("configmaps", "unused")).isEmpty();
    assertThat(List.of(secret("1"), database(1)))
        .allSatisfy(
            kept ->
                assertThat(kube.resource(kept).get().orElseThrow().ownerReferences()).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWorkloadThatGetsAKeepMarkDuringAnUninstallKeepsItsSecret(boolean isMember) {
    KubeObject db = database(1).without("spec.persistentVolumeClaimRetentionPolicy");
    Applier set = kube.applier().prune(namespace, "set");
    set.apply(deployment("web"), secret("1"));
    (isMember ? set : kube.applier())
        .awaitReady(MINUTE)
        .apply(isMember ? List.of(db, secret("1")) : List.of(db));

    set.onProgress(
            event -> {
              if (event.message().equals("workloads")) {
                kube.resource(db)
                    .edit(live -> live.withAnnotation("helm.sh/resource-policy", "keep"));
              }
            })
        .deleteSet();

    assertThat(kube.resource(db).get()).isPresent();
    assertThat(stored("secrets", "key")).isPresent();
  }

  @Test
  void aSecretWhoseTurnComesBeforeItsKeptWorkloadsStays() {
    Resource owner = kube.resource(configMap("owner"));
    Reconciler reconciler = kube.reconciler().finalizer("example.com/cleanup").pruning();
    Component first = Component.of(configMap("first"));
    List<Component> components =
        List.of(first, Component.of(secret("1")).dependsOn(first), Component.of(database(1)));
    reconciler.reconcile(kube.resource(configMap("owner")).create(), components);
    kube.resource(database(1)).await(Conditions.ready(), MINUTE);
    owner.delete();

    reconciler.reconcile(owner.get().orElseThrow(), List.of());

    assertThat(kube.resource(secret("1")).get().orElseThrow().ownerReferences()).isEmpty();
    assertThat(stored("configmaps", "first")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 422, 500})
  void aKeepMarkTakesEffectHoweverTheRecordIsRefused(int code, @TempDir Path folder)
      throws IOException {
    Resource owner = kube.resource(configMap("owner"));
    KubeObject web = using("plain", deployment("web"));
    KubeObject slow = held(configMap("slow"));
    Component spare = Component.of(secret("1"));
    List<Component> components =
        List.of(
            Component.of(web),
            Component.of(configMap("plain")),
            spare,
            Component.of(slow).dependsOn(spare));
    kube.reconciler()
        .forOperator(null)
        .reconcile(kube.resource(configMap("owner")).create(), components);
    kube.resource(web).edit(live -> live.withAnnotation("helm.sh/resource-policy", "keep"));

    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      proxy.refuse(
          request -> request.startsWith("POST") && request.contains("/configmaps") ? code : 0);
      Reconciler reconciler = proxy.kube.reconciler().forOperator(null);
      assertThatThrownBy(() -> reconciler.reconcile(owner.get().orElseThrow(), components))
          .hasMessageContaining("cannot write the owner's record");
      assertThat(List.of(web, configMap("plain")))
          .allSatisfy(
              kept ->
                  assertThat(kube.resource(kept).get().orElseThrow().ownerReferences()).isEmpty());

      owner.delete();
      reconciler.reconcile(owner.get().orElseThrow(), components);
      kube.resource(slow).edit(live -> live.without("metadata.finalizers"));
      reconciler.reconcile(owner.get().orElseThrow(), components);
    }

    assertThat(owner.get()).isEmpty();
    assertThat(stored("configmaps", "plain")).isPresent();
    assertThat(stored("secrets", "key")).as("since the first pass saw a cascade").isEmpty();
  }

  private Kube withRightsOn(String resources) {
    TestUser user = plane.newUser(namespace);
    plane.grant(user.name(), namespace, "*", resources);
    return connect(user.kubeconfig());
  }
}
