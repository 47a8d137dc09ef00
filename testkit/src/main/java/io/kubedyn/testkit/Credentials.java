package io.kubedyn.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** The certificates, tokens and kubeconfigs of one control plane, all made anew for it. */
final class Credentials {
  /** The group of the kit's own identities, whose requests are not logged. */
  static final String KIT_GROUP = "kubedyn:testkit";

  private final Path folder;
  private final URI server;
  private final HeldCertificate authority =
      certificate("kubedyn-testkit-ca").certificateAuthority(0).build();

  /**
   * Signs what the servers show to each other. It is not the users' authority, or any user could
   * read etcd.
   */
  private final HeldCertificate internalAuthority =
      certificate("kubedyn-testkit-internal-ca").certificateAuthority(0).build();

  private final HeldCertificate internal =
      certificate("kube-apiserver")
          .addSubjectAlternativeName(Ports.HOST)
          .signedBy(internalAuthority)
          .build();
  private final String kitToken = UUID.randomUUID().toString();

  final Path caCertificate;
  final Path serverCertificate;
  final Path serverKey;
  final Path internalCaCertificate;
  final Path internalCertificate;
  final Path internalKey;
  final Path tokens;
  final Path adminKubeconfig;
  final Path limitedKubeconfig;
  final Path kitKubeconfig;
  final Path managerKubeconfig;

  Credentials(Path folder, URI server) {
    this.folder = folder;
    this.server = server;
    HeldCertificate serving =
        certificate("kube-apiserver")
            .addSubjectAlternativeName(server.getHost())
            .addSubjectAlternativeName("localhost")
            .signedBy(authority)
            .build();
    caCertificate = write("ca.crt", authority.certificatePem());
    serverCertificate = write("server.crt", serving.certificatePem());
    serverKey = write("server.key", serving.privateKeyPkcs8Pem());

    internalCaCertificate = write("internal-ca.crt", internalAuthority.certificatePem());
    internalCertificate = write("internal.crt", internal.certificatePem());
    internalKey = write("internal.key", internal.privateKeyPkcs8Pem());

    String adminToken = UUID.randomUUID().toString();
    String limitedToken = UUID.randomUUID().toString();
    String managerToken = UUID.randomUUID().toString();
    String kitGroups = "\"system:masters," + KIT_GROUP + "\"";
    tokens =
        write(
            "tokens.csv",
            String.join(
                "\n",
                String.join(",", adminToken, ControlPlane.ADMIN_USER, "1", "system:masters"),
                String.join(",", kitToken, ControlPlane.ADMIN_USER, "1", kitGroups),
                String.join(",", limitedToken, ControlPlane.LIMITED_USER, "2"),
                String.join(",", managerToken, "system:kube-controller-manager", "3", kitGroups)));
    adminKubeconfig = kubeconfig("admin", "token: " + adminToken);
    limitedKubeconfig = kubeconfig("limited", "token: " + limitedToken);
    kitKubeconfig = kubeconfig("kit", "token: " + kitToken);
    managerKubeconfig = kubeconfig("manager", "token: " + managerToken);
  }

  /** The name must be safe in a file name and in YAML. */
  TestUser newUser(String name) {
    HeldCertificate client = certificate(name).signedBy(authority).build();
    return new TestUser(
        name,
        kubeconfig(
            name,
            "client-certificate-data: " + base64(client.certificatePem()),
            "client-key-data: " + base64(client.privateKeyPkcs8Pem())));
  }

  /** For a server that only the API server may call. */
  SSLContext internalTls() {
    return new HandshakeCertificates.Builder()
        .heldCertificate(internal)
        .addTrustedCertificate(internalAuthority.certificate())
        .build()
        .sslContext();
  }

  Api kitApi() {
    return new Api(server, authority.certificate(), kitToken);
  }

  private Path kubeconfig(String user, String... fields) {
    return write(
        user + ".kubeconfig",
        """
        apiVersion: v1
        kind: Config
        current-context: testkit
        clusters:
        - name: testkit
          cluster:
            server: %1$s
            certificate-authority-data: %2$s
        contexts:
        - name: testkit
          context:
            cluster: testkit
            user: "%3$s"
        users:
        - name: "%3$s"
          user:
            %4$s
        """
            .formatted(
                server, base64(authority.certificatePem()), user, String.join("\n    ", fields)));
  }

  private Path write(String name, String text) {
    return Disk.writePrivate(folder.resolve(name), text);
  }

  private static HeldCertificate.Builder certificate(String name) {
    Instant now = Instant.now();
    return new HeldCertificate.Builder()
        .commonName(name)
        .validityInterval(
            now.minus(Duration.ofHours(1)).toEpochMilli(),
            now.plus(Duration.ofDays(365)).toEpochMilli());
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
