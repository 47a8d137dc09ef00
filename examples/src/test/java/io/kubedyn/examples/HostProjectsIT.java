package io.kubedyn.examples;

import static io.kubedyn.examples.OutsideProject.dependency;
import static io.kubedyn.examples.OutsideProject.kubedyn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.kubedyn.Kube;
import io.kubedyn.examples.hosts.Scenario;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs {@link Scenario} inside the programs that people have, with one added dependency. */
@ExtendWith(ControlPlaneExtension.class)
@EnabledIfSystemProperty(
    named = "kubedyn.installed",
    matches = "true",
    disabledReason = "needs `mvn install`; .ci/run does that")
@Timeout(900)
@Execution(ExecutionMode.CONCURRENT)
class HostProjectsIT {
  private static final Path MANUAL = Manual.ROOT.resolve("docs/embedding.md");
  private static final String COMPILE =
      "org.apache.maven.plugins:maven-compiler-plugin:3.14.1:compile";
  private static final String CONNECT = "io.kubedyn.Kube.connect()";

  private OutsideProject project;

  @BeforeEach
  void writeTheScenario(ControlPlane plane, @TempDir Path folder) throws IOException {
    project = new OutsideProject(folder, folder.resolve("kubeconfig"));
    try (Kube kube =
        Kube.builder().kubeconfig(plane.kubeconfig()).namespace(plane.newNamespace()).connect()) {
      kube.connection().exportKubeconfig(project.kubeconfig());
    }
    project.write(
        "src/main/java/Scenario.java",
        Files.readString(
            Path.of("src/test/java", Scenario.class.getName().replace('.', '/') + ".java")));
    project.write(
        "src/main/resources/deploy/a.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: first}, data: {k: \"1\"}}");
    project.write(
        "src/main/resources/deploy/more/b c.json",
        "{\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"metadata\": {\"name\": \"second\"}}");
    project.write("src/main/resources/deployment.yaml", "not in the folder");
  }

  static Stream<String> bootVersions() {
    return versions("boot", "3.3.13,4.2.0");
  }

  @ParameterizedTest
  @MethodSource("bootVersions")
  void inASpringBootFatJarWithTheManualsBean(String version) throws Exception {
    project.pom(
        """
        <parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId>
          <version>%s</version><relativePath/></parent>
        <build><plugins><plugin>
          <groupId>org.springframework.boot</groupId><artifactId>spring-boot-maven-plugin</artifactId>
        </plugin></plugins></build>
        """
            .formatted(version),
        dependency("org.springframework.boot:spring-boot-starter"),
        kubedyn("release"),
        kubedyn("operator"));
    project.write(
        "src/main/java/KubeConfiguration.java", "package host;\n" + Manual.javaIn(MANUAL).get(0));
    project.write(
        "src/main/java/Main.java",
        """
        package host;
        import io.kubedyn.Kube;
        import io.kubedyn.core.*;
        import io.kubedyn.operator.Operator;
        import java.util.List;
        @org.springframework.boot.autoconfigure.SpringBootApplication
        public class Main {
          @org.springframework.context.annotation.Bean
          Operator operator(Kube kube) {
            return Operator.on(kube.cluster()).leaderElection(kube.connection().defaultNamespace(), "leader")
                .reconciling(GroupVersionKind.of("v1", "ServiceAccount"),
                    owner -> List.of(io.kubedyn.reconcile.Component.of(KubeObject.of("v1", "ConfigMap", owner.name())))).start();
          }

          public static void main(String[] args) throws Exception {
            Operator operator;
            try (var spring = org.springframework.boot.SpringApplication.run(Main.class)) {
              operator = spring.getBean(Operator.class);
              Kube kube = spring.getBean(Kube.class);
              io.kubedyn.release.Releases.on(kube.cluster()).named("shop").deploy(List.of(KubeObject.of("v1", "ServiceAccount", "robot")));
              kube.resources("cm").named("robot").await(io.kubedyn.wait.Conditions.exists(), java.time.Duration.ofMinutes(1));
              %s.run(kube);
            }
            operator.awaitTermination();
            try (Kube kube = Kube.connect()) {
              System.out.println("leader: [" + kube.resources("leases").named("leader").get().orElseThrow().string("spec.holderIdentity").orElse("") + "]");
            }
          }
        }
        """
            .formatted(Scenario.class.getName()));

    project.build("package", "-Dmaven.test.skip");

    String output = project.java("-jar", "target/outside-1.jar");
    assertAllStepsRan(output);
    assertThat(output).as("Spring has closed the operator").contains("leader: []");
  }

  static Stream<String> quarkusVersions() {
    return versions("quarkus", "3.33.2");
  }

