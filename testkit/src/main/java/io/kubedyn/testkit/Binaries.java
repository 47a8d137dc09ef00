package io.kubedyn.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder that holds etcd, kube-apiserver, kube-controller-manager and kubectl. */
public final class Binaries {
  static final List<String> KUBERNETES =
      List.of("kube-apiserver", "kube-controller-manager", "kubectl");

  /** Needed only for nodes, so a folder may lack it. */
  static final String SCHEDULER = "kube-scheduler";

  private final Path folder;

  private Binaries(Path folder) {
    this.folder = folder;
  }

  /**
   * Finds the binaries for the default options of {@link ControlPlane.Builder}, and downloads them
   * if they are not in the cache. Starts no server.
   *
   * <pre>{@code
   * Path kubectl = Binaries.locate().kubectl();
   * }</pre>
   *
   * @return the binaries
   * @throws ControlPlaneException if they cannot be found or installed; the message says what to
   *     install
   */
  public static Binaries locate() {
    return ControlPlane.builder().locateBinaries();
  }

  static Binaries in(Path folder) {
    List<String> missing = missingFrom(folder);
    if (!missing.isEmpty()) {
      throw new ControlPlaneException(
          "The folder " + folder + " lacks these executables: " + String.join(", ", missing));
    }
    return new Binaries(folder.toAbsolutePath());
  }

  static List<String> missingFrom(Path folder) {
    return Stream.concat(Stream.of("etcd"), KUBERNETES.stream())
        .filter(name -> !isProgram(folder.resolve(name)))
        .toList();
  }

  void requireScheduler() {
    if (!isProgram(folder.resolve(SCHEDULER))) {
      throw new ControlPlaneException(
          "Nodes need "
              + SCHEDULER
              + ", which "
              + folder
              + " lacks; add it, or delete that folder if it is in the kit's cache");
    }
  }

  static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  /** The folder itself. */
  Path folder() {
    return folder;
  }

  /** The kubectl executable. */
  public Path kubectl() {
    return folder.resolve("kubectl");
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
