package io.kubedyn.testkit;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.annotation.Nullable;

/** What system properties and, below them, environment variables choose. */
record Settings(Map<String, String> properties, Map<String, String> environment) {
  static final String DEFAULT_VERSION = "1.34.3";
  private static final String PREFIX = "kubedyn.testkit.";

  static Settings ofThisJvm() {
    Map<String, String> properties = new HashMap<>();
    System.getProperties()
        .forEach((name, value) -> properties.put(name.toString(), value.toString()));
    return new Settings(properties, System.getenv());
  }

  /** The version without its {@code v}. It becomes part of paths and URLs, hence the check. */
  static String checkedVersion(String version) {
    if (!version.matches("v?\\d+\\.\\d+\\.\\d+")) {
      throw new IllegalArgumentException(
          "A Kubernetes version looks like " + DEFAULT_VERSION + ", not \"" + version + "\"");
    }
    return version.replace("v", "");
  }

  Settings with(String name, String value) {
    Map<String, String> changed = new HashMap<>(properties);
    changed.put(PREFIX + name, value);
    return new Settings(changed, environment);
  }

  Optional<String> version() {
    return setting("version").map(Settings::checkedVersion);
  }

  Optional<Path> binaries() {
    return setting("binaries").map(Path::of);
  }

  Path cache() {
    return setting("cache")
        .map(Path::of)
        .or(
            () ->
                given(environment.get("XDG_CACHE_HOME"))
                    .map(root -> Path.of(root, "kubedyn", "testkit")))
        .orElseGet(() -> Path.of(property("user.home"), ".cache", "kubedyn", "testkit"));
  }

  String property(String name) {
    return properties.getOrDefault(name, "");
  }

  /** A list of what may pass, so that no kubeconfig, proxy or etcd variable reaches a child. */
  Map<String, String> childEnvironment(Path home) {
    Map<String, String> passed = new HashMap<>(environment);
    passed.keySet().retainAll(Set.of("PATH", "TMPDIR", "GOGC"));
    passed.put("HOME", home.toString());
    return passed;
  }

  private Optional<String> setting(String name) {
    return given(properties.get(PREFIX + name))
        .or(() -> given(environment.get("KUBEDYN_TESTKIT_" + name.toUpperCase(Locale.ROOT))));
  }

  private static Optional<String> given(@Nullable String value) {
    return Optional.ofNullable(value).filter(text -> !text.isBlank());
  }

  /** Says nothing of the environment, which may hold credentials. */
  @Override
  public String toString() {
    return "Settings";
  }
}
