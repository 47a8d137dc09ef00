package io.kubedyn.apply.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Fixtures;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Remark;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnnotationsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
     helm.sh/hook            | pre-install            | member  | hook
     helm.sh/hook            | pre-delete, POST-upgrade | member | hook
     helm.sh/hook            | pre-delete,post-rollback | skipped | hook
     helm.sh/hook            | test-success           | skipped | hook
     helm.sh/hook            | crd-install            | member  | member
     helm.sh/hook            | pre-delet              | fault   | fault
     helm.sh/hook            | PreSync                | fault   | fault
     argocd.argoproj.io/hook | PostSync               | member  | hook
     argocd.argoproj.io/hook | SyncFail,PostDelete    | skipped | hook
     argocd.argoproj.io/hook | Skip                   | skipped | skipped
     """)
  void sortsByHookAnnotation(String key, String value, String byDefault, String followed) {
    List<KubeObject> input = List.of(map("a").withAnnotation(key, value));

    assertThat(List.of(role(new SortedInput(input, false)), role(new SortedInput(input, true))))
        .containsExactly(byDefault, followed);
  }

  @Test
  void anArgoHookTurnsHelmsOff() {
    SortedInput release =
        new SortedInput(
            List.of(
                map("a").withAnnotation(Hook.HELM, "pre-install"),
                map("b").withAnnotation(Hook.ARGO, "Sync")),
            true);

    assertThat(release.hooks()).map(hook -> hook.object().name()).containsExactly("b");
    assertThat(release.skipped()).map(remark -> remark.object().name()).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
     0   | /namespaces/shop/ConfigMap/b | 0 |                              |
     1   | /namespaces/shop/ConfigMap/b | 0 |                              |
     0   | /namespaces/shop/ConfigMap/b | 1 |                              | later wave
     0   | /namespaces/shop/ConfigMap/b | 0 | /namespaces/shop/ConfigMap/a | ConfigMap shop/a -> ConfigMap shop/b -> ConfigMap shop/a
     0   | /namespaces/shop/ConfigMap/a | 0 |                              | cycle
     0   | /ConfigMap/b                 | 0 |                              | not among the input
     0   | ConfigMap/b                  | 0 |                              | write GROUP/
     one | /namespaces/shop/ConfigMap/b | 0 |                              | must be an integer
     """)
  void ordersOrRefuses(
      String waveOfA, String needsOfA, String waveOfB, String needsOfB, String fault) {
    List<KubeObject> input =
        List.of(
            ordered("a", waveOfA, needsOfA),
            ordered("b", waveOfB, needsOfB == null ? "" : needsOfB));

    Dependencies dependencies = new Dependencies(input, Set.of());

    if (fault == null) {
      assertThat(dependencies.faults()).isEmpty();
      assertThat(
              input.stream().map(object -> Identity.of(object.ref())).sorted(dependencies.order()))
          .map(Identity::name)
          .containsExactly("b", "a");
    } else {
      assertThat(dependencies.faults())
          .singleElement()
          .extracting(Remark::text)
          .asString()
          .contains(fault);
    }
  }

  @Test
  void aNamespaceComesNoLaterThanItsContent() {
    KubeObject namespace = KubeObject.of("v1", "Namespace", "shop");

    assertThat(
            new Dependencies(List.of(namespace, ordered("a", "-3", "")), Set.of())
                .waveOf(Identity.of(namespace.ref())))
        .isEqualTo(-3);
  }

  private static KubeObject map(String name) {
    return Fixtures.stored("v1", "ConfigMap", name);
  }

  private static KubeObject ordered(String name, String wave, String needs) {
    return map(name)
        .withAnnotation(Dependencies.WAVE, wave)
        .withAnnotation(Dependencies.DEPENDS_ON, needs);
  }

  private static String role(SortedInput release) {
    return !release.members().isEmpty()
        ? "member"
        : !release.hooks().isEmpty() ? "hook" : !release.skipped().isEmpty() ? "skipped" : "fault";
  }
}
