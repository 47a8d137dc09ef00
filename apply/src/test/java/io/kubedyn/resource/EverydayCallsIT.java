package io.kubedyn.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.WithNodes;
import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.rest.LogOptions;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.Deletion;
import io.kubedyn.testkit.PodRule;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs, Jobs, restarts and drains on simulated nodes, with kubectl as the reference. */
@WithNodes
class EverydayCallsIT extends OnCluster {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  @ParameterizedTest
  @ValueSource(strings = {"Never", "OnFailure"})
  void aFailedJobGivesItsLogItsExitCodeAndGoes(String restartPolicy) {
    plane
        .nodes()
        .add(
            PodRule.forImage("migrate")
                .inNamespace(namespace)
                .logging("one", "two")
                .exitingWith(3));
    List<String> log = new ArrayList<>();

    JobResult result =
        kube.resource(job("j", "migrate").with("spec.template.spec.restartPolicy", restartPolicy))
            .runAndDelete(MINUTE, log::add);

    assertThat(result.succeeded()).isFalse();
    assertThat(result.exitCode()).hasValue(3);
    assertThat(result.reason()).contains("BackoffLimitExceeded");
    assertThat(log).startsWith("one", "two");
    assertThat(kubectl("get", "jobs,pods", "-o=name")).isEmpty();
  }

  @Test
  void aJobWithNoTimeToLiveIsStillRead() {
    plane.nodes().add(PodRule.forImage("task").inNamespace(namespace).logging("done"));
    ObjectResource job = kube.resource(job("j", "task").with("spec.ttlSecondsAfterFinished", 0));
    List<String> log = new ArrayList<>();

    assertThat(job.dryRun().run(MINUTE, log::add).succeeded()).isFalse();
    assertThat(job.run(MINUTE, log::add).exitCode()).hasValue(0);

    assertThat(log).containsExactly("done");
    job.await(Conditions.deleted(), MINUTE);
  }

  @Test
  void aParallelJobsPodsAreReadAtOnce() {
    CountDownLatch allRead = new CountDownLatch(3);
    plane
        .nodes()
        .add(
            PodRule.forImage("task")
                .inNamespace(namespace)
                .running(
                    pod -> {
                      pod.log("here");
                      allRead.await();
                    }));

    assertThat(
            kube.resource(job("j", "task").with("spec.parallelism", 3).with("spec.completions", 3))
                .run(MINUTE, line -> allRead.countDown())
                .succeeded())
        .isTrue();
  }

  @Test
  void aJobThatCannotStartTimesOutWithTheCause() {
    plane.nodes().add(PodRule.forImage("typo").inNamespace(namespace).failingToPull());

    assertThatThrownBy(
            () -> kube.resource(job("j", "typo")).runAndDelete(Duration.ofSeconds(4), line -> {}))
        .isInstanceOf(WaitTimeoutException.class)
        .hasMessageContaining("pending: it has not ended");
    assertThat(stored("jobs", "j")).isEmpty();
  }

  @Test
  void aJobThatIsStoppedBeforeItCouldStartHasFailedAndHasNoLog() {
    plane.nodes().add(PodRule.forImage("typo").inNamespace(namespace).failingToPull());
    ObjectResource job =
        kube.resource(
            job("j", "typo")
                .with("spec.activeDeadlineSeconds", 2)
                .with("spec.template.metadata.finalizers", List.of("example.com/hold")));

    assertThat(job.run(MINUTE, line -> {}).reason()).contains("DeadlineExceeded");
    try (Stream<String> log = job.logLines(LogOptions.defaults().follow())) {
      assertThat(log).isEmpty();
    }
  }

  @Test
  void aRunThatCannotSeeItsJobEndSaysWhy() {
    assertThatThrownBy(
            () ->
                kube.resource(job("suspended", "task").with("spec.suspend", true))
                    .run(Duration.ofSeconds(4), line -> {}))
        .hasMessageFindingMatch("ended: .*suspended");

    TestUser user = plane.newUser("runner");
    plane.grant(user.name(), namespace, "create,get,list,watch", "jobs.batch");
    try (Kube limited = connect(user.kubeconfig())) {
      assertThatThrownBy(() -> limited.resource(job("j", "task")).run(MINUTE, line -> {}))
          .isInstanceOf(ForbiddenException.class)
          .hasMessageContaining("j was created, but its outcome is not known");
    }
  }

