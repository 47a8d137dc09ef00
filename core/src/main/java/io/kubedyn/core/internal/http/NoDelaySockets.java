package io.kubedyn.core.internal.http;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import javax.net.SocketFactory;

/**
 * Turns Nagle's algorithm off, as Go does. With it, the second of two small writes waits for an
 * acknowledgement that the server delays by 40 ms, as in each TLS handshake.
 */
final class NoDelaySockets extends SocketFactory {
  private final SocketFactory base;

  NoDelaySockets(SocketFactory base) {
    this.base = base;
  }

  @Override
  public Socket createSocket() throws IOException {
    return noDelay(base.createSocket());
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return noDelay(base.createSocket(host, port));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return noDelay(base.createSocket(host, port, local, localPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return noDelay(base.createSocket(host, port));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return noDelay(base.createSocket(host, port, local, localPort));
  }

  private static Socket noDelay(Socket socket) {
    try {
      socket.setTcpNoDelay(true);
    } catch (SocketException e) {
      // A borrowed client's socket may not be one of TCP.
    }
    return socket;
  }
}
