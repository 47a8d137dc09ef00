package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.OnCluster;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Origin;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ApplierFailuresIT extends OnCluster {
  @Test
  void reportsEveryFaultOfTheInputBeforeTheFirstWrite() {
    List<KubeObject> input =
        manifests(
            """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: twin}, data: {k: "1"}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: twin, namespace: $NS}, data: {k: "2"}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: Bad_Name}}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: ".."}}
        ---
        {apiVersion: batch/v1, kind: Job, metadata: {generateName: job-}}
        ---
        {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {pin: 987654}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: l, labels: {version: 1.5}}}
        """);
    RequestLog log = plane.requests();

    ApplyReport report = failure(kube.applier().continueOnError(), input).report();

    assertThat(report.changes())
        .extracting(change -> change.origin().orElseThrow().line())
        .containsExactly(3, 5, 7, 9, 11, 13);
    assertThat(report.toString())
        .contains(
            "given twice with different content, first at",
            "\"Bad_Name\" is not valid",
            "\"..\" is not valid",
            "generateName",
            "stringData.pin must be a string",
            "labels.version must be a string")
        .doesNotContain("987654");
    assertThat(log.entries()).extracting(LoggedRequest::verb).containsOnly("get");
  }

  @Test
  void theServerIsAskedAboutDoubtfulNamesBeforeTheFirstWrite() {
    kube.applier().apply(crd("Gadget"));
    kube.mapper().resolve(custom("Gadget", "g").gvk());

    ApplyReport report =
        failure(
                kube.applier(),
                List.of(
                    configMap("a"),
                    custom("Gadget", "Bad_Name"),
                    KubeObject.of("storage.k8s.io/v1", "StorageClass", "Fast_SSD"),
                    configMap("b").withLabel("k", "x y")))
            .report();

    assertThat(actions(report)).containsExactly("Bad_Name failed", "Fast_SSD failed", "b failed");
    assertThat(stored("cm", "a")).isEmpty();
  }

  @Test
  void anObjectInATerminatingNamespaceIsNotUnchanged() {
    KubeObject held = held(configMap("held"));
    kube.applier().apply(held);
    kubectl("delete", "namespace", namespace, "--wait=false");

    assertThat(failure(kube.applier().patience(Duration.ZERO), List.of(held)))
        .hasMessageContaining("deleted");
  }

  @Test
  void aSecretsValueDoesNotGarbleTheManagerOfAConflict() {
    KubeObject secret = KubeObject.of("v1", "Secret", "db");
    kube.applier().fieldManager("admin").apply(secret.with("stringData.user", "root"));

    assertThat(failure(kube.applier(), List.of(secret.with("stringData.user", "admin"))))
        .hasMessageContaining("manager \"admin\" owns .data.user");
  }

  @Test
  void identicalDuplicatesAreAppliedOnce() {
    assertThat(
            actions(kube.applier().apply(configMap("a"), configMap("a").withNamespace(namespace))))
        .containsExactly("a created");
  }

  @Test
  void stopsAtTheFirstFailureOrGoesOnAndASecondRunConverges() {
    KubeObject typo = configMap("typo").with("bogus", 1).withOrigin(Origin.of("typo.yaml", 4));
    List<KubeObject> set =
        List.of(deployment("web"), typo, KubeObject.of("v1", "ServiceAccount", "robot"));

    ApplyException stopped = failure(kube.applier(), set);
    assertThat(stopped)
        .hasMessageContainingAll("typo.yaml:4", "bogus", "1 created, 1 failed, 1 not attempted");
    assertThat(stopped.report().notAttempted()).extracting(ObjectRef::name).containsExactly("web");
    assertThat(stored("deploy", "web")).isEmpty();

    assertThat(actions(failure(kube.applier().continueOnError(), set).report()))
        .containsExactly("robot unchanged", "typo failed", "web created");
    assertThat(actions(kube.applier().apply(set.get(0), typo.without("bogus"), set.get(2))))
        .containsExactly("robot unchanged", "typo created", "web unchanged");
  }

  @Test
  void anUnknownKindFailsWithItsLineAndASuggestion() {
    KubeObject typo =
        KubeObject.of("apps/v1", "Deploymnet", "web").withOrigin(Origin.of("web.yaml", 1));

    assertThat(failure(kube.applier(), List.of(typo)))
        .hasCauseInstanceOf(KindNotServedException.class)
        .hasMessageContainingAll("web.yaml:1", "Deployment");
  }

  @Test
  void anObjectBeingDeletedFailsOrIsMadeAnewButIsNeverUnchanged() {
    KubeObject held = held(configMap("held"));
    KubeObject old = kube.applier().apply(held).changes().get(0).object().orElseThrow();
    kubectl("delete", "cm", "held", "--wait=false");

    assertThat(failure(kube.applier().patience(Duration.ZERO), List.of(held)))
        .hasMessageContaining("being deleted, held by the finalizers example.com/hold");

    Change change =
        kube.applier()
            .onProgress(
                whenWaiting(
                    () ->
                        kubectl(
                            "patch",
                            "cm",
                            "held",
                            "--type=merge",
                            "-p",
                            "{\"metadata\":{\"finalizers\":null}}")))
            .apply(held)
            .changes()
            .get(0);
    assertThat(change.action()).isEqualTo(Action.CREATED);
    assertThat(change.object().orElseThrow().uid()).isNotEqualTo(old.uid());
  }

  @Test
  void anUnreachableWebhookIsRetriedForABoundedTimeAndSparesWhatIsUnchanged() {
    List<KubeObject> set =
        new ArrayList<>(
            manifests(
                """
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: $NS}
        webhooks:
          - name: dead.example.com
            admissionReviewVersions: [v1]
            sideEffects: None
            clientConfig: {service: {namespace: $NS, name: missing}}
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
            rules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [configmaps]}]
        """));
    set.add(configMap("early"));
    kube.applier().apply(set);
    // The server takes up a new webhook in its own time, and says so only by calling it.
    Applier brief = kube.applier().patience(Duration.ofMillis(200));
    Throwable refusal =
        IntStream.range(0, 1000)
            .mapToObj(i -> catchThrowable(() -> brief.apply(configMap("probe-" + i))))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();

    assertThat(refusal)
        .hasCauseInstanceOf(UnavailableException.class)
        .hasMessageContaining("dead.example.com");
    assertThat(kube.applier().apply(set).summary()).isEqualTo("2 unchanged");
    assertThat(
            actions(
                kube.applier()
                    .onProgress(
                        whenWaiting(
                            () -> kubectl("delete", "validatingwebhookconfiguration", namespace)))
                    .apply(configMap("late"))))
        .containsExactly("late created");
  }

  @Test
  void anInterruptLeavesTheReportOfWhatWasDone() {
    Applier applier =
        kube.applier()
            .continueOnError()
            .onProgress(
                event -> event.change().ifPresent(change -> Thread.currentThread().interrupt()));

    ApplyException failure = failure(applier, List.of(configMap("a"), deployment("web")));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure).hasCauseInstanceOf(CancelledException.class);
    assertThat(failure.report().changes(Action.CREATED))
        .extracting(change -> change.ref().name())
        .containsExactly("a");
    assertThat(stored("deploy", "web")).isEmpty();
  }

  private static ApplyException failure(Applier applier, List<KubeObject> objects) {
    return catchThrowableOfType(ApplyException.class, () -> applier.apply(objects));
  }

  private static Consumer<ApplyEvent> whenWaiting(Runnable remedy) {
    return event -> {
      if (event.type() == ApplyEvent.Type.WAITING) {
        remedy.run();
      }
    };
  }
}
