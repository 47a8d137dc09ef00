package io.kubedyn.delete.internal.guard;

import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeepMarksTest {
  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      annotations | kubedyn.io/prune: disabled                                     | true  | true
      annotations | helm.sh/resource-policy: keep                                  | true  | true
      annotations | helm.sh/resource-policy: " Keep"                               | true  | true
      annotations | helm.sh/resource-policy: delete                                | false | false
      labels      | helm.sh/resource-policy: keep                                  | false | false
      annotations | argocd.argoproj.io/sync-options: Prune=false                   | true  | false
      annotations | argocd.argoproj.io/sync-options: "Replace=true, Prune=confirm" | true  | false
      annotations | argocd.argoproj.io/sync-options: Delete=false                  | false | true
      annotations | argocd.argoproj.io/sync-options: "Prune=false,Delete=confirm"  | true  | true
      annotations | argocd.argoproj.io/sync-options: "PruneLast=false,Prune=true"  | false | false
      annotations | kustomize.toolkit.fluxcd.io/prune: Disabled                    | true  | true
      labels      | kustomize.toolkit.fluxcd.io/prune: DISABLED                    | true  | true
      labels      | kustomize.toolkit.fluxcd.io/prune: enabled                     | false | false
      annotations | cli-utils.sigs.k8s.io/on-remove: keep                          | true  | true
      annotations | client.lifecycle.config.k8s.io/deletion: detach                | true  | true
      annotations | kapp.k14s.io/delete-strategy: orphan                           | true  | true
      """)
  void eachMarkKeepsForItsOwnPurposes(String where, String mark, boolean prune, boolean uninstall) {
    KubeObject object = object("v1", "ConfigMap", "metadata: {" + where + ": {" + mark + "}}");

    assertThat(
            Stream.of(KeepMarks.Purpose.values())
                .map(purpose -> KeepMarks.find(object, purpose).isPresent()))
        .containsExactly(prune, uninstall, uninstall, prune || uninstall);
  }
}
