package io.kubedyn.core.manifest;

import static io.kubedyn.core.manifest.Samples.named;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
  @TempDir Path folder;

  private Path write(String path, String content) throws IOException {
    Path file = folder.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  @Test
  void aFolderIsReadInTheOrderOfNamesWithoutHiddenOrOtherFiles() throws IOException {
    Path last = write("b.YML", named("3"));
    write("a/z.json", named("1"));
    write("a.yaml", named("2"));
    write(".github/ci.yaml", "on: push");
    write("README.md", "words");

    List<KubeObject> objects = Manifests.read(folder);

    assertThat(objects).extracting(KubeObject::name).containsExactly("1", "2", "3");
    assertThat(objects.get(2).origin()).contains(Origin.of(last.toString(), 1));
  }

  @Test
  void aConfigMapVolumeAndALoopOfLinksGiveEachFileOnce() throws IOException {
    write("..2031_05_06/app.yaml", named("a"));
    Files.createSymbolicLink(folder.resolve("..data"), Path.of("..2031_05_06"));
    Files.createSymbolicLink(folder.resolve("app.yaml"), Path.of("..data/app.yaml"));
    Files.createSymbolicLink(folder.resolve("loop"), folder);

    assertThat(Manifests.read(folder)).hasSize(1);
    assertThat(Manifests.read(folder.resolve("..data"))).hasSize(1);
  }

  @Test
  void whatIsMissingIsAnError() throws IOException {
    assertThatThrownBy(() -> Manifests.read(folder)).hasMessageContaining("has no .yaml");
    assertThatThrownBy(() -> Manifests.read(folder.resolve("typo")))
        .isInstanceOfSatisfying(ManifestException.class, e -> assertThat(e.origin()).isEmpty())
        .hasMessageEndingWith("typo: no such file or folder");
    Files.createSymbolicLink(folder.resolve("broken.yaml"), Path.of("gone"));
    assertThatThrownBy(() -> Manifests.read(folder)).hasMessageContaining("broken.yaml: no such");
    assertThatThrownBy(() -> Manifests.fromClasspath("typo"))
        .hasMessageStartingWith("classpath:typo: no such");
  }

  @Test
  void kustomizationsAndChartsAreKnownByTheirNames() throws IOException {
    Path kustomization = write("kustomization.yaml", "resources: [a.yaml]");
    Path chart = write("Chart.yaml", "apiVersion: v2\nname: shop");

    assertThatThrownBy(() -> Manifests.read(kustomization))
        .hasMessageContaining("kubectl kustomize");
    assertThatThrownBy(() -> Manifests.read(chart)).hasMessageContaining("helm template");
  }

  @Test
  void aStreamIsLeftOpen() throws IOException {
    try (InputStream stream = Files.newInputStream(write("a", named("a")))) {
      assertThat(Manifests.read(stream, "stdin").get(0).origin()).contains(Origin.of("stdin", 1));
      assertThat(stream.read()).isEqualTo(-1);
    }
  }

  @Test
  void aFolderOnTheClasspathReadsAlikeOnDiskAndInAJar() throws IOException {
    Path jar = folder.resolve("my app.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("deploy/"));
      for (String file :
          List.of("deploy/a.yaml", "deploy/a/50% #1+.yml", "deploy/.old/b.yaml", "deployed.yaml")) {
        out.putNextEntry(new JarEntry(file));
        out.write(named("a").getBytes(UTF_8));
        write("my classes/" + file, named("a"));
      }
    }
    for (Path root : List.of(jar, folder.resolve("my classes"))) {
      try (URLClassLoader loader = new URLClassLoader(new URL[] {root.toUri().toURL()}, null)) {
        for (String resource : List.of("deploy", "/deploy/")) {
          assertThat(Manifests.fromClasspath(resource, loader))
              .extracting(object -> object.origin().orElseThrow().file())
              .containsExactly("classpath:deploy/a/50% #1+.yml", "classpath:deploy/a.yaml");
        }
        assertThat(Manifests.fromClasspath("deployed.yaml", loader)).hasSize(1);
      }
    }
  }
}
