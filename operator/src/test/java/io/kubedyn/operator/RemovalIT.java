package io.kubedyn.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.Reconciler;
import io.kubedyn.resource.Resource;
import io.kubedyn.wait.Conditions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What stays, and what does not run again. */
class RemovalIT extends OperatorFixture {
  @Test
  void afterAnOrphaningDeleteNothingIsRemovedHoweverLateThePassComes() {
    AtomicInteger cleanUps = new AtomicInteger();
    Reconciler reconciler = kube.reconciler().forOperator(owner -> cleanUps.incrementAndGet());
    List<Component> components = List.of(configMap("near"), Component.of(role("far")));
    reconciler.reconcile(
        kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create(), components);
    plane.kubectl("delete", "cm", "owner", "-n", namespace, "--cascade=orphan", "--wait=false");

    reconciler.reconcile(
        map("owner")
            .await(
                Conditions.matching("is orphaned", live -> !live.finalizers().contains("orphan")),
                LONG)
            .orElseThrow(),
        components);

    assertThat(map("owner").get()).isEmpty();
    assertThat(List.of(map("near").get(), kube.resource(role("far")).get()))
        .allMatch(Optional::isPresent);
    assertThat(cleanUps).hasValue(0);
  }

  @Test
  void aKeptComponentOutlivesItsOwnerWithoutAFinalizer() {
    KubeObject owner = kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create();
    kube.reconciler().reconcile(owner, List.of(configMap("marked"), configMap("plain")));
    map("marked").edit(live -> live.withAnnotation("helm.sh/resource-policy", "keep"));
    kube.reconciler().reconcile(owner, List.of(configMap("marked"), configMap("plain")));
    kube.reconciler()
        .reconcile(owner, List.of(configMap("marked").enabled(false), configMap("plain")));

    map("owner").delete();

    map("plain").await(Conditions.deleted(), LONG);
    assertThat(map("marked").get().orElseThrow().ownerReferences()).isEmpty();
  }

  @Test
  void aJobRunsOnceThoughItIsRemovedUnseenAndItsOwnerIsReplaced() {
    Resource app = create("a");
    List<Component> once = List.of(Component.of(job("j")).runOnce());
    Resource job = kube.resources("jobs").named("j");
    kube.reconciler().reconcile(app.get().orElseThrow(), once);
    job.await(Conditions.ready(), LONG);
    job.deleteAndAwait(LONG);
    app.edit(live -> live.without("metadata.annotations"));

    assertThat(kube.reconciler().reconcile(app.get().orElseThrow(), once).isReady()).isTrue();
    assertThat(job.get()).isEmpty();
  }

  @Test
  void theOwnersRecordOfJobsIsBounded() {
    Resource app = create("a");
    for (int i = 0; i < 14; i++) {
      List<Component> once =
          List.of(Component.of(job("j" + i).with("spec.completions", 0)).runOnce());
      kube.reconciler().reconcile(app.get().orElseThrow(), once);
    }

    assertThat(app.get().orElseThrow().annotations().get("kubedyn.io/job-outcomes"))
        .contains("/j13")
        .doesNotContain("/j2\"");
  }

  @Test
  void aVersionThatIsNotServedInAServedGroupIsNotReady() {
    assertThat(
            kube.reconciler()
                .reconcile(
                    create("a").get().orElseThrow(),
                    List.of(Component.of(KubeObject.of(apps.group() + "/v2", "App", "b"))))
                .isReady())
        .isFalse();
  }

  @Test
  void withoutItsRecordAnOrphaningDeleteIsToldByAReleasedComponent() {
    Reconciler reconciler = kube.reconciler().forOperator(null);
    List<Component> components = List.of(configMap("near"), Component.of(role("far")));
    KubeObject owner = kube.resource(KubeObject.of("v1", "ConfigMap", "owner")).create();
    Resource record = recordOf(owner);
    reconciler.reconcile(owner, components);
    forceOut(record);
    reconciler.reconcile(map("owner").get().orElseThrow(), components);
    assertThat(forceOut(record)).as("the record, made again").isEqualTo(DeleteOutcome.DELETED);

    plane.kubectl("delete", "cm", "owner", "-n", namespace, "--cascade=orphan", "--wait=false");
    reconciler.reconcile(
        map("owner")
            .await(
                Conditions.matching("is orphaned", live -> !live.finalizers().contains("orphan")),
                LONG)
            .orElseThrow(),
        components);

    assertThat(kube.resource(role("far")).get()).isPresent();
  }

  @Test
  void aKeepMarkTakesEffectOnAComponentThatIsNotWritten() {
    Resource app = create("a");
    Reconciler reconciler = kube.reconciler().forOperator(null);
    reconciler.reconcile(
        app.get().orElseThrow(), List.of(configMap("blocked"), configMap("unknown")));
    UnaryOperator<KubeObject> keep = live -> live.withAnnotation("helm.sh/resource-policy", "keep");

    map("blocked").edit(keep);
    reconciler.reconcile(
        app.get().orElseThrow(),
        List.of(configMap("blocked").dependsOn(configMap("absent")), configMap("unknown")));
    assertThat(map("blocked").get().orElseThrow().ownerReferences()).isEmpty();

    map("unknown").edit(keep);
    reconciler.hold(app.get().orElseThrow(), List::of);
    assertThat(map("unknown").get().orElseThrow().ownerReferences()).isEmpty();
  }

  @Test
  void anOwnerThatWasReplacedBetweenProcessesStillPrunes() {
    Resource app = create("a");
    Reconciler reconciler = kube.reconciler().forOperator(null);
    reconciler.reconcile(app.get().orElseThrow(), List.of(Component.of(role("old"))));

    reconciler.reconcile(
        app.edit(
            live ->
                live.without("metadata.annotations")
                    .without("metadata.finalizers")
                    .with("spec.size", 2)),
        List.of());

    assertThat(kube.resource(role("old")).get()).isEmpty();
  }

  @Test
  void whatTheUsersCodeMadeIsCleanedUpThoughItThrewAnError() {
    Set<String> outside = ConcurrentHashMap.newKeySet();
    try (Operator operator =
        Operator.on(kube.cluster())
            .reconciling(
                Controller.of(
                        apps,
                        owner -> {
                          outside.add(owner.name());
                          throw new AssertionError("bad");
                        })
                    .cleaningUp(owner -> outside.remove(owner.name())))
            .start()) {
      Resource app = create("a");
      app.await(reason("ComponentFailed"), LONG);
      app.delete();
      app.await(Conditions.deleted(), LONG);
    }
    assertThat(outside).isEmpty();
  }
}
