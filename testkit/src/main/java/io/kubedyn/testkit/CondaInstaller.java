package io.kubedyn.testkit;

import io.kubedyn.testkit.internal.Conda;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Installs conda-forge's builds. */
final class CondaInstaller implements Installer {
  private static final Duration LIMIT = Duration.ofMinutes(20);

  private final Conda conda;
  private final Map<String, String> environment;

  private CondaInstaller(Conda conda, Settings settings) {
    this.conda = conda;
    // Unlike the servers, an installer needs the user's proxies, mirrors and certificates.
    this.environment = new HashMap<>(settings.environment());
    environment.remove("KUBECONFIG");
  }

  static Optional<Installer> find(Settings settings) {
    return Conda.find(settings.environment()).map(conda -> new CondaInstaller(conda, settings));
  }

  @Override
  public void install(String version, Path prefix, Consumer<String> progress) {
    progress.accept(
        "Installing Kubernetes " + version + " and etcd from conda-forge into " + prefix);
    List<String> command =
        conda.create(
            prefix, "kubernetes-server=" + version, "kubernetes-client=" + version, "etcd");
    try (Child child = Child.start(command, environment, prefix.resolveSibling(version + ".log"))) {
      child.awaitSuccess(LIMIT);
    }
  }
}
