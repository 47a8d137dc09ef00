package io.kubedyn.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.gson.JsonElement;
import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.WithNodes;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.WaitTimeoutException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the model test does not generate. */
@WithNodes
class LifeCycleEdgesIT extends OnCluster {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final KubeObject INVALID = KubeObject.of("apps/v1", "Deployment", "invalid");

  private Applier set() {
    return kube.applier().prune(namespace, "set");
  }

  @Test
  void aRollbackRestoresANodePortAndSaysThatItIsComplete() {
    KubeObject service =
        KubeObject.of("v1", "Service", "web").with("spec.ports", List.of(Map.of("port", 80)));
    set().apply(service.with("spec.type", "NodePort"));
    Optional<JsonElement> ports = kube.resource(service).get().orElseThrow().get("spec.ports");

    ApplyReport report =
        failure(() -> set().rollbackOnFailure().apply(service, configMap("new"), INVALID));

    assertThat(kube.resource(service).get().orElseThrow().get("spec.ports")).isEqualTo(ports);
    assertThat(ApplyReport.fromJson(report.toJson()).toString())
        .contains("/web restored", "/new deleted")
        .endsWith("rollback: complete, 1 restored, 1 deleted");
    assertThat(actions(set().apply(service.with("spec.type", "NodePort"))))
        .containsExactly("web unchanged");
  }

  @Test
  void anInterruptedApplyIsUndoneOnRequest() {
    set().apply(deployment("web"));
    Thread caller = Thread.currentThread();
    AtomicBoolean once = new AtomicBoolean();

    ApplyReport report =
        failure(
            () ->
                set()
                    .rollbackOnInterrupt()
                    .awaitReady(MINUTE)
                    .onProgress(
                        event -> {
                          if (event.type() == ApplyEvent.Type.READINESS && !once.getAndSet(true)) {
                            caller.interrupt();
                          }
                        })
                    .apply(
                        deployment("web").with("spec.template.spec.containers[0].image", "stuck")));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(report.toString()).endsWith("rollback: complete, 1 restored");
    assertThat(
            stored("deploy", "web").orElseThrow().string("spec.template.spec.containers[0].image"))
        .contains("web:1");
  }

  @Test
  void aMemberThatAHookHasDisplacedIsRestored() {
    KubeObject copy =
        configMap("shared")
            .withAnnotation("helm.sh/hook", "pre-install,pre-upgrade")
            .withAnnotation("helm.sh/hook-delete-policy", "before-hook-creation,hook-succeeded");
    set().apply(copy, configMap("shared").with("data.k", "old"));

    failure(
        () ->
            set()
                .rollbackOnFailure()
                .apply(
                    copy,
                    configMap("shared").with("data.k", "new"),
                    job("z", "fail").withAnnotation("helm.sh/hook", "pre-upgrade")));

    assertThat(stored("cm", "shared").orElseThrow().string("data.k")).contains("old");
  }

  @Test
  void aMemberThatBecomesAHookIsRestoredAndOneWithAKeepMarkIsNotReplaced() {
    KubeObject kept = configMap("kept").withAnnotation("helm.sh/resource-policy", "keep");
    set().apply(configMap("pw").with("data.k", "old"), kept);

    failure(
        () ->
            set()
                .rollbackOnFailure()
                .apply(
                    configMap("pw").withAnnotation("helm.sh/hook", "pre-upgrade"), kept, INVALID));

    assertThat(stored("cm", "pw").orElseThrow().string("data.k")).contains("old");
    assertThatThrownBy(
            () ->
                set()
                    .delete(
                        List.of(
                            kept, configMap("kept").withAnnotation("helm.sh/hook", "pre-delete"))))
        .hasMessageContaining("rename the hook");
  }

  @Test
  void anApplyAfterAnUnfinishedUninstallMakesItsFirstHooksDueAgain() {
    KubeObject backup = configMap("backup").withAnnotation("helm.sh/hook", "pre-delete");
    KubeObject stays = configMap("db");
    set().apply(backup, stays, deployment("x"));
    assertThatThrownBy(
            () ->
                set()
                    .onProgress(
                        event -> {
                          if (event.message().contains("configuration")) {
                            throw new AssertionError("stop");
                          }
                        })
                    .delete(List.of(backup, stays, deployment("x"))))
        .isInstanceOf(AssertionError.class);

    set().apply(backup, configMap("db"));

    assertThat(set().delete(List.of(backup, configMap("db"))).deletions(Deletion.Outcome.RAN))
        .hasSize(1);
  }

  @Test
  void aRollbackAlsoUndoesWhatOnlyADeadRunHad() {
    set().apply(configMap("a"), configMap("b"));
    Kube dying = connect(plane.kubeconfig());
    failure(
        () ->
            dying
                .applier()
                .prune(namespace, "set")
                .rollbackOnFailure()
                .amending(
                    (desired, live) -> {
                      if (desired.kind().equals("Deployment")) {
                        dying.close();
                      }
                      return desired;
                    })
                .apply(
                    configMap("a"),
                    configMap("b").with("data.k", "2"),
                    configMap("c"),
                    deployment("web")));
    kubectl("annotate", "cm/set", "kubedyn.io/lock-");

    assertThat(failure(() -> set().rollbackOnFailure().apply(configMap("a"), INVALID)).toString())
        .contains("/b restored", "/c deleted");
  }

