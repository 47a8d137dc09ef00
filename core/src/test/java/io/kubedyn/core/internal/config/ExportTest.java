package io.kubedyn.core.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import okhttp3.HttpUrl;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;

class ExportTest extends Fixture {
  @Test
  void needsNoOtherFile() throws IOException {
    HeldCertificate me = certificate("me").build();
    Path pem = write("me.pem", me.certificatePem() + me.privateKeyPkcs8Pem());
    Path token = write("token", "1e3");
    Endpoint endpoint = load("tokenFile: token, client-certificate: me.pem, client-key: me.pem");
    Path file = dir.resolve("out");
    endpoint.export(HttpUrl.get(address() + "/clusters/root:a"), "no", file);
    for (Path used : List.of(pem, token, dir.resolve("ca.crt"))) {
      Files.delete(used);
    }

    Endpoint copy = load(file);
    assertThat(whoIs(copy)).isEqualTo("CN=me Bearer 1e3");
    assertThat(copy.server().encodedPath()).isEqualTo("/clusters/root:a");
    assertThat(copy.namespace()).isEqualTo("no");
  }

  @Test
  void keepsAPassword() throws IOException {
    assertThat(whoIs(load(export(load("username: me, password: 'a:ü'")))))
        .isEqualTo("Basic " + base64("me:a:ü"));
  }

  @Test
  void replacesAReadableFileRatherThanWritingIntoIt() throws IOException {
    Path file = write("out/config", "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    Path sameInode = Files.createLink(dir.resolve("link"), file);

    load("token: t").export(HttpUrl.get(address()), "default", file);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(sameInode).hasContent("old");
    assertThat(dir.resolve("out").toFile().list()).containsExactly("config");
  }

  @Test
  void saysWhyItCannotWrite() {
    Endpoint endpoint = load("token: " + SECRET);
    assertRefused(() -> endpoint.export(endpoint.server(), "default", dir.resolve("absent/config")))
        .hasMessageContaining("its folder does not exist");
    assertRefused(() -> endpoint.export(endpoint.server(), "default", dir))
        .hasMessageContaining("it is a folder");
  }
}
