package io.kubedyn.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okio.Buffer;
import okio.ByteString;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReleaseInstallerTest {
  private static final String KUBERNETES = "/kubernetes/v1.34.3/bin/linux/arm64/";
  private static final String ETCD = "/etcd/" + ReleaseInstaller.ETCD_VERSION + "/";
  private static final String ETCD_NAME = "etcd-" + ReleaseInstaller.ETCD_VERSION + "-linux-arm64";

  @TempDir Path folder;
  private final MockWebServer server = new MockWebServer();
  private final Map<String, ByteString> files = new ConcurrentHashMap<>();

  @BeforeEach
  void publishReleases() throws IOException {
    for (String name : ReleaseInstaller.PROGRAMS) {
      files.put(KUBERNETES + name, ByteString.encodeUtf8(name));
      files.put(
          KUBERNETES + name + ".sha256",
          ByteString.encodeUtf8(ByteString.encodeUtf8(name).sha256().hex()));
    }
    ByteString archive = etcdArchive();
    files.put(ETCD + ETCD_NAME + ".tar.gz", archive);
    files.put(
        ETCD + "SHA256SUMS",
        ByteString.encodeUtf8(
            "0".repeat(64)
                + "  other.zip\n"
                + archive.sha256().hex()
                + "  "
                + ETCD_NAME
                + ".tar.gz\n"));
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            return answer(request.getTarget());
          }
        });
    server.start();
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void verifiedReleasesAreInstalledOnce() {
    Binaries binaries = install();
    int requests = server.getRequestCount();
    install();

    assertThat(binaries.kubectl()).isExecutable().hasContent("kubectl");
    assertThat(binaries.folder().resolve("etcd")).isExecutable().hasContent("etcd");
    assertThat(server.getRequestCount()).isEqualTo(requests);
  }

  @ParameterizedTest
  @ValueSource(strings = {KUBERNETES + "kubectl", ETCD + ETCD_NAME + ".tar.gz"})
  void aDamagedDownloadIsRefusedAndTheNextTryStartsOver(String path) {
    ByteString intact = files.put(path, ByteString.encodeUtf8("damaged"));
    assertThatThrownBy(this::install).hasMessageContainingAll(path, "not the published");

    files.put(path, intact);
    assertThat(install().kubectl()).hasContent("kubectl");
  }

  @Test
  void nothingIsInstalledWithoutItsChecksum() {
    files.put(ETCD + "SHA256SUMS", ByteString.encodeUtf8("<html>Sign in</html>"));

    assertThatThrownBy(this::install).hasMessageContaining("holds no checksum");
  }

  @Test
  void aMissingReleaseSaysWhatElseToDo() {
    files.clear();

    assertThatThrownBy(this::install)
        .hasMessageContainingAll("answered 404", "micromamba", "kubedyn.testkit.binaries");
  }

  /** Redirects first, as the real sites do. */
  private MockResponse answer(String path) {
    if (!path.startsWith("/mirror/")) {
      return new MockResponse.Builder().code(302).setHeader("Location", "/mirror" + path).build();
    }
    ByteString file = files.get(path.substring("/mirror".length()));
    return file == null
        ? new MockResponse.Builder().code(404).build()
        : new MockResponse.Builder().body(new Buffer().write(file)).build();
  }

  private Binaries install() {
    Installer installer =
        new ReleaseInstaller(
            server.url("/kubernetes").toString(),
            server.url("/etcd").toString(),
            "arm64",
            Settings.ofThisJvm());
    return new BinaryCache(folder.resolve("cache")).get("1.34.3", () -> installer, message -> {});
  }

  private ByteString etcdArchive() throws IOException {
    Path etcd =
        Files.writeString(Files.createDirectory(folder.resolve(ETCD_NAME)).resolve("etcd"), "etcd");
    Files.setPosixFilePermissions(etcd, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path archive = folder.resolve("etcd.tar.gz");
    Child.run(
        List.of("tar", "-czf", archive.toString(), "-C", folder.toString(), ETCD_NAME),
        Settings.ofThisJvm().childEnvironment(folder),
        "",
        Poll.PATIENCE);
    return ByteString.of(Files.readAllBytes(archive));
  }
}
