package io.kubedyn.apply.internal.applyset;

import static io.kubedyn.Fixtures.ownedBy;
import static io.kubedyn.Fixtures.stored;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PrunePolicyTest {
  private static final ApplySet SET = new ApplySet("home", "set");
  private static final KubeObject PLAIN = stored("v1", "ConfigMap", "plain");
  private static final KubeObject CLAIM = stored("v1", "PersistentVolumeClaim", "claim");
  private static final KubeObject SHOP =
      stored("v1", "Namespace", "shop").without("metadata.namespace");

  static Stream<Arguments> cases() {
    KubeObject kept = stored("v1", "Secret", "kept");
    return Stream.of(
        arguments(List.of(PLAIN), List.of(), false, List.of()),
        arguments(
            List.of(PLAIN.withAnnotation("kubedyn.io/prune", "disabled")),
            List.of(),
            true,
            List.of("plain")),
        arguments(
            List.of(PLAIN.withLabel(ApplySet.ID, "other")), List.of(), true, List.of("plain")),
        arguments(List.of(SHOP.withName("home")), List.of(), true, List.of("home")),
        arguments(List.of(CLAIM, PLAIN), List.of(), false, List.of("claim")),
        arguments(List.of(CLAIM, SHOP), List.of(), true, List.of()),
        arguments(List.of(SHOP), List.of(kept), true, List.of("shop")),
        arguments(List.of(PLAIN), List.of(ownedBy(kept, PLAIN)), true, List.of("plain")),
        arguments(
            List.of(PLAIN, ownedBy(CLAIM, PLAIN)), List.of(), false, List.of("claim", "plain")));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void spares(
      List<KubeObject> former, List<KubeObject> kept, boolean allowDataLoss, List<String> names) {
    Map<ObjectRef, List<OwnerReference>> applied =
        kept.stream().collect(toMap(KubeObject::ref, KubeObject::ownerReferences));

    assertThat(PrunePolicy.toSpare(SET, former, applied, allowDataLoss).keySet())
        .map(ObjectRef::name)
        .containsExactlyInAnyOrderElementsOf(names);
  }
}
