package io.kubedyn.core.internal.http;

import io.kubedyn.core.internal.Operations;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.Dispatcher;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/** What a connection and all its views share: sockets, threads and limits. */
public final class Wire {
  /** Without pings, HTTP/2 takes two minutes to notice a frozen server. */
  private static final Duration PING_INTERVAL = Duration.ofSeconds(10);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  public static final int DEFAULT_MAX_RESPONSE_BYTES = 64 << 20;

  final OkHttpClient http;
  final Operations operations;
  final Throttle throttle;
  final AnswerLimit answerLimit;
  final boolean readsClusterWide;
  final ListLimit listLimit;
  final RestartDetector doubts = new RestartDetector();
  final Set<Call> openCalls = ConcurrentHashMap.newKeySet();

  /**
   * Until the server has answered once, silence more likely means a wrong address than an outage.
   */
  volatile boolean hasAnswered;

  /** Takes TLS and credentials from {@code base}, and shares nothing with it that can be closed. */
  public Wire(
      OkHttpClient base,
      Operations operations,
      Throttle throttle,
      int maxInFlight,
      long maxResponseBytes,
      boolean readsClusterWide) {
    this.readsClusterWide = readsClusterWide;
    FirstConnection first = new FirstConnection();
    this.http =
        base.newBuilder()
            .addInterceptor(first::beforeConnecting)
            .addNetworkInterceptor(first::onceConnected)
            .socketFactory(new NoDelaySockets(base.socketFactory()))
            .dispatcher(new Dispatcher())
            .connectionPool(new ConnectionPool(maxInFlight, 1, TimeUnit.MINUTES))
            .followRedirects(false)
            .addNetworkInterceptor(doubts)
            .addNetworkInterceptor(Wire::failIfCancelled)
            .connectTimeout(CONNECT_TIMEOUT)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .callTimeout(Duration.ZERO)
            .pingInterval(PING_INTERVAL)
            .build();
    this.operations = operations;
    this.throttle = throttle;
    // A low limit asks for small answers, which is no reason to refuse a list of many such pages.
    long scale = Math.max(maxResponseBytes, DEFAULT_MAX_RESPONSE_BYTES);
    this.answerLimit = new AnswerLimit(maxResponseBytes, scale);
    this.listLimit = new ListLimit(scale);
  }

  /** Ends every call and thread, and closes the sockets. */
  public void close() {
    operations.close();
    openCalls.forEach(Call::cancel);
    http.connectionPool().evictAll();
  }

  void release(Call call) {
    openCalls.remove(call);
    if (operations.isClosed()) {
      // This call's socket was still in use when close() emptied the pool.
      http.connectionPool().evictAll();
    }
  }

  /**
   * OkHttp keeps a call on its connection for good if a cancel lands while the headers are being
   * sent and the answer arrives all the same. Failing at this depth makes it let go.
   */
  private static Response failIfCancelled(Interceptor.Chain chain) throws IOException {
    Response response = chain.proceed(chain.request());
    if (chain.call().isCanceled()) {
      response.close();
      throw new IOException("cancelled");
    }
    return response;
  }
}
