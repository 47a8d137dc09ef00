package io.kubedyn.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A TCP proxy on loopback that makes each round trip longer, without limiting throughput. */
final class DelayProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
  private final ExecutorService readers = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final int targetPort;
  private final Duration oneWay;

  DelayProxy(int targetPort, Duration roundTrip) throws IOException {
    this.targetPort = targetPort;
    this.oneWay = roundTrip.dividedBy(2);
    readers.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  private void accept() {
    try {
      while (!listener.isClosed()) {
        Socket client = listener.accept();
        sockets.add(client);
        Socket server = new Socket(listener.getInetAddress(), targetPort);
        sockets.add(server);
        readers.execute(() -> forward(client, server));
        readers.execute(() -> forward(server, client));
      }
    } catch (IOException | RejectedExecutionException closed) {
      // The proxy or its server has been closed.
    }
  }

  private void forward(Socket from, Socket to) {
    // Equal delays on one thread keep the bytes in order.
    ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
    byte[] buffer = new byte[1 << 16];
    try {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
        byte[] chunk = Arrays.copyOf(buffer, size);
        later(writer, () -> to.getOutputStream().write(chunk));
      }
    } catch (IOException reset) {
      // Passed on below, as a close.
    } finally {
      later(writer, to::close);
      writer.shutdown();
    }
  }

  private interface Write {
    void run() throws IOException;
  }

  /** A write fails only when its socket is gone, which the other direction notices. */
  private void later(ScheduledExecutorService writer, Write write) {
    var unused =
        writer.schedule(
            () -> {
              write.run();
              return true;
            },
            oneWay.toNanos(),
            TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    readers.shutdown();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
