package io.kubedyn.kcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.InvalidInputException;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspacePathTest {
  @ParameterizedTest
  @CsvSource({
    "'', /clusters/root:a",
    "/, /clusters/root:a",
    "/clusters/, /clusters/root:a",
    "/clusters/root, /clusters/root:a",
    "/clusters/root:x:y/, /clusters/root:a",
    "/clusters/clusters, /clusters/root:a",
    "/clusters/*, /clusters/root:a",
    "/gateway/, /gateway/clusters/root:a",
    "/gateway/clusters/root:x, /gateway/clusters/root:a",
    "/myclusters/x, /myclusters/x/clusters/root:a"
  })
  void replacesTheWorkspaceOfAnAddressAndKeepsItsPrefix(String given, String expected) {
    assertThat(new WorkspacePath("root:a").on(URI.create("https://127.0.0.1" + given)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "root, root:dev",
    "root:a, root:dev:a",
    "root:root, root:dev:root",
    "rooted:a, rooted:a",
    "x:root, x:root"
  })
  void theBaseReplacesOnlyAWholeFirstRoot(String given, String expected) {
    assertThat(new WorkspacePath(given).under(new WorkspacePath("root:dev"))).hasToString(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ":",
        "root:",
        ":a",
        "root::a",
        "root/a",
        "..",
        "root:A",
        "root:a b",
        "root:-a",
        "*",
        "root:a%2f",
        "root\n"
      })
  void refusesWhatIsNoPath(String path) {
    assertThatThrownBy(() -> new WorkspacePath(path))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("\"" + path + "\" is not a workspace path");
  }

  @Test
  void aNameHasAtMost63Characters() {
    assertThat(WorkspacePath.ROOT.child("a".repeat(63)).name()).hasSize(63);
    assertThatThrownBy(() -> WorkspacePath.ROOT.child("a".repeat(64)))
        .hasMessageContaining("1 to 63");
  }
}
