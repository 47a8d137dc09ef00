package io.kubedyn.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.sweep.Watch;
import io.kubedyn.sweep.WatchEvent;
import io.kubedyn.testkit.Binaries;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** ConfigMaps are kept in an etcd of this test's own, which it takes back to an earlier state. */
@Timeout(120)
class RestoredEtcdIT {
  private static final Duration LONG = Duration.ofSeconds(60);

  @TempDir Path folder;

  @Test
  void aWatchAndAWaitSeeWhatTheBackupLacks() throws Exception {
    String client = freeAddress();
    String peer = freeAddress();
    Process etcd = startEtcd("live", client, peer);
    try (ControlPlane plane =
            ControlPlane.builder()
                .apiServerFlags("--etcd-servers-overrides=/configmaps#" + client)
                .start();
        Connection connection = Connection.builder().kubeconfig(plane.kubeconfig()).build()) {
      Kube kube = Kube.using(connection);
      KubeObject kept = KubeObject.of("v1", "ConfigMap", "kept");
      ResourceClient configMaps = ResourceClient.of(connection, kube.mapper().resolve(kept.gvk()));
      configMaps.create(kept);
      copy(folder.resolve("live"), folder.resolve("backup"));
      KubeObject lost = configMaps.create(KubeObject.of("v1", "ConfigMap", "lost"));
      for (int i = 0; i < 30; i++) {
        lost = configMaps.update(lost.with("data.count", String.valueOf(i)));
      }

      try (Watch watch = kube.resources("configmaps").watch()) {
        readUntil(watch, "ADDED lost");
        CountDownLatch waiting = new CountDownLatch(1);
        var ref = lost.ref();
        CompletableFuture<?> gone =
            CompletableFuture.supplyAsync(
                () ->
                    kube.waiter()
                        .onProgress(event -> waiting.countDown())
                        .await(ref, Conditions.deleted(), LONG));
        waiting.await();

        plane.stop();
        etcd.destroyForcibly().waitFor();
        etcd = startEtcd("backup", client, peer);
        plane.restart();

        assertThat(readUntil(watch, "GAP_CLOSED ")).contains("DELETED lost");
        assertThat(gone).succeedsWithin(LONG);
        configMaps.create(KubeObject.of("v1", "ConfigMap", "later"));
        assertThat(readUntil(watch, "ADDED later")).doesNotContain("DELETED kept");
      }
    } finally {
      etcd.destroyForcibly().waitFor();
    }
  }

  private static List<String> readUntil(Watch watch, String last) {
    List<String> events = new ArrayList<>();
    while (!events.contains(last)) {
      WatchEvent event = watch.next(LONG).orElseThrow();
      events.add(event.type() + " " + event.object().map(KubeObject::name).orElse(""));
    }
    return events;
  }

  private Process startEtcd(String data, String client, String peer) throws IOException {
    return new ProcessBuilder(
            Binaries.locate().kubectl().resolveSibling("etcd").toString(),
            "--data-dir=" + folder.resolve(data),
            "--listen-client-urls=" + client,
            "--advertise-client-urls=" + client,
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer,
            "--initial-cluster=default=" + peer)
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve(data + ".log").toFile())
        .start();
  }

  /** In order of name, which takes the database before the log that brings it up to date. */
  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.sorted().toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "http://127.0.0.1:" + socket.getLocalPort();
    }
  }
}
