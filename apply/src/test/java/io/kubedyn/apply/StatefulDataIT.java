package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.WithNodes;
import io.kubedyn.core.KubeObject;
import io.kubedyn.faults.ScriptedProxy;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.ReconcileResult;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.resource.Resource;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A StatefulSet keeps its claims, and a repeated install the Secret that opens them. */
@WithNodes
class StatefulDataIT extends StatefulFixture {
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
  void withNoFinalizerAGuardThatFailsTakesTheReferenceAndAsksForAnotherPass(@TempDir Path folder)
      throws IOException {
    kube.applier().apply(crd("Database"));
    KubeObject owner = kube.resource(configMap("owner")).create();
    Resource db = kube.resource(custom("Database", "db"));
    List<Component> components = List.of(Component.of(custom("Database", "db")));
    Reconciler reconciler = kube.reconciler();
    reconciler.reconcile(owner, components);

    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      proxy.refuse(request -> request.contains("/persistentvolumeclaims") ? 500 : 0);
      assertThat(proxy.kube.reconciler().reconcile(owner, components))
          .matches(ReconcileResult::isReady)
          .matches(result -> result.requeueAfter().isPresent());
    }

    assertThat(db.get().orElseThrow().ownerReferences()).isEmpty();
    assertThat(reconciler.reconcile(owner, components).requeueAfter()).isEmpty();
    assertThat(db.get().orElseThrow().ownerReferences()).hasSize(1);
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

  private long replicas() {
    return kube.resource(database(1)).get().orElseThrow().integer("spec.replicas").orElseThrow();
  }

  private static KubeObject hook(KubeObject object, String event) {
    return object.withAnnotation("helm.sh/hook", event);
  }
}
