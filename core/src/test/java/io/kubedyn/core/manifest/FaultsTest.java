package io.kubedyn.core.manifest;

import static io.kubedyn.core.manifest.Samples.HEAD;
import static io.kubedyn.core.manifest.Samples.faultIn;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.kubedyn.core.Origin;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FaultsTest {
  static Stream<Arguments> faults() {
    return Stream.of(
        arguments(HEAD + "data:\n\ta: hunter2", 6, "a tab indents"),
        arguments(HEAD + "data:\n\u00A0 a: hunter2", 6, "no-break space"),
        arguments("a:\u00A0hunter2\nb: c", 1, "no-break space"),
        arguments(HEAD + "a: {{ .Values.hunter2 }}", 5, "unrendered"),
        arguments(HEAD + "a: {{ .hunter2 | quote }}-b", 5, "unrendered"),
        arguments(HEAD + "{{- if .hunter2 }}\na: b", 5, "unrendered"),
        arguments("{{- if .hunter2 }}\n" + HEAD, 1, "unrendered"),
        arguments("{\"a\":\n {{ hunter2 }}}", 2, "unrendered"),
        arguments(HEAD + "a: \"hunter2\nb: c", 5, "quote is never closed"),
        arguments(HEAD + "a: \"\\hunter2\"", 5, "backslash"),
        arguments(HEAD + "a: \"\\UFFFFFFFFhunter2\"", 5, "not valid YAML"),
        arguments(HEAD + "a: hunter2: b", 5, "colon is out of place"),
        arguments(HEAD + "hunter2\nb: c", 5, "lacks its colon"),
        arguments(HEAD + " a: hunter2", 5, "indentation is wrong"),
        arguments(HEAD + "a: [hunter2\nb: c", 5, "never closed"),
        arguments(HEAD + "a: @hunter2", 5, "reserved character"),
        arguments(HEAD + "a: *hunter2", 5, "no anchor"),
        arguments(HEAD + "a: &hunter2 [*hunter2]", 5, "its own anchor"),
        arguments(HEAD + "a: &b 1\n---\nc: *b", 7, "no anchor"),
        arguments(HEAD + "a: !!int hunter2", 5, "!!int"),
        arguments(HEAD + "a: !!binary hunter2!", 5, "!!binary"),
        arguments(HEAD + "a: .inf", 5, "infinity"),
        arguments(HEAD + "a: [.nan]", 5, "NaN"),
        arguments(HEAD + "~: hunter2", 5, "key is empty or null"),
        arguments(HEAD + "[hunter2]: a", 5, "key is a mapping or a list"),
        arguments(HEAD + "<<: hunter2", 5, "merge key"),
        arguments(HEAD + "a: hunter2\u001B", 5, "control character"),
        arguments(HEAD + "<<<<<<< hunter2\na: b", 5, "merge conflict"),
        arguments("```yaml\n" + HEAD, 1, "Markdown"),
        arguments("// hunter2\n{\n\"a\": 1}", 1, "no comments"),
        arguments(HEAD + HEAD, 5, "put --- between"),
        arguments(HEAD + "---\napiVersion: v1\ndata: hunter2", 6, "kind is missing"),
        arguments("kind: Secret", 1, "apiVersion is missing"),
        arguments("kind: [hunter2]", 1, "kind must be a string"),
        arguments("kind: A\napiVersion: v1\nmetadata: hunter2", 1, "metadata must be a mapping"),
        arguments("hunter2", 1, "plain text"),
        arguments("- hunter2", 1, "is a list"),
        arguments("kind: List\nitem: []", 1, "needs a list under items"),
        arguments("kind: List\nitems: [hunter2]", 1, "item 1"),
        arguments("kind: List\nitems:\n- a: hunter2", 3, "kind is missing"),
        arguments(
            "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization",
            1,
            "kubectl kustomize"),
        arguments("{\"a\": 1,\n\"hunter2\": 1 \"b\": 2}", 2, "not valid JSON"),
        arguments("{\"a\":\n[\"hunter2\"", 2, "ends too soon"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultNamesFileLineAndCauseAndQuotesNothing(String text, int line, String cause) {
    ManifestException fault = faultIn(text);

    assertThat(fault)
        .hasMessageStartingWith("app.yaml:" + line + ": ")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
    assertThat(fault.origin()).contains(Origin.of("app.yaml", line));
  }

  @Test
  void bytesThatAreNotUnicodeAreRefusedWithTheirLine() {
    assertThatThrownBy(() -> Samples.read((HEAD + "a: café\n").getBytes(ISO_8859_1)))
        .hasMessageStartingWith("app.yaml:5: not valid UTF-8");
    byte[] whole = ("\uFEFF" + HEAD + "a: b").getBytes(StandardCharsets.UTF_16LE);
    assertThatThrownBy(() -> Samples.read(Arrays.copyOf(whole, whole.length - 1)))
        .hasMessageStartingWith("app.yaml:5: not valid UTF-16LE");
  }

  @Test
  void anEndlessStreamIsRefused() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return '#';
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            Arrays.fill(buffer, offset, offset + length, (byte) '#');
            return length;
          }
        };
    assertThatThrownBy(() -> Manifests.read(endless, "stdin"))
        .hasMessageContaining("limit of 32 MiB");
  }

  @Test
  void nestingIsLimitedInYamlInJsonAndThroughAliases() {
    String deep = "[".repeat(200) + "%s" + "]".repeat(200);
    assertThat(Manifests.parse(HEAD + "a: " + deep.replace("%s", ""))).hasSize(1);
    assertThat(faultIn("[".repeat(100_000))).hasMessageContaining("256 levels");
    assertThat(faultIn("{\"a\":".repeat(100_000))).hasMessageContaining("256 levels");
    assertThat(faultIn("a: &a " + deep.replace("%s", "") + "\nb: " + deep.replace("%s", "*a")))
        .hasMessageContaining("256 levels");
  }

  @Test
  void aliasesAreLimitedByWhatTheyExpandToAndNotByTheirNumber() {
    StringBuilder bomb = new StringBuilder("a0: &a0 x\n");
    for (int i = 1; i < 30; i++) {
      bomb.append("a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ",").repeat(9)));
    }
    assertThat(faultIn(bomb.toString())).hasMessageContaining("aliases expand");
    assertThat(faultIn("a: &a " + "x".repeat(100_000) + "\nb: [" + "*a,".repeat(1000) + "]"))
        .hasMessageContaining("aliases expand");
    assertThat(Manifests.parse(HEAD + "a: &a {b: c}\nd: [" + "*a,".repeat(5000) + "]")).hasSize(1);
  }

  @Test
  void theNumberOfValuesIsLimited() {
    assertThat(faultIn("{\"a\":[" + "[],".repeat(700_000)))
        .hasMessageContaining("more keys and values");
  }

  @Test
  void theLengthOfAValueIsLimited() {
    String huge = "x".repeat(9 << 20);
    assertThat(faultIn(HEAD + "a: " + huge)).hasMessageContainingAll(":5:", "limit of 8 MiB");
    assertThat(faultIn("{\"a\": \"" + huge)).hasMessageContaining("limit of 8 MiB");
  }
}
