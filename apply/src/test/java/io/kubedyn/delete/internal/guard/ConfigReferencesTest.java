package io.kubedyn.delete.internal.guard;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.internal.order.Identity;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigReferencesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v1        | {volumes: [{configMap: {name: a}}]}                            | ConfigMap
          v1        | {volumes: [{secret: {secretName: a}}]}                         | Secret
          v1        | {volumes: [{projected: {sources: [{secret: {name: a}}]}}]}     | Secret
          v1        | {volumes: [{csi: {nodePublishSecretRef: {name: a}}}]}          | Secret
          v1        | {imagePullSecrets: [{name: a}]}                                | Secret
          v1        | {containers: [{envFrom: [{configMapRef: {name: a}}]}]}         | ConfigMap
          v1        | {containers: [{env: [{valueFrom: {secretKeyRef: {name: a}}}]}]} | Secret
          v1        | {containers: [{name: a}]}                                      | ''
          shop.io/v1 | {login: a}                                                    | ConfigMap Secret
          """)
  void findsWhatASpecNames(String apiVersion, String spec, String kinds) {
    KubeObject pod =
        Manifests.parse(
                "---\n{apiVersion: %s, kind: Pod, metadata: {name: p, namespace: shop}, spec: %s}"
                    .formatted(apiVersion, spec))
            .get(0);

    assertThat(
            ConfigReferences.namesIn(pod)
                .filter(name -> name.name().equals("a") && name.namespace().equals("shop"))
                .map(Identity::groupKind)
                .sorted()
                .collect(joining(" ")))
        .isEqualTo(kinds);
  }
}
