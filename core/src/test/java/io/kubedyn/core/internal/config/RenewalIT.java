package io.kubedyn.core.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.MockCluster;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.watch.ListWatch;
import io.kubedyn.core.internal.watch.WatchSink;
import io.kubedyn.core.internal.yaml.Documents;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Credentials that the test kit's own users do not have, against the real server. */
class RenewalIT extends Fixture {
  @RegisterExtension
  static final ControlPlaneExtension PLANE =
      ControlPlaneExtension.fresh(
          ControlPlane.builder().apiServerFlags("--client-ca-file=" + authorityFile()));

  private final ControlPlane plane;

  RenewalIT(ControlPlane plane) {
    this.plane = plane;
  }

  @Override
  String cluster() {
    return "server: '%s', certificate-authority: '%s'"
        .formatted(plane.server(), plane.caCertificate());
  }

  @Test
  void anRsaCertificateNamesItsUser() {
    HeldCertificate rsa = certificate("rsa-user").rsa2048().build();
    write("client.crt", rsa.certificatePem());
    write("client.key", rsa.privateKeyPkcs1Pem());

    try (Connection connection =
        connect("client-certificate: client.crt, client-key: client.key")) {
      assertThatThrownBy(ResourceClient.of(connection, MockCluster.CONFIG_MAPS)::list)
          .hasMessageContaining("User \"rsa-user\" cannot list");
    }
  }

  @Test
  void aWatchGoesOnWhenItsPluginsTokenExpiresAndWhenTheNextIsRejected() throws Exception {
    String namespace = plane.newNamespace();
    plane.grant(ControlPlane.LIMITED_USER, namespace, "list,watch", "configmaps");
    write("state", "expiring");
    script(
        "plugin",
        """
        case $(cat state) in
          expiring) status='"token":"%s","expirationTimestamp":"2000-01-01T00:00:00Z"' ;;
          revoked) status='"token":"revoked"'; echo renewed >state ;;
          *) status='"token":"%s"' ;;
        esac
        echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{'"$status"'}}'
        """
            .formatted(tokenOf(plane.kubeconfig()), tokenOf(plane.limitedKubeconfig())));
    RequestLog log = plane.requests();
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    try (Connection connection =
            connect("exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin}");
        ListWatch watch =
            ListWatch.start(
                connection,
                () ->
                    ResourceClient.of(connection, MockCluster.CONFIG_MAPS)
                        .inNamespace(namespace)
                        .selectingField("metadata.name", "late"),
                new Names(heard))) {
      awaitWatchBy(ControlPlane.ADMIN_USER, log, heard);
      Files.move(write("next", "revoked"), dir.resolve("state"), StandardCopyOption.ATOMIC_MOVE);
      awaitWatchBy(ControlPlane.LIMITED_USER, log, heard);
      plane.kubectl("create", "configmap", "late", "-n", namespace);

      assertThat(heard.poll(1, TimeUnit.MINUTES)).isEqualTo("late");
      // After a silent stream, a list of one object checks that the server's history goes on.
      assertThat(log.entries())
          .filteredOn(request -> !request.uri().matches(".*limit=1\\b.*"))
          .extracting(LoggedRequest::verb)
          .containsOnlyOnce("list");
    }
  }

  /**
   * The server ends each watch after one or two request timeouts, and the next takes the
   * credentials anew.
   */
  private Connection connect(String user) {
    return Connection.builder()
        .kubeconfig(write("config", kubeconfig(cluster(), user)))
        .requestTimeout(Duration.ofSeconds(2))
        .build();
  }

  private static void awaitWatchBy(String user, RequestLog log, BlockingQueue<String> heard)
      throws InterruptedException {
    Deadline deadline = Deadline.after(Duration.ofMinutes(1));
    while (log.entries().stream()
        .noneMatch(request -> request.verb().equals("watch") && request.user().equals(user))) {
      assertThat(heard.poll(20, TimeUnit.MILLISECONDS)).as("trouble").isNull();
      assertThat(deadline.hasPassed()).as("no watch by %s", user).isFalse();
    }
  }

  private static String tokenOf(Path kubeconfig) throws IOException {
    return Json.text(
        Json.objects(Documents.read(Files.readAllBytes(kubeconfig), "kit").get(0).value(), "users")
            .get(0),
        "user",
        "token");
  }

  private static Path authorityFile() {
    try {
      return Files.writeString(
          Path.of("target", "client-ca.crt").toAbsolutePath(), CA.certificatePem());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Names(Queue<String> heard) implements WatchSink {
    @Override
    public void listed(Stream<KubeObject> objects) {
      objects.forEach(this::changed);
    }

    @Override
    public void changed(KubeObject object) {
      heard.add(object.name());
    }

    @Override
    public void deleted(KubeObject object) {}

    @Override
    public void troubled(KubeException trouble) {
      failed(trouble);
    }

    @Override
    public void recovered() {}

    @Override
    public void failed(Throwable failure) {
      heard.add(failure.toString());
    }
  }
}