  @Test
  void aWorkloadsLogsAreKubectlsAndFollowItsRestart() {
    plane.nodes().add(PodRule.forImage("web:1").inNamespace(namespace).logging("up"));
    KubeObject manifest = deployment("web").with("spec.replicas", 2);
    kube.applier().awaitReady(MINUTE).apply(manifest);
    Resource web = kube.resources("deploy").named("web");

    assertThat(web.log().lines())
        .hasSize(2)
        .containsExactlyInAnyOrderElementsOf(
            kubectl("logs", "-l", "app=web", "--prefix").lines().toList());
    try (Stream<String> log = web.logLines(LogOptions.defaults().follow())) {
      Iterator<String> lines = log.iterator();
      List<String> seen = new ArrayList<>(List.of(lines.next(), lines.next()));
      web.restart();
      seen.addAll(List.of(lines.next(), lines.next()));
      assertThat(seen).doesNotHaveDuplicates().allMatch(line -> line.endsWith("] up"));
    }
    kubectl("rollout", "status", "deploy/web");
    assertThat(kube.applier().apply(manifest).changed()).isZero();
    web.edit(live -> live.with("spec.paused", true));
    assertThatThrownBy(web::restart).hasMessageContaining("paused");
  }

  @Test
  void aFollowedLogOutlastsARestartOfTheServer() throws Exception {
    CountDownLatch restarted = new CountDownLatch(1);
    plane
        .nodes()
        .add(
            PodRule.forImage("task")
                .inNamespace(namespace)
                .running(
                    pod -> {
                      pod.log("same");
                      pod.log("same");
                      restarted.await();
                      pod.log("same");
                      pod.log("last");
                    }));
    kube.resource(job("j", "task")).create();

    try (Stream<String> log =
        kube.resources("jobs").named("j").logLines(LogOptions.defaults().follow())) {
      Iterator<String> lines = log.iterator();
      List<String> seen = new ArrayList<>(List.of(lines.next(), lines.next()));
      plane.restart();
      restarted.countDown();
      lines.forEachRemaining(seen::add);
      assertThat(seen).containsExactly("same", "same", "same", "last");
    }
  }

  @Test
  void aDrainLosesNothingUnaskedAndNamesABudget() {
    KubeObject name = KubeObject.of("v1", "Node", namespace);
    kube.resource(name.with("spec.taints", List.of(Map.of("key", "own", "effect", "NoSchedule"))))
        .create();
    Resource node = kube.resources("nodes").named(namespace);
    try {
      kube.applier()
          .apply(
              manifests(
                  """
          {apiVersion: v1, kind: Pod, metadata: {name: bare, labels: {app: a}}, spec: {nodeName: $NS, terminationGracePeriodSeconds: 0, containers: [{name: c, image: web}]}}
          ---
          {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: one}, spec: {minAvailable: 1, selector: {matchLabels: {app: a}}}}
          """));
      plane.markPodRunning(namespace, "bare");
      Predicate<KubeObject> ours = pod -> pod.name().equals("bare");

      assertThatThrownBy(() -> node.drain(MINUTE))
          .hasMessageContaining("no controller would replace it");
      assertThat(node.get().orElseThrow().get("spec.unschedulable")).isEmpty();
      assertThatThrownBy(() -> node.drain(Duration.ofSeconds(3), ours))
          .isInstanceOf(DeleteException.class)
          .hasCauseInstanceOf(DeadlineException.class)
          .hasMessageContaining("disruption budget");

      kubectl("delete", "pdb", "one");
      assertThat(node.dryRun().drain(MINUTE, ours).toJson())
          .contains("\"name\":\"bare\",\"outcome\":\"deleted\"");
      assertThat(stored("pods", "bare")).isPresent();
      assertThat(node.drain(MINUTE, ours).deletions(Deletion.Outcome.DELETED)).hasSize(1);
      assertThat(kube.resources("pods").named("bare").evict(MINUTE).summary())
          .isEqualTo("1 absent");
    } finally {
      node.delete();
    }
  }

