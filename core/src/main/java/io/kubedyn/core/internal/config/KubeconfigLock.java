package io.kubedyn.core.internal.config;

import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Deadline;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** kubectl's lock on a kubeconfig: whoever creates {@code FILE.lock} holds it. */
final class KubeconfigLock implements AutoCloseable {
  private static final long PAUSE_MILLIS = 25;

  private final Path path;

  /** A renewal runs on a daemon thread, and a lock that is left behind stops kubectl's writes. */
  private final Thread atExit = new Thread(this::release, "kubedyn-unlock");

  private boolean held;

  KubeconfigLock(Path kubeconfig) {
    this.path = Path.of(kubeconfig + ".lock");
  }

  /** Whether the lock is held on return. Another's lock is never broken. */
  boolean acquire(Duration patience) {
    Deadline deadline = Deadline.after(patience);
    try {
      while (!tryAcquire()) {
        if (deadline.hasPassed()) {
          return false;
        }
        Thread.sleep(PAUSE_MILLIS);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (IOException e) {
      return false;
    }
  }

  private synchronized boolean tryAcquire() throws IOException {
    if (!held) {
      try {
        Files.createFile(path);
        held = true;
        Runtime.getRuntime().addShutdownHook(atExit);
      } catch (FileAlreadyExistsException e) {
        return false;
      } catch (IllegalStateException exiting) {
        // The caller is itself a shutdown hook, and will close the lock.
      }
    }
    return true;
  }

  private synchronized void release() {
    if (held) {
      held = false;
      try {
        Files.deleteIfExists(path);
      } catch (IOException e) {
        Callbacks.log().warn("{} cannot be removed: {}", path, e.toString());
      }
    }
  }

  @Override
  public void close() {
    release();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      // The hook finds nothing left to do.
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
