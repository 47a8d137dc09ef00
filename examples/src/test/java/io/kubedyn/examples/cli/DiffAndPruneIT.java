package io.kubedyn.examples.cli;

import static io.kubedyn.examples.cli.Run.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

@ExtendWith(ControlPlaneExtension.class)
@ResourceLock("the shared control plane's kinds")
class DiffAndPruneIT {
  @Test
  void diffExitsAsKubectlsAndForeseesWhatApplyPrunes(ControlPlane plane) {
    String namespace = plane.newNamespace();
    BiFunction<String, String, Run> run =
        (input, words) ->
            Run.onCluster(plane, namespace, input, (words + " -f - --prune set").split(" ", -1));
    assertThat(run.apply(configMap("a", "1") + configMap("b", "1"), "apply").exitCode()).isZero();

    Run diff = run.apply(configMap("a", "2"), "diff");
    assertThat(diff.exitCode()).isEqualTo(1);
    assertThat(diff.out()).contains("-  key: \"1\"\n+  key: \"2\"\n", "-  name: b\n");
    assertThat(run.apply(configMap("a", "2"), "apply --dry-run -o json").out())
        .contains("\"dryRun\":true", "\"action\":\"pruned\"");
    assertThat(run.apply(configMap("a", "2"), "apply").out()).endsWith("1 configured, 1 pruned\n");
    assertThat(run.apply(configMap("a", "2"), "diff")).isEqualTo(new Run(0, "", ""));
    assertThat(run.apply("kind: [", "diff").exitCode()).isEqualTo(2);
  }
}
