package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.RequestEvent;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class PruneIT extends OnCluster {
  private static final KubeObject KEPT = configMap("kept");

  @Test
  void removesWhatTheSetNoLongerHoldsInAnyKindOrNamespaceAndNothingElse() {
    KubeObject service =
        KubeObject.of("v1", "Service", "web")
            .with(
                "spec",
                Map.of("selector", Map.of("app", "web"), "ports", List.of(Map.of("port", 80))));
    pruning(kube)
        .apply(
            KEPT,
            service,
            secret("far").withNamespace(plane.newNamespace()),
            KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace),
            KubeObject.of("v1", "Endpoints", "manual"));
    kube.resources("endpoints").named("web").await(Conditions.exists(), Duration.ofMinutes(1));
    KubeObject labelled =
        configMap("copy").withLabel(SetMarks.PART_OF, new ApplySet(namespace, "set").id());
    kube.resource(labelled).patch(Patch.apply(labelled, "copycat"));
    kube.applier().apply(labelled.withName("export"));

    ApplyReport preview = pruning(kube).dryRun().apply(KEPT, service);
    ApplyReport report = pruning(kube).apply(KEPT, service);

    assertThat(pruned(report))
        .containsExactlyInAnyOrder("far", "manual", namespace)
        .isEqualTo(pruned(preview));
    assertThat(preview.diff()).contains("-  name: far\n");
    assertThat(kubectl("get", "endpoints,cm", "-l", SetMarks.PART_OF, "-o", "name").lines())
        .containsExactly("endpoints/web", "configmap/copy", "configmap/kept");
    RequestLog log = plane.requests();
    pruning(kube).apply(KEPT, service);
    assertThat(log.entries()).extracting(LoggedRequest::verb).containsOnly("get", "list");
  }

  @Test
  void derivesTheIdThatKubectlDoesAndLeavesKubectlsSetsAlone() {
    assumeTrue(plane.version().compareTo("1.27") >= 0, "an older kubectl has no --applyset");
    plane.kubectlWithInput(
        KEPT.toJson(),
        "-n",
        namespace,
        "apply",
        "--server-side",
        "--prune",
        "--applyset=configmaps/set",
        "-f",
        "-");

    assertThat(stored("cm", "kept").orElseThrow().labels())
        .containsEntry(SetMarks.PART_OF, new ApplySet(namespace, "set").id());
    assertThatThrownBy(() -> pruning(kube).apply(secret("s")))
        .hasMessageContaining("another set or tool");
    assertThatThrownBy(() -> kube.applier().prune(namespace, "kept").apply(secret("s")))
        .hasMessageContaining("not a set's parent");
    assertThat(stored("secret", "s")).isEmpty();
  }

  @Test
  void createsItsNamespaceFirstAndNeverPrunesItOrTheParent() {
    String home = namespace + "-home";
    Applier applier = kube.applier().prune(home, "set").allowDataLoss();
    List<KubeObject> set =
        List.of(configMap("set").withNamespace(home), KEPT, KubeObject.of("v1", "Namespace", home));
    assertThat(applier.dryRun().apply(set).summary()).isEqualTo("3 created (dry run)");
    assertThat(applier.apply(set).summary()).isEqualTo("3 created");

    assertThat(actions(applier.apply(KEPT))).containsExactly("kept unchanged", home + " skipped");
  }

  @Test
  void sparesWhatMovedOptedOutOrHoldsData() {
    KubeObject scaler =
        KubeObject.of("autoscaling/v1", "HorizontalPodAutoscaler", "scaler")
            .with(
                "spec",
                Map.of(
                    "maxReplicas",
                    2,
                    "scaleTargetRef",
                    Map.of("apiVersion", "apps/v1", "kind", "Deployment", "name", "web")));
    KubeObject event =
        KubeObject.of("v1", "Event", "event").with("involvedObject.namespace", namespace);
    pruning(kube)
        .apply(
            scaler,
            event,
            configMap("moved"),
            configMap("pinned").withAnnotation("kubedyn.io/prune", "disabled"),
            claim("data"),
            crd("Gadget"),
            custom("Gadget", "g"));
    kube.applier()
        .prune(namespace, "other")
        .ownership(OwnershipPolicy.adopt())
        .apply(configMap("moved"));
    List<KubeObject> next =
        List.of(
            scaler.with("apiVersion", "autoscaling/v2"),
            KubeObject.of("events.k8s.io/v1", "Event", "event")
                .with("regarding.namespace", namespace),
            custom("Gadget", "g"));

    ApplyReport careful = pruning(kube).apply(next);
    ApplyReport allowed = pruning(kube).allowDataLoss().apply(next);

    assertThat(pruned(careful)).isEmpty();
    assertThat(careful.changes(Action.SKIPPED))
        .extracting(change -> change.ref().name())
        .containsExactlyInAnyOrder("pinned", "data", "gadgets." + group());
    assertThat(pruned(allowed)).containsExactly("data");
    assertThat(allowed.toString()).contains("would take Gadget");
  }

  @Test
  void sparesAnotherSetsParentAndRemembersAnEarlierManager() {
    Applier frozen = pruning(kube).createOnly(ObjectMatcher.kind("Secret"));
    frozen.apply(configMap("inner"), secret("once"));
    kube.applier()
        .prune(namespace, "inner")
        .fieldManager("inner")
        .apply(KubeObject.of("v1", "ConfigMap", "inner"));
    frozen.fieldManager("renamed").apply(configMap("inner"), secret("once"));

    assertThat(actions(frozen.fieldManager("renamed").apply(KEPT)))
        .containsExactly("kept created", "inner skipped", "once pruned");
  }

  @Test
  void neverPrunesAfterAFailureOrForAnEmptyInput() {
    pruning(kube).apply(KEPT, secret("old"));

    assertThatThrownBy(
            () -> pruning(kube).continueOnError().apply(KEPT, configMap("bad").with("bogus", 1)))
        .isInstanceOf(ApplyException.class);
    assertThatThrownBy(() -> pruning(kube).apply(List.of())).hasMessageContaining("input is empty");
    assertThat(stored("secret", "old")).isPresent();
  }

  @Test
  void stopsIfSomeoneElseChangedTheParent() {
    pruning(kube).apply(KEPT, secret("old"));
    Applier disturbed =
        pruning(kube)
            .onProgress(
                event ->
                    event
                        .change()
                        .ifPresent(change -> kubectl("annotate", "cm", "set", "theirs=1")));

    assertThatThrownBy(() -> disturbed.apply(KEPT))
        .hasMessageContaining("someone else changed the parent");
    assertThat(stored("secret", "old")).isPresent();
  }

  @Test
  void anObjectThatMovesToAnotherSetAfterTheListIsNotDeleted() {
    pruning(kube).apply(KEPT, secret("old"));
    AtomicBoolean once = new AtomicBoolean();
    try (Kube racing =
        hearing(
            request -> {
              if (request.url().contains("/secrets?labelSelector") && !once.getAndSet(true)) {
                kube.applier()
                    .prune(namespace, "other")
                    .ownership(OwnershipPolicy.adopt())
                    .apply(secret("old"));
              }
            })) {
      assertThat(actions(pruning(racing).apply(KEPT)))
          .containsExactly("kept unchanged", "old skipped");
    }
    assertThat(stored("secret", "old")).isPresent();
  }

  @Test
  void aRunThatDiesAfterAnyWriteLeavesNothingThatTheNextForgets() {
    String other = plane.newNamespace();
    List<KubeObject> first = List.of(KEPT, secret("old"));
    List<KubeObject> second =
        List.of(
            KEPT,
            KubeObject.of("v1", "ServiceAccount", "new").withNamespace(other),
            KubeObject.of("rbac.authorization.k8s.io/v1", "Role", "new"));
    int deaths = 0;
    for (boolean died = true; died; deaths++) {
      pruning(kube).apply(first);
      AtomicInteger writesLeft = new AtomicInteger(deaths + 1);
      AtomicReference<Kube> doomed = new AtomicReference<>();
      // Once closed it can send nothing more, like a process that was killed.
      doomed.set(
          hearing(
              request -> {
                if (!request.method().equals("GET") && writesLeft.decrementAndGet() == 0) {
                  doomed.get().close();
                }
              }));
      try (Kube dying = doomed.get()) {
        died = catchThrowable(() -> pruning(dying).apply(second)) != null;
      }

      Leases.shortened(pruning(kube)).apply(KEPT);

      assertThat(
              kube.allKinds()
                  .inNamespace(namespace, other)
                  .selecting(SetMarks.PART_OF)
                  .list()
                  .objects())
          .as("death %d", deaths)
          .extracting(KubeObject::name)
          .containsExactly("kept");
    }
    assertThat(deaths).isGreaterThanOrEqualTo(5);
  }

  @Test
  void aSetOfFormatOneIsPrunedAndWrittenAlike() {
    List<KubeObject> fixture = Manifests.fromClasspath("io/kubedyn/apply/format-1/prune-set.yaml");
    fixture.forEach(object -> kube.resource(object).patch(Patch.apply(object, "shop")));
    Applier applier = kube.applier().prune("format-1", "shop").fieldManager("shop");
    KubeObject kept = KEPT.withNamespace("format-1");
    KubeObject old = secret("old").withNamespace("format-1-more");

    assertThat(actions(applier.fieldManager("renamed").apply(kept)))
        .containsExactly("kept created", "old pruned");
    applier.force().apply(kept, old);

    KubeObject parent = kube.resource(fixture.get(2)).get().orElseThrow();
    assertThat(parent.annotations())
        .isEqualTo(
            fixture.get(2).withAnnotation("kubedyn.io/members", "GW-5iigl,WuCJZ0LM").annotations());
    assertThat(parent.labels()).isEqualTo(fixture.get(2).labels());
  }

  @Test
  void anUninstallThatOutlastsARenewalOfItsLockDeletesTheParentOnce() {
    pruning(kube).apply(secret("a"));
    AtomicBoolean wasRenewed = new AtomicBoolean();
    RequestLog log = plane.requests();

    try (Kube slow =
        hearing(
            request -> {
              if (request.method().equals("DELETE") && request.url().endsWith("/secrets/a")) {
                String lock = stored("cm", "set").orElseThrow().annotations().get(SetMarks.LOCK);
                kube.resource(configMap("set"))
                    .await(
                        Conditions.matching(
                            "is renewed",
                            parent -> !lock.equals(parent.annotations().get(SetMarks.LOCK))),
                        Duration.ofMinutes(1));
                wasRenewed.set(true);
              }
            })) {
      pruning(slow).delete(List.of(secret("a")));
    }

    assertThat(wasRenewed).isTrue();
    assertThat(log.entries())
        .filteredOn(request -> request.verb().equals("delete"))
        .map(LoggedRequest::name)
        .containsExactly("a", "set");
    assertThat(stored("cm", "set")).isEmpty();
  }

  private Applier pruning(Kube user) {
    return user.applier().prune(namespace, "set");
  }

  private Kube hearing(Consumer<RequestEvent> hear) {
    ConnectionListener listener =
        new ConnectionListener() {
          @Override
          public void requestEnded(RequestEvent request) {
            hear.accept(request);
          }
        };
    return Kube.builder()
        .kubeconfig(plane.kubeconfig())
        .namespace(namespace)
        .connection(c -> c.listener(listener))
        .connect();
  }

  private static KubeObject secret(String name) {
    return KubeObject.of("v1", "Secret", name);
  }

  private static List<String> pruned(ApplyReport report) {
    return report.changes(Action.PRUNED).stream()
        .map(change -> change.ref().name())
        .sorted()
        .toList();
  }
}
