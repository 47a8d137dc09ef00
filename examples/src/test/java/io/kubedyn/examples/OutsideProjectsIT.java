package io.kubedyn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.PodRunner;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Builds and runs the manual's whole programs, each in a Maven project with one dependency. */
@ExtendWith(ControlPlaneExtension.class)
@EnabledIfSystemProperty(
    named = "kubedyn.installed",
    matches = "true",
    disabledReason = "needs `mvn install`; .ci/run does that")
@Timeout(300)
@Execution(ExecutionMode.CONCURRENT)
class OutsideProjectsIT {
  @TempDir Path project;

  @Test
  void theReadmesExamplesRunEachWithOneDependency(ControlPlane plane) throws Exception {
    List<String> examples = Manual.javaIn(Manual.ROOT.resolve("README.md"));
    String guide = Files.readString(Manual.ROOT.resolve("docs/first-operator.md"));
    plane.kubectlWithInput(guide.split("```yaml\n", 2)[1].split("```", 2)[0], "create", "-f", "-");
    OutsideProject outside = new OutsideProject(project, plane.kubeconfig());
    outside.write(
        "deploy/settings.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}");

    assertThat(run(outside, "release", examples.get(1)))
        .contains("ConfigMap default/settings created");
    plane.kubectl("create", "deployment", "web", "--image=web");
    try (PodRunner pods = plane.runPods("default")) {
      run(outside, "apply", examples.get(0));
    }
    assertThat(plane.kubectl("get", "deployment", "web")).contains("3/3");
    assertThat(
            run(
                outside,
                "operator",
                examples
                    .get(2)
                    .replace(
                        "operator.awaitTermination();",
                        """
      kube.resource(KubeObject.of("example.com/v1", "Site", "page")).create();
      System.out.println(kube.resources("cm").named("page").await(Conditions.exists(), Duration.ofMinutes(1)));
      """)))
        .contains("ConfigMap default/page");
  }

  /** With the module's version from the BOM. */
  private static String run(OutsideProject outside, String module, String statements)
      throws IOException, InterruptedException {
    outside.pom(
        "<dependencyManagement><dependencies>"
            + OutsideProject.kubedyn("bom")
                .replace("</dependency>", "<type>pom</type><scope>import</scope></dependency>")
            + "</dependencies></dependencyManagement>",
        OutsideProject.dependency("io.kubedyn:kubedyn-" + module));
    outside.write(
        "Program.java",
        Manual.importsOf("core", "wait", "apply", module)
            + """
      import java.nio.file.Path;
      import java.time.Duration;
      import java.util.List;
      class Program { public static void main(String[] args) { try (Kube kube = Kube.connect()) { %s } } }
      """
                .formatted(statements));
    checkOurJars(outside.build());
    return outside.java("-cp", outside.classPath(), "Program.java");
  }

  @Test
  void discoveryServesAlone(ControlPlane plane) throws Exception {
    assertThat(runFirstProgram("docs/embedding.md", "discovery", plane)).contains("deployments");
    assertThat(classPath()).doesNotContain("kubedyn-wait", "kubedyn-apply");
  }

  @Test
  void waitServesAlone(ControlPlane plane) throws Exception {
    assertThat(runFirstProgram("docs/embedding.md", "wait", plane)).contains("Namespace default");
    assertThat(classPath()).doesNotContain("kubedyn-discovery", "kubedyn-apply");
  }

  @Test
  void theOperatorGuideEndsInATestThatPasses(ControlPlane plane) throws Exception {
    OutsideProject outside = new OutsideProject(project, plane.kubeconfig());
    outside.writeFilesOf(Manual.ROOT.resolve("docs/first-operator.md"));

    checkOurJars(outside.build("-DincludeScope=runtime", "test"));

    assertThat(project.resolve("target/surefire-reports/SiteOperatorTest.txt"))
        .content()
        .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
  }

  /** The page's first program that imports from the module. */
  private String runFirstProgram(String page, String module, ControlPlane plane)
      throws IOException, InterruptedException {
    String program =
        Manual.javaIn(Manual.ROOT.resolve(page)).stream()
            .filter(code -> code.contains("import io.kubedyn." + module))
            .findFirst()
            .orElseThrow();
    OutsideProject outside = new OutsideProject(project, plane.kubeconfig());
    outside.write("Program.java", program);
    outside.pom("", OutsideProject.kubedyn(module));
    checkOurJars(outside.build());
    return outside.java("-cp", outside.classPath(), "Program.java");
  }

  private static void checkOurJars(List<Path> jars) {
    List<String> ours =
        jars.stream()
            .filter(jar -> jar.getFileName().toString().startsWith("kubedyn-"))
            .map(Path::toString)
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
}
