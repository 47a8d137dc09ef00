package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.gson.JsonPrimitive;
import io.kubedyn.core.internal.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import okhttp3.Call;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(60)
@Isolated("replaces System.err")
class ExecPluginTest extends Fixture {
  private static final String V1 = "client.authentication.k8s.io/v1";
  private static final String COUNT = "echo >> runs; run=$(($(wc -l < runs)))\n";

  private static String print(String status) {
    return "cat <<END\n{\"apiVersion\":\"%s\",\"kind\":\"ExecCredential\",\"status\":{%s}}\nEND"
        .formatted(V1, status);
  }

  private static String exec(String settings) {
    return "exec: {apiVersion: " + V1 + ", interactiveMode: Never, " + settings + "}";
  }

  private Endpoint plugin(String body) throws IOException {
    script("plugin", body);
    return load(exec("command: ./plugin"));
  }

  private Path pipe(String name) throws Exception {
    assertThat(new ProcessBuilder("mkfifo", dir + "/" + name).start().waitFor()).isZero();
    return dir.resolve(name);
  }

  @Test
  void runsOnFirstUseAndAgainOnExpiry() throws IOException {
    Endpoint endpoint =
        plugin(
            COUNT
                + print("\"token\":\"t$run\",\"expirationTimestamp\":\"2030-01-01T0$run:00:00Z\""));
    assertThat(dir.resolve("runs")).doesNotExist();
    assertThat(whoIs(endpoint)).isEqualTo("Bearer t1");
    assertThat(whoIs(endpoint)).isEqualTo("Bearer t1");
    now = now.plusSeconds(3600);
    assertThat(whoIs(endpoint)).isEqualTo("Bearer t2");
  }

  @Test
  void runsOnceForAllThreadsAndOnceMoreAfterTheir401s() throws Exception {
    Endpoint endpoint = plugin(COUNT + print("\"token\":\"t$run\""));
    rejected.add("Bearer t1");
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try {
      Callable<String> ask = () -> whoIs(endpoint);
      for (Future<String> answer : threads.invokeAll(Collections.nCopies(16, ask))) {
        assertThat(answer.get()).isEqualTo("Bearer t2");
      }
    } finally {
      threads.shutdown();
    }
    assertThat(Files.readAllLines(dir.resolve("runs"))).hasSize(2);
  }

  @Test
  void renewsAClientCertificate() throws IOException {
    for (String run : List.of("1", "2")) {
      HeldCertificate held = certificate("run" + run).build();
      write(
          "status" + run,
          "\"clientCertificateData\":%s,\"clientKeyData\":%s"
              .formatted(
                  new JsonPrimitive(held.certificatePem()),
                  new JsonPrimitive(held.privateKeyPkcs8Pem())));
    }
    Endpoint endpoint = plugin(COUNT + print("$(cat status$run)"));
    assertThat(whoIs(endpoint)).isEqualTo("CN=run1");
    rejected.add("CN=run1");
    assertThat(whoIs(endpoint)).isEqualTo("CN=run2");
  }

  @Test
  void isFoundOnThePathAndToldWhatItAsksFor() throws IOException {
    script(
        "bin/login",
        "printf %s \"$KUBERNETES_EXEC_INFO\" > info\n" + print("\"token\":\"$1,$OWN,$OUTER\""));
    variables.put("PATH", dir + "/bin:/usr/bin:/bin");
    variables.put("OUTER", "outer");
    Endpoint endpoint =
        load(
            cluster()
                + ", extensions: [{name: client.authentication.k8s.io/exec, extension: {a: b}}]",
            exec(
                "command: login, args: ['a *'], env: [{name: OWN, value: own}], provideClusterInfo: true"));

    assertThat(whoIs(load(export(endpoint)))).isEqualTo("Bearer a *,own,outer");
    assertThat(Json.parse(Files.readString(dir.resolve("info"))))
        .isEqualTo(
            Json.parse(
                """
                {"apiVersion": "%s", "kind": "ExecCredential", "spec": {"interactive": false,
                 "cluster": {"server": "%s", "certificate-authority-data": "%s", "config": {"a": "b"}}}}
                """
                    .formatted(V1, address(), base64(CA.certificatePem()))));
  }

