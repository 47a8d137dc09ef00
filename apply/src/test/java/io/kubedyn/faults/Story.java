package io.kubedyn.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Fixtures;
import io.kubedyn.Kube;
import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.ReconcileResult;
import io.kubedyn.resource.Resource;
import io.kubedyn.sweep.Gap;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The life of a small application, lived through a disturbed connection. After each step, an
 * undisturbed one checks that the cluster is as the library said.
 */
final class Story {
  static final int STEPS = 9;
  static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final String LABEL = "app=shop";
  private static final List<String> KINDS =
      List.of("configmaps", "secrets", "widgets", "deployments", "replicasets", "pods");

  private final Disturbed disturbed;
  private final Kube kube;
  private final Kube judge;
  private final String namespace;
  private final Runnable beforeEachStep;

  Story(Disturbed disturbed, Kube judge, Runnable beforeEachStep) {
    this.disturbed = disturbed;
    this.kube = disturbed.kube;
    this.judge = judge;
    this.namespace = judge.connection().defaultNamespace();
    this.beforeEachStep = beforeEachStep;
  }

  void live() {
    KubeObject bystander = place(map("bystander"));
    try (Witness witness =
        new Witness(
            disturbed.untilDone(() -> kube.allKinds().selecting(LABEL).watch()), this::isStored)) {
      for (Runnable step :
          List.<Runnable>of(
              this::install,
              this::await,
              this::throwInAHook,
              this::applyTwoInputs,
              this::upgrade,
              this::createOnce,
              this::reconcile,
              this::deleteWorkload,
              this::uninstall)) {
        beforeEachStep.run();
        step.run();
        witness.catchUpWith(this::stored);
      }
    }
    assertThat(stored()).containsExactly(bystander);
  }

  private void install() {
    applyWithPrune(firstVersion());
    assertThat(names("configmaps")).hasSize(11);
    assertThat(names("widgets")).containsExactly("old");
  }

  private void await() {
    Resource widget = kube.resources(FaultsIT.WIDGET).named("old");
    for (Condition untrue : List.of(Conditions.ready(), Conditions.deleted())) {
      assertThatThrownBy(
              () -> Disturbed.unlessItHangs(() -> widget.await(untrue, Duration.ofMillis(700))))
          .satisfies(Disturbed::checkIsTrue);
    }
    ObjectRef ref = ObjectRef.of(FaultsIT.WIDGET, namespace, "old");
    KubeObject ready =
        disturbed.untilDone(
            () ->
                kube.waiter()
                    .onProgress(event -> makeReady("old"))
                    .await(ref, Conditions.ready(), PATIENCE)
                    .orElseThrow());
    assertThat(ready.string("status.conditions[type=Ready].status")).contains("True");
  }

  /** Whatever a hook throws, the apply fails and the rest of the set is not taken for dropped. */
  private void throwInAHook() {
    List<String> before = names("configmaps");
    for (Throwable thrown :
        List.of(
            new IOException("vault"),
            new IllegalStateException("vault"),
            new LinkageError("vault"))) {
      Applier applier =
          kube.applier()
              .prune(namespace, "shop")
              .timeout(PATIENCE)
              .continueOnError()
              .amending((desired, live) -> desired.name().equals("c1") ? sneak(thrown) : desired);
      disturbed.untilDone(
          () -> {
            Throwable failure =
                catchThrowable(
                    () ->
                        applier.apply(
                            secondVersion().stream()
                                .map(o -> o.kind().equals("ConfigMap") ? map(o.name()) : o)
                                .toList()));
            if (failure instanceof KubeException fault
                && !String.valueOf(fault.getMessage()).contains("vault")) {
              throw fault;
            }
            return assertThat(failure).hasMessageContaining("vault");
          });
    }
    assertThat(names("configmaps")).isEqualTo(before);
  }

