package io.kubedyn.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okio.HashingSink;
import okio.Okio;

/** Downloads the Linux releases of Kubernetes and etcd, and verifies their published checksums. */
final class ReleaseInstaller implements Installer {
  static final String ETCD_VERSION = "v3.5.21";
  static final List<String> PROGRAMS =
      Stream.concat(Binaries.KUBERNETES.stream(), Stream.of(Binaries.SCHEDULER)).toList();

  private static final Map<String, String> ARCHITECTURES =
      Map.of(
          "amd64", "amd64", "x86_64", "amd64", "aarch64", "arm64", "ppc64le", "ppc64le", "s390x",
          "s390x");
  private static final long MAX_CHECKSUM_BYTES = 64 * 1024;

  private final String kubernetesReleases;
  private final String etcdReleases;
  private final String architecture;
  private final Settings settings;
  private final OkHttpClient http =
      new OkHttpClient.Builder()
          .followSslRedirects(false)
          .readTimeout(Duration.ofMinutes(1))
          .callTimeout(Duration.ofMinutes(20))
          .build();

  ReleaseInstaller(
      String kubernetesReleases, String etcdReleases, String architecture, Settings settings) {
    this.kubernetesReleases = kubernetesReleases;
    this.etcdReleases = etcdReleases;
    this.architecture = architecture;
    this.settings = settings;
  }

  static Optional<Installer> find(Settings settings) {
    return Optional.ofNullable(ARCHITECTURES.get(settings.property("os.arch")))
        .filter(architecture -> settings.property("os.name").equals("Linux"))
        .map(
            architecture ->
                new ReleaseInstaller(
                    "https://dl.k8s.io/release",
                    "https://github.com/etcd-io/etcd/releases/download",
                    architecture,
                    settings));
  }

  @Override
  public void install(String version, Path prefix, Consumer<String> progress) throws IOException {
    Path bin = Files.createDirectories(prefix.resolve("bin"));
    try {
      for (String name : PROGRAMS) {
        progress.accept("Downloading " + name + " " + version + " into " + prefix);
        String url =
            "%s/v%s/bin/linux/%s/%s".formatted(kubernetesReleases, version, architecture, name);
        download(url, url + ".sha256", bin.resolve(name));
        Files.setPosixFilePermissions(
            bin.resolve(name), PosixFilePermissions.fromString("rwxr-xr-x"));
      }
      progress.accept("Downloading etcd " + ETCD_VERSION + " into " + prefix);
      installEtcd(bin);
    } finally {
      http.connectionPool().evictAll();
    }
  }

  private void installEtcd(Path bin) throws IOException {
    String name = "etcd-" + ETCD_VERSION + "-linux-" + architecture;
    String release = etcdReleases + "/" + ETCD_VERSION + "/";
    Path archive = bin.resolve(name + ".tar.gz");
    download(release + archive.getFileName(), release + "SHA256SUMS", archive);
    List<String> tar =
        List.of(
            "tar",
            "-xzf",
            archive.toString(),
            "-C",
            bin.toString(),
            "--no-same-owner",
            "--strip-components=1",
            name + "/etcd");
    Child.run(tar, settings.childEnvironment(bin), "", Poll.PATIENCE);
    Files.delete(archive);
  }

  private void download(String url, String checksumUrl, Path file) throws IOException {
    String expected = checksum(checksumUrl, file.toFile().getName());
    try (Response response = get(url);
        HashingSink sink = HashingSink.sha256(Okio.sink(file))) {
      response.body().source().readAll(sink);
      String actual = sink.hash().hex();
      if (!actual.equalsIgnoreCase(expected)) {
        throw new IOException(
            url + " has the SHA-256 checksum " + actual + ", not the published " + expected);
      }
    }
  }

  /** Reads a lone checksum, or the file's line in a list as sha256sum writes it. */
  private String checksum(String url, String fileName) throws IOException {
    try (Response response = get(url)) {
      return response
          .peekBody(MAX_CHECKSUM_BYTES)
          .string()
          .lines()
          .map(line -> line.strip().split("\\s+\\*?", 2))
          .filter(
              words ->
                  words[0].matches("\\p{XDigit}{64}")
                      && (words.length == 1 || words[1].equals(fileName)))
          .map(words -> words[0])
          .findFirst()
          .orElseThrow(() -> new IOException(url + " holds no checksum for " + fileName));
    }
  }

  private Response get(String url) throws IOException {
    Response response = http.newCall(new Request.Builder().url(url).build()).execute();
    if (!response.isSuccessful()) {
      response.close();
      throw new IOException(url + " answered " + response.code());
    }
    return response;
  }
}
