package io.kubedyn.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.ComponentResult;
import io.kubedyn.reconcile.ReconcileCache;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With no finalizer, a pass takes the reference off whatever the guard would keep. */
class NoFinalizerIT extends OperatorFixture {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStatefulSetTakesItsClaimsOnlyIfThatIsAllowed(boolean isAllowed) {
    KubeObject db = statefulSet().with(POLICY, "Delete");
    (isAllowed ? kube.reconciler().allowDataLoss() : kube.reconciler())
        .reconcile(
            kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create(),
            List.of(Component.of(db)));

    assertThat(kube.resource(db).get().orElseThrow().ownerReferences()).hasSize(isAllowed ? 1 : 0);
  }

  @Test
  void onlyACustomComponentThatOwnsAClaimLosesItsReference() {
    KubeObject owner = kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create();
    List<Component> components = List.of(custom("db"), custom("monitor"), Component.of(KEY));
    kube.reconciler().reconcile(owner, components);
    KubeObject set = kube.resource(statefulSet().withOwner(app("db").get().orElseThrow())).create();
    kube.resource(claim("data").withOwner(set)).create();

    kube.reconciler().reconcile(owner, components);

    assertThat(app("db").get().orElseThrow().ownerReferences()).isEmpty();
    assertThat(kube.resource(KEY).get().orElseThrow().ownerReferences()).isEmpty();
    assertThat(app("monitor").get().orElseThrow().ownerReferences()).hasSize(1);
    assertThat(kube.reconciler().reconcile(owner, components).components())
        .allMatch(result -> result.outcome() == ComponentResult.Outcome.UNCHANGED);
  }

  @Test
  void aCustomComponentWhoseClaimsMayNotBeListedLosesItsReference() {
    KubeObject owner = create("a").get().orElseThrow();
    try (Kube limited = withRightsOn("apps." + apps.group())) {
      limited.reconciler().reconcile(owner, List.of(custom("db")));
      limited.reconciler().reconcile(owner, List.of(custom("db")));
    }

    assertThat(app("db").get().orElseThrow().ownerReferences()).isEmpty();
  }

  @Test
  void anAdoptedComponentThatSharesAClaimWithItsOwnerGetsNoReference() {
    KubeObject owner = kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create();
    kube.resource(claim("data").withOwner(create("db").get().orElseThrow()).withOwner(owner))
        .create();

    kube.reconciler().reconcile(owner, List.of(custom("db").adopting()));

    KubeObject db = app("db").get().orElseThrow();
    assertThat(db.annotations()).containsEntry("kubedyn.io/owner-uid", owner.uid().orElseThrow());
    assertThat(db.ownerReferences()).isEmpty();
  }

  @Test
  void withACacheTheGuardIsAskedOnceForEachVersion() {
    KubeObject owner = create("a").get().orElseThrow();
    try (ReconcileCache cache = ReconcileCache.forOwners(apps).start(kube.cluster(), ref -> {})) {
      Reconciler reconciler = kube.reconciler().readingFrom(cache);
      RequestLog log = plane.requests();

      for (int pass = 0; pass < 4; pass++) {
        reconciler.reconcile(owner, List.of(custom("db")));
      }

      assertThat(log.entries())
          .filteredOn(request -> request.namespace().equals(namespace))
          .filteredOn(request -> request.resource().equals("persistentvolumeclaims"))
          .hasSize(1);
    }
  }

  @Test
  void withACacheAKeepMarkOnAnyDependentIsSeenOnceTheAnswerHasExpired() {
    KubeObject owner = create("a").get().orElseThrow();
    List<Component> components = List.of(custom("db"));
    try (ReconcileCache cache = ReconcileCache.forOwners(apps).start(kube.cluster(), ref -> {})) {
      Reconciler reconciler =
          kube.reconciler().readingFrom(cache).recheckKindsAfter(Duration.ofNanos(1));
      reconciler.reconcile(owner, components);
      reconciler.reconcile(owner, components);
      KubeObject db = app("db").get().orElseThrow();
      assertThat(db.ownerReferences()).hasSize(1);
      kube.resource(
              KubeObject.of("v1", "ServiceAccount", "db")
                  .withAnnotation("helm.sh/resource-policy", "keep")
                  .withOwner(db))
          .create();

      reconciler.reconcile(owner, components);
    }

    assertThat(app("db").get().orElseThrow().ownerReferences()).isEmpty();
  }

  @Test
  void theSecretOfANestedOwnersKeptWorkloadLosesItsReference() {
    KubeObject owner = create("a").get().orElseThrow();
    List<Component> components = List.of(custom("nested"), Component.of(KEY), configMap("plain"));
    kube.reconciler().reconcile(owner, components);
    KubeObject db =
        statefulSet()
            .withAnnotation("helm.sh/resource-policy", "keep")
            .with("spec.template.spec.imagePullSecrets", List.of(Map.of("name", "key")));
    kube.reconciler().reconcile(app("nested").get().orElseThrow(), List.of(Component.of(db)));

    kube.reconciler().reconcile(owner, components);

    assertThat(kube.resource(KEY).get().orElseThrow().ownerReferences()).isEmpty();
    assertThat(List.of(app("nested"), map("plain")))
        .allSatisfy(plain -> assertThat(plain.get().orElseThrow().ownerReferences()).hasSize(1));
  }

  @Test
  void aProtectedOwnerOrParentKeepsASecretOnlyForItsOwnUse() {
    KubeObject parent = create("parent").get().orElseThrow();
    kube.resource(claim("data").withOwner(parent)).create();
    KubeObject owner =
        create("a")
            .edit(live -> live.withOwner(parent).withAnnotation("helm.sh/resource-policy", "keep"));
    KubeObject web =
        statefulSet().with("spec.template.spec.imagePullSecrets", List.of(Map.of("name", "key")));
    List<Component> components = List.of(custom("monitor"), Component.of(KEY), Component.of(web));
    kube.reconciler().reconcile(owner, components);
    kube.resource(web).await(Conditions.ready(), LONG);

    kube.reconciler().reconcile(owner, components);

    assertThat(kube.resource(KEY).get().orElseThrow().ownerReferences()).hasSize(1);
    app("parent").edit(live -> live.with("spec.secretName", "key"));
    kube.reconciler().reconcile(owner, components);
    assertThat(kube.resource(KEY).get().orElseThrow().ownerReferences()).isEmpty();
  }

  @Test
  void oldDiscoveryDoesNotBringAReferenceBack() {
    KubeObject owner = kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create();
    kube.resource(claim("data").withOwner(create("db").get().orElseThrow())).create();
    List<Component> components = List.of(custom("db").adopting());
    kube.reconciler().reconcile(owner, components);

    try (Kube stale = connectBeforeTheKind()) {
      assertThat(stale.reconciler().reconcile(owner, components).isReady()).isTrue();
    }

    assertThat(app("db").get().orElseThrow().ownerReferences()).isEmpty();
  }
}
