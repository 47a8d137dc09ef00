package io.kubedyn.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Helm, as a reference. It is installed from conda-forge at its first use, unless a property names
 * the program.
 */
public final class Helm {
  /** What a command printed, and whether it succeeded. */
  public record Result(boolean succeeded, String output) {}

  private final Path program;

  private Helm(Path program) {
    this.program = program;
  }

  public static Helm version3() {
    return locate("3.19.0");
  }

  public static Helm version4() {
    return locate("4.2.0");
  }

  public Path program() {
    return program;
  }

  /** A command for one cluster, which reads none of the user's own settings. */
  public ProcessBuilder command(Path kubeconfig, List<String> arguments) {
    List<String> command =
        new ArrayList<>(List.of(program.toString(), "--kubeconfig=" + kubeconfig));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    builder.environment().put("HOME", kubeconfig.resolveSibling("helm-home").toString());
    return builder;
  }

  public Result run(Path kubeconfig, String... arguments) {
    return run(command(kubeconfig, List.of(arguments)));
  }

  private static synchronized Helm locate(String version) {
    String property = "kubedyn.helm" + version.charAt(0);
    if (System.getProperty(property) != null) {
      return new Helm(Path.of(System.getProperty(property)));
    }
    Path prefix = Path.of(System.getProperty("user.home"), ".cache", "kubedyn", "helm", version);
    try (FileChannel turn =
        FileChannel.open(
            Files.createDirectories(prefix.resolveSibling("locks")).resolve(version),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      turn.lock();
      if (!Files.isExecutable(prefix.resolve("bin/helm"))) {
        Conda conda =
            Conda.find(System.getenv())
                .orElseThrow(() -> new IOException("no conda tool was found"));
        Result install =
            run(new ProcessBuilder(conda.create(prefix, "kubernetes-helm=" + version)));
        if (!install.succeeded()) {
          throw new IOException(install.output());
        }
      }
      return new Helm(prefix.resolve("bin/helm"));
    } catch (IOException | UncheckedIOException e) {
      throw new IllegalStateException(
          "Cannot install Helm "
              + version
              + "; put micromamba, mamba or conda on PATH, or name the program with -D"
              + property,
          e);
    }
  }

  private static Result run(ProcessBuilder command) {
    try {
      Process process = command.redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Result(process.onExit().join().exitValue() == 0, output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
