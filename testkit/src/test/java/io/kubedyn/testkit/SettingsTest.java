package io.kubedyn.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @Test
  void theBuilderBeatsPropertiesWhichBeatTheEnvironment() {
    Map<String, String> environment = Map.of("KUBEDYN_TESTKIT_VERSION", "1.25.3");
    Settings both = new Settings(Map.of("kubedyn.testkit.version", "v1.29.4"), environment);

    assertThat(new Settings(Map.of("kubedyn.testkit.version", ""), environment).version())
        .contains("1.25.3");
    assertThat(both.version()).contains("1.29.4");
    assertThat(both.with("version", "1.30.0").version()).contains("1.30.0");
  }

  @Test
  void theCacheFollowsTheXdgConvention() {
    Map<String, String> home = Map.of("user.home", "/home/u");

    assertThat(new Settings(home, Map.of()).cache()).hasToString("/home/u/.cache/kubedyn/testkit");
    assertThat(new Settings(home, Map.of("XDG_CACHE_HOME", "/c")).cache())
        .hasToString("/c/kubedyn/testkit");
    assertThat(new Settings(home, Map.of("KUBEDYN_TESTKIT_CACHE", "/mine")).cache())
        .hasToString("/mine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1.34", "latest", "../1.34.3"})
  void aVersionHasThreeNumbers(String version) {
    assertThatThrownBy(() -> ControlPlane.builder().version(version))
        .hasMessageContaining("looks like 1.34.3");
  }

  @Test
  void childrenSeeNeitherTheUsersClusterNorTheirProxies() {
    Settings settings =
        new Settings(
            Map.of(),
            Map.of(
                "PATH",
                "/bin",
                "HOME",
                "/home/u",
                "KUBECONFIG",
                "mine",
                "https_proxy",
                "mine",
                "ETCD_NAME",
                "mine"));

    assertThat(settings.childEnvironment(Path.of("/plane")))
        .isEqualTo(Map.of("PATH", "/bin", "HOME", "/plane"));
  }
}
