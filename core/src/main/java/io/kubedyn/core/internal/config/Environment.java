package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that configuration takes from outside its files.
 *
 * @param renewalLimit how long a plugin or an identity provider may take
 */
record Environment(
    Map<String, String> variables,
    Path home,
    Path serviceAccount,
    InstantSource clock,
    Duration renewalLimit) {

  static Environment system() {
    // Windows ignores the case of a variable's name.
    Map<String, String> variables =
        File.separatorChar == '\\' ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new TreeMap<>();
    variables.putAll(System.getenv());
    String home = variables.getOrDefault("HOME", "");
    return new Environment(
        variables,
        Path.of(home.isEmpty() ? System.getProperty("user.home") : home),
        Path.of("/var/run/secrets/kubernetes.io/serviceaccount"),
        InstantSource.system(),
        Duration.ofMinutes(5));
  }

  /** The value of the first of these variables that has one, or an empty string. */
  String variable(String... names) {
    return Arrays.stream(names)
        .map(name -> variables.getOrDefault(name, ""))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** The entries of a variable that lists paths. */
  List<Path> paths(String name) {
    try {
      return Arrays.stream(variable(name).split(File.pathSeparator, -1))
          .filter(entry -> !entry.isEmpty())
          .map(Path::of)
          .distinct()
          .toList();
    } catch (InvalidPathException e) {
      throw new ConfigException(name + " holds an invalid path: " + e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return "Environment";
  }
}
