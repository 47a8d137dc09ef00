package io.kubedyn.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
  /** What the examples take for granted: the reader's own objects and methods. */
  private static final String GIVEN =
      """
      abstract class Given {
        interface Database { void start() throws Exception; boolean isPrimary(); }
        static Kube kube;
        static Connection connection;
        static ControlPlane plane;
        static String namespace;
        static Database database;
        static GroupVersionKind DATABASE, WEBSITE;
        static Set<String> dns;
        static List<Component> components(KubeObject site) { return null; }
        static KubeObject configMap, deployment, website;
        static List<KubeObject> workspaces;
        static List<KubeObject> web(String endpoint) { return null; }
        static List<KubeObject> contentFor(String cluster) { return null; }
        static void installShop(Path kubeconfig, String namespace) {}
        static void runTheCodeUnderTest() {}

      }
      """;

  private static final String OTHERS_IMPORTS =
      """
      import static org.assertj.core.api.Assertions.*;
      import io.kubernetes.client.openapi.models.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.function.*;
      import org.junit.jupiter.api.Test;
      import org.junit.jupiter.api.extension.*;
      """;

  @Test
  void everyJavaExampleCompiles(@TempDir Path folder) throws IOException {
    String imports =
        OTHERS_IMPORTS
            + Manual.importsOf(
                "core", "discovery", "wait", "apply", "release", "operator", "testkit");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-d",
                folder.toString(),
                "-cp",
                System.getProperty("java.class.path")));
    arguments.add(Files.writeString(folder.resolve("Given.java"), imports + GIVEN).toString());
    int examples = 0;
    for (Path page : Manual.pages()) {
      for (String code : examplesIn(page)) {
        String name = page.getFileName().toString().replaceAll("\\W", "_") + ++examples;
        // One with imports is a whole program, and gets no help.
        String source =
            code.startsWith("import ")
                ? code.replace("public class", "class")
                : imports
                    + "class %s extends Given { void example() throws Exception {\n%s} }"
                        .formatted(name, code);
        arguments.add(Files.writeString(folder.resolve(name + ".java"), source).toString());
      }
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();

    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));

    assertThat(status).as(errors.toString(UTF_8)).isZero();
    assertThat(examples).isGreaterThan(20);
  }

  @Test
  void everyLinkLeadsSomewhereAndTheReadmeListsEveryPage() throws IOException {
    String readme = Files.readString(Manual.pages().get(0));
    for (Path page : Manual.pages()) {
      assertThat(
              Pattern.compile("\\]\\((?!https:)([^)#]+)").matcher(Files.readString(page)).results())
          .allSatisfy(link -> assertThat(page.resolveSibling(link.group(1))).exists());
      assertThat(readme + "README.md").contains(page.getFileName().toString());
    }
  }

  @Test
  void theTableOfTheAppliersSettingsIsComplete() throws IOException {
    String table = Files.readString(Manual.ROOT.resolve("docs/apply.md")).split("### ", 2)[0];

    assertThat(
            Pattern.compile("\\.Applier#(\\w+)\\(.*\\): Applier")
                .matcher(Files.readString(Manual.ROOT.resolve("apply/api.txt")))
                .results())
        .hasSizeGreaterThan(30)
        .allSatisfy(setting -> assertThat(table).contains("`" + setting.group(1) + "`"));
  }

  @Test
  void everyAnchorNamesAHeading() throws IOException {
    List<Path> pages = new ArrayList<>(Manual.pages());
    pages.add(Manual.ROOT.resolve("CHANGELOG.md"));
    Pattern anchored = Pattern.compile("\\]\\((?!https:)([^)#]*)#([^)]*)\\)");
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (var link : anchored.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target) || !anchorsIn(target).contains(link.group(2))) {
          broken.add(page.getFileName() + ": " + link.group(1) + "#" + link.group(2));
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  /** As GitHub makes them from the headings. A comment in a code block is no heading. */
  private static List<String> anchorsIn(Path page) throws IOException {
    return Files.readString(page)
        .replaceAll("(?ms)^```.*?^```", "")
        .lines()
        .filter(line -> line.matches("#+ .*"))
        .map(line -> line.replaceFirst("#+ ", "").toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  /** The calls in the table of kubectl's commands go on from that page's one example. */
  private static List<String> examplesIn(Path page) throws IOException {
    List<String> blocks = Manual.javaIn(page);
    if (!page.endsWith("from-kubectl.md")) {
      return blocks;
    }
    return List.of(
        Files.readAllLines(page).stream()
            .filter(line -> line.startsWith("| `"))
            .flatMap(
                row ->
                    Pattern.compile("`([^`]+)`")
                        .matcher(row.substring(row.indexOf(" | ")))
                        .results())
            .map(call -> call.group(1) + ";\n")
            .collect(joining("", blocks.get(0), "")));
  }
}
