package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RollbackIT extends OnCluster {
  private static final KubeObject INVALID = deployment("invalid").with("spec.replicas", -1);

  @Test
  void putsBackWhatChangedAndDeletesWhatWasCreated() {
    List<KubeObject> old =
        List.of(
            configMap("a").with("data.dropped", "1"),
            configMap("to-prune"),
            deployment("web").with("spec.replicas", 0));
    Applier applier = kube.applier().prune(namespace, "set");
    applier.apply(old);

    ApplyException failure =
        catchThrowableOfType(
            ApplyException.class,
            () ->
                applier
                    .awaitReady(Duration.ofSeconds(2))
                    .rollbackOnFailure()
                    .apply(
                        configMap("a").with("data.added", "1"),
                        configMap("new"),
                        claim("data"),
                        crd("Widget"),
                        deployment("web").with("spec.strategy.type", "Recreate")));

    assertThat(failure).hasCauseInstanceOf(WaitTimeoutException.class);
    ApplyReport undone = ApplyReport.fromJson(failure.report().toJson()).rollback().orElseThrow();
    assertThat(actions(undone))
        .containsExactlyInAnyOrder(
            "a configured",
            "web configured",
            "new pruned",
            "data skipped",
            "widgets." + group() + " skipped");
    assertThat(undone.failure()).isEmpty();
    assertThat(applier.apply(old).changed()).isZero();
  }

  @Test
  void leavesOthersChangesAndGivesBackWhatWasForced() {
    KubeObject map = configMap("a").with("data.mine", "1");
    kube.applier().apply(map);
    kubectl("patch", "cm", "a", "-p", "{\"data\":{\"theirs\":\"1\"}}");
    Applier applier =
        kube.applier()
            .force()
            .rollbackOnFailure()
            .onProgress(
                event -> {
                  if (event.message().equals("rolling back")) {
                    kubectl(
                        "patch", "cm", "a", "-p", "{\"data\":{\"k\":\"hotfix\",\"late\":\"1\"}}");
                  }
                });

    ApplyException failure =
        catchThrowableOfType(
            ApplyException.class,
            () ->
                applier.apply(
                    map.with("data", Map.of("k", "2", "mine", "2", "theirs", "2")), INVALID));

    assertThat(Json.stringMap(stored("cm", "a").orElseThrow().get("data").orElseThrow()))
        .isEqualTo(Map.of("k", "hotfix", "late", "1", "mine", "1", "theirs", "1"));
    assertThat(failure.report().toString())
        .contains(
            "rollback: ConfigMap "
                + namespace
                + "/a restored: data.k is left as kubectl-patch set it");
  }

  @Test
  void anObjectThatExistedIsNeverDeletedAndARecreatedOneComesBack() {
    KubeObject frozen = configMap("frozen").with("immutable", true);
    kube.applier().apply(frozen);
    kube.resource(configMap("foreign")).create();

    assertThatThrownBy(
            () ->
                kube.applier()
                    .rollbackOnFailure()
                    .recreateIfImmutable(ObjectMatcher.any())
                    .apply(
                        frozen.with("data.k", "2"),
                        configMap("foreign").with("data.more", "1"),
                        INVALID))
        .hasMessageContaining("spec.replicas");

    assertThat(List.of("frozen", "foreign"))
        .allSatisfy(
            name ->
                assertThat(stored("cm", name).orElseThrow().get("data"))
                    .isEqualTo(frozen.get("data")));
  }

  @Test
  void whatWasAdoptedOrForcedGoesBackToItsManager() {
    KubeObject map = configMap("a");
    kube.applier().apply(map);
    kubectl("label", "cm", "a", "adopted=1");
    kubectl("annotate", "cm", "a", "forced=1", "--field-manager=other");

    assertThatThrownBy(
            () ->
                kube.applier()
                    .force()
                    .ownership(OwnershipPolicy.adopt("kubectl*"))
                    .rollbackOnFailure()
                    .apply(map.withAnnotation("forced", "2"), INVALID))
        .hasMessageContaining("spec.replicas");

    assertThat(kube.applier().apply(map).changed()).isZero();
    assertThat(kube.applier().drift(List.of(map)).get(0).toString())
        .contains("\"1\" -> (none) (by kubectl-label)", "\"1\" -> (none) (by other)");
  }

  @Test
  void wavesThatNeverBecomeReadyDoNotKeepLaterOnesOnTheFailedVersion() {
    List<KubeObject> old =
        Stream.concat(
                IntStream.range(0, 6)
                    .mapToObj(
                        wave ->
                            deployment("d" + wave).withAnnotation(Dependencies.WAVE, "" + wave)),
                Stream.of(configMap("last").withAnnotation(Dependencies.WAVE, "9")))
            .toList();

    // One at a time, since no pod becomes ready here.
    old.forEach(object -> kube.applier().apply(object));
    Applier applier =
        kube.applier()
            .timeout(Duration.ofSeconds(5))
            .awaitReady(Duration.ofSeconds(1))
            .rollbackOnFailure();

    ApplyException failure =
        catchThrowableOfType(
            ApplyException.class,
            () ->
                applier.apply(
                    old.stream()
                        .map(object -> object.without("metadata.annotations").withLabel("v", "2"))
                        .toList()));

    assertThat(actions(failure.report().rollback().orElseThrow()))
        .containsExactly(
            "d0 configured",
            "d1 configured",
            "d2 configured",
            "d3 configured",
            "d4 configured",
            "d5 configured",
            "last configured");
  }
}
