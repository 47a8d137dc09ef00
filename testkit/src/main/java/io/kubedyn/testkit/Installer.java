package io.kubedyn.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A way to get the binaries. */
interface Installer {
  /** Puts the binaries into {@code prefix/bin}. The prefix does not exist yet. */
  void install(String version, Path prefix, Consumer<String> progress) throws IOException;

  /** The first way that this machine offers. */
  static Installer choose(Settings settings) {
    return CondaInstaller.find(settings)
        .or(() -> ReleaseInstaller.find(settings))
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
