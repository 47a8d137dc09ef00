package io.kubedyn.reconcile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Fixtures;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Identity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the reconciler decides without a server. */
class DecisionsTest {
  private static final KubeObject OWNER =
      Fixtures.stored("example.com/v1", "Site", "owner").with("metadata.generation", 3);
  private static final OwnerMarks MARKS =
      new OwnerMarks(
          OWNER,
          Map.of("by", "us"),
          object -> object.kind().equals("Database"),
          object -> object.kind().equals("PersistentVolumeClaim"));
  private static final Instant NOW = Instant.parse("2026-01-02T03:04:05Z");

  @ParameterizedTest
  @CsvSource({"shop, true", "other, false", "'', false"})
  void anOwnerReferenceIsUsedOnlyInTheOwnersNamespace(String namespace, boolean byReference) {
    KubeObject given = KubeObject.of("v1", "ConfigMap", "a");
    KubeObject marked = MARKS.mark(namespace.isEmpty() ? given : given.withNamespace(namespace));

    assertThat(marked.ownerReferences()).hasSize(byReference ? 1 : 0);
    assertThat(marked.annotations().containsKey("kubedyn.io/owner-uid")).isEqualTo(!byReference);
    assertThat(marked.labels()).containsEntry("by", "us");
    assertThat(MARKS.mark(marked)).isEqualTo(marked);
    assertThat(MARKS.owns(marked)).isTrue();
    assertThat(MARKS.owns(OwnerMarks.unmarked(marked))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop", "other"})
  void aNewOwnerOfTheSameNameIsARival(String namespace) {
    KubeObject theirs =
        new OwnerMarks(
                OWNER.with("metadata.uid", "earlier"), Map.of(), object -> false, object -> false)
            .mark(map("a").withNamespace(namespace));

    assertThat(MARKS.owns(theirs)).isFalse();
    assertThat(MARKS.rivalOf(theirs))
        .contains(new OwnerMarks.NamedOwner("earlier", Optional.of(OWNER.ref())));
  }

  @ParameterizedTest
  @CsvSource({"ConfigMap, true", "PersistentVolumeClaim, false", "Database, false"})
  void whatIsProtectedOrGuardedGetsNoReference(String kind, boolean byReference) {
    KubeObject given = KubeObject.of("v1", kind, "a").withNamespace("shop");

    assertThat(MARKS.isReferredToBy(MARKS.mark(given))).isEqualTo(byReference);
    assertThat(MARKS.isEndangered(Fixtures.ownedBy(given, OWNER))).isEqualTo(!byReference);
    assertThat(MARKS.owns(MARKS.mark(given))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1,        Retain, false, true,  false, ''",
    "apps/v1,        Retain, true,  true,  true,  named key",
    "apps/v1,        Retain, true,  false, false, named",
    "apps/v1,        Delete, false, true,  true,  db named key",
    "apps/v1,        Delete, false, false, false, db named",
    "apps/v1,        Delete, false, false, true,  ''",
    "example.com/v1, Retain, false, true,  false, db named key",
    "example.com/v1, Retain, false, true,  true,  ''",
    "example.com/v1, Retain, false, false, false, ''"
  })
  void whatMayOwnClaimsIsLeftToTheGuardWithWhatItNeeds(
      String apiVersion,
      String policy,
      boolean isKept,
      boolean finalizes,
      boolean allowDataLoss,
      String names) {
    List<KubeObject> all =
        List.of(
            Fixtures.stored(apiVersion, "StatefulSet", "db")
                .with("spec.persistentVolumeClaimRetentionPolicy.whenDeleted", policy)
                .with("spec.configMapRef.name", "named"),
            Fixtures.stored("v1", "ConfigMap", "named"),
            Fixtures.stored("v1", "ConfigMap", "other"),
            Fixtures.stored("v1", "Secret", "key"));

    GuardedComponents guarded =
        new GuardedComponents(
            all, state -> isKept && state.name().equals("db"), finalizes, allowDataLoss);

    assertThat(
            String.join(" ", all.stream().filter(guarded::contains).map(KubeObject::name).toList()))
        .isEqualTo(names);
    assertThat(guarded.isEmpty()).isEqualTo(names.isEmpty());
  }

  @ParameterizedTest
  @CsvSource({"2026-01-02T03:04:04Z, false", "2026-01-02T03:04:05Z, true"})
  void whatIsOlderThanTheOwnerIsNoSignOfAnOrphaningDelete(String created, boolean isSign) {
    KubeObject owner = OWNER.with("metadata.creationTimestamp", NOW.toString());

    assertThat(
            new OwnerMarks(owner, Map.of(), object -> false, object -> false)
                .hasLostItsReference(map("a").with("metadata.creationTimestamp", created)))
        .isEqualTo(isSign);
  }

  @Test
  void aReferenceThatDoesNotControlIsNoOwnership() {
    KubeObject referring = Fixtures.ownedBy(map("a"), OWNER);

    assertThat(MARKS.owns(referring)).isFalse();
    assertThat(MARKS.rivalOf(referring)).isEmpty();
  }

  @Test
  void componentsWaitOnlyForTheirSiblings() {
    Component first = Component.of(map("first"));
    Component second =
        Component.of(map("second"))
            .dependsOn(KubeObject.of("v1", "ConfigMap", "first").ref())
            .dependsOn(map("outside").ref());

    assertThat(new ComponentOrder(List.of(second, first), "shop").graph.needsOf(0))
        .containsExactly(1);
  }

  @Test
  void aCycleAndADuplicateAreRefused() {
    Component a = Component.of(map("a")).dependsOn(map("b").ref());
    Component b = Component.of(map("b")).dependsOn(a);

    assertThatThrownBy(() -> new ComponentOrder(List.of(a, b), "shop"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("shop/a -> ConfigMap shop/b");
    assertThatThrownBy(
            () ->
                new ComponentOrder(
                    List.of(a, Component.of(KubeObject.of("v1", "ConfigMap", "a"))), "shop"))
        .hasMessageContaining("twice");
  }

  @Test
  void theRecordKeepsTheLatestDepthUntilAComponentIsGone() {
    ComponentRecord record =
        ComponentRecord.of(Stream.of(entry("a", 0), entry("b", 1)))
            .plus(ComponentRecord.of(Stream.of(entry("b", 2), entry("c", 0))))
            .without(Set.of(Identity.of(map("a").ref())));

    assertThat(ComponentRecord.readFrom(record.writeTo(OWNER)).entries().values())
        .containsExactly(entry("b", 2), entry("c", 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{}", "[1]", "[[\"v1\"]]", "[[\"v1\",\"Pod\",\"\",\"a\",\"deep\"]]"})
  void aDamagedRecordIsNotTakenForEmpty(String text) {
    assertThatThrownBy(
            () -> ComponentRecord.readFrom(OWNER.withAnnotation("kubedyn.io/components", text)))
        .isInstanceOf(InvalidInputException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "UNCHANGED, true, false, True, ComponentsReady",
    "CREATED, false, false, False, ComponentsNotReady",
    "BLOCKED, false, false, False, ComponentsNotReady",
    "REFUSED, false, false, False, ComponentFailed",
    "FAILED, false, false, False, ComponentFailed",
    "UNCHANGED, true, true, False, Terminating"
  })
  void theStatusFollowsTheComponents(
      ComponentResult.Outcome outcome,
      boolean ready,
      boolean deleted,
      String status,
      String reason) {
    KubeObject live = deleted ? OWNER.with("metadata.deletionTimestamp", NOW.toString()) : OWNER;

    KubeObject updated =
        OwnerStatus.updated(
            live.with("metadata.generation", 4),
            UnaryOperator.identity(),
            result(outcome, ready),
            NOW);

    assertThat(updated.string("status.conditions[0].status")).contains(status);
    assertThat(updated.string("status.conditions[0].reason")).contains(reason);
    assertThat(updated.integer("status.observedGeneration")).hasValue(3);
  }

  @Test
  void theSameResultLeavesTheStatusAndOthersConditionsAlone() {
    ReconcileResult result = result(ComponentResult.Outcome.UNCHANGED, true);
    KubeObject first =
        OwnerStatus.updated(
            OWNER.with("status.conditions", List.of(Map.of("type", "Own", "status", "False"))),
            UnaryOperator.identity(),
            result,
            NOW);

    assertThat(first.string("status.conditions[0].type")).contains("Own");
    assertThat(OwnerStatus.updated(first, UnaryOperator.identity(), result, NOW.plusSeconds(60)))
        .isEqualTo(first);
  }

  private static ReconcileResult result(ComponentResult.Outcome outcome, boolean ready) {
    return ReconcileResult.of(
        OWNER, List.of(ComponentResult.of(map("a"), outcome, ready, "why")), Optional.empty());
  }

  private static ComponentRecord.Entry entry(String name, int depth) {
    return new ComponentRecord.Entry(map(name).ref(), depth);
  }

  private static KubeObject map(String name) {
    return Fixtures.stored("v1", "ConfigMap", name);
  }
}
