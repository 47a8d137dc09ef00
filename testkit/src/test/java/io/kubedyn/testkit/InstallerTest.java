package io.kubedyn.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstallerTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"micromamba", "mamba", "conda"})
  void aCondaToolIsAskedForCondaForgeAlone(String tool) throws IOException {
    program(tool, "echo \"$@\" \"[$KUBECONFIG]\"");
    List<String> progress = new ArrayList<>();
    Path prefix = folder.resolve("1.29.4");

    Installer.choose(settings("Plan 9")).install("1.29.4", prefix, progress::add);

    assertThat(folder.resolve("1.29.4.log"))
        .hasContent(
            "create --yes --quiet --prefix "
                + prefix
                + " --override-channels --channel conda-forge kubernetes-server=1.29.4 kubernetes-client=1.29.4 etcd []");
    assertThat(progress).singleElement().asString().startsWith("Installing Kubernetes 1.29.4");
  }

  @Test
  void aFailedInstallShowsWhatTheToolSaid() throws IOException {
    program("micromamba", "echo nothing provides it >&2; exit 3");

    assertThatThrownBy(
            () ->
                new BinaryCache(folder)
                    .get("9.9.9", () -> Installer.choose(settings("Plan 9")), message -> {}))
        .hasMessageContainingAll(
            "Cannot install Kubernetes 9.9.9", "status 3", "nothing provides it");
  }

  @Test
  void onLinuxCondaComesBeforeTheOfficialReleases() throws IOException {
    assertThat(Installer.choose(settings("Linux"))).isInstanceOf(ReleaseInstaller.class);
    program("conda", "");
    List<String> progress = new ArrayList<>();
    Installer.choose(settings("Linux")).install("1.29.4", folder.resolve("1.29.4"), progress::add);
    assertThat(progress).singleElement().asString().contains("conda-forge");
  }

  @Test
  void aVersionThatCondaLacksComesFromTheNextInstaller() throws IOException {
    Path prefix = folder.resolve("9.9.9");
    program("micromamba", ": > " + prefix + "; echo nothing provides it >&2; exit 1");
    Installer conda = Installer.choose(settings("Plan 9"));

    conda
        .orElse((version, at, progress) -> Files.createDirectory(at))
        .install("9.9.9", prefix, message -> {});

    assertThat(prefix).isDirectory();
    Files.delete(prefix);
    assertThatThrownBy(
            () ->
                conda
                    .orElse(
                        (version, at, progress) -> {
                          throw new IOException("404");
                        })
                    .install("9.9.9", folder.resolve("other"), message -> {}))
        .hasMessageContainingAll("nothing provides it", "404");
  }

  @Test
  void withNoWayToInstallItSaysWhatToGet() {
    assertThatThrownBy(() -> Installer.choose(settings("Mac OS X")))
        .hasMessageContainingAll("Mac OS X", "Install micromamba", "kubedyn.testkit.binaries");
  }

  private Settings settings(String system) {
    return new Settings(
        Map.of("os.name", system, "os.arch", "amd64"),
        Map.of("PATH", folder.toString(), "KUBECONFIG", "mine"));
  }

  private void program(String name, String script) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
