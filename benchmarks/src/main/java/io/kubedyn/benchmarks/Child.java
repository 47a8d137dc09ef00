package io.kubedyn.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A contender's process, whose memory is watched and which cannot run for ever. */
final class Child implements AutoCloseable {
  private static final Duration LONGEST_LIFE = Duration.ofMinutes(30);

  private final Process process;
  private final Path errors;
  private final BufferedReader output;
  private final AtomicLong peakKilobytes = new AtomicLong();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  /**
   * The process gets a home of its own, and so finds no kubeconfig but the one that it is given.
   */
  Child(List<String> command, Path home) throws IOException {
    errors = Files.createTempFile(home, "stderr", ".txt");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().put("HOME", home.toString());
    builder.environment().put("KUBECONFIG", home.resolve("no-such-kubeconfig").toString());
    process = builder.start();
    output = process.inputReader(UTF_8);
    var unused = timer.scheduleAtFixedRate(this::sampleMemory, 20, 50, TimeUnit.MILLISECONDS);
    unused = timer.schedule(process::destroyForcibly, LONGEST_LIFE.toSeconds(), TimeUnit.SECONDS);
  }

  void tell(String line) throws IOException {
    process.outputWriter(UTF_8).append(line).append('\n').flush();
  }

  String nextLine() throws IOException {
    String line = output.readLine();
    if (line == null) {
      throw new IOException("a contender ended early: " + errors());
    }
    return line;
  }

  /** Ends the input, and returns the rest of the output once the process has exited. */
  List<String> finish() throws IOException, InterruptedException {
    process.getOutputStream().close();
    List<String> lines = output.lines().toList();
    process.waitFor();
    return lines;
  }

  boolean succeeded() {
    return process.exitValue() == 0;
  }

  String errors() throws IOException {
    return Files.readString(errors);
  }

  long peakMegabytes() {
    return peakKilobytes.get() / 1024;
  }

  private void sampleMemory() {
    try {
      for (String line :
          Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status"))) {
        if (line.startsWith("VmHWM:")) {
          peakKilobytes.set(Long.parseLong(line.replaceAll("\\D", "")));
        }
      }
    } catch (IOException endedOrNotLinux) {
      // The last reading stands.
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
    process.destroyForcibly();
  }
}
