package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.OnCluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.delete.Deletion;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing of others is taken. */
class MembershipIT extends OnCluster {
  private static final KubeObject OWN = configMap("own");
  private static final KubeObject SHARED = configMap("shared");

  @ParameterizedTest
  @ValueSource(strings = {"set", "helm", "helm-controller"})
  void anothersMemberIsRefusedBeforeAnyWriteUntilItIsAdopted(String holder) {
    if (holder.equals("set")) {
      set("theirs").apply(SHARED);
    } else {
      kube.resource(
              SHARED
                  .withAnnotation("meta.helm.sh/release-name", "theirs")
                  .withAnnotation("meta.helm.sh/release-namespace", namespace))
          .fieldManager(holder)
          .create();
    }
    List<KubeObject> input =
        List.of(configMap("hook").withAnnotation("helm.sh/hook", "pre-install"), OWN, SHARED);
    Applier ours = set("ours");

    assertThatThrownBy(() -> ours.apply(input))
        .hasMessageContaining(namespace + "/theirs")
        .hasMessageContaining("OwnershipPolicy.adopt()");
    assertThat(Stream.of("hook", "own", "ours").flatMap(name -> stored("cm", name).stream()))
        .isEmpty();

    ours.ownership(OwnershipPolicy.adopt()).apply(input);
    assertThat(actions(ours.apply(OWN, SHARED)))
        .containsExactly("own unchanged", "shared unchanged");
    assertThat(actions(ours.apply(OWN))).containsExactly("own unchanged", "shared pruned");
  }

  @Test
  void aNamespaceThatTwoSetsListStaysInTheFirst() {
    KubeObject shared = KubeObject.of("v1", "Namespace", namespace + "-shared");
    set("first").apply(shared.withLabel("a", "1"));
    KubeObject before = stored("ns", shared.name()).orElseThrow();

    assertThat(set("second").apply(shared, OWN).toString())
        .contains("stays in prune set " + namespace + "/first");
    assertThatThrownBy(() -> set("second").apply(shared.withLabel("a", "2")))
        .hasCauseInstanceOf(ConflictException.class);
    set("second").allowDataLoss().deleteSet();

    assertThat(stored("ns", shared.name())).contains(before);
  }

  @Test
  void whatSomeoneElseCreatedJoinsOnlyByAdoption() {
    kube.resource(SHARED).fieldManager("someone").create();
    // Forced, so that nothing of the creator is left in managedFields.
    KubeObject changed = SHARED.with("data.k", "2");
    assertThat(set("s").force().apply(OWN, changed).toString()).contains("someone else created it");
    set("s").apply(OWN, changed);
    kube.applier().apply(changed);

    assertThat(actions(set("s").apply(OWN))).containsExactly("own unchanged");
    assertThat(set("s").delete(List.of(changed)).deletions(Deletion.Outcome.SKIPPED)).hasSize(1);

    set("s").ownership(OwnershipPolicy.adopt()).apply(OWN, changed);
    assertThat(actions(set("s").apply(OWN))).contains("shared pruned");
  }

  @Test
  void anApplyWithoutASetLeavesMembershipAlone() {
    kube.applier().apply(SHARED);
    set("s").apply(OWN, SHARED);
    kube.resource(SHARED.with("data.k", "2")).apply();

    assertThat(set("other").delete(List.of(SHARED)).deletions(Deletion.Outcome.SKIPPED)).hasSize(1);
    assertThat(actions(set("s").apply(OWN))).contains("shared pruned");
  }

  @Test
  void aRestoredMemberIsPrunedAndACopyIsNot() {
    set("s").apply(OWN, SHARED);
    KubeObject backup =
        SHARED.with("metadata.labels", stored("cm", "shared").orElseThrow().labels());
    kube.resource(SHARED).delete();
    Stream.of(backup, backup.withName("copy"))
        .forEach(object -> kube.resource(object).fieldManager("restorer").create());

    assertThat(actions(set("s").apply(OWN))).containsExactly("own unchanged", "shared pruned");
  }

  @Test
  void aConflictStopsTheRunBeforeItsFirstWrite() {
    set("s").apply(OWN, deployment("web"));
    kubectl("set", "image", "deploy/web", "main=web:hotfix");

    ApplyException failure =
        catchThrowableOfType(
            ApplyException.class, () -> set("s").apply(OWN.with("data.k", "2"), deployment("web")));

    assertThat(actions(failure.report())).containsExactly("web failed");
    assertThat(stored("cm", "own").orElseThrow().string("data.k")).contains("1");
  }

  @Test
  void ourOwnCreateEditAndScaleAreNoConflict() {
    KubeObject web = deployment("web").withLabel("dropped", "1");
    kube.resource(web).create();
    kube.applier().apply(web);
    kube.resource(web).scale(5);
    kube.resource(web)
        .edit(
            live ->
                live.withLabel("edited", "1")
                    .with("spec.template.spec.containers[0].image", "web:hotfix"));

    KubeObject applied =
        kube.applier()
            .apply(deployment("web").with("spec.replicas", 2))
            .changes()
            .get(0)
            .object()
            .orElseThrow();

    assertThat(applied.integer("spec.replicas")).hasValue(2);
    assertThat(applied.labels()).containsOnlyKeys("edited");
  }

  @Test
  void aDroppedFieldThatKubectlCreateAlsoWroteDoesNotStayInSilence() {
    kubectl(
        "create",
        "cm",
        "shared",
        "--from-literal=k=1",
        "--from-literal=old=1",
        "--from-literal=theirs=1");
    kube.applier().apply(SHARED.with("data.old", "1"));

    assertThatThrownBy(() -> kube.applier().apply(SHARED)).hasMessageContaining("data.old");
    kube.applier().force().apply(SHARED);
    assertThat(Json.stringMap(stored("cm", "shared").orElseThrow().get("data").orElseThrow()))
        .containsOnlyKeys("k", "theirs");
  }

  private Applier set(String name) {
    return kube.applier().prune(namespace, name);
  }

  @Test
  void anApplyWithoutASetRemovesNothingFromAMember() {
    set("s").apply(SHARED.with("data.more", "1"));

    assertThatThrownBy(() -> kube.applier().apply(SHARED))
        .hasMessageContaining("would lose data.more");
  }

  @Test
  void anotherSetsMemberIsNeitherTakenWithItsOwnerNorReplacedByAHook() {
    KubeObject owner =
        set("a").apply(OWN, configMap("owner")).changes().get(1).object().orElseThrow();
    set("b").apply(ownedBy(SHARED, owner));

    assertThat(actions(set("a").apply(OWN))).contains("owner skipped");
    assertThatThrownBy(
            () -> set("a").apply(OWN, SHARED.withAnnotation("helm.sh/hook", "pre-upgrade")))
        .isInstanceOf(ApplyException.class);
    assertThat(actions(set("b").apply(ownedBy(SHARED, owner)))).containsExactly("shared unchanged");
  }
}
