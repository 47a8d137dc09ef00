package io.kubedyn.examples.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.testkit.ControlPlane;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Stream;

/** What one run of the command line gave. */
record Run(int exitCode, String out, String err) {
  static Run kubedyn(String... args) {
    return withInput("", args);
  }

  static Run withInput(String stdin, String... args) {
    return inProcess(stdin, false, args);
  }

  static Run onCluster(ControlPlane plane, String namespace, String stdin, String... args) {
    return withInput(
        stdin,
        Stream.concat(
                Stream.of(args),
                Stream.of("--kubeconfig", plane.kubeconfig().toString(), "-n", namespace))
            .toArray(String[]::new));
  }

  static Run inProcess(String stdin, boolean errIsTerminal, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        Main.run(
            new Terminal(new ByteArrayInputStream(stdin.getBytes(UTF_8)), out, err, errIsTerminal),
            args);
    return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Feeds a process and waits for its end. Its stderr must fit in a pipe. */
  static Run of(Process process, String stdin) throws IOException, InterruptedException {
    try (OutputStream in = process.getOutputStream()) {
      in.write(stdin.getBytes(UTF_8));
    }
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  static String configMap(String name, String value) {
    return "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: "
        + name
        + "}\ndata: {key: \""
        + value
        + "\"}\n";
  }
}