  @ParameterizedTest
  @MethodSource("quarkusVersions")
  void inAQuarkusApplication(String version) throws Exception {
    project.pom(
        """
        <dependencyManagement><dependencies><dependency><groupId>io.quarkus</groupId><artifactId>quarkus-bom</artifactId>
          <version>%1$s</version><type>pom</type><scope>import</scope></dependency></dependencies></dependencyManagement>
        <build><plugins>
          <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
          <plugin><groupId>io.quarkus</groupId><artifactId>quarkus-maven-plugin</artifactId><version>%1$s</version>
            <executions><execution><goals><goal>build</goal></goals></execution></executions></plugin>
        </plugins></build>
        """
            .formatted(version),
        dependency("io.quarkus:quarkus-arc"),
        kubedyn("apply"));
    project.write(
        "src/main/java/Main.java",
        """
        package host;
        @io.quarkus.runtime.annotations.QuarkusMain
        public class Main implements io.quarkus.runtime.QuarkusApplication {
          public int run(String... args) throws Exception {
            try (var kube = %s) { %s.run(kube); }
            return 0;
          }
        }
        """
            .formatted(CONNECT, Scenario.class.getName()));

    project.build("package", "-Dmaven.test.skip", "-Dquarkus.analytics.disabled=true");

    assertAllStepsRan(project.java("-jar", "target/quarkus-app/quarkus-run.jar"));
  }

  static Stream<Arguments> clientVersions() {
    return versions("clients", "19.0.0,24.0.0")
        .flatMap(version -> Stream.of(arguments(version, true), arguments(version, false)));
  }

  @ParameterizedTest(name = "{0}, declared first: {1}")
  @MethodSource("clientVersions")
  void besideAnOlderOfficialClientThatItBorrows(String version, boolean first) throws Exception {
    String client = dependency("io.kubernetes:client-java:" + version);
    project.pom("", first ? client + kubedyn("apply") : kubedyn("apply") + client);
    writeMain(
        """
        io.kubedyn.Kube.builder().namespace(io.kubedyn.Kube.connect().connection().defaultNamespace())
            .connection(c -> { try { return c.apiClient(io.kubernetes.client.util.Config.fromConfig("kubeconfig")); }
                catch (java.io.IOException e) { throw new java.io.UncheckedIOException(e); } }).connect()
        """);

    assertThat(project.build(COMPILE))
        .map(jar -> jar.getFileName().toString())
        .contains("client-java-api-" + version + ".jar");

    assertAllStepsRan(runMain());
  }

  @Test
  void theManualsExclusionsHalveTheWeight() throws Exception {
    project.pom("", kubedyn("apply"));
    long whole = size(project.build());
    Matcher exclusions =
        Pattern.compile("(?s)<exclusions>.*</exclusions>").matcher(Files.readString(MANUAL));
    assertThat(exclusions.find()).isTrue();
    project.pom(
        "", kubedyn("apply").replace("</dependency>", exclusions.group() + "</dependency>"));
    writeMain(CONNECT);

    assertThat(size(project.build(COMPILE))).isLessThan(whole / 2);

    assertAllStepsRan(runMain());
  }

  @ParameterizedTest
  @CsvSource({
    "com.google.code.gson:gson:2.8.9,    Gson (com.google.code.gson:gson) 2.10.1",
    "org.yaml:snakeyaml:1.33,            SnakeYAML (org.yaml:snakeyaml) 2.0",
    "com.squareup.okhttp3:okhttp:3.14.9, OkHttp (com.squareup.okhttp3:okhttp) 4.11",
    "io.kubernetes:client-java:18.0.1,   the official client (io.kubernetes:client-java) 19"
  })
  void aLibraryBelowTheMinimumIsNamed(String coordinates, String needed) throws Exception {
    project.pom("", dependency(coordinates), kubedyn("apply"));
    project.write(
        "Program.java",
        "class Program { public static void main(String[] args) { try { %s; } catch (io.kubedyn.core.ConfigException e) { System.out.print(e.getMessage()); } } }"
            .formatted(CONNECT));
    project.build();

    assertThat(project.java("-cp", project.classPath(), "Program.java"))
        .startsWith("kubedyn needs " + needed + " or newer");
  }

  private void writeMain(String kube) throws IOException {
    project.write(
        "src/main/java/Main.java",
        """
        package host;
        public class Main {
          public static void main(String[] args) throws Exception {
            try (var kube = %s) { %s.run(kube); }
          }
        }
        """
            .formatted(kube, Scenario.class.getName()));
  }

  private String runMain() throws IOException, InterruptedException {
    return project.java(
        "-cp",
        String.join(
            File.pathSeparator, "target/classes", "src/main/resources", project.classPath()),
        "host.Main");
  }

  private static void assertAllStepsRan(String output) {
    assertThat(output.lines().filter(line -> line.startsWith("step ")))
        .as(output)
        .containsExactly(
            "step apply: 2 created",
            "step diff: true",
            "step prune: 1 unchanged, 1 pruned",
            "step read: {k=1}",
            "step watch: MODIFIED",
            "step wait: Settings[data={k=edited}]",
            "step model: created",
            "step official: 200",
            "step delete: 1 deleted");
  }

  /** {@code -Dkubedyn.hosts.boot=3.4.0,3.5.16} tries other versions. */
  private static Stream<String> versions(String host, String usual) {
    return Stream.of(System.getProperty("kubedyn.hosts." + host, usual).split(",", -1));
  }

  private static long size(List<Path> jars) {
    return jars.stream().mapToLong(jar -> jar.toFile().length()).sum();
  }
}
