package io.kubedyn.internal.fields;

import static io.kubedyn.Fixtures.managed;
import static io.kubedyn.Fixtures.object;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalApplyTest {
  private static final ResourceType TYPE =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Thing"), "things");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
     ours is dropped      | {a: 1}      | {a: 1, b: 2}     | {f:a: {}, f:b: {}} | {f:c: {}}        | {a: 1}            |
     a default stays      | {a: 2}      | {a: 1, b: 2}     | {f:a: {}}          | {f:c: {}}        | {a: 2, b: 2}      | spec.b[]
     a shared field stays | {a: 1}      | {a: 1, b: 2}     | {f:a: {}, f:b: {}} | {f:b: {}}        | {a: 1, b: 2}      | spec.b[them]
     a map goes whole     | {a: 1}      | {m: {x: 1, y: 2}} | {f:m: {f:x: {}}}  | {f:c: {}}        | {a: 1}            |
     an injected part     | {a: 1}      | {m: {x: 1, y: 2}} | {f:m: {f:x: {}}}  | {f:m: {f:y: {}}} | {a: 1, m: {y: 2}} | spec.m[them]
     a map is emptied     | {m: {}}     | {m: {x: 1}}      | {f:m: {f:x: {}}}   | {f:c: {}}        | {m: {}}           |
     a map that was empty | {m: {x: 1}} | {m: {z: 2}}      | {f:m: {}}          | {f:c: {}}        | {m: {x: 1, z: 2}} | spec.m.z[]
          a whole list          | {l: [b]}    | {l: [a]}         | {f:l: {}}          | {f:c: {}}        | {l: [b]}          |
     a key changed by hand | {l: [{k: a}]} | {l: [{k: b}]} | {f:c: {}} | {f:l: {'k:{"k":"b"}': {.: {}}}} | {l: [{k: b}, {k: a}]} | spec.l[k=b][them]
     an element is dropped | {l: [{k: b}]} | {l: [{k: a}]} | {f:l: {'k:{"k":"a"}': {.: {}}}} | {f:c: {}} | {l: [{k: b}]} |
     """)
  void mergesAsTheServerDoes(
      String name,
      String asked,
      String held,
      String ours,
      String theirs,
      String result,
      String leftovers) {
    KubeObject live =
        managed(
            managed(thing(held), "us", "Apply", "{f:spec: " + ours + "}"),
            "them",
            "Update",
            "{f:spec: " + theirs + "}");

    LocalApply apply = new LocalApply(thing(asked), live, "us", TYPE);

    assertThat(apply.without(List.of()).get("spec")).isEqualTo(thing(result).get("spec"));
    assertThat(
            apply.leftovers().stream()
                .map(left -> left.value().path() + "" + left.value().others())
                .filter(text -> text.startsWith("spec"))
                .collect(joining()))
        .isEqualTo(leftovers == null ? "" : leftovers);
  }

  private static KubeObject thing(String spec) {
    return object("v1", "Thing", "spec: " + spec);
  }
}
