package io.kubedyn.core.internal.http;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.Interceptor;
import okhttp3.Response;

/**
 * Holds other requests back until the first has its socket. Otherwise each makes a TLS handshake,
 * and HTTP/2 throws all but one away.
 */
final class FirstConnection {
  /**
   * A slow first attempt must not hold the others up for long, nor keep them from being cancelled.
   */
  private static final long LONGEST_WAIT_MILLIS = 1000;

  private final AtomicBoolean begun = new AtomicBoolean();
  private final CountDownLatch connected = new CountDownLatch(1);

  Response beforeConnecting(Interceptor.Chain chain) throws IOException {
    try {
      if (!begun.compareAndSet(false, true)) {
        var unused = connected.await(LONGEST_WAIT_MILLIS, TimeUnit.MILLISECONDS);
      }
      return chain.proceed(chain.request());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      connected.countDown();
    }
  }

  Response onceConnected(Interceptor.Chain chain) throws IOException {
    connected.countDown();
    return chain.proceed(chain.request());
  }
}
