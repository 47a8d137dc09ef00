package io.kubedyn.faults;

import io.kubedyn.testkit.ControlPlane;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A TCP proxy on loopback, which TLS and HTTP/2 pass through. At random it resets a connection,
 * cuts it in the middle of what the server sends, or holds that back for a while.
 */
final class WireProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private final AtomicInteger faults = new AtomicInteger();
  private final int targetPort;
  private final Random random;
  private final double rate;

  /** The rate is the chance of a fault for each piece that the server sends. */
  WireProxy(int targetPort, Random random, double rate) throws IOException {
    this.targetPort = targetPort;
    this.random = random;
    this.rate = rate;
    threads.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  /** The admin's kubeconfig, leading through this proxy. */
  Path kubeconfig(ControlPlane plane, Path file) throws IOException {
    return Files.writeString(
        file,
        Files.readString(plane.kubeconfig())
            .replace(plane.server().toString(), "https://127.0.0.1:" + port()));
  }

  int openConnections() {
    return clients.size();
  }

  int faults() {
    return faults.get();
  }

  private void accept() {
    try {
      while (!listener.isClosed()) {
        Socket client = listener.accept();
        clients.add(client);
        threads.execute(() -> serve(client));
      }
    } catch (IOException | RejectedExecutionException closed) {
      // The test is over.
    }
  }

  private void serve(Socket client) {
    try (client;
        Socket server = new Socket(listener.getInetAddress(), targetPort)) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      threads.execute(() -> passRequests(client, server));
      passAnswers(server, client);
    } catch (IOException | InterruptedException | RejectedExecutionException ended) {
      // The client sees its connection close.
    } finally {
      clients.remove(client);
    }
  }

  private static void passRequests(Socket client, Socket server) {
    try (server) {
      client.getInputStream().transferTo(server.getOutputStream());
    } catch (IOException ended) {
      // Closing the server's side ends the other direction too.
    }
  }

  private void passAnswers(Socket server, Socket client) throws IOException, InterruptedException {
    byte[] buffer = new byte[1 << 14];
    for (int size; (size = server.getInputStream().read(buffer)) >= 0; ) {
      if (random.nextDouble() < rate) {
        faults.incrementAndGet();
        int kind = random.nextInt(10);
        if (kind == 0) {
          Thread.sleep(
              Disturbed.REQUEST_TIMEOUT.toMillis()); // The fault itself, and no wait for anything.
        } else {
          client.getOutputStream().write(buffer, 0, random.nextInt(size));
          client.setSoLinger(kind % 2 == 0, 0);
          return;
        }
      }
      client.getOutputStream().write(buffer, 0, size);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
    for (Socket client : clients) {
      client.close();
    }
  }
}
