package io.kubedyn.core.internal.http;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.Socket;
import javax.annotation.Nullable;
import okhttp3.Interceptor;
import okhttp3.Response;

/**
 * Counts the signs that the server may have been restarted. As a network interceptor it sees the
 * one that fails no request: a closed socket, which OkHttp replaces silently.
 */
final class RestartDetector implements Interceptor {
  private long count;
  @Nullable private Socket lastUsed;

  synchronized void raise() {
    count++;
  }

  synchronized long count() {
    return count;
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    use(requireNonNull(chain.connection()).socket());
    return chain.proceed(chain.request());
  }

  private synchronized void use(Socket socket) {
    if (lastUsed != null && lastUsed.isClosed()) {
      raise();
    }
    lastUsed = socket;
  }
}
