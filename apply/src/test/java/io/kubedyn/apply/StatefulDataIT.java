package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.WithNodes;
import io.kubedyn.core.KubeObject;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A StatefulSet that may delete its claims keeps them, and the Secret that opens them. */
@WithNodes
class StatefulDataIT extends OnCluster {
  private static final Duration MINUTE = Duration.ofMinutes(1);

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
    TestUser user = plane.newUser(namespace);
    plane.grant(
        user.name(),
        namespace,
        "*",
        "configmaps,pods,persistentvolumeclaims,deployments.apps,statefulsets.apps,jobs.batch");

    try (Kube limited =
        Kube.builder().kubeconfig(user.kubeconfig()).namespace(namespace).connect()) {
      limited.applier().delete(List.of(configMap("plain")));
    }

    assertThat(stored("configmaps", "plain")).isEmpty();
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

  @Test
  void fewerReplicasThatWouldDeleteClaimsNeedConsent() {
    kube.applier().awaitReady(MINUTE).apply(database(3));

    for (KubeObject smaller :
        List.of(
            database(2),
            database(1).without("spec.replicas"),
            database(3).with("spec.ordinals.start", 1))) {
      assertThatThrownBy(() -> kube.applier().apply(configMap("earlier"), smaller))
          .hasMessageContaining("would delete claims");
    }
    assertThat(stored("configmaps", "earlier")).isEmpty();
    assertThat(kube.applier().drift(List.of(database(2))).get(0).changed())
        .map(change -> change.path().toString())
        .containsExactly("spec.replicas");
    kube.applier().leaveToOthers(ObjectMatcher.any(), "spec.replicas").apply(database(1));
    assertThat(replicas()).isEqualTo(3);

    kube.applier().allowDataLoss().apply(database(2));
    kube.applier()
        .apply(database(1).with("spec.persistentVolumeClaimRetentionPolicy.whenScaled", "Retain"));
    assertThat(replicas()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aComponentIsScaledDownOnlyWithConsent(boolean byFunction) {
    KubeObject owner = kube.resource(configMap("owner")).create();
    kube.reconciler().reconcile(owner, List.of(Component.of(database(2))));
    List<Component> smaller =
        List.of(
            byFunction
                ? Component.updating(database(1), live -> live.with("spec.replicas", 1))
                : Component.of(database(1)));

    assertThat(kube.reconciler().reconcile(owner, smaller).toString())
        .contains("would delete claims");
    assertThat(replicas()).isEqualTo(2);
    kube.reconciler().allowDataLoss().reconcile(owner, smaller);
    assertThat(replicas()).isOne();
  }

  @Test
  void theClaimOfAnEphemeralVolumeDoesNotKeepItsWorkload() {
    KubeObject web =
        deployment("web")
            .with(
                "spec.template.spec.volumes",
                List.of(
                    Map.of(
                        "name",
                        "scratch",
                        "ephemeral",
                        Map.of(
                            "volumeClaimTemplate",
                            Map.of("spec", claim("any").get("spec").orElseThrow())))));
    Applier set = kube.applier().prune(namespace, "set");
    set.awaitReady(MINUTE).apply(web);
    assertThat(kube.resources("pvc").list()).hasSize(1);

    set.deleteSet();

    assertThat(kube.resource(web).get()).isEmpty();
  }

  @Test
  void aClaimThatIsOnlyNamedLikeAnEphemeralOneKeepsItsPod() {
    KubeObject pod =
        KubeObject.of("v1", "Pod", "pg")
            .with("spec", deployment("pg").get("spec.template.spec").orElseThrow());
    kube.resource(
            claim("pg-data")
                .withOwner(kube.resource(pod).create())
                .with("metadata.ownerReferences[0].controller", true))
        .create();

    assertThat(kube.applier().delete(List.of(pod)).toString()).contains("pg-data with it");
    assertThat(kube.resource(pod).get().orElseThrow().isBeingDeleted()).isFalse();
  }

  @Test
  void withNoFinalizerAPolicyThatAFunctionSetsTakesTheReferences() {
    KubeObject owner = kube.resource(configMap("owner")).create();
    Component db =
        Component.of(database(1).without("spec.persistentVolumeClaimRetentionPolicy"))
            .building((given, dependencies) -> database(1).withNamespace(namespace));
    List<Component> components = List.of(db, Component.of(secret("1")));

    kube.reconciler().reconcile(owner, components);
    assertThat(List.of(database(1), secret("1")))
        .allSatisfy(
            kept ->
                assertThat(kube.resource(kept).get().orElseThrow().ownerReferences()).isEmpty());

    for (Component state : List.of(db, db.enabled(false))) {
      kube.resource(database(1)).await(Conditions.ready(), MINUTE);
      kube.reconciler().reconcile(owner, List.of(state, components.get(1)));
      assertThat(kube.resource(secret("1")).get().orElseThrow().ownerReferences()).isEmpty();
    }
  }

  @Test
  void anInstallKeepsAGeneratedSecretWhoseWorkloadHasLeftAClaim() {
    KubeObject db = database(1).without("spec.persistentVolumeClaimRetentionPolicy");
    Applier set = kube.applier().prune(namespace, "set");
    set.awaitReady(MINUTE).apply(hook(secret("1"), "pre-install"), db);
    set.deleteSet();

    set.apply(hook(secret("2"), "pre-install"), db);

    assertThat(stored("secrets", "key").orElseThrow().string("data.k"))
        .as("1, in base64")
        .contains("MQ==");
  }

  @Test
  void aRollbackRestoresAllButTheReplicas() {
    kube.applier().apply(database(1));

    ApplyException failure =
        catchThrowableOfType(
            ApplyException.class,
            () ->
                kube.applier()
                    .rollbackOnFailure()
                    .apply(
                        database(2).withLabel("new", "yes"),
                        hook(job("check", "fail"), "post-upgrade")));

    assertThat(failure.report().toString()).contains("it keeps 2 replicas");
    assertThat(replicas()).isEqualTo(2);
    assertThat(kube.resource(database(1)).get().orElseThrow().labels()).isEmpty();
  }

  @Test
  void aRepeatedInstallKeepsAGeneratedSecretOnceAWorkloadMayUseIt() {
    Applier set = kube.applier().prune(namespace, "set");
    for (Map.Entry<String, String> attempt :
        List.of(Map.entry("1", "pre-install"), Map.entry("2", "post-install"))) {
      assertThatThrownBy(
              () ->
                  set.apply(
                      hook(secret(attempt.getKey()), "pre-install"),
                      database(1),
                      hook(job("seed", "fail"), attempt.getValue())))
          .isInstanceOf(ApplyException.class);
    }

    ApplyReport report =
        set.apply(
            hook(secret("3"), "pre-install"), database(1), hook(job("seed", "ok"), "post-install"));

    assertThat(report.toString())
        .contains("kept from an earlier install", "seed post-install hook succeeded");
    assertThat(stored("secrets", "key").orElseThrow().string("data.k"))
        .as("2, in base64")
        .contains("Mg==");
  }

  @Test
  void aRepeatedInstallKeepsWhatARenamedWorkloadMayUseAndCorrectsAScript() {
    Applier set = kube.applier().prune(namespace, "set");
    Function<String, List<KubeObject>> version =
        number ->
            List.of(
                hook(configMap("id").with("data.k", number), "pre-install"),
                hook(configMap("script").with("data.k", number), "pre-install"),
                hook(secret(number), "post-install"),
                hook(job("seed", number.equals("1") ? "fail" : "ok"), "post-install"),
                using("id", deployment("web" + number)));
    assertThatThrownBy(() -> set.apply(version.apply("1"))).isInstanceOf(ApplyException.class);

    assertThat(set.dryRun().apply(version.apply("2")).toString())
        .contains("kept from an earlier install");
    set.apply(version.apply("2"));

    assertThat(stored("configmaps", "id").orElseThrow().string("data.k")).contains("1");
    assertThat(stored("configmaps", "script").orElseThrow().string("data.k")).contains("2");
    assertThat(stored("secrets", "key").orElseThrow().string("data.k"))
        .as("1, in base64")
        .contains("MQ==");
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

  private long replicas() {
    return kube.resource(database(1)).get().orElseThrow().integer("spec.replicas").orElseThrow();
  }

  private static KubeObject using(String configMap, KubeObject workload) {
    return workload.with(
        "spec.template.spec.containers[0].envFrom",
        List.of(Map.of("configMapRef", Map.of("name", configMap))));
  }

  private static KubeObject hook(KubeObject object, String event) {
    return object.withAnnotation("helm.sh/hook", event);
  }

  private static KubeObject secret(String value) {
    return KubeObject.of("v1", "Secret", "key").with("stringData.k", value);
  }

  private static KubeObject database(int replicas) {
    return deployment("db")
        .with("kind", "StatefulSet")
        .with("spec.replicas", replicas)
        .with("spec.serviceName", "db")
        .with(
            "spec.persistentVolumeClaimRetentionPolicy",
            Map.of("whenDeleted", "Delete", "whenScaled", "Delete"))
        .with(
            "spec.template.spec.containers[0].envFrom",
            List.of(Map.of("secretRef", Map.of("name", "key"))))
        .with("spec.volumeClaimTemplates", List.of(claim("data")));
  }
}
