package io.kubedyn.core.manifest;

import static io.kubedyn.core.manifest.Samples.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.KubeObject;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsAndListsTest {
  private static List<String> places(List<KubeObject> objects) {
    return objects.stream()
        .map(o -> o.kind() + " " + o.name() + ":" + o.origin().orElseThrow().line())
        .toList();
  }

  @Test
  void markersDirectivesAndEmptyDocumentsArePassedOver() {
    String text =
        "%YAML 1.1\n---\n# none\n--- # note\n" + named("a") + "...\n---\n~\n---\n" + named("b");
    assertThat(places(Manifests.parse(text))).containsExactly("Sample a:5", "Sample b:13");
    assertThat(Manifests.parse("# nothing\n")).isEmpty();
    assertThat(Manifests.parse("")).isEmpty();
  }

  @Test
  void onlyLineBreaksThatEditorsShowCountAsLines() {
    String text = named("a") + "b: \"c\u2028d\u0085e\"\n---\n" + named("b");
    assertThat(places(Manifests.parse(text))).containsExactly("Sample a:1", "Sample b:7");
  }

  @Test
  void jsonAndFlowYamlMayOpenAYamlStream() {
    String json = "{\"apiVersion\": \"v1\", \"kind\": \"A\", \"metadata\": {\"name\": \"a\"}}\n";
    String flow = "{apiVersion: v1, kind: B, metadata: {name: b}}\n";
    assertThat(places(Manifests.parse(json + "---\n" + flow))).containsExactly("A a:1", "B b:3");
    assertThat(places(Manifests.parse(flow + "---\n" + json))).containsExactly("B b:1", "A a:3");
  }

  @Test
  void concatenatedJsonKeepsTheLinesOfObjectsAndItems() {
    String text =
        """
        {"apiVersion": "v1", "kind": "A", "metadata": {"name": "a"}, "braces": "\\"}{"}\uFEFF{
          "items": [
            {"metadata": {"name": "b"}},
            {"metadata": {"name": "c"}}
          ], "apiVersion": "v1", "kind": "PodList"}
        """;
    assertThat(places(Manifests.parse(text))).containsExactly("A a:1", "Pod b:3", "Pod c:4");
  }

  @Test
  void nestedAndTypedListsAreUnpacked() {
    List<KubeObject> objects =
        Manifests.parse(
            """
        apiVersion: v1
        kind: List
        items:
        - {apiVersion: v1, kind: Secret, metadata: {name: a}}
        - apiVersion: apps/v1
          kind: DeploymentList
          items:
          - metadata: {name: b}
        - {apiVersion: v1, kind: PodList, items: null}
        """);
    assertThat(places(objects)).containsExactly("Secret a:4", "Deployment b:8");
    assertThat(objects.get(1).apiVersion()).isEqualTo("apps/v1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kind: AllowList",
        "kind: AllowList\nitems: [a, {b: c}]",
        "kind: Basket\nitems: []"
      })
  void anObjectThatOnlyResemblesAListStaysWhole(String rest) {
    assertThat(Manifests.parse("apiVersion: x/v1\nmetadata: {name: a}\n" + rest))
        .extracting(KubeObject::name)
        .containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true"})
  void joinedWindowsFilesReadTheSame(String encoding, boolean marked) {
    String first = named("é🚀") + "text: |\n  one\n  two\n";
    String second = "---\n" + named("b");
    String mark = marked ? "\uFEFF" : "";
    String joined = (mark + first + mark + second).replace("\n", "\r\n");

    assertThat(Samples.read(joined.getBytes(Charset.forName(encoding))))
        .hasSize(2)
        .isEqualTo(Manifests.parse(first + second));
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-16LE, false",
    "UTF-16BE, false",
    "UTF-32LE, false",
    "UTF-32LE, true",
    "UTF-32BE, false",
    "UTF-32BE, true"
  })
  void otherEncodingsAreRefusedWithTheRemedy(String encoding, boolean marked) {
    for (String text : List.of(named("a"), named("é🚀"), "{\"kind\": \"A\"}")) {
      byte[] content = ((marked ? "\uFEFF" : "") + text).getBytes(Charset.forName(encoding));

      assertThatThrownBy(() -> Samples.read(content))
          .isInstanceOf(ManifestException.class)
          .hasMessageStartingWith("app.yaml:")
          .hasMessageEndingWith("save the file as UTF-8");
    }
  }
}
