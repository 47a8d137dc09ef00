package io.kubedyn.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.OnCluster;
import io.kubedyn.WithNodes;
import io.kubedyn.apply.ObjectMatcher;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.reconcile.ComponentResult.Outcome;
import io.kubedyn.sweep.Watch;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@WithNodes
class LifeCycleIT extends OnCluster {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private final BlockingQueue<ObjectRef> queue = new LinkedBlockingQueue<>();
  private KubeObject owner;
  private ReconcileCache cache;
  private Reconciler reconciler;

  @BeforeEach
  void startCache() {
    owner =
        kube.applier()
            .apply(crd("Database"), custom("Database", "db"))
            .changes()
            .get(1)
            .object()
            .orElseThrow();
    cache =
        ReconcileCache.forOwners(owner.gvk())
            .labellingComponents("managed", "yes")
            .start(kube.cluster(), queue::add);
    reconciler = kube.reconciler().readingFrom(cache).finalizer("example.com/cleanup").pruning();
  }

  @AfterEach
  void stopCache() {
    cache.close();
  }

  @Test
  void anIdlePassSendsNothing() {
    kube.applier()
        .apply(
            configMap("outside"),
            crd("Widget")
                .with(
                    "spec.versions[0].schema.openAPIV3Schema.properties.l",
                    Map.of(
                        "type",
                        "array",
                        "items",
                        Map.of(
                            "type",
                            "object",
                            "properties",
                            Map.of("a", Map.of("type", "integer", "default", 1))))));
    KubeObject set =
        deployment("db")
            .with("kind", "StatefulSet")
            .with("spec.replicas", 0)
            .with(
                "spec.volumeClaimTemplates",
                List.of(
                    Map.of(
                        "metadata",
                        Map.of("name", "data"),
                        "spec",
                        claim("data").get("spec").orElseThrow())));
    Component widget = Component.of(custom("Widget", "w").with("l", List.of(Map.of())));
    List<Component> components =
        List.of(
            Component.of(set).dependsOn(configMap("outside").ref()),
            Component.of(configMap("off")).enabled(false),
            widget,
            Component.of(KubeObject.of("absent.example.com/v1", "Missing", "m")),
            Component.updating(
                deployment("web").with("spec.replicas", 0),
                live -> live.without("spec.revisionHistoryLimit")));
    // A pass is ready without the Widget too, for as long as its API group is not served.
    until(
        components,
        result -> result.isReady() && result.component(widget).outcome() != Outcome.SKIPPED);

    // The streams open in the background, so the first passes may still read.
    Poller.of("an idle pass")
        .await(
            () -> {
              RequestLog log = plane.requests();
              pass(components);
              return log.entries().isEmpty()
                  ? Verdict.met("none")
                  : Verdict.pending(log.entries().toString());
            },
            MINUTE);
    assertThat(pass(components).requeueAfter()).isEmpty();
    assertThat(cache.owner(owner.ref()).orElseThrow().toJson()).contains("skipped: Missing");
  }

  @Test
  void theOwnerHearsOfADependencyASkippedKindAndDrift() {
    Component late = Component.of(custom("Widget", "w")).required();
    Component waiting = Component.of(configMap("a")).dependsOn(configMap("outside").ref());
    List<Component> components = List.of(late, waiting);
    assertThat(pass(components).components())
        .map(ComponentResult::outcome)
        .containsOnly(Outcome.BLOCKED);

    kube.resource(configMap("outside")).create();
    until(components, result -> result.component(waiting).isReady());
    kubectl("label", "cm", "a", "managed-");
    until(components, result -> result.component(waiting).outcome() == Outcome.UPDATED);
    plane.kubectlWithInput(crd("Widget").toJson(), "create", "-f", "-");

    assertThat(until(components, ReconcileResult::isReady).component(late).object()).isPresent();
  }

  @Test
  void anAbsenceFromTheCacheIsConfirmed() {
    Component marked = Component.of(configMap("old"));
    until(
        List.of(Component.of(configMap("warm"))),
        result -> result.components().get(0).outcome() == Outcome.UNCHANGED);
    kube.reconciler().reconcile(owner, List.of(marked));
    kube.resource(configMap("foreign").with("data.k", "theirs")).create();

    assertThat(
            pass(List.of(Component.of(configMap("foreign")), marked.enabled(false))).components())
        .map(ComponentResult::outcome)
        .startsWith(Outcome.REFUSED, Outcome.DELETED);
  }

