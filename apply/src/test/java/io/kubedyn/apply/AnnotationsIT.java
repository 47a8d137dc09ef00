package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.OnCluster;
import io.kubedyn.WithNodes;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.plan.Phase;
import io.kubedyn.plan.Plan;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

@WithNodes
class AnnotationsIT extends OnCluster {
  private static final String ARGO = "argocd.argoproj.io/hook";
  private static final String HELM = "helm.sh/hook";

  @Test
  void hooksOfOtherEventsAreSkipped() {
    KubeObject wipe = job("wipe", "ok").withAnnotation(HELM, "pre-delete");
    Applier applier = kube.applier().prune(namespace, "set");
    applier.apply(configMap("a"), configMap("later-skipped"));

    ApplyReport report =
        applier.apply(
            wipe,
            configMap("later-skipped").withAnnotation(ARGO, "Skip"),
            wave(configMap("a"), 1),
            configMap("b").withAnnotation(HELM, "pre-install"));

    assertThat(actions(report))
        .containsExactly("later-skipped skipped", "wipe skipped", "b skipped", "a configured");
    assertThat(report.warnings()).isEmpty();
    assertThatThrownBy(() -> applier.apply(wipe)).hasMessageContaining("refusing to prune all");
    assertThat(kube.resource(wipe).apply().action())
        .as("a handle's own object")
        .isEqualTo(Action.CREATED);
  }

  @Test
  void argoHooksAndWavesGoInOrderAndAnUninstallBackwards() {
    List<KubeObject> input =
        List.of(
            job("x", "ok")
                .without("metadata.name")
                .with("metadata.generateName", "check-")
                .withAnnotation(ARGO, "PostSync")
                .withAnnotation(ARGO + "-delete-policy", "HookSucceeded"),
            wave(configMap("late"), 2),
            wave(job("seed", "ok"), 1).withAnnotation(ARGO, "Sync"),
            deployment("web"),
            wave(configMap("early"), -1),
            configMap("pre").withAnnotation(ARGO, "PreSync"),
            configMap("failed").withAnnotation(ARGO, "SyncFail"));
    Applier applier = kube.applier().prune(namespace, "set");
    assertThat(applier.dryRun().apply(input).changes())
        .map(change -> change.ref().name())
        .containsExactly("failed", "pre", "early", "web", "seed", "late", "check-");
    assertThat(stored("cm", "pre")).isEmpty();
    List<String> heard = new CopyOnWriteArrayList<>();

    ApplyReport report =
        applier
            .onProgress(
                event ->
                    event
                        .change()
                        .ifPresent(change -> heard.add(change.ref().name().replaceAll("-.*", ""))))
            .apply(input);
    assertThat(heard).containsExactly("pre", "early", "web", "seed", "late", "check");
    assertThat(ApplyReport.fromJson(report.toJson()).toString())
        .contains("post-sync hook succeeded: deleted");
    assertThat(stored("cm", "pre").orElseThrow().labels()).isEmpty();

    assertThatThrownBy(
            () ->
                applier.apply(
                    configMap("early"),
                    job("bad", "fail").withAnnotation(ARGO, "PreSync"),
                    input.get(6)))
        .hasCauseInstanceOf(WaitFailedException.class)
        .hasMessageContaining("/bad");
    assertThat(kubectl("get", "cm", "-o", "name")).contains("failed", "late");

    RequestLog log = plane.requests();
    applier.delete(input);
    assertThat(log.entries())
        .filteredOn(request -> request.verb().equals("delete"))
        .map(LoggedRequest::name)
        .containsExactly("late", "web", "early", "set");
  }

  @Test
  void aDependencyHoldsBackOnlyWhatDependsOnIt() {
    List<KubeObject> input =
        List.of(
            deployment("stuck").with("spec.template.spec.containers[0].image", "stuck"),
            needing(configMap("behind-stuck"), "apps/namespaces/$NS/Deployment/stuck"),
            deployment("quick").with("spec.replicas", 0),
            needing(configMap("behind-quick"), "apps/namespaces/$NS/Deployment/quick"));

    assertThatThrownBy(() -> kube.applier().awaitReady(Duration.ofSeconds(4)).apply(input))
        .hasCauseInstanceOf(WaitTimeoutException.class)
        .isInstanceOfSatisfying(
            ApplyException.class,
            e ->
                assertThat(e.report().notAttempted())
                    .map(ObjectRef::name)
                    .containsExactly("behind-stuck"));
  }