  @Test
  void claimsGrowWithTheirTemplateAndThePodsKeepRunning() {
    Applier applier = kube.applier().prune(namespace, "db").awaitReady(MINUTE);
    applier.apply(database("1Gi"));
    kube.resources("sts").named("db").restart();
    kubectl("rollout", "status", "sts/db");
    String pods = kubectl("get", "pods", "-o=jsonpath={.items[*].metadata.uid}");

    kube.resource(configMap("mine").withOwner(stored("sts", "db").orElseThrow())).create();
    assertThat(applier.dryRun().apply(database("2Gi")).diff()).contains("2Gi");
    assertThat(sizes()).isEqualTo("1Gi 1Gi");
    assertThat(applier.apply(database("2Gi")).toString())
        .contains("configured (grew 2 claims to 2Gi)");
    assertThat(applier.apply(database("2Gi")).changed()).isZero();
    assertThatThrownBy(() -> applier.apply(database("3Gi").with("spec.serviceName", "other")))
        .hasMessageContaining("recreateIfImmutable");
    assertThatThrownBy(() -> applier.apply(database("1Gi")))
        .hasMessageContaining("claims cannot shrink");
    assertThat(sizes()).isEqualTo("2Gi 2Gi");
    assertThat(stored("cm", "mine").orElseThrow().ownerReferences())
        .map(OwnerReference::uid)
        .containsExactly(stored("sts", "db").orElseThrow().uid().orElseThrow());

    ApplyException failure =
        catchThrowableOfType(
            ApplyException.class,
            () -> applier.rollbackOnFailure().apply(database("3Gi"), job("check", "fail")));
    assertThat(failure.report().rollback().orElseThrow().changes(Action.FAILED)).isEmpty();
    assertThat(kubectl("get", "pods", "-l", "app=db", "-o=jsonpath={.items[*].metadata.uid}"))
        .isEqualTo(pods);
  }

  @Test
  void aGrowthThatIsKilledAtAnyWriteIsFinishedByTheNextApply() {
    kube.applier().awaitReady(MINUTE).apply(database("1Gi"));
    kube.resources("sts")
        .named("db")
        .fieldManager("other")
        .edit(live -> live.withLabel("theirs", "yes"));
    String pods = kubectl("get", "pods", "-o=jsonpath={.items[*].metadata.uid}");

    AtomicInteger writes = new AtomicInteger();
    for (int last = 1; writes.get() <= 0; last++) {
      KubeObject next = database((last + 1) + "Gi");
      writes.set(last);
      var unused =
          catchThrowable(
              () ->
                  kube.connection()
                      .operations()
                      .checkingWrites(
                          () -> {
                            if (writes.decrementAndGet() <= 0) {
                              throw new CancelledException("killed", null);
                            }
                          },
                          () -> kube.applier().apply(next)));
      kube.applier().awaitReady(MINUTE).apply(next);

      assertThat(sizes()).isEqualTo("%1$dGi %1$dGi".formatted(last + 1));
      assertThat(stored("sts", "db").orElseThrow().labels()).containsKey("theirs");
    }
    assertThat(kubectl("get", "pods", "-o=jsonpath={.items[*].metadata.uid}")).isEqualTo(pods);
  }

  record Account(Meta metadata, boolean automountServiceAccountToken) {}

  record Meta(String name, Map<String, String> labels) {}

  @Test
  void typedCallsStoreWhatWasSetAndKeepWhatTheModelLacks() {
    kube.resource(KubeObject.of("v1", "ServiceAccount", "a").withAnnotation("theirs", "yes"))
        .create();
    TypedResources<Account> accounts = kube.resources("sa").as(Account.class);

    accounts
        .named("a")
        .edit(
            old ->
                new Account(new Meta("a", Map.of("k", "1")), old.automountServiceAccountToken()));
    assertThat(stored("sa", "a").orElseThrow().get("automountServiceAccountToken")).isEmpty();
    accounts.named("a").edit(old -> new Account(old.metadata(), false));
    assertThat(stored("sa", "a").orElseThrow().string("automountServiceAccountToken"))
        .contains("false");

    KubeObject updated =
        kube.resource(
                ModelMapper.standard()
                    .toObject(
                        new Account(new Meta("a", null), true),
                        Optional.of(GroupVersionKind.of("v1", "ServiceAccount"))))
            .update();
    assertThat(updated.annotations()).containsKey("theirs");
    assertThat(updated.labels()).isEmpty();

    assertThat(
            accounts.create(new Account(new Meta("b", null), true)).automountServiceAccountToken())
        .isTrue();
    assertThat(
            accounts.apply(new Account(new Meta("b", null), false)).automountServiceAccountToken())
        .isFalse();
  }

  private String sizes() {
    return kubectl("get", "pvc", "-o=jsonpath={.items[*].spec.resources.requests.storage}").strip();
  }

  private static KubeObject database(String size) {
    return deployment("db")
        .with("kind", "StatefulSet")
        .with("spec.replicas", 2)
        .with("spec.serviceName", "db")
        .with("spec.persistentVolumeClaimRetentionPolicy.whenDeleted", "Delete")
        .with(
            "spec.volumeClaimTemplates",
            List.of(claim("data").with("spec.resources.requests.storage", size)));
  }
}
