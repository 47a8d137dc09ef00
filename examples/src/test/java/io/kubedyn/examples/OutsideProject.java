package io.kubedyn.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.testkit.internal.Helm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Maven project outside the checkout, on the installed jars, that can reach only the test's
 * cluster.
 */
record OutsideProject(Path folder, Path kubeconfig) {
  /** Maven 3.8 does not guard its local repository against two builds that download one file. */
  private static final Lock MAVEN = new ReentrantLock(true);

  private static final Pattern SAVED_FILE =
      Pattern.compile("(?s)`([\\w/.-]+)`:\n\n```\\w+\n(.*?)```");

  /** Writes the POM, with these elements before its dependencies. */
  void pom(String elements, String... dependencies) throws IOException {
    write(
        "pom.xml",
        """
        <project xmlns="http://maven.apache.org/POM/4.0.0">
          <modelVersion>4.0.0</modelVersion>
          <groupId>com.example</groupId>
          <artifactId>outside</artifactId>
          <version>1</version>
          <properties><maven.compiler.release>17</maven.compiler.release></properties>
          %s
          <dependencies>%s</dependencies>
        </project>
        """
            .formatted(elements, String.join("", dependencies)));
  }

  static String kubedyn(String module) {
    return dependency("io.kubedyn:kubedyn-" + module + ":" + System.getProperty("kubedyn.version"));
  }

  /** From {@code group:artifact}, with or without a version. */
  static String dependency(String coordinates) {
    String[] parts = coordinates.split(":", -1);
    return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId>%s</dependency>"
        .formatted(
            parts[0], parts[1], parts.length > 2 ? "<version>" + parts[2] + "</version>" : "");
  }

  void write(String file, String content) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), content);
  }

  /** Writes each file that a guide tells its reader to save. */
  void writeFilesOf(Path guide) throws IOException {
    for (MatchResult file : SAVED_FILE.matcher(Files.readString(guide)).results().toList()) {
      write(file.group(1), file.group(2));
    }
  }

  /** Runs Maven with these arguments, and returns the project's dependencies. */
  List<Path> build(String... arguments) throws IOException, InterruptedException {
    MAVEN.lockInterruptibly();
    try {
      run(
          Stream.concat(
              Stream.of(
                  Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                  "-B",
                  "-q",
                  "-Dmaven.repo.local=" + System.getProperty("localRepository"),
                  "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                  "-Dmdep.outputFile=classpath"),
              Stream.of(arguments)));
    } finally {
      MAVEN.unlock();
    }
    return Stream.of(classPath().split(File.pathSeparator, -1)).map(Path::of).toList();
  }

  String classPath() throws IOException {
    return Files.readString(folder.resolve("classpath"));
  }

  /** Returns the program's output, and fails unless it succeeds. */
  String java(String... arguments) throws IOException, InterruptedException {
    return run(
        Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1"),
            Stream.of(arguments)));
  }

  private String run(Stream<String> command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command.toList()).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().put("KUBECONFIG", kubeconfig.toString());
    builder
        .environment()
        .merge(
            "PATH",
            Helm.version4().program().getParent().toString(),
            (path, helm) -> helm + File.pathSeparator + path);
    builder
        .environment()
        .merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC", String::concat);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
