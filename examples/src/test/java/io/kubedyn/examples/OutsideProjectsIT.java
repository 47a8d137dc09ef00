package io.kubedyn.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Builds and runs the manual's whole programs, each in a Maven project with one dependency. */
@ExtendWith(ControlPlaneExtension.class)
@EnabledIfSystemProperty(
    named = "kubedyn.installed",
    matches = "true",
    disabledReason = "needs `mvn install`; .ci/run does that")
@Timeout(300)
class OutsideProjectsIT {
  private static final String POM =
      """
      <project xmlns="http://maven.apache.org/POM/4.0.0">
        <modelVersion>4.0.0</modelVersion>
        <groupId>com.example</groupId>
        <artifactId>outside</artifactId>
        <version>1</version>
        <dependencies>
          <dependency><groupId>io.kubedyn</groupId><artifactId>%s</artifactId><version>%s</version></dependency>
        </dependencies>
      </project>
      """;

  @TempDir Path project;

  @Test
  void theReadmesFirstExampleDeploys(ControlPlane plane) throws Exception {
    Files.writeString(
        Files.createDirectory(project.resolve("deploy")).resolve("shop.yaml"),
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}
        ---
        {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        """);

    assertThat(runFirstProgram("README.md", "apply", plane))
        .contains("ConfigMap shop/settings created");
    assertThat(plane.kubectl("get", "cm", "-n", "shop")).contains("settings", "storefront");
  }

  @Test
  void discoveryServesAlone(ControlPlane plane) throws Exception {
    assertThat(runFirstProgram("docs/installing.md", "discovery", plane)).contains("deployments");
    assertThat(classPath()).doesNotContain("kubedyn-wait", "kubedyn-apply");
  }

  @Test
  void waitServesAlone(ControlPlane plane) throws Exception {
    assertThat(runFirstProgram("docs/installing.md", "wait", plane)).contains("Namespace default");
    assertThat(classPath()).doesNotContain("kubedyn-discovery", "kubedyn-apply");
  }

  /** The page's first program that imports from the module. */
  private String runFirstProgram(String page, String module, ControlPlane plane)
      throws IOException, InterruptedException {
    String program =
        Manual.javaIn(Manual.ROOT.resolve(page)).stream()
            .filter(code -> code.contains("import io.kubedyn." + module))
            .findFirst()
            .orElseThrow();
    Files.writeString(project.resolve("Program.java"), program);
    Files.writeString(
        project.resolve("pom.xml"),
        POM.formatted("kubedyn-" + module, System.getProperty("kubedyn.version")));
    run(
        plane,
        Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
        "-B",
        "-q",
        "-Dmaven.repo.local=" + System.getProperty("localRepository"),
        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
        "-Dmdep.outputFile=classpath");
    checkOurJars();
    return run(
        plane,
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-cp",
        classPath(),
        "Program.java");
  }

  private void checkOurJars() throws IOException {
    List<String> ours =
        Stream.of(classPath().split(File.pathSeparator, -1))
            .filter(jar -> Path.of(jar).getFileName().toString().startsWith("kubedyn-"))
            .toList();
    assertThat(ours).isNotEmpty().noneMatch(jar -> jar.contains("testkit"));
    for (String jar : ours) {
      assertThat(ModuleFinder.of(Path.of(jar)).findAll())
          .singleElement()
          .matches(module -> module.descriptor().name().startsWith("io.kubedyn."));
      assertThat(Path.of(jar.replaceFirst("\\.jar$", "-sources.jar"))).exists();
      assertThat(Path.of(jar.replaceFirst("\\.jar$", "-javadoc.jar"))).exists();
    }
  }

  private String classPath() throws IOException {
    return Files.readString(project.resolve("classpath"));
  }

  private String run(ControlPlane plane, String... command)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(project.toFile()).redirectErrorStream(true);
    builder.environment().put("KUBECONFIG", plane.kubeconfig().toString());
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