  @Test
  void aFailureShowsStderrSendsNothingAndIsNotRemembered() throws IOException {
    Endpoint endpoint = plugin("echo " + SECRET + "; echo 'log in first' >&2; exit 3");
    assertRefused(() -> whoIs(endpoint)).hasMessageEndingWith("exit code 3: log in first");
    assertThat(server.getRequestCount()).isZero();
    script("plugin", print("\"token\":\"t\""));
    assertThat(whoIs(endpoint)).isEqualTo("Bearer t");
  }

  @Test
  void itsStderrIsShownWhileItRunsAndItsOutputMayBeYaml() throws Exception {
    Path go = pipe("go");
    Endpoint endpoint =
        plugin(
            "echo 'open the link' >&2; read line < go\nprintf 'apiVersion: "
                + V1
                + "\\nkind: ExecCredential\\nstatus:\\n  token: t\\n  expirationTimestamp: 2031-01-01T00:00:00Z\\n'");
    PrintStream stderr = System.err;
    PipedInputStream shown = new PipedInputStream();
    System.setErr(new PrintStream(new PipedOutputStream(shown), true, UTF_8));
    try {
      Future<String> user = ForkJoinPool.commonPool().submit(() -> whoIs(endpoint));
      assertThat(
              new BufferedReader(new InputStreamReader(shown, UTF_8))
                  .lines()
                  .filter("open the link"::equals)
                  .findFirst())
          .isPresent();
      Files.writeString(go, "\n");
      assertThat(user.get()).isEqualTo("Bearer t");
    } finally {
      System.setErr(stderr);
    }
  }

  @Test
  void aMissingPluginShowsItsInstallHint() {
    Endpoint endpoint = load(exec("command: ./absent, installHint: Install it first"));
    assertRefused(() -> whoIs(endpoint)).hasMessageContainingAll("not found", "Install it first");
  }

  static Stream<Arguments> faultyAnswers() {
    return Stream.of(
        Arguments.of("echo '{" + SECRET + "'", "neither JSON nor YAML"),
        Arguments.of("echo " + SECRET, "did not print an ExecCredential"),
        Arguments.of("echo '{}'", "did not print an ExecCredential"),
        Arguments.of("exec yes " + SECRET, "more than 1 MB"),
        Arguments.of(print(""), "neither a token nor a certificate"),
        Arguments.of(print("\"token\":\"s3cr3t\\nx\""), "line break"),
        Arguments.of(print("\"clientKeyData\":\"s3cr3t\""), "only one is given"),
        Arguments.of(print("\"token\":\"s3cr3t\",\"expirationTimestamp\":\"soon\""), "RFC 3339"));
  }

  @ParameterizedTest
  @MethodSource("faultyAnswers")
  void aFaultyAnswerIsRefusedUnquoted(String body, String cause) throws IOException {
    Endpoint endpoint = plugin(body);
    assertRefused(() -> whoIs(endpoint)).hasMessageContaining(cause);
  }

  @Test
  void aPluginThatHangsIsEnded() throws Exception {
    renewalLimit = Duration.ofSeconds(1);
    Endpoint endpoint = plugin("echo $$ > pid; echo 'open your browser' >&2; exec sleep 100");
    assertRefused(() -> whoIs(endpoint)).hasMessageEndingWith("within 1 s: open your browser");
    long pid = Long.parseLong(Files.readString(dir.resolve("pid")).strip());
    assertThat(ProcessHandle.of(pid).map(p -> p.onExit().join().isAlive()))
        .isNotEqualTo(Optional.of(true));
  }

  @Test
  void aCancelledCallLeavesTheRunToTheOthers() throws Exception {
    Path started = pipe("started");
    Path go = pipe("go");
    Endpoint endpoint =
        plugin(COUNT + "echo > started; read line < go\n" + print("\"token\":\"t$run\""));
    Call first = call(endpoint);
    Future<Throwable> outcome = CompletableFuture.supplyAsync(() -> catchThrowable(first::execute));
    assertThat(Files.readString(started)).isEqualTo("\n");

    first.cancel();
    assertThat(outcome.get()).isInstanceOf(InterruptedIOException.class);
    Files.writeString(go, "\n");
    assertThat(whoIs(endpoint)).isEqualTo("Bearer t1");
  }

  @Test
  void aStoredTokenGoesBeforeThePluginAsInKubectl() throws IOException {
    assertThat(whoIs(load("token: t, " + exec("command: ./absent")))).isEqualTo("Bearer t");
  }
}