  @Test
  void aPassIsNeverOlderThanTheLastWrite() {
    for (int i = 1; i <= 30; i++) {
      Component counter =
          Component.updating(
              configMap("c").with("data.k", "0"),
              live ->
                  live.with(
                      "data.k", "" + (Integer.parseInt(live.string("data.k").orElseThrow()) + 1)));
      RequestLog log = plane.requests();
      assertThat(pass(List.of(counter)).component(counter).object().orElseThrow().string("data.k"))
          .hasValue("" + i);
      assertThat(log.entries())
          .filteredOn(
              request -> request.resource().equals("configmaps") && request.verb().equals("patch"))
          .hasSizeLessThan(2);
    }
  }

  @Test
  void componentsGoInReverseOrderWithTheirPodsAndThenTheFinalizer() {
    Component secret = Component.of(configMap("secret"));
    List<Component> components =
        List.of(
            secret,
            Component.of(deployment("web")).dependsOn(secret),
            Component.of(configMap("kept").withAnnotation("helm.sh/resource-policy", "keep")));
    pass(components);
    KubeObject pod = kube.resources("pods").awaitAll(Conditions.exists(), MINUTE).objects().get(0);
    kube.resource(pod).edit(OnCluster::held);
    kube.resource(owner).delete();

    until(
        components, result -> result.components().get(1).reason().contains("still being deleted"));
    assertThat(stored("cm", "secret")).isPresent();
    assertThat(kube.resource(owner).get().orElseThrow().toJson()).contains("Terminating");

    kube.resource(pod).edit(live -> live.without("metadata.finalizers"));
    until(components, result -> result.components().stream().allMatch(ComponentResult::isReady));
    assertThat(List.of(kube.resource(owner).get(), stored("cm", "secret")))
        .allMatch(Optional::isEmpty);
    assertThat(stored("cm", "kept").orElseThrow().ownerReferences()).isEmpty();
  }

  @Test
  void whatIsNoLongerDeclaredIsPrunedBehindTheGuardButNotOnAStaleOwner() {
    pass(Stream.of(configMap("a"), configMap("b"), claim("data")).map(Component::of).toList());
    List<Component> one = List.of(Component.of(configMap("a")));
    KubeObject stale = cache.owner(owner.ref()).orElseThrow();
    kube.resource(owner).edit(live -> live.with("spec.shards", 3));

    assertThat(reconciler.reconcile(stale, one).toString()).contains("b blocked");
    until(one, ReconcileResult::isReady);

    assertThat(stored("cm", "b")).isEmpty();
    assertThat(pass(one).toString())
        .contains("data skipped", "data loss is not allowed")
        .doesNotContain("/b ");
  }

