package io.kubedyn.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.kubedyn.Upstream;
import io.kubedyn.testkit.ControlPlane;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Response;

/** An HTTP/1.1 proxy on loopback that spoils whole requests at random. */
final class RequestProxy implements AutoCloseable {
  private enum Fault {
    NONE,
    DROP,
    LOSE_ANSWER,
    CUT_BODY,
    END_BODY_EARLY,
    THROTTLE,
    UNAVAILABLE,
    STALL
  }

  private static final List<Fault> COMMON =
      List.copyOf(EnumSet.range(Fault.DROP, Fault.UNAVAILABLE));

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final AtomicInteger faults = new AtomicInteger();
  private final HttpServer server;
  private final Upstream upstream;
  private final Random random;
  private final double rate;

  /** The rate is the chance of a fault for each read. A write runs twice the risk. */
  RequestProxy(ControlPlane plane, Random random, double rate) throws IOException {
    this.upstream = new Upstream(plane);
    this.random = random;
    this.rate = rate;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  int faults() {
    return faults.get();
  }

  /** A handler that throws has its connection closed, with no orderly end to the answer. */
  private void serve(HttpExchange exchange) throws IOException {
    Fault fault = draw(exchange.getRequestMethod().equals("GET") ? rate : 2 * rate);
    switch (fault) {
      case DROP -> throw new IOException("dropped");
      case THROTTLE -> refuse(exchange, 429);
      case UNAVAILABLE -> refuse(exchange, 503);
      case STALL -> stallForEver();
      default -> pass(exchange, fault);
    }
    exchange.close();
  }

  private Fault draw(double chance) {
    if (random.nextDouble() >= chance) {
      return Fault.NONE;
    }
    faults.incrementAndGet();
    // Stalls are rare, because each costs a whole timeout.
    return random.nextInt(30) == 0 ? Fault.STALL : COMMON.get(random.nextInt(COMMON.size()));
  }

  private void pass(HttpExchange exchange, Fault fault) throws IOException {
    try (Response response = upstream.send(exchange, exchange.getRequestURI().toString())) {
      if (fault != Fault.LOSE_ANSWER) {
        Upstream.relay(
            response, exchange, fault == Fault.NONE ? Long.MAX_VALUE : random.nextInt(1, 400));
      }
      if (fault == Fault.LOSE_ANSWER || fault == Fault.CUT_BODY) {
        throw new IOException("cut");
      }
    }
  }

  static void refuse(HttpExchange exchange, int code) throws IOException {
    byte[] text = "try again later".getBytes(UTF_8);
    exchange.sendResponseHeaders(code, text.length);
    exchange.getResponseBody().write(text);
  }

  private void stallForEver() throws IOException {
    try {
      closed.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new IOException("stalled");
  }

  @Override
  public void close() {
    closed.countDown();
    upstream.close();
    server.stop(0);
    threads.shutdownNow();
  }
}
