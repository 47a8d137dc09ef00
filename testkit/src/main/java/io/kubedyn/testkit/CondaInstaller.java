package io.kubedyn.testkit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Installs conda-forge's builds, whatever channels the user has configured. */
final class CondaInstaller implements Installer {
  private static final Duration LIMIT = Duration.ofMinutes(20);

  private final Path tool;
  private final Map<String, String> environment;

  private CondaInstaller(Path tool, Settings settings) {
    this.tool = tool;
    // Unlike the servers, an installer needs the user's proxies, mirrors and certificates.
    this.environment = new HashMap<>(settings.environment());
    environment.remove("KUBECONFIG");
  }

  static Optional<Installer> find(Settings settings) {
    return Stream.of("micromamba", "mamba", "conda")
        .flatMap(name -> settings.onPath(name).stream())
        .findFirst()
        .map(tool -> new CondaInstaller(tool, settings));
  }

  @Override
  public void install(String version, Path prefix, Consumer<String> progress) {
    progress.accept(
        "Installing Kubernetes " + version + " and etcd from conda-forge into " + prefix);
    List<String> command = new ArrayList<>(List.of(tool.toString(), "create", "--yes", "--quiet"));
    command.addAll(
        List.of("--prefix", prefix.toString(), "--override-channels", "--channel", "conda-forge"));
    command.addAll(List.of("kubernetes-server=" + version, "kubernetes-client=" + version, "etcd"));
    try (Child child = Child.start(command, environment, prefix.resolveSibling(version + ".log"))) {
      child.awaitSuccess(LIMIT);
    }
  }
}
