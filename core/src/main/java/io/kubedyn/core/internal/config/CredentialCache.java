package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.annotation.Nullable;
import okhttp3.Call;

/**
 * The credential in use. One renewal serves all who need it, and runs on a thread of its own, so
 * that each of them can give up without harm to the others.
 */
final class CredentialCache {
  private final CredentialSource source;
  private final InstantSource clock;

  // This object's lock guards the three fields, and is never held during a renewal.
  @Nullable private Credential current;
  @Nullable private CompletableFuture<Credential> renewal;
  private boolean rejected;

  CredentialCache(CredentialSource source, InstantSource clock) {
    this.source = source;
    this.clock = clock;
    this.current = source.initial();
  }

  /** A credential that has not expired or been rejected, or else the newest there is. */
  Credential get(Call call) throws IOException {
    CompletableFuture<Credential> result = currentOrRenewal();
    while (true) {
      try {
        return result.get(50, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        if (call.isCanceled()) {
          throw new InterruptedIOException("cancelled while waiting for credentials");
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted while waiting for credentials");
      } catch (ExecutionException e) {
        throw e.getCause() instanceof ConfigException cause
            ? new ConfigException(String.valueOf(cause.getMessage()), cause.getCause())
            : new ConfigException("The credentials could not be renewed", e.getCause());
      }
    }
  }

  /** Notes a 401. A late one, for a credential that has been replaced since, changes nothing. */
  @SuppressWarnings("ReferenceEquality") // A renewal may give an equal credential.
  synchronized void reject(Credential credential) {
    if (credential == current) {
      current = null;
      rejected = true;
    }
  }

  private synchronized CompletableFuture<Credential> currentOrRenewal() {
    if (current != null && clock.instant().isBefore(current.expiry())) {
      return CompletableFuture.completedFuture(current);
    }
    if (renewal == null || renewal.isDone()) {
      boolean afterRejection = rejected;
      current = null;
      renewal =
          CompletableFuture.supplyAsync(
              () -> keep(source.fetch(afterRejection)), CredentialCache::startDaemon);
    }
    return renewal;
  }

  private synchronized Credential keep(Credential fresh) {
    current = fresh;
    renewal = null;
    rejected = false;
    return fresh;
  }

  static void startDaemon(Runnable work) {
    Thread thread = new Thread(work, "kubedyn-credentials");
    thread.setDaemon(true);
    thread.start();
  }
}
