package io.kubedyn.reconcile;

import static io.kubedyn.reconcile.ComponentResult.Outcome.BLOCKED;
import static io.kubedyn.reconcile.ComponentResult.Outcome.CREATED;
import static io.kubedyn.reconcile.ComponentResult.Outcome.DELETED;
import static io.kubedyn.reconcile.ComponentResult.Outcome.FAILED;
import static io.kubedyn.reconcile.ComponentResult.Outcome.REFUSED;
import static io.kubedyn.reconcile.ComponentResult.Outcome.SKIPPED;
import static io.kubedyn.reconcile.ComponentResult.Outcome.UNCHANGED;
import static io.kubedyn.reconcile.ComponentResult.Outcome.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.PodRunner;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReconcilerIT extends OnCluster {
  private static final Duration LONG = Duration.ofMinutes(1);

  private KubeObject owner;

  @BeforeEach
  void createOwner() {
    owner = kube.resource(configMap("owner")).create();
  }

  @Test
  void createsInOrderOfDependenceWithoutWaitingAndRepairsDrift() {
    Component settings = Component.of(configMap("settings").withLabel("part", "settings"));
    Component web = Component.of(deployment("web")).dependsOn(settings);
    Component late = Component.of(configMap("late")).dependsOn(web);

    ReconcileResult first =
        kube.reconciler().reconcile(owner.as(V1ConfigMap.class), List.of(late, web, settings));
    assertThat(first.components())
        .extracting(ComponentResult::outcome, ComponentResult::isReady)
        .containsExactly(tuple(BLOCKED, false), tuple(CREATED, false), tuple(CREATED, true));
    assertThat(first.components().get(2).object().orElseThrow().labels())
        .containsEntry("part", "settings");
    assertThat(first.requeueAfter()).contains(Duration.ofSeconds(5));

    try (PodRunner pods = plane.runPods(namespace)) {
      kube.resources("deploy").named("web").await(Conditions.ready(), LONG);
    }
    kubectl("patch", "cm", "settings", "-p", "{\"data\":{\"k\":\"drift\"}}");
    ReconcileResult second = kube.reconciler().reconcile(owner, List.of(late, web, settings));
    assertThat(second.components())
        .extracting(ComponentResult::outcome)
        .containsExactly(CREATED, UNCHANGED, UPDATED);
    assertThat(second.requeueAfter()).isEmpty();
    assertThat(stored("cm", "settings").orElseThrow().ownerReferences())
        .singleElement()
        .returns(true, OwnerReference::isController);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPassWithNothingToDoChangesNoVersionAndRecordsNoEvent(boolean byFunction) {
    KubeObject set =
        deployment("db")
            .with("kind", "StatefulSet")
            .with("spec.replicas", 0)
            .with("spec.volumeClaimTemplates", List.of(claim("data").toJsonTree()))
            .with("spec.template.spec.containers[0].resources.limits.cpu", "1000m");
    KubeObject secret = KubeObject.of("v1", "Secret", "s").with("stringData.k", "v");
    Component[] components =
        Stream.of(Map.entry(set, "spec"), Map.entry(secret, "stringData"))
            .map(
                e ->
                    byFunction
                        ? Component.updating(
                            e.getKey(),
                            o -> o.with(e.getValue(), e.getKey().get(e.getValue()).orElseThrow()))
                        : Component.of(e.getKey()))
            .toArray(Component[]::new);
    assertThat(pass(components)).containsOnly(CREATED);
    kube.resources("sts").named("db").await(Conditions.ready(), LONG);
    Supplier<String> versions =
        () ->
            kubectl(
                "get", "sts,secrets,events", "-o", "jsonpath={.items[*].metadata.resourceVersion}");
    String before = versions.get();

    assertThat(pass(components)).containsOnly(UNCHANGED);
    assertThat(versions.get()).isEqualTo(before);
  }

  @Test
  void aFunctionIsWrittenOnlyWhenItsMeaningDiffersAndIsRetriedOnConflict() {
    AtomicInteger runs = new AtomicInteger();
    V1ConfigMap initial =
        new V1ConfigMap().metadata(new V1ObjectMeta().name("a")).putDataItem("first", "1");
    assertThat(pass(Component.updating(initial, map -> map.putDataItem("k", "1"))))
        .containsExactly(CREATED);

    assertThat(
            pass(
                Component.updating(
                    initial,
                    map -> {
                      if (runs.incrementAndGet() == 1) {
                        kubectl("label", "cm", "a", "x=y");
                      }
                      map.putDataItem("k", "2");
                    })))
        .containsExactly(UPDATED);
    assertThat(runs).hasValue(2);

    Component quota =
        Component.updating(
            KubeObject.of("v1", "LimitRange", "l"),
            o ->
                o.with(
                    "spec.limits",
                    List.of(
                        Map.of("type", "Pod", "max", Map.of("cpu", "1000m"), "min", Map.of()))));
    pass(quota);
    RequestLog log = plane.requests();
    assertThat(
            pass(
                quota,
                Component.updating(initial, map -> map.putDataItem("k", "3"))
                    .equality((live, wanted) -> true)))
        .containsOnly(UNCHANGED);
    assertThat(log.entries()).extracting(LoggedRequest::verb).containsExactly("get", "get");
  }

  @Test
  void aDisabledComponentIsDeletedOnlyIfItIsOurs() {
    Component ours = Component.of(configMap("ours"));
    pass(ours);
    kube.resource(ownedBy(configMap("theirs"), owner)).create();

    assertThat(
            pass(
                ours.enabled(false),
                Component.of(configMap("theirs")).enabled(false),
                Component.of(configMap("needy")).dependsOn(ours)))
        .containsExactly(DELETED, SKIPPED, BLOCKED);
    assertThat(pass(ours.enabled(false))).containsExactly(UNCHANGED);
    assertThat(stored("cm", "theirs")).isPresent();
  }

  @Test
  void aFailedOrBlockedBranchHoldsUpNoOtherAndBranchesRunAtOnce() {
    CyclicBarrier both = new CyclicBarrier(2);
    UnaryOperator<KubeObject> meet =
        object -> {
          assertThatCode(() -> both.await(1, TimeUnit.MINUTES)).doesNotThrowAnyException();
          return object;
        };
    Component bad = Component.of(configMap("bad").with("bogus", 1));
    ObjectRef outside = configMap("outside").ref();
    Component needy = Component.of(configMap("needy")).dependsOn(outside);

    assertThat(
            pass(
                bad,
                Component.of(configMap("after")).dependsOn(bad),
                needy,
                Component.updating(configMap("a"), meet),
                Component.updating(configMap("b"), meet)))
        .containsExactly(FAILED, BLOCKED, BLOCKED, CREATED, CREATED);
    kube.resource(configMap("outside")).create();
    assertThat(
            pass(
                needy.dependsOn(
                    outside,
                    Readiness.standard().with("ConfigMap", o -> Assessment.inProgress("no")))))
        .containsExactly(BLOCKED);
    assertThat(pass(needy)).containsExactly(CREATED);
  }

  @Test
  void aCycleIsAnErrorThatNamesIt() {
    Component a = Component.of(configMap("a")).dependsOn(configMap("b").ref());

    assertThatThrownBy(
            () ->
                pass(Component.of(configMap("free")), a, Component.of(configMap("b")).dependsOn(a)))
        .hasMessageEndingWith("ConfigMap a -> ConfigMap b -> ConfigMap a");
    assertThat(stored("cm", "free")).isEmpty();
  }

  @Test
  void aKindThatIsNotServedIsSkippedOnFreshDiscoveryAndTakenUpLater() {
    List<Component> gadget = List.of(Component.of(custom("Gadget", "g")));
    assertThat(kube.reconciler().reconcile(owner, gadget).requeueAfter())
        .contains(Duration.ofSeconds(30));
    RequestLog log = plane.requests();
    assertThat(pass(gadget.get(0))).containsExactly(SKIPPED);
    assertThat(log.entries())
        .extracting(LoggedRequest::uri)
        .containsExactlyInAnyOrder("/api", "/apis");

    plane.kubectlWithInput(crd("Gadget").toJson(), "create", "-f", "-");
    Reconciler eager = kube.reconciler().recheckKindsAfter(Duration.ofMillis(1));
    Poller.of("the kind")
        .await(
            () ->
                eager.reconcile(owner, gadget).components().get(0).outcome() == SKIPPED
                    ? Verdict.pending("skipped")
                    : Verdict.met("taken up"),
            LONG);
    assertThat(stored("gadgets." + group(), "g")).isPresent();
  }

  @Test
  void anUnavailableApiIsAFailureAndNotAnAbsence() {
    KubeObject broken = kube.resource(brokenApiService()).create();
    Reconciler eager = kube.reconciler().recheckKindsAfter(Duration.ofMillis(1));
    try {
      Poller.of("the broken API")
          .await(
              () ->
                  kube.allKinds().list().isComplete()
                      ? Verdict.pending("not in discovery")
                      : Verdict.met("a gap"),
              LONG);

      assertThat(
              eager
                  .reconcile(owner, List.of(Component.of(custom("Gadget", "g"))))
                  .components()
                  .get(0)
                  .failure())
          .containsInstanceOf(UnavailableException.class);
    } finally {
      kube.resource(broken).delete();
    }
  }

  @Test
  void othersObjectsAreRefusedAndAdoptionIsByRequest() {
    KubeObject role = KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace);
    Component taken = Component.of(configMap("taken"));
    Component loose = Component.of(configMap("loose"));
    kube.reconciler()
        .reconcile(kube.resource(configMap("rival")).create(), List.of(taken, Component.of(role)));
    kube.resource(configMap("loose")).create();

    assertThat(stored("clusterrole", namespace).orElseThrow().annotations())
        .containsEntry(
            "kubedyn.io/owner-uid", stored("cm", "rival").flatMap(KubeObject::uid).orElseThrow());
    assertThat(pass(taken.adopting(), Component.of(role).adopting(), loose)).containsOnly(REFUSED);
    assertThat(pass(loose.adopting())).containsExactly(UPDATED);
    assertThat(pass(loose)).containsExactly(UNCHANGED);
  }

  @Test
  void nothingIsCreatedForAnOwnerThatIsGoingEvenFromAStaleCopy() {
    kube.resource(owner).edit(OnCluster::held);
    kube.resource(owner).delete();

    assertThat(pass(Component.of(configMap("a")))).containsExactly(SKIPPED);
    assertThat(stored("cm", "a")).isEmpty();
  }

  @Test
  void anOwnerThatIsGoingComesBackUntilItsCleanUpIsDone() {
    Component slow = Component.updating(held(owner.withName("slow")), o -> o);
    assertThat(pass(slow)).containsExactly(CREATED);
    kube.resource(owner).edit(OnCluster::held);
    kube.resource(owner).delete();
    KubeObject going = kube.resource(owner).get().orElseThrow();

    assertThat(kube.reconciler().reconcile(going, List.of(slow.enabled(false))).requeueAfter())
        .isPresent();
    assertThat(
            kube.reconciler()
                .reconcile(going, List.of(Component.of(configMap("a"))))
                .requeueAfter())
        .isEmpty();
  }

  @Test
  void eventsShowInDescribeWithRepeatsCounted() {
    for (int i = 0; i < 3; i++) {
      pass(Component.of(configMap("a")), Component.of(configMap("bad").with("bogus", 1)));
    }

    assertThat(kubectl("describe", "cm", "owner"))
        .containsPattern("Normal +Created .*/a")
        .containsPattern("Warning +Failed .*x3 over.*bogus");
    assertThat(kube.resources("events").list()).hasSize(2);
  }

  @Test
  void aFailureToRecordDoesNotFailThePass() {
    TestUser tenant = plane.newUser("operator");
    plane.grant(tenant.name(), namespace, "get,create,patch", "configmaps");
    try (Kube limited = connect(tenant.kubeconfig())) {
      assertThat(
              limited
                  .reconciler()
                  .reconcile(owner, List.of(Component.of(configMap("a"))))
                  .isReady())
          .isTrue();
    }
  }

  @Test
  void theHelperWritesReadyAndObservedGenerationOnce() {
    KubeObject gadget =
        kube.applier()
            .apply(crd("Gadget"), custom("Gadget", "g"))
            .changes()
            .get(1)
            .object()
            .orElseThrow();
    Reconciler reconciler = kube.reconciler();
    reconciler.writeStatus(reconciler.reconcile(gadget, List.of(Component.of(deployment("web")))));
    assertThat(
            kube.resource(gadget)
                .get()
                .orElseThrow()
                .string("status.conditions[type=Ready].message")
                .orElseThrow())
        .contains("/web");

    ReconcileResult ready = reconciler.reconcile(gadget, List.of());
    reconciler.writeStatus(ready);
    KubeObject written =
        kube.resource(gadget).await(Conditions.status("Ready"), Duration.ZERO).orElseThrow();
    reconciler.writeStatus(ready);

    assertThat(written.integer("status.observedGeneration")).hasValue(1);
    assertThat(kube.resource(gadget).get()).contains(written);
  }

  private List<ComponentResult.Outcome> pass(Component... components) {
    return kube.reconciler().reconcile(owner, List.of(components)).components().stream()
        .map(ComponentResult::outcome)
        .toList();
  }
}
