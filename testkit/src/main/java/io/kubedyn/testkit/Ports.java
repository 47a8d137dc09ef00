package io.kubedyn.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;

/** Loopback ports that were free a moment ago. */
record Ports(int etcdClient, int etcdPeer, int apiServer) {
  static final String HOST = "127.0.0.1";

  static Ports free() {
    try (ServerSocket client = listen();
        ServerSocket peer = listen();
        ServerSocket apiServer = listen()) {
      return new Ports(client.getLocalPort(), peer.getLocalPort(), apiServer.getLocalPort());
    } catch (IOException e) {
      throw new ControlPlaneException("Cannot find free ports on " + HOST, e);
    }
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getAllByName(HOST)[0]);
  }

  static String url(String scheme, int port) {
    return scheme + "://" + HOST + ":" + port;
  }

  URI server() {
    return URI.create(url("https", apiServer));
  }
}