  @Test
  void aHookWithTheSetsNameIsRefusedAndHooksCanBeSkipped() {
    KubeObject hook = configMap("set").withAnnotation("helm.sh/hook", "pre-install");

    assertThatThrownBy(() -> set().apply(hook, configMap("a")))
        .hasMessageContaining("rename the set");
    assertThat(actions(set().withoutHooks().apply(hook, configMap("a"))))
        .containsExactly("set skipped", "a created");
  }

  @Test
  void anObjectWaitsForWhatItDependsOnInAnotherBundle() {
    KubeObject client =
        configMap("client")
            .withAnnotation(
                "config.kubernetes.io/depends-on",
                "apps/namespaces/" + namespace + "/Deployment/db");
    assertThatThrownBy(() -> set().apply(client)).hasMessageContaining("nor in the cluster");

    kube.applier().apply(deployment("db").with("spec.template.spec.containers[0].image", "stuck"));
    assertThatThrownBy(() -> set().awaitReady(Duration.ofSeconds(1)).apply(client))
        .hasCauseInstanceOf(WaitTimeoutException.class);
    assertThat(stored("cm", "client")).isEmpty();

    kube.applier().apply(deployment("db"));
    assertThat(actions(set().apply(client))).containsExactly("client created");
  }

  @Test
  void aWaitNamesTheFormerMemberThatHoldsTheQuota() {
    kubectl("create", "quota", "pods", "--hard=pods=1");
    set().awaitReady(MINUTE).apply(deployment("old"), configMap("innocent"));
    failure(
        () ->
            set()
                .apply(
                    deployment("new"),
                    job("z", "ok").withAnnotation("helm.sh/hook", "pre-delete"),
                    INVALID));
    kube.resource(deployment("new")).await(Conditions.status("ReplicaFailure", "True"), MINUTE);

    assertThatThrownBy(() -> set().awaitReady(Duration.ZERO).apply(deployment("new")))
        .hasMessageContaining("held by Deployment " + namespace + "/old,");
  }

  @Test
  void aReviewCoversWhatAnAmenderMakesOfAHook() {
    List<KubeObject> input =
        List.of(configMap("hook").withAnnotation("helm.sh/hook", "pre-install"), configMap("a"));
    Function<String, Applier> setting =
        value ->
            set()
                .amending(
                    (desired, live) ->
                        desired.name().equals("hook") ? desired.with("data.k", value) : desired);
    ApplyReport review = setting.apply("harmless").dryRun().apply(input);

    assertThatThrownBy(() -> setting.apply("other").asReviewed(review).apply(input))
        .hasMessageContaining("would change otherwise");
    assertThat(actions(setting.apply("harmless").asReviewed(review).apply(input)))
        .containsExactly("hook created", "a created");
  }

  @Test
  void aRunThatLosesItsLockStopsWaitingAndNamesTheNewHolder() {
    AtomicBoolean once = new AtomicBoolean();

    assertThatThrownBy(
            () ->
                Leases.shortened(set())
                    .awaitReady(Duration.ofMinutes(10))
                    .onProgress(
                        event -> {
                          if (event.type() == ApplyEvent.Type.READINESS && !once.getAndSet(true)) {
                            kubectl(
                                "annotate",
                                "--overwrite",
                                "cm/set",
                                "kubedyn.io/lock=id 1 process 7 of ci");
                          }
                        })
                    .apply(
                        deployment("web").with("spec.template.spec.containers[0].image", "stuck")))
        .hasMessageContaining("lost the lock")
        .hasMessageContaining("process 7 of ci");
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void anUninstallGoesOnAfterAnOutage() {
    set().apply(configMap("a"), deployment("web"));
    plane.stop();
    CompletableFuture<DeleteReport> uninstall =
        CompletableFuture.supplyAsync(() -> set().deleteSet());
    // This gives up as the uninstall would have.
    assertThatThrownBy(() -> kube.resource(configMap("a")).get())
        .isInstanceOf(UnavailableException.class);

    plane.restart();

    assertThat(uninstall.join().deletions(Deletion.Outcome.DELETED)).hasSize(3);
  }

  @Test
  void seventyLargeObjectsAreUpgradedAndRolledBackInASmallHeap() throws IOException {
    Process child =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx256m",
                "-XX:+UseG1GC",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                LargeUpgrade.class.getName(),
                plane.kubeconfig().toString(),
                namespace)
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(new String(child.getInputStream().readAllBytes(), UTF_8))
          .endsWith("rollback: complete, 70 restored\n");
    } finally {
      child.destroyForcibly();
      kubectl("delete", "--raw", "/api/v1/namespaces/" + namespace + "/configmaps");
    }
  }

  /** Runs in a JVM of its own. */
  static final class LargeUpgrade {
    private LargeUpgrade() {}

    public static void main(String[] args) {
      try (Kube kube = Kube.builder().kubeconfig(Path.of(args[0])).namespace(args[1]).connect()) {
        Applier applier = kube.applier().prune(args[1], "set").rollbackOnFailure();
        applier.apply(version("old").toList());
        System.out.println(
            failure(
                () -> applier.apply(Stream.concat(version("new"), Stream.of(INVALID)).toList())));
      }
    }

    private static Stream<KubeObject> version(String name) {
      return IntStream.range(0, 70)
          .mapToObj(
              i ->
                  configMap("m" + i)
                      .with("data.k", (name + i + "x".repeat(894) + "\n").repeat(1000)));
    }
  }

  private static ApplyReport failure(Runnable apply) {
    return catchThrowableOfType(ApplyException.class, apply::run).report();
  }
}
