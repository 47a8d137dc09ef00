package io.kubedyn.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.sweep.Gap;
import io.kubedyn.sweep.SweepResult;
import io.kubedyn.sweep.Watch;
import io.kubedyn.sweep.WatchEvent;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllKindsIT extends OnCluster {
  private static final Duration LONG = Duration.ofSeconds(90);

  @Test
  void listsEachObjectOnceInOneNamespaceSeveralOrAll() {
    String other = plane.newNamespace();
    KubeObject event =
        KubeObject.of("v1", "Event", "e").with("involvedObject.namespace", namespace);
    install(
        configMap("here"),
        event,
        crd("Gadget"),
        custom("Gadget", "g"),
        configMap("there").withNamespace(other));

    assertThat(names(ours(kube)))
        .containsExactlyInAnyOrder("ConfigMap here", "Event e", "Gadget g");
    assertThat(names(ours(kube).inNamespace(namespace, other).including("cm")))
        .containsExactlyInAnyOrder("ConfigMap here", "ConfigMap there");
    assertThat(names(ours(kube).inAllNamespaces().excluding("cm", "events")))
        .containsExactlyInAnyOrder("Gadget g", "CustomResourceDefinition gadgets." + group());
    assertThatThrownBy(() -> ours(kube).excluding("secrtes").delete())
        .hasMessageContaining("secrtes");
  }

  @Test
  void aTenantAndABrokenApiServiceGiveGaps() {
    install(configMap("a"), KubeObject.of("v1", "Secret", "s"));
    KubeObject broken = kube.resource(brokenApiService()).create();
    TestUser tenant = plane.newUser("tenant");
    plane.grant(tenant.name(), namespace, "list", "configmaps");
    try (Kube limited = connect(tenant.kubeconfig())) {
      Poller.of("the broken API")
          .await(
              () ->
                  ours(kube).list().isComplete()
                      ? Verdict.pending("not in discovery")
                      : Verdict.met("a gap"),
              LONG);
      SweepResult result = ours(limited).inAllNamespaces().list();

      assertThat(result.objects()).extracting(KubeObject::name).containsExactly("a");
      assertThat(result.gaps())
          .extracting(Gap::subject, Gap::isForbidden)
          .contains(tuple("secrets", true), tuple(group() + "/v1", false));
    } finally {
      kube.resource(broken).delete();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deletesTheSelectionAndSparesClaimsTheirOwnersAndWhatIsClusterScoped(boolean byCollection) {
    install(
        configMap("a"),
        deployment("web"),
        KubeObject.of("v1", "Secret", "keeper"),
        KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace));
    KubeObject between =
        kube.resource(ownedBy(configMap("between"), stored("secret", "keeper").orElseThrow()))
            .create();
    install(ownedBy(claim("data"), between));
    kube.resource(configMap("unlabelled")).create();
    AllKinds sweep = byCollection ? ours(kube).byCollection() : ours(kube);

    assertThat(sweep.dryRun().delete().deletions(Deletion.Outcome.DELETED)).hasSize(2);
    assertThat(names(ours(kube))).hasSize(4);
    RequestLog log = plane.requests();
    DeleteReport report = sweep.deleteAndAwait(LONG);

    assertThat(report.summary()).startsWith("2 deleted, 2 skipped");
    assertThat(log.entries())
        .extracting(LoggedRequest::verb)
        .contains(byCollection ? "deletecollection" : "delete");
    assertThat(names(ours(kube).inAllNamespaces()))
        .containsExactlyInAnyOrder(
            "Secret keeper", "PersistentVolumeClaim data", "ClusterRole " + namespace);
    assertThat(stored("cm", "unlabelled")).isPresent();
    sweep.allowDataLoss().deleteAndAwait(LONG);
    assertThat(names(ours(kube))).isEmpty();
    assertThatThrownBy(() -> kube.allKinds().selecting(" ").delete())
        .hasMessageContaining("give a selector");
  }

  @Test
  void aTenantNeedNotBeAllowedToDeleteWhatGoesWithItsOwner() {
    install(configMap("owner"));
    install(ownedBy(KubeObject.of("v1", "Secret", "child"), stored("cm", "owner").orElseThrow()));
    TestUser tenant = plane.newUser("tenant");
    plane.grant(tenant.name(), namespace, "list,watch", "secrets");
    plane.grant(tenant.name(), namespace, "list,watch,delete", "configmaps");

    try (Kube limited = connect(tenant.kubeconfig())) {
      assertThat(ours(limited).including("secrets", "configmaps").deleteAndAwait(LONG).deletions())
          .noneMatch(deletion -> deletion.outcome() == Deletion.Outcome.FAILED);
    }
    assertThat(names(ours(kube))).isEmpty();
  }

  @Test
  void aWatchTakesInLaterKindsAndDropsRemovedOnes() {
    install(configMap("a"));
    try (Watch watch = ours(kube).watch()) {
      assertThat(nextChange(watch)).isEqualTo("ADDED a");
      install(crd("Gadget"), custom("Gadget", "g"));
      assertThat(nextChange(watch)).isEqualTo("ADDED g");
      kubectl("delete", "crd", "gadgets." + group());
      assertThat(nextChange(watch)).isEqualTo("DELETED g");
      install(configMap("b"));
      assertThat(nextChange(watch)).isEqualTo("ADDED b");
    }
  }

  @Test
  void aTenantsWatchReportsGapsAndGoesOn() {
    TestUser tenant = plane.newUser("tenant");
    plane.grant(tenant.name(), namespace, "list,watch", "configmaps");
    try (Kube limited = connect(tenant.kubeconfig());
        Watch watch = ours(limited).including("cm", "secrets").watch()) {
      assertThat(watch.next(LONG).flatMap(WatchEvent::gap).orElseThrow())
          .hasToString("secrets in " + namespace + ": forbidden");
      install(configMap("a"));
      assertThat(nextChange(watch)).isEqualTo("ADDED a");
    }
  }

  @Test
  void aSlowReaderHoldsTheListBack() {
    install(IntStream.range(0, 600).mapToObj(i -> configMap("c" + i)).toArray(KubeObject[]::new));
    RequestLog log = plane.requests();
    try (Watch watch = ours(kube).including("cm").watch()) {
      assertThat(watch.next(LONG)).isPresent();
      kubectl("get", "cm"); // Time enough for an eager reader to fetch it all.
      assertThat(log.entries())
          .filteredOn(request -> request.resource().equals("configmaps"))
          .hasSizeLessThanOrEqualTo(3);
      assertThat(watch.stream().filter(event -> event.object().isPresent()).limit(599).count())
          .isEqualTo(599);
    }
  }

  static String nextChange(Watch watch) {
    WatchEvent event = watch.stream().filter(e -> e.object().isPresent()).findFirst().orElseThrow();
    return event.type() + " " + event.object().orElseThrow().name();
  }

  private void install(KubeObject... objects) {
    kube.applier().commonLabels(Map.of("test", namespace)).apply(List.of(objects));
  }

  private AllKinds ours(Kube user) {
    return user.allKinds().selecting("test=" + namespace);
  }

  private static List<String> names(AllKinds sweep) {
    return sweep.list().objects().stream()
        .map(object -> object.kind() + " " + object.name())
        .toList();
  }
}
