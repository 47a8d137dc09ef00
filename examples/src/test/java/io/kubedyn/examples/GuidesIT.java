package io.kubedyn.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows the guides that run on the jar. Each program starts a control plane of its own. */
@Order(1)
@Timeout(300)
@Execution(ExecutionMode.CONCURRENT)
class GuidesIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          getting-started.md | Operate.java | 1 deleted, 4 dependents
          first-release.md | Deploy.java | revision 2 failed: Upgrade failed
          from-helm.md | TakeOver.java | Rollback to 1
          run-a-job.md | RunJob.java | container main ended with Error (exit code 3)
          """)
  void aGuideEndsAsItSays(String page, String program, String result, @TempDir Path folder)
      throws Exception {
    Path guide = Manual.ROOT.resolve("docs").resolve(page);
    OutsideProject outside = new OutsideProject(folder, folder.resolve("no-kubeconfig"));
    outside.writeFilesOf(guide);

    String output =
        outside.java("-cp", Path.of("target/kubedyn.jar").toAbsolutePath().toString(), program);

    assertThat(output).contains(result);
    assertThat(guide).content(UTF_8).contains(result);
  }
}
