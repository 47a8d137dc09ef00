package io.kubedyn.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import io.kubedyn.Fixtures;
import javax.annotation.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrdSchemasTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {properties: {a: {}, b: {}}}                 | {properties: {a: {}}}                        | {a: 1, b: 2}   | [spec.b]
      {properties: {a: {}, b: {}}}                 | {properties: {a: {}}}                        | {a: 1}         | []
      {properties: {b: {default: 2}}}              | {type: object}                               | {b: 2}         | []
      {properties: {b: {default: 2}}}              | {type: object}                               | {b: 3}         | [spec.b]
      {items: {properties: {a: {}}}}               | {items: {type: object}}                      | [{}, {a: 1}]   | [spec[1].a]
      {x-kubernetes-preserve-unknown-fields: true} | {properties: {a: {type: object}}}            | {a: {b: 1}}    | [spec.a.b]
      {additionalProperties: {type: string}}       | {properties: {a: {}}}                        | {a: x, b: z}   | [spec.b]
      {properties: {a: {}}}                        | {type: string}                               | {a: 1}         | [spec.a]
      {properties: {a: {properties: {b: {}}}}}     | {x-kubernetes-preserve-unknown-fields: true} | {a: {b: 1}}    |
      {properties: {a: {}}}                        | {properties: {a: {description: new}, b: {}}} | {a: 1}         |
      """)
  void findsWhatASchemaErases(String before, String after, String spec, @Nullable String erased) {
    assertThat(CrdSchemas.mayErase(ofSpec(before), ofSpec(after))).isEqualTo(erased != null);
    assertThat(
            CrdSchemas.erased(
                Fixtures.object("example.com/v1", "Widget", "spec: " + spec),
                ofSpec(before),
                ofSpec(after)))
        .hasToString(erased == null ? "[]" : erased);
  }

  private static JsonElement ofSpec(String schema) {
    return Fixtures.object("v1", "Holder", "root: {properties: {spec: " + schema + "}}")
        .get("root")
        .orElseThrow();
  }
}
