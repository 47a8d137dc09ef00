package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP and SOCKS 5 proxy on loopback whose every tunnel leads to one loopback port. */
final class TunnelProxy implements AutoCloseable {
  /** The head of each CONNECT, or "SOCKS". */
  final List<String> requests = new CopyOnWriteArrayList<>();

  private final ServerSocket listener;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final int target;

  TunnelProxy(int target) throws IOException {
    this.target = target;
    this.listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            tunnel(listener.accept());
          }
        });
  }

  String authority() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  private void tunnel(Socket client) throws IOException {
    sockets.add(client);
    DataInputStream in = new DataInputStream(client.getInputStream());
    OutputStream out = client.getOutputStream();
    int first = in.readByte();
    if (first == 5) {
      in.skipNBytes(in.readByte());
      out.write(new byte[] {5, 0});
      in.skipNBytes(3);
      in.skipNBytes((in.readByte() == 1 ? 4 : in.readByte()) + 2);
      requests.add("SOCKS");
      out.write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
    } else {
      StringBuilder head = new StringBuilder().append((char) first);
      while (head.indexOf("\r\n\r\n") < 0) {
        head.append((char) in.readByte());
      }
      requests.add(head.toString());
      out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
    }
    Socket server = new Socket(listener.getInetAddress(), target);
    sockets.add(server);
    inBackground(() -> in.transferTo(server.getOutputStream()));
    inBackground(() -> server.getInputStream().transferTo(out));
  }

  private static void inBackground(SocketWork work) {
    CredentialCache.startDaemon(
        () -> {
          try {
            work.run();
          } catch (IOException e) {
            // Closing a socket is how this work is ended.
          }
        });
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private interface SocketWork {
    void run() throws IOException;
  }
}
