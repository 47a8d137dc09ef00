package io.kubedyn.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A program that cannot outlive this JVM, however the JVM ends. */
final class Child implements AutoCloseable {
  /**
   * Runs the program beside a watcher that kills it when the pipe from the JVM closes. The kernel
   * closes that pipe even after SIGKILL, when no shutdown hook runs.
   */
  private static final String TETHER =
      """
      in=$1 out=$2 err=$3
      shift 3
      exec 3<&0
      "$@" <"$in" >>"$out" 2>>"$err" 3<&- &
      program=$!
      trap '' HUP INT TERM PIPE
      { read -r _ <&3; kill -s KILL $program; } >/dev/null &
      watcher=$!
      echo $program
      wait $program
      status=$?
      kill -s KILL $watcher
      wait
      exit $status
      """;

  private static final Path NO_INPUT = Path.of("/dev/null");

  private final String name;
  private final Process shell;
  private final long pid;
  private final Path errors;

  private Child(String name, Process shell, long pid, Path errors) {
    this.name = name;
    this.shell = shell;
    this.pid = pid;
    this.errors = errors;
  }

  /** Starts a program with exactly this environment, and all its output in a new log. */
  static Child start(List<String> command, Map<String, String> environment, Path log) {
    Disk.writePrivate(log, "");
    return start(command, environment, NO_INPUT, log, log);
  }

  private static Child start(
      List<String> command, Map<String, String> environment, Path in, Path out, Path err) {
    String name = new File(command.get(0)).getName();
    ProcessBuilder builder =
        new ProcessBuilder(
            "/bin/sh",
            "-c",
            TETHER,
            "kubedyn-testkit",
            in.toString(),
            out.toString(),
            err.toString());
    builder.command().addAll(command);
    builder.environment().clear();
    builder.environment().putAll(environment);
    try {
      Process shell = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
      try (BufferedReader output = shell.inputReader(UTF_8)) {
        String pid = output.readLine();
        if (pid == null) {
          throw new IOException("its shell ended early");
        }
        return new Child(name, shell, Long.parseLong(pid), err);
      }
    } catch (IOException e) {
      throw new ControlPlaneException("Cannot start " + name, e);
    }
  }

  /** Runs a program to its end and returns its output, or throws with what it said on stderr. */
  static String run(
      List<String> command, Map<String, String> environment, String input, Duration limit) {
    Path folder = Disk.temporaryFolder();
    try {
      Path in = Disk.writePrivate(folder.resolve("in"), input);
      Path out = Disk.writePrivate(folder.resolve("out"), "");
      Path err = Disk.writePrivate(folder.resolve("err"), "");
      try (Child child = start(command, environment, in, out, err)) {
        child.awaitSuccess(limit);
      }
      return Disk.read(out);
    } finally {
      Disk.delete(folder);
    }
  }

  void awaitSuccess(Duration limit) {
    try {
      if (!shell.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
        throw failure("did not finish within " + limit.toSeconds() + " s");
      }
    } catch (InterruptedException e) {
      throw ControlPlaneException.interrupted(name, e);
    }
    if (shell.exitValue() != 0) {
      requireAlive();
    }
  }

  void requireAlive() {
    if (!shell.isAlive()) {
      throw failure("exited with status " + shell.exitValue());
    }
  }

  /** Sends a signal, named as in {@code STOP}. */
  void signal(String signal) {
    requireAlive();
    run(List.of("/bin/sh", "-c", "kill -s " + signal + " " + pid), Map.of(), "", Poll.PATIENCE);
  }

  /** Kills the program and returns when it is gone, on an interrupted thread too. */
  @Override
  public void close() {
    try {
      shell.getOutputStream().close();
    } catch (IOException e) {
      throw new ControlPlaneException("Cannot end " + name, e);
    }
    // Not by onExit(): that needs a thread of the common pool, and a test may hold the only one.
    long end = System.nanoTime() + Poll.PATIENCE.toNanos();
    boolean interrupted = false;
    while (true) {
      try {
        shell.waitFor(end - System.nanoTime(), TimeUnit.NANOSECONDS);
        break;
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private ControlPlaneException failure(String what) {
    return new ControlPlaneException(name + " " + what + ":\n" + Disk.tail(errors));
  }
}
