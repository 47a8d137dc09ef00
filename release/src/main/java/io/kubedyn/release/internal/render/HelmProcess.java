package io.kubedyn.release.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.secret.SecretMask;
import io.kubedyn.core.internal.text.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the helm executable against one connection. Credentials and values reach it through files in
 * a private folder, which {@link #close} deletes.
 */
final class HelmProcess implements AutoCloseable {
  private final Connection connection;
  private final String program;
  private final Path folder;

  HelmProcess(Connection connection, String program) {
    this.connection = connection;
    this.program = program;
    try {
      this.folder = Files.createTempDirectory("kubedyn-helm");
    } catch (IOException e) {
      throw new ConfigException("cannot make a temporary folder for Helm: " + e, e);
    }
  }

  /** A private place, for Helm to write to. */
  Path path(String name) {
    return folder.resolve(name);
  }

  /** Writes a private file, and returns its path. */
  String file(String name, JsonElement content) {
    try {
      return Files.writeString(folder.resolve(name), Json.write(content)).toString();
    } catch (IOException e) {
      throw new ConfigException("cannot write a temporary file for Helm: " + e, e);
    }
  }

  /**
   * Returns what Helm printed.
   *
   * @param releases the records that it is to see. It neither reads nor writes the real ones, nor
   *     validates against the cluster.
   * @param secrets what to strike from its errors
   */
  String run(List<String> arguments, JsonArray releases, JsonElement secrets) {
    Path kubeconfig = folder.resolve("kubeconfig");
    if (!Files.exists(kubeconfig)) {
      connection.exportKubeconfig(kubeconfig);
    }
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder command =
        new ProcessBuilder(Stream.concat(Stream.of(program), arguments.stream()).toList())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    // These would send it to another cluster, or make it print values.
    command
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("HELM_KUBE") || name.equals("HELM_DEBUG"));
    command
        .environment()
        .putAll(
            Map.of(
                "KUBECONFIG",
                kubeconfig.toString(),
                "KUBECACHEDIR",
                folder.resolve("cache").toString(),
                "HELM_DRIVER",
                "memory",
                "HELM_MEMORY_DRIVER_DATA",
                file("releases.json", releases)));
    Process process;
    try {
      process = command.start();
    } catch (IOException e) {
      throw new ConfigException(
          "cannot run "
              + program
              + ", which renders charts; install Helm 3 or 4 from helm.sh, and put it on the PATH or name it with Releases.helm()",
          e);
    }
    try {
      process.getOutputStream().close();
      Operations operations = connection.operations();
      if (operations.await("render the chart", process.onExit(), operations.deadline()).exitValue()
          != 0) {
        throw new ChartException(
            "Helm cannot render the chart: "
                + Printable.of(
                    masked(
                        new String(Files.readAllBytes(err), UTF_8)
                            .replaceAll("(?m)^level=WARN.*\n", "")
                            .strip(),
                        secrets)));
      }
      return new String(Files.readAllBytes(out), UTF_8);
    } catch (IOException e) {
      throw new KubeException("cannot read what Helm printed: " + e, e);
    } finally {
      process.destroyForcibly();
    }
  }

  @Override
  public void close() {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      Callbacks.log().warn("Cannot delete {}, which holds credentials: {}", folder, e.toString());
    }
  }

  /**
   * A short value is struck only if its key sounds secret, since most are words such as {@code
   * true}.
   */
  private static String masked(String text, JsonElement values) {
    SecretMask all = new SecretMask("[redacted]", 8);
    all.add(values);
    SecretMask likely = new SecretMask("[redacted]", 8);
    addSecretsOf(values, likely);
    // A schema's error has a number as 87,654, and a template prints a large float as 8.7654e+07.
    return likely.applyToShortWords(
        all.apply(
            text.replaceAll("(?i)(imum|multipleOf): got \\S+, want", "$1: got [redacted], want")
                .replaceAll("\\b\\d(\\.\\d{1,17})?e\\+\\d+", "[redacted]")));
  }

  private static void addSecretsOf(JsonElement values, SecretMask mask) {
    if (values instanceof JsonArray list) {
      list.forEach(item -> addSecretsOf(item, mask));
    } else if (values instanceof JsonObject fields) {
      fields
          .asMap()
          .forEach(
              (key, value) -> {
                if (key.matches("(?is).*(pass|pw|secret|token|key|pin|cred).*")
                    && value instanceof JsonPrimitive scalar
                    && !scalar.isBoolean()) {
                  mask.add(value);
                }
                addSecretsOf(value, mask);
              });
    }
  }
}