  /**
   * Two differing inputs at once leave one of them, whole, and nothing that a later prune misses.
   */
  private void applyTwoInputs() {
    KubeObject left = widget("left");
    KubeObject right = secret().withName("right");
    Stream.of(left, right)
        .map(
            extra ->
                CompletableFuture.runAsync(
                    () ->
                        disturbed.untilDone(
                            () ->
                                kube.applier()
                                    .prune(namespace, "shop")
                                    .timeout(PATIENCE)
                                    .apply(
                                        Stream.concat(firstVersion().stream(), Stream.of(extra))
                                            .toList())),
                    work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(stored())
        .map(KubeObject::name)
        .filteredOn(List.of("left", "right")::contains)
        .hasSize(1);
    // The owner of a claim is spared, however many of the lists fail on the way.
    KubeObject owner = judge.resources("configmaps").named("c9").get().orElseThrow();
    KubeObject claim =
        KubeObject.of("v1", "PersistentVolumeClaim", "data")
            .with("spec.accessModes", List.of("ReadWriteOnce"))
            .with("spec.resources.requests.storage", "1Gi");
    place(Fixtures.ownedBy(claim, owner));
    applyWithPrune(firstVersion().stream().filter(object -> !object.name().equals("c9")).toList());
    assertThat(isStored(owner)).isTrue();
    assertThat(stored()).map(KubeObject::name).doesNotContain("left", "right");
    place(claim);
  }

  /** Throws a checked exception, as a lambda in Kotlin or Scala can. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T extends Throwable> KubeObject sneak(Throwable failure) throws T {
    throw (T) failure;
  }

  /** Drops half the ConfigMaps, and with the Widget a whole kind. */
  private void upgrade() {
    List<KubeObject> next = secondVersion();
    List<KubeObject> staying =
        stored().stream()
            .filter(live -> next.stream().anyMatch(object -> object.name().equals(live.name())))
            .toList();

    applyWithPrune(next);

    assertThat(staying).hasSameSizeAs(next).allMatch(this::isStored);
    assertThat(names("configmaps")).containsExactly("bystander", "c0", "c1", "c2", "c3", "c4");
    assertThat(names("widgets")).isEmpty();
    assertThat(judge.resources("configmaps").named("c0").get().orElseThrow().string("data.k"))
        .contains("2");
  }

  private void createOnce() {
    for (int i = 0; i < 5; i++) {
      KubeObject object =
          KubeObject.of("v1", "ConfigMap", "")
              .with("metadata.generateName", "once-")
              .withLabel("try", "n" + i);
      Throwable failure = catchThrowable(() -> kube.resource(object).create());
      List<KubeObject> made = judge.resources("configmaps").selecting("try=n" + i).list();
      if (failure == null) {
        assertThat(made).hasSize(1);
      } else {
        Disturbed.checkIsTrue(failure);
        assertThat(made)
            .hasSizeLessThanOrEqualTo(
                failure.getMessage().contains("may or may not have happened") ? 1 : 0);
      }
    }
  }

  private void reconcile() {
    KubeObject owner = place(KubeObject.of("v1", "ConfigMap", "owner"));
    Component widget = Component.of(widget("part"));
    Component later =
        Component.updating(map("later"), map -> map.with("data.k", "updated")).dependsOn(widget);
    Component foreign = Component.of(map("bystander")).enabled(false);

    passUntil(
        owner,
        List.of(widget, later, foreign),
        result -> {
          assertThat(result.isReady()).as("ready, with a Widget that is not: %s", result).isFalse();
          return result.components().get(0).object().isPresent();
        });
    assertThat(names("configmaps")).doesNotContain("later");
    makeReady("part");
    passUntil(owner, List.of(widget, later, foreign), ReconcileResult::isReady);
    assertThat(judge.resources("configmaps").named("later").get().orElseThrow().string("data.k"))
        .contains("updated");
    passUntil(
        owner,
        List.of(
            Component.of(widget("part")).enabled(false), Component.of(map("later")).enabled(false)),
        ReconcileResult::isReady);
    assertThat(names("widgets")).isEmpty();
    assertThat(names("configmaps")).contains("bystander").doesNotContain("later");
  }

  private void deleteWorkload() {
    judge.resources("pods").selecting(LABEL).awaitAll(Conditions.exists(), Duration.ofMinutes(2));
    disturbed.untilDone(
        () -> {
          DeleteReport report = kube.resources("deployments").named("web").deleteAndAwait(PATIENCE);
          assertThat(names("deployments")).isEmpty();
          // A gap says that it does not know; and pods can be traced only through their ReplicaSet.
          List<String> unread = report.gaps().stream().map(Gap::subject).toList();
          if (Collections.disjoint(unread, List.of("replicasets.apps", "apps/v1"))) {
            assertThat(names("replicasets")).as("after %s", report).isEmpty();
            assertThat(
                    Collections.disjoint(unread, List.of("pods", "v1"))
                        ? names("pods")
                        : List.<String>of())
                .as("after %s", report)
                .isEmpty();
          }
          return report;
        });
    judge
        .waiter()
        .awaitAll(
            Stream.of("replicasets", "pods")
                .flatMap(kind -> judge.resources(kind).list().stream())
                .toList(),
            Conditions.deleted(),
            Duration.ofMinutes(2));
  }

  private void uninstall() {
    place(widget("last"));
    disturbed.untilDone(
        () ->
            kube.applier()
                .timeout(PATIENCE)
                .delete(
                    Stream.concat(secondVersion().stream(), Stream.of(widget("last"))).toList()));
    assertThat(names("widgets")).isEmpty();
    assertThat(names("configmaps")).containsExactly("bystander");
  }

  private void applyWithPrune(List<KubeObject> objects) {
    disturbed.untilDone(
        () -> {
          try {
            return kube.applier().prune(namespace, "shop").timeout(PATIENCE).apply(objects);
          } catch (ApplyException e) {
            assertThat(e.report().changes(Action.CREATED))
                .allMatch(change -> isStored(change.object().orElseThrow()));
            assertThat(e.report().changes(Action.PRUNED))
                .allMatch(
                    change ->
                        judge.cluster().client(change.ref()).get(change.ref().name()).isEmpty());
            throw e;
          }
        });
  }

  private void passUntil(
      KubeObject owner, List<Component> components, Predicate<ReconcileResult> done) {
    disturbed.untilDone(
        () -> {
          ReconcileResult result = kube.reconciler().timeout(PATIENCE).reconcile(owner, components);
          result
              .components()
              .forEach(component -> component.failure().ifPresent(Disturbed::checkIsTrue));
          if (!done.test(result)) {
            throw new UnavailableException("another pass is needed: " + result, null);
          }
          return result;
        });
  }

  /** By an apply, which is safe to repeat if it meets the restart. */
  private KubeObject place(KubeObject object) {
    return judge.resource(object).apply().object().orElseThrow();
  }

  private void makeReady(String widget) {
    judge
        .resources(FaultsIT.WIDGET)
        .named(widget)
        .patch(
            Patch.merge(
                "{\"status\":{\"conditions\":[{\"type\":\"Ready\",\"status\":\"True\"}]}}"));
  }

  private List<KubeObject> stored() {
    return KINDS.stream()
        .flatMap(kind -> judge.resources(kind).selecting(LABEL).list().stream())
        .toList();
  }

  private List<String> names(String kind) {
    return judge.resources(kind).selecting(LABEL).list().stream().map(KubeObject::name).toList();
  }

  private boolean isStored(KubeObject object) {
    return judge
        .cluster()
        .client(object.ref())
        .get(object.name())
        .flatMap(KubeObject::uid)
        .equals(object.uid());
  }

  private static List<KubeObject> firstVersion() {
    return Stream.concat(
            IntStream.range(0, 10).mapToObj(i -> map("c" + i)),
            Stream.of(secret(), widget("old"), web()))
        .toList();
  }

  private static List<KubeObject> secondVersion() {
    return Stream.concat(
            IntStream.range(0, 5).mapToObj(i -> map("c" + i).with("data.k", "2")),
            Stream.of(secret(), web()))
        .toList();
  }

  private static KubeObject map(String name) {
    return KubeObject.of("v1", "ConfigMap", name).withLabel("app", "shop").with("data.k", "1");
  }

  private static KubeObject secret() {
    return KubeObject.of("v1", "Secret", "key").withLabel("app", "shop").with("stringData.k", "1");
  }

  /** Its CRD gives it the status {@code Ready=False} by default. */
  private static KubeObject widget(String name) {
    return KubeObject.of(FaultsIT.WIDGET.apiVersion(), "Widget", name).withLabel("app", "shop");
  }

  private static KubeObject web() {
    return KubeObject.of("apps/v1", "Deployment", "web")
        .withLabel("app", "shop")
        .with("spec.selector.matchLabels.app", "shop")
        .with("spec.template.metadata.labels.app", "shop")
        .with("spec.template.spec.containers", List.of(Map.of("name", "main", "image", "web:1")));
  }
}
