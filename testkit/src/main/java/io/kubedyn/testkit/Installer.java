package io.kubedyn.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** A way to get the binaries. */
interface Installer {
  /** Puts the binaries into {@code prefix/bin}. The prefix does not exist yet. */
  void install(String version, Path prefix, Consumer<String> progress) throws IOException;

  /** Goes on to another way if this one fails, as conda does for a version that it lacks. */
  default Installer orElse(Installer other) {
    return (version, prefix, progress) -> {
      try {
        install(version, prefix, progress);
      } catch (ControlPlaneException first) {
        if (Thread.currentThread().isInterrupted()) {
          throw first;
        }
        progress.accept("That failed, so the official release is tried");
        Disk.delete(prefix);
        try {
          other.install(version, prefix, progress);
        } catch (IOException | ControlPlaneException second) {
          throw new ControlPlaneException(
              first.getMessage() + "\nThe official release failed too", second);
        }
      }
    };
  }

  /** The ways that this machine offers, conda first. */
  static Installer choose(Settings settings) {
    Optional<Installer> release = ReleaseInstaller.find(settings);
    return CondaInstaller.find(settings)
        .map(conda -> release.map(conda::orElse).orElse(conda))
        .or(() -> release)
        .orElseThrow(
            () ->
                new ControlPlaneException(
                    "No control plane binaries were found, and there is no way to get them on "
                        + settings.property("os.name")
                        + " "
                        + settings.property("os.arch")
                        + ". Install micromamba, mamba or conda and put it on PATH, or set kubedyn.testkit.binaries"
                        + " to a folder that holds etcd, kube-apiserver, kube-controller-manager and kubectl."));
  }
}
