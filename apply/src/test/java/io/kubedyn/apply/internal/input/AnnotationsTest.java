package io.kubedyn.apply.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Fixtures;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Annotations;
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
     helm.sh/hook            | pre-install            | skipped | hook
     helm.sh/hook            | pre-delete, POST-upgrade | skipped| hook
     helm.sh/hook            | pre-delete,post-rollback | skipped | hook
     helm.sh/hook            | test-success           | skipped | hook
     helm.sh/hook            | crd-install            | member  | member
     helm.sh/hook            | pre-delet              | skipped | fault
     helm.sh/hook            | PreSync                | skipped | fault
     argocd.argoproj.io/hook | PostSync               | skipped | hook
     argocd.argoproj.io/hook | SyncFail,PostDelete    | skipped | hook
     argocd.argoproj.io/hook | Skip                   | skipped | skipped
     """)
  void sortsByHookAnnotation(String key, String value, String withoutHooks, String followed) {
    List<KubeObject> input = List.of(map("a").withAnnotation(key, value));

    assertThat(
            List.of(
                role(new SortedInput(input, Preflight.Order.WITHOUT_HOOKS)),
                role(new SortedInput(input, Preflight.Order.FOLLOWED))))
        .containsExactly(withoutHooks, followed);
  }

  @Test
  void argoOverridesHelmOnlyOnTheSameObjectAndKeepsItsWeightAndPolicy() {
    KubeObject ofHelm =
        map("a")
            .withAnnotation(Annotations.HELM_HOOK, "pre-install")
            .withAnnotation("helm.sh/hook-weight", "2")
            .withAnnotation("helm.sh/hook-delete-policy", "hook-failed");
    KubeObject ofBoth =
        ofHelm
            .withName("b")
            .withAnnotation(Annotations.ARGO_HOOK, "Sync")
            .withAnnotation("argocd.argoproj.io/hook-delete-policy", "HookSucceeded");

    assertThat(new SortedInput(List.of(ofHelm, ofBoth), Preflight.Order.FOLLOWED).hooks())
        .containsExactly(
            new Hook(
                ofHelm,
                Set.of(Hook.Event.PRE_INSTALL),
                2,
                Set.of(Hook.DeletePolicy.HOOK_FAILED),
                false),
            new Hook(
                ofBoth,
                Set.of(Hook.Event.SYNC),
                2,
                Set.of(Hook.DeletePolicy.HOOK_FAILED, Hook.DeletePolicy.HOOK_SUCCEEDED),
                true));
  }

  @Test
  void anEmptyDeletePolicyMeansNeverToDelete() {
    KubeObject hook = map("a").withAnnotation(Annotations.HELM_HOOK, "pre-install");

    assertThat(Hook.of(hook).policies()).containsExactly(Hook.DeletePolicy.BEFORE_HOOK_CREATION);
    assertThat(Hook.of(hook.withAnnotation("helm.sh/hook-delete-policy", "")).policies()).isEmpty();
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
     0   | ConfigMap/b                  | 0 |                              | write GROUP/
     one | /namespaces/shop/ConfigMap/b | 0 |                              | must be an integer
     """)
  void ordersOrRefuses(
      String waveOfA, String needsOfA, String waveOfB, String needsOfB, String fault) {
    List<KubeObject> input =
        List.of(
            ordered("a", waveOfA, needsOfA),
            ordered("b", waveOfB, needsOfB == null ? "" : needsOfB));

    Dependencies dependencies = new Dependencies(input);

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
            new Dependencies(List.of(namespace, ordered("a", "-3", "")))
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
