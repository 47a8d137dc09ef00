package io.kubedyn.core.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerMessagesTest {
  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      true  | 422 | Job.batch "a" is invalid: spec.template: Invalid value: {}: field is immutable
      true  | 422 | ConfigMap "a" is invalid: data: Forbidden: field is immutable when `immutable` is set
      true | 422 | spec.a: Invalid value: "string": a is read-only after creation
          true | 422 | spec.b: Invalid value: "string": changing b is not allowed
          true | 422 | spec.activeDeadlineSeconds: Invalid value: 9: must be less than or equal to previous value
          true  | 422 | spec: Forbidden: updates to statefulset spec for fields other than 'replicas' are forbidden
      true  | 422 | spec.containers: Forbidden: pod updates may not add or remove containers
      true  | 422 | spec.tolerations: Forbidden: existing toleration can not be modified
      true  | 422 | roleRef: Invalid value: {}: cannot change roleRef
      true  | 422 | spec.clusterIPs[0]: Invalid value: []: may not change once set
      true  | 422 | spec.size: Invalid value: "string": failed rule: self == oldSelf
      true  | 422 | spec: Invalid value: "object": failed rule: oldSelf.size == self.size
      true  | 422 | spec: Invalid value: "object": size is required once set
      true  | 403 | admission webhook "a" denied the request: spec.size is immutable.
      true  | 400 | admission webhook "a" denied the request: the size cannot be updated
      false | 403 | configmaps "immutable" is forbidden: User "a" cannot patch resource "configmaps"
      false | 403 | configmaps "a" is forbidden: User "a" cannot update resource "configmaps"
      false | 422 | ConfigMap "immutable-settings" is invalid: data: Invalid value: "may not change": bad key
      false | 422 | spec.immutable: Invalid value: "string": must be of type boolean
      false | 422 | spec.size: Invalid value: "integer": failed rule: self >= oldSelf
      false | 500 | .spec.immutable: field not declared in schema
      """)
  void recognisesTheWaysOfRefusing(boolean expected, int code, String message) {
    assertThat(ServerMessages.isImmutable(code, message)).isEqualTo(expected);
  }
}
