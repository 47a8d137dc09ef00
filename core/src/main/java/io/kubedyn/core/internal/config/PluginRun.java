package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.ConfigException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** One run of a plugin, bounded in time and in output. */
final class PluginRun {
  private static final int MAX_STDOUT = 1 << 20;
  private static final int MAX_STDERR = 8 << 10;

  private final Output stdout;
  private final Output stderr;

  private PluginRun(Process process) {
    this.stdout = new Output(process.getInputStream(), MAX_STDOUT, OutputStream.nullOutputStream());
    // A device-code login prints its link there, and waits for the user to follow it.
    this.stderr = new Output(process.getErrorStream(), MAX_STDERR, System.err);
  }

  /** Runs the command to a successful end, or throws an error that calls it {@code who}. */
  static PluginRun of(
      List<String> line, Map<String, String> variables, Duration limit, String who) {
    ProcessBuilder builder = new ProcessBuilder(line);
    builder.environment().clear();
    builder.environment().putAll(variables);
    Process process;
    try {
      process = builder.start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new ConfigException(who + " could not be started: " + e.getMessage(), e);
    }
    try {
      PluginRun run = new PluginRun(process);
      run.await(process, limit, who);
      return run;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConfigException(who + " was interrupted", e);
    } finally {
      if (process.isAlive()) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private void await(Process process, Duration limit, String who) throws InterruptedException {
    long start = System.nanoTime();
    while (!process.waitFor(50, TimeUnit.MILLISECONDS) && !stdout.overflowed) {
      if (System.nanoTime() - start > limit.toNanos()) {
        throw fault(who + " did not finish within " + limit.toSeconds() + " s");
      }
    }
    if (!stdout.overflowed) {
      stdout.awaitEnd();
      stderr.awaitEnd();
    }
    if (stdout.overflowed) {
      throw fault(who + " printed more than 1 MB");
    }
    if (process.exitValue() != 0) {
      throw fault(who + " failed with exit code " + process.exitValue());
    }
  }

  byte[] stdout() {
    return stdout.kept.toByteArray();
  }

  /** An error with the plugin's stderr. Its stdout may hold credentials, and is never shown. */
  ConfigException fault(String problem) {
    String said = stderr.kept.toString(UTF_8).replaceAll("[\\p{Cc}&&[^\n\t]]", "").strip();
    return new ConfigException(said.isEmpty() ? problem : problem + ": " + said);
  }

  /** Drains a pipe, so that the plugin never blocks on it, and keeps the beginning. */
  private static final class Output {
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean overflowed;

    Output(InputStream pipe, int limit, OutputStream copy) {
      CredentialCache.startDaemon(() -> drain(pipe, limit, copy));
    }

    private void drain(InputStream pipe, int limit, OutputStream copy) {
      byte[] buffer = new byte[8192];
      try (pipe) {
        for (int count = pipe.read(buffer); count >= 0; count = pipe.read(buffer)) {
          int room = limit - kept.size();
          kept.write(buffer, 0, Math.min(count, room));
          overflowed = count > room;
          copy.write(buffer, 0, count);
          copy.flush();
        }
      } catch (IOException e) {
        // The pipe was closed under us: what is kept is all there is.
      } finally {
        ended.countDown();
      }
    }

    /** Waits only briefly, as a browser or agent that the plugin started may hold the pipe open. */
    void awaitEnd() throws InterruptedException {
      boolean unused = ended.await(2, TimeUnit.SECONDS);
    }
  }
}