  @Test
  void aFaultIsRefusedWithItsLineAndWhatStaysKeepsItsDependency() {
    Applier applier = kube.applier().prune(namespace, "set");
    KubeObject kept =
        needing(configMap("kept"), "/namespaces/$NS/ConfigMap/base")
            .withAnnotation("helm.sh/resource-policy", "keep");
    assertThatThrownBy(() -> applier.apply(Manifests.parse(Manifests.toYaml(List.of(kept)))))
        .hasMessageContainingAll(":1)", "neither among the input");
    assertThat(stored("cm", "set")).isEmpty();
    applier.apply(kept, configMap("base"));

    assertThat(applier.apply(configMap("other")).toString())
        .contains("base skipped: an object that stays depends on it");
  }

  @Test
  void theGuardKeepsAHookThatHoldsData() {
    KubeObject data =
        claim("data")
            .withAnnotation(HELM, "pre-install,pre-upgrade")
            .withAnnotation(HELM + "-delete-policy", "hook-succeeded,before-hook-creation");
    Applier applier = kube.applier();
    Optional<String> uid =
        applier.apply(data, configMap("a")).changes().get(0).object().flatMap(KubeObject::uid);

    assertThat(applier.apply(data, configMap("a")).toString())
        .contains("not deleted", "never deleted as a hook");
    assertThat(stored("pvc", "data").flatMap(KubeObject::uid)).isEqualTo(uid);
  }

  @Test
  void aPhaseHasSettingsOfItsOwn() {
    KubeObject hook = configMap("hook").withAnnotation(HELM, "post-install");
    Phase phase = Phase.named("one").apply(List.of(hook, configMap("a")));

    assertThat(
            kube.run(
                    Plan.of(
                        phase,
                        Phase.named("two")
                            .apply(List.of(hook.withName("plain"), configMap("b")))
                            .applier(Applier::withoutHooks)))
                .toString())
        .contains("hook post-install hook succeeded", "plain skipped");
    assertThatThrownBy(() -> kube.run(Plan.of(phase.applier(Applier::dryRun))))
        .hasMessageContaining("set those on the plan");
  }

  private KubeObject needing(KubeObject object, String reference) {
    return object.withAnnotation(
        "config.kubernetes.io/depends-on", reference.replace("$NS", namespace));
  }

  private static KubeObject wave(KubeObject object, int wave) {
    return object.withAnnotation("argocd.argoproj.io/sync-wave", "" + wave);
  }

  @Test
  void aHookNeverTakesSomeoneElsesObject() {
    kube.resource(configMap("x")).create();
    KubeObject hook =
        configMap("x")
            .withAnnotation(HELM, "pre-install")
            .withAnnotation(HELM + "-delete-policy", "hook-succeeded");

    for (Applier applier : List.of(kube.applier().dryRun(), kube.applier())) {
      assertThatThrownBy(() -> applier.apply(hook, configMap("a")))
          .hasMessageContaining("rename the hook");
    }
    assertThat(stored("cm", "x").orElseThrow().annotations()).isEmpty();
  }

  @Test
  void onlyAnUninstallMakesTheNextApplyAnInstallAndItsHooksRunOnce() {
    List<KubeObject> input =
        List.of(
            claim("data"),
            configMap("a"),
            configMap("first").withAnnotation(HELM, "pre-install"),
            configMap("last").withAnnotation(HELM, "pre-delete"));
    Applier applier = kube.applier().prune(namespace, "set");
    applier.apply(input);
    kubectl("delete", "cm", "a");

    assertThat(applier.apply(input).toString()).doesNotContain("hook succeeded");
    assertThat(applier.delete(input).toString()).contains("pre-delete hook succeeded");
    assertThat(applier.delete(input).toString()).doesNotContain("hook succeeded");
    assertThat(applier.apply(input).toString()).contains("pre-install hook succeeded");
  }
}
