package io.kubedyn.examples.cli;

import static io.kubedyn.examples.cli.Run.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ControlPlaneExtension.class)
class VerbsIT {
  private static final String REFUSED =
      "---\napiVersion: v1\nkind: ServiceAccount\nmetadata: {name: bad}\nbogus: 1\n";

  private final ControlPlane plane;
  private final String namespace;

  VerbsIT(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
  }

  @Test
  void resolvePrintsFourColumns() {
    assertThat(Run.kubedyn(onCluster("resolve", "deploy")))
        .isEqualTo(new Run(0, "apps/v1\tdeployments\tDeployment\tNamespaced\n", ""));
    assertThat(Run.kubedyn(onCluster("resolve", "ns")).out())
        .isEqualTo("v1\tnamespaces\tNamespace\tCluster\n");
  }

  @Test
  void resolveFailsOnAnUnknownName() {
    Run run = Run.kubedyn(onCluster("resolve", "deploymnts"));

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("deploymnts");
  }

  @Test
  void applyReportsWhatItDidInTheNamespaceGiven() {
    assertThat(apply(configMap("a", "1")))
        .isEqualTo(new Run(0, "ConfigMap " + namespace + "/a created\n1 created\n", ""));
    assertThat(actions(apply(configMap("a", "1"), "-o", "json"))).containsExactly("unchanged");
  }

  @Test
  void aConflictFailsUnlessForced() {
    apply(configMap("a", "1"), "--field-manager", "first");

    Run refused = apply(configMap("a", "2"), "-o", "json");

    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.err()).contains("first", "data.key");
    assertThat(actions(refused)).containsExactly("failed");
    assertThat(actions(apply(configMap("a", "2"), "-o", "json", "--force-conflicts")))
        .containsExactly("configured");
  }

  @Test
  void goesOnAfterAFailureOnlyWhenAsked() {
    String bundle = REFUSED + configMap("a", "1");

    assertThat(apply(bundle).out()).endsWith("1 failed, 1 not attempted\n");

    Run run = apply(bundle, "--continue-on-error", "-o", "json");
    assertThat(actions(run)).containsExactly("failed", "created");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void serverWarningsGoToStderr() {
    Run run =
        apply(
            "{apiVersion: v1, kind: PodTemplate, metadata: {name: old}, template: {spec: {nodeSelector: {beta.kubernetes.io/os: linux}, containers: [{name: a, image: a}]}}}");

    assertThat(run.err()).startsWith("warning: ").contains("deprecated").hasLineCount(1);
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void aTerminalShowsProgressOnOneLineAndErasesIt() {
    Run run = Run.inProcess(configMap("a", "1"), true, onCluster("apply", "-f", "-"));

    assertThat(run.err()).contains("[1/1]").doesNotContain("\n").endsWith("\r\033[K");
    assertThat(run.out()).doesNotContain("\033");
  }

  private Run apply(String manifest, String... options) {
    return Run.withInput(
        manifest,
        onCluster(
            Stream.concat(Stream.of("apply", "-f", "-"), Stream.of(options))
                .toArray(String[]::new)));
  }

  private String[] onCluster(String... args) {
    return Stream.concat(
            Stream.of(args),
            Stream.of("--kubeconfig", plane.kubeconfig().toString(), "-n", namespace))
        .toArray(String[]::new);
  }

  private static List<String> actions(Run run) {
    JsonArray changes =
        JsonParser.parseString(run.out()).getAsJsonObject().getAsJsonArray("changes");
    return changes.asList().stream()
        .map(change -> change.getAsJsonObject().get("action").getAsString())
        .toList();
  }
}
