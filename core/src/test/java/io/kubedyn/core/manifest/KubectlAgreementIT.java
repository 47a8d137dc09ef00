package io.kubedyn.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonStreamParser;
import io.kubedyn.core.FileVariants;
import io.kubedyn.core.KubeObject;
import io.kubedyn.testkit.Binaries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** kubectl reads files without a server, so these tests start none. */
class KubectlAgreementIT {
  private static final String MANIFEST =
      """
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: greetings
      data:
        japanese: こんにちは
        arabic: "مرحبا"
        folded: naïve
          café 🍰
        script: |
          echo привет
          exit 0
      """;

  @TempDir Path scratch;

  @Test
  void awkwardFilesMeanTheSameToKubectl() throws Exception {
    assertAgreement(Path.of(getClass().getResource("agreed").toURI()));
    assertThat(Manifests.fromClasspath(Samples.AGREED)).hasSize(10);
  }

  @Test
  void kubectlReadsBackWhatIsWritten() throws Exception {
    Random random = new Random(3);
    assertKubectlReadsBack(
        Stream.generate(() -> Samples.awkwardObject(random)).limit(1500).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "inputs/scalars.yaml",
        "manifests/argo-cd.yaml",
        "manifests/ingress-nginx.yaml",
        "manifests/kube-prometheus"
      })
  @EnabledIfSystemProperty(
      named = "kubedyn.shared",
      matches = ".+",
      disabledReason = "needs the folder of real bundles")
  void realBundlesMeanTheSameToKubectl(String bundle) throws Exception {
    assertAgreement(Path.of(System.getProperty("kubedyn.shared"), bundle));
  }

  @Test
  void ordinaryVariantsMeanTheSameToKubectl() throws Exception {
    for (Map.Entry<String, byte[]> variant : FileVariants.of(MANIFEST).entrySet()) {
      Path file = Files.write(scratch.resolve("variant.yaml"), variant.getValue());

      assertThat(Manifests.read(file))
          .as(variant.getKey())
          .hasSize(1)
          .isEqualTo(kubectlReads(file));
    }
  }

  @Test
  void faultyVariantsAreRefusedWithTheirCause() {
    FileVariants.faulty(MANIFEST)
        .forEach(
            (cause, content) ->
                assertThatThrownBy(() -> Samples.read(content))
                    .isInstanceOf(ManifestException.class)
                    .hasMessageContaining(cause));
  }

  private void assertAgreement(Path path) throws Exception {
    List<KubeObject> objects = Manifests.read(path);
    assertSame(objects, kubectlReads(path));
    assertKubectlReadsBack(objects);
  }

  private void assertKubectlReadsBack(List<KubeObject> objects) throws Exception {
    assertSame(
        objects,
        kubectlReads(
            Files.writeString(scratch.resolve("written.yaml"), Manifests.toYaml(objects))));
  }

  private static void assertSame(List<KubeObject> ours, List<KubeObject> kubectls) {
    assertThat(ours).isNotEmpty().hasSameSizeAs(kubectls);
    for (int i = 0; i < ours.size(); i++) {
      KubeObject mine = ours.get(i);
      KubeObject theirs = kubectls.get(i);
      assertThat(mine)
          .as(() -> mine.toJson() + "\nagainst kubectl's\n" + theirs.toJson())
          .isEqualTo(theirs);
    }
  }

  private List<KubeObject> kubectlReads(Path path) throws IOException, InterruptedException {
    Path kubeconfig = Files.writeString(scratch.resolve("kubeconfig"), "");
    Path errors = scratch.resolve("errors");
    Process kubectl =
        new ProcessBuilder(
                Binaries.locate().kubectl().toString(),
                "--kubeconfig=" + kubeconfig,
                "patch",
                "--local",
                "--recursive",
                "--filename=" + path,
                "--type=merge",
                "--patch={}",
                "--output=json")
            .redirectError(errors.toFile())
            .start();
    String output = new String(kubectl.getInputStream().readAllBytes(), UTF_8);
    assertThat(kubectl.waitFor()).as(Files.readString(errors)).isZero();
    List<KubeObject> objects = new ArrayList<>();
    new JsonStreamParser(output)
        .forEachRemaining(json -> objects.add(KubeObject.fromJson(json.getAsJsonObject())));
    return objects;
  }
}
