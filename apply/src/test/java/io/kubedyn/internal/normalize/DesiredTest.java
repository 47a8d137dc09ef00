package io.kubedyn.internal.normalize;

import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.KubeObject;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesiredTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
     {replicas: null, a: 1}                                    | {a: 1}
     {nodeSelector: {a: null}}                                 | {nodeSelector: {a: null}}
     {clientConfig: {caBundle: "", url: x}}                    | {clientConfig: {url: x}}
     {env: [{name: A, value: a}, {name: B}, {name: A, value: b}]} | {env: [{name: B}, {name: A, value: b}]}
     {imagePullSecrets: [{name: a}, {name: a}]}                | {imagePullSecrets: [{name: a}]}
     {ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]} | {ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}
     {env: [{name: A, value: a}, {name: A, value: "$(A):b"}]}  | spec.env has name=A twice
     {env: [{name: A}, {name: B, value: "$(A)"}, {name: A, value: b}]} | spec.env has name=A twice
     {ports: [{containerPort: 80, name: a}, {containerPort: 80, name: b}]} | spec.ports has containerPort=80,protocol=TCP twice
     """)
  void readsABuiltInKindAsACreateDoesOrRefuses(String spec, String expected) {
    KubeObject pod = object("v1", "Pod", "spec: " + spec);
    if (expected.startsWith("{")) {
      assertThat(Desired.of(pod, Map.of())).isEqualTo(object("v1", "Pod", "spec: " + expected));
    } else {
      assertThatThrownBy(() -> Desired.of(pod, Map.of()))
          .hasMessageContaining(expected)
          .hasMessageContaining("keep one");
    }
    KubeObject custom = object("example.com/v1", "Pod", "spec: " + spec);
    assertThat(Desired.of(custom, Map.of())).isEqualTo(custom);
  }
}