  @Test
  void aJobRunsOnceForEachVersionOfAGeneratedSecret() {
    Supplier<List<Component>> components =
        () -> {
          Component secret =
              Component.of(
                      KubeObject.of("v1", "Secret", "s")
                          .with("stringData.password", UUID.randomUUID().toString()))
                  .applier(applier -> applier.createIfAbsent(ObjectMatcher.any()));
          Component job =
              Component.of(job("migrate", "ok").with("spec.ttlSecondsAfterFinished", 0))
                  .dependsOn(secret)
                  .runOnce()
                  .building(
                      (desired, live) ->
                          desired.with(
                              "spec.template.metadata.annotations.secret",
                              live.get(0).uid().orElseThrow()));
          return List.of(secret, job, Component.of(configMap("after")).dependsOn(job));
        };
    RequestLog log = plane.requests();

    until(components, result -> result.isReady() && result.toString().contains("has been removed"));
    assertThat(kube.reconciler().reconcile(owner, components.get()).isReady())
        .as("with a stale owner")
        .isTrue();
    kubectl("delete", "secret", "s");
    until(components, result -> result.components().get(1).outcome() == Outcome.CREATED);

    assertThat(log.entries())
        .filteredOn(
            request -> request.resource().equals("jobs") && request.uri().contains("force=true"))
        .hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1, Statefulset",
    "policy/v1beta1, PodDisruptionBudget",
    "app/v1, Deployment",
    "rbac.k8s.io/v1, Role"
  })
  void aBuiltInKindThatIsNotServedFails(String apiVersion, String kind) {
    assertThat(
            pass(List.of(Component.of(KubeObject.of(apiVersion, kind, "a"))))
                .components()
                .get(0)
                .outcome())
        .isEqualTo(Outcome.FAILED);
  }

  @Test
  void aCustomResourcesValuesAreTakenAsWritten() {
    KubeObject initial = custom("Database", "child").with("spec.limits.version", "1.1");
    pass(List.of(Component.updating(initial, live -> live)));

    for (UnaryOperator<KubeObject> update :
        List.<UnaryOperator<KubeObject>>of(
            live -> live.with("spec.tls", Map.of()),
            live -> live.with("spec.limits.version", "1.10"))) {
      assertThat(pass(List.of(Component.updating(initial, update))).components().get(0).outcome())
          .isEqualTo(Outcome.UPDATED);
    }
  }

  @Test
  void adoptingTakesOverOnlyFromAnOwnerThatIsKnownToBeGone() {
    List<Component> role =
        List.of(
            Component.of(KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace))
                .adopting());
    KubeObject other = kube.resource(custom("Database", "other")).create();
    kube.reconciler().reconcile(other, role);
    assertThat(pass(role).toString()).contains("controlled by Database other");
    kube.resource(other).delete();
    String name =
        stored("clusterrole", namespace).orElseThrow().annotations().get("kubedyn.io/owner");

    // As release 0.1.0 marked it.
    kubectl("annotate", "clusterrole", namespace, "kubedyn.io/owner-");
    assertThat(pass(role).components().get(0).outcome()).isEqualTo(Outcome.REFUSED);
    kubectl("annotate", "clusterrole", namespace, "kubedyn.io/owner=" + name);

    assertThat(pass(role).components().get(0).object().orElseThrow().annotations())
        .containsValue(owner.uid().orElseThrow());
  }

  @Test
  void aWatchSaysWhenItHasDeliveredTheInitialState() {
    kube.applier()
        .apply(
            configMap("a").withLabel("x", "y"),
            KubeObject.of("v1", "Secret", "b").withLabel("x", "y"));
    for (Watch watch :
        List.of(
            kube.resources("cm").selecting("x=y").watch(),
            kube.allKinds().including("cm", "secrets").selecting("x=y").watch())) {
      try (watch) {
        Set<String> seen = new HashSet<>();
        while (!watch.hasSynced()) {
          watch
              .next(Duration.ofMillis(50))
              .ifPresent(event -> seen.add(event.object().orElseThrow().name()));
        }
        assertThat(seen).contains("a");
        assertThat(watch.next(Duration.ZERO)).isEmpty();
      }
    }
  }

  private ReconcileResult pass(List<Component> components) {
    ReconcileResult result =
        reconciler.reconcile(cache.owner(owner.ref()).orElseThrow(), components);
    reconciler.writeStatus(result, live -> live.with("status.mine", true));
    return result;
  }

  private ReconcileResult until(List<Component> components, Predicate<ReconcileResult> done) {
    return until(() -> components, done);
  }

  /** Makes a pass only when the cache asks for one. */
  private ReconcileResult until(
      Supplier<List<Component>> components, Predicate<ReconcileResult> done) {
    ReconcileResult result = null;
    try {
      do {
        assertThat(queue.poll(1, TimeUnit.MINUTES))
            .as("a call for a pass after %s", result)
            .isEqualTo(owner.ref());
        result = pass(components.get());
      } while (!done.test(result));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    return result;
  }

  @Test
  void anObjectAsRelease010MarkedItIsStillTheOwners() {
    KubeObject role = KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace);
    kube.applier()
        .fieldManager("kubedyn-reconciler")
        .apply(role.withAnnotation("kubedyn.io/owner-uid", owner.uid().orElseThrow()));

    ComponentResult updated = pass(List.of(Component.of(role))).components().get(0);

    assertThat(updated.outcome()).isEqualTo(Outcome.UPDATED);
    assertThat(updated.object().orElseThrow().annotations())
        .containsEntry("kubedyn.io/owner-uid", owner.uid().orElseThrow())
        .containsKey("kubedyn.io/owner");
    assertThat(pass(List.of(Component.of(role).enabled(false))).components().get(0).outcome())
        .isEqualTo(Outcome.DELETED);
  }

  @Test
  void aFormerComponentStaysUntilItsReplacementIsWritten() {
    pass(List.of(Component.of(configMap("old")), Component.of(custom("Database", "child"))));

    pass(List.of(Component.of(configMap("new")).dependsOn(configMap("missing").ref())));
    assertThat(stored("cm", "old")).isPresent();

    assertThat(pass(List.of(Component.of(custom("DataBase", "child")))).isReady()).isFalse();
    assertThat(kube.resource(custom("Database", "child")).get()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void disabledAndFormerComponentsKeepTheirOrder(boolean disablesTheDependency) {
    Component secret = Component.of(configMap("secret"));
    Component user = Component.of(held(configMap("user"))).dependsOn(secret);
    pass(List.of(secret, user));

    pass(List.of((disablesTheDependency ? secret : user).enabled(false)));

    assertThat(stored("cm", "user").orElseThrow().isBeingDeleted()).isTrue();
    assertThat(stored("cm", "secret")).isPresent();
  }

  @Test
  void aFormerComponentThatTheGuardKeepsOutlivesItsOwner() {
    pass(List.of(Component.of(claim("data"))));
    kube.resource(owner).delete();

    until(List.of(), result -> kube.resource(owner).get().isEmpty());

    assertThat(stored("pvc", "data").orElseThrow().ownerReferences()).isEmpty();
  }
}
