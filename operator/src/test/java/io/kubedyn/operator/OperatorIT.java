package io.kubedyn.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.reconcile.Component;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OperatorIT extends OperatorFixture {
  record App(Spec spec) {
    record Spec(int size) {}
  }

  @Test
  void theStatusOfABuiltInOwnerIsLeftToKubernetes() {
    GroupVersionKind services = GroupVersionKind.of("v1", "Service");
    Controller<KubeObject> controller = Controller.of(services, owner -> List.of(configMap("a")));
    KubeObject owner = KubeObject.of("v1", "Service", "a").with("spec.clusterIP", "None");
    RequestLog log = plane.requests();

    try (Operator operator = Operator.on(kube.cluster()).reconciling(controller).start()) {
      kube.resource(owner).create();
      map("a").await(Conditions.ready(), LONG);
    }

    assertThat(log.entries())
        .noneMatch(request -> request.uri().contains(namespace + "/services/a/status"));
    assertThatThrownBy(
            Operator.on(kube.cluster()).reconciling(controller.status((live, result) -> live))
                ::start)
        .hasMessageContaining("gets its status from Kubernetes");
  }

  @Test
  void typedOwnersInTwoNamespacesGetAndLoseTheirComponents() {
    String second = plane.newNamespace();
    Controller<App> controller =
        Controller.of(
            apps,
            App.class,
            app ->
                IntStream.range(0, app.spec().size()).mapToObj(i -> configMap("c" + i)).toList());
    try (Operator operator =
        Operator.on(kube.cluster())
            .reconciling(controller)
            .inNamespace(namespace)
            .inNamespace(second)
            .start()) {
      Resource app = create("a");
      kube.resource(
              KubeObject.of(apps.apiVersion(), "App", "b")
                  .withNamespace(second)
                  .with("spec.size", 1))
          .create();

      assertThat(app.await(Conditions.status("Ready"), LONG).orElseThrow().finalizers())
          .containsExactly("kubedyn.io/components");
      kube.resources("cm").inNamespace(second).named("c0").await(Conditions.exists(), LONG);
      app.edit(live -> live.with("spec.size", 0));
      map("c0").await(Conditions.deleted(), LONG);
      assertThat(operator.isHealthy()).isTrue();
    }
  }

  @Test
  void aWorkloadWithAKeepMarkOutlivesItsOwnerWithWhatItUses() {
    KubeObject job =
        KubeObject.of("batch/v1", "Job", "kept")
            .withAnnotation("helm.sh/resource-policy", "keep")
            .with("spec.suspend", true)
            .with("spec.template.spec.restartPolicy", "Never")
            .with(
                "spec.template.spec.containers",
                List.of(
                    Map.of(
                        "name",
                        "c",
                        "image",
                        "c",
                        "envFrom",
                        List.of(Map.of("configMapRef", Map.of("name", "used"))))));
    try (Operator operator =
        Operator.on(kube.cluster())
            .reconciling(
                apps, app -> List.of(configMap("used"), configMap("unused"), Component.of(job)))
            .start()) {
      Resource app = create("a");
      app.await(Conditions.status("Ready"), LONG);

      app.deleteAndAwait(LONG);

      assertThat(map("used").get().orElseThrow().ownerReferences()).isEmpty();
      assertThat(map("unused").get()).isEmpty();
    }
  }

  @Test
  void anOwnerWhoseCodeThrowsSaysSoAndCanBeDeleted() {
    AtomicInteger cleanUps = new AtomicInteger();
    Controller<KubeObject> controller =
        Controller.of(
                apps,
                app -> {
                  if (app.integer("spec.size").orElse(0) > 1) {
                    throw new IllegalStateException("too large");
                  }
                  return List.of(Component.of(role("r")));
                })
            .cleaningUp(app -> cleanUps.incrementAndGet());
    try (Operator operator = Operator.on(kube.cluster()).reconciling(controller).start()) {
      Resource app = create("a");
      app.await(Conditions.status("Ready"), LONG);

      app.edit(live -> live.with("spec.size", 2));

      assertThat(app.await(reason("ComponentFailed"), LONG).orElseThrow().toJson())
          .contains("too large");
      assertThat(plane.kubectl("get", "events", "-n", namespace)).contains("too large");
      assertThat(kube.resource(role("r")).get()).isPresent();
      app.delete();
      app.await(Conditions.deleted(), LONG);
      assertThat(kube.resource(role("r")).get()).isEmpty();
      assertThat(cleanUps).hasValue(1);
    }
  }

  @Test
  void aWatchedObjectCausesAPassAndTheStatusDoesNot() {
    AtomicInteger passes = new AtomicInteger();
    Controller<KubeObject> controller =
        Controller.of(apps, app -> List.of())
            .watching(
                GroupVersionKind.of("v1", "Secret"),
                (app, secret) -> secret.name().equals(app.name()))
            .status(
                (app, result) ->
                    app.with("status.passes", passes.incrementAndGet())
                        .with(
                            "status.conditions",
                            kube.resources("secret").named("a").get().isPresent()
                                ? List.of()
                                : List.of(
                                    Map.of(
                                        "type",
                                        "Ready",
                                        "status",
                                        "False",
                                        "reason",
                                        "NoSecret"))));
    try (Operator operator = Operator.on(kube.cluster()).reconciling(controller).start()) {
      Resource app = create("a");
      app.await(reason("NoSecret"), LONG);

      kube.resource(KubeObject.of("v1", "Secret", "a")).create();

      assertThat(app.await(Conditions.status("Ready"), LONG).orElseThrow().finalizers())
          .as("of an owner with no components")
          .isEmpty();
      // One more follows the record of components.
      assertThat(passes).hasValueLessThanOrEqualTo(4);
    }
  }

  @Test
  void aStandbyTakesOverAndADeposedLeaderStops() {
    Operator.Builder elected = Operator.on(kube.cluster()).leaderElection(namespace, "apps");
    Resource lease = kube.resources("leases").named("apps");
    Resource app = create("a");
    Operator leader = elected.reconciling(apps, owner -> List.of(configMap("of-leader"))).start();
    app.await(Conditions.status("Ready"), LONG);
    try (leader;
        Operator standby =
            elected.reconciling(apps, owner -> List.of(configMap("of-standby"))).start()) {
      assertThat(standby.isHealthy()).isTrue();
      assertThat(map("of-standby").get()).isEmpty();

      leader.close();
      leader.awaitTermination();
      map("of-leader").await(Conditions.deleted(), LONG);

      lease.edit(live -> live.with("spec.holderIdentity", "another"));
      assertThatThrownBy(standby::awaitTermination).hasMessageContaining("has lost Lease");
      assertThat(standby.isHealthy()).isFalse();
      assertThat(lease.get().orElseThrow().string("spec.holderIdentity")).contains("another");
    }
  }

  @Test
  void closeLetsARunningPassFinish() throws InterruptedException {
    CountDownLatch begun = new CountDownLatch(1);
    AtomicReference<Operator> operator = new AtomicReference<>();
    operator.set(
        Operator.on(kube.cluster())
            .reconciling(
                apps,
                owner -> {
                  begun.countDown();
                  Poller.of("the close")
                      .await(
                          () ->
                              operator.get().isHealthy()
                                  ? Verdict.pending("open")
                                  : Verdict.met("closing"),
                          LONG);
                  return List.of(configMap("late"));
                })
            .start());
    create("a");
    begun.await();

    operator.get().close();

    assertThat(map("late").get()).isPresent();
  }
}
