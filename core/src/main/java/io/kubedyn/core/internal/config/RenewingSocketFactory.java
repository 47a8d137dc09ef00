package io.kubedyn.core.internal.config;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocketFactory;

/** Makes each socket with the settings of that moment, so that certificates can be rotated. */
final class RenewingSocketFactory extends SSLSocketFactory {
  private interface Opener {
    Socket open(SSLSocketFactory factory) throws IOException;
  }

  private final Supplier<SSLSocketFactory> current;
  private final BiConsumer<Socket, SSLSocketFactory> beforeHandshake;

  RenewingSocketFactory(
      Supplier<SSLSocketFactory> current, BiConsumer<Socket, SSLSocketFactory> beforeHandshake) {
    this.current = current;
    this.beforeHandshake = beforeHandshake;
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    return open(factory -> factory.createSocket(plain, host, port, autoClose));
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return open(factory -> factory.createSocket(host, port));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return open(factory -> factory.createSocket(host, port, local, localPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return open(factory -> factory.createSocket(host, port));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return open(factory -> factory.createSocket(host, port, local, localPort));
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return current.get().getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return current.get().getSupportedCipherSuites();
  }

  private Socket open(Opener opener) throws IOException {
    SSLSocketFactory factory = current.get();
    Socket socket = opener.open(factory);
    beforeHandshake.accept(socket, factory);
    return socket;
  }
}
