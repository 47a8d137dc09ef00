package io.kubedyn.internal.fields;

import static io.kubedyn.Fixtures.managed;
import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.internal.normalize.ServerDefaults;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnedFieldsTest {
  private static final ResourceType PODS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Pod"), "pods")
          .withSubresources(List.of("status"));

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      equal                 | spec: {a: 1}             | spec: {a: 1}            | {"f:spec": {"f:a": {}}}             | true
      others added a field  | spec: {a: 1}             | spec: {a: 1, b: 2}      | {"f:spec": {"f:a": {}}}             | true
      another value         | spec: {a: 2}             | spec: {a: 1}            | {"f:spec": {"f:a": {}}}             | false
      a field is dropped    | spec: {a: 1}             | spec: {a: 1, b: 2}      | {"f:spec": {"f:a": {}, "f:b": {}}}  | false
      equal but not ours    | spec: {a: 1, b: 2}       | spec: {a: 1, b: 2}      | {"f:spec": {"f:a": {}}}             | false
      a null is in doubt    | spec: {a: null}          | spec: {}                | {"f:spec": {"f:a": {}}}             | false
      status is not applied | spec: {a: 1}, status: {b: 1} | spec: {a: 1}        | {"f:spec": {"f:a": {}}}             | true
      a quantity, respelled | spec: {overhead: {cpu: 1000m}} | spec: {overhead: {cpu: "1"}} | {"f:spec": {"f:overhead": {"f:cpu": {}}}} | true
      a vaguely owned map   | spec: {m: {a: 1}}        | spec: {m: {a: 1}}       | {"f:spec": {"f:m": {}}}             | false
      a selector, whole     | spec: {selector: {a: b}} | spec: {selector: {a: b}} | {"f:spec": {"f:selector": {}}}     | true
      a default in a whole value | spec: {fieldRef: {a: 1}} | spec: {fieldRef: {a: 1, apiVersion: v1}} | {"f:spec": {"f:fieldRef": {}}} | true
          no default in a whole value | spec: {fieldRef: {a: 1}} | spec: {fieldRef: {a: 1, apiVersion: v2}} | {"f:spec": {"f:fieldRef": {}}} | false
          an empty list, not stored | spec: {l: []} | spec: {} | {"f:spec": {"f:l": {}}} | true
          a list to be emptied | spec: {l: []} | spec: {l: [a]} | {"f:spec": {"f:l": {}}} | false
          false, not stored | spec: {hostPID: false} | spec: {} | {"f:spec": {"f:hostPID": {}}} | true
          false that would be stored | spec: {privileged: false} | spec: {} | {"f:spec": {"f:privileged": {}}} | false
          an empty label | spec: {labels: {a: ""}} | spec: {labels: {}} | {"f:spec": {"f:labels": {"f:a": {}}}} | false
          a reordered list       | l: [b, a]                | l: [a, b]               | {"f:l": {'v:"a"': {}, 'v:"b"': {}}} | false
      """)
  void skipsAWriteOnlyIfItWouldChangeNothing(
      String name, String asked, String held, String owned, boolean expected) {
    KubeObject live = managed(object("v1", "Pod", held), "us", "Apply", owned);

    assertThat(
            OwnedFields.isAsAsked(
                object("v1", "Pod", asked), live, "us", PODS, new ServerDefaults.BuiltIn("")))
        .isEqualTo(expected);
  }

  @Test
  void fieldsRecordedUnderAnotherVersionProveNothing() {
    KubeObject desired = object("v1", "Pod", "spec: {a: 1}");
    KubeObject live =
        managed(desired, "us", "Apply", "{'f:spec': {'f:a': {}}}")
            .with("metadata.managedFields[0].apiVersion", "v0");

    assertThat(OwnedFields.isAsAsked(desired, live, "us", PODS, new ServerDefaults.BuiltIn("")))
        .isFalse();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      our field          | spec: {a: 2, b: 1}                 | true
      a field of another | spec: {a: 1, b: 2}                 | false
      the status         | spec: {a: 1, b: 1}, status: {c: 1} | false
      """)
  void onlyOurFieldsCountAsChanged(String name, String after, boolean expected) {
    String owned = "{'f:spec': {'f:a': {}}}";
    KubeObject was = managed(object("v1", "Pod", "spec: {a: 1, b: 1}"), "us", "Apply", owned);
    KubeObject is = managed(object("v1", "Pod", after), "us", "Apply", owned);

    assertThat(OwnedFields.changed(was, is, "us", PODS)).isEqualTo(expected);
  }
}
