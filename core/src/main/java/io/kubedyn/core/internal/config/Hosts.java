package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import javax.annotation.Nullable;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;

/** Questions about hosts that need no name lookup. */
final class Hosts {
  private Hosts() {}

  /** Refuses requests for any other server, so that no credential can reach one. */
  static Interceptor only(HttpUrl server) {
    return chain -> {
      HttpUrl url = chain.request().url();
      if (!url.scheme().equals(server.scheme())
          || !url.host().equals(server.host())
          || url.port() != server.port()) {
        throw new ConfigException(
            "The credentials for " + server + " are not sent to " + url.redact());
      }
      return chain.proceed(chain.request());
    };
  }

  static boolean isLoopback(String host) {
    InetAddress address = literal(host);
    return host.equals("localhost") || (address != null && address.isLoopbackAddress());
  }

  /** The IP address that the text spells out, or null if it is anything else. */
  @Nullable
  static InetAddress literal(String host) {
    boolean v4 = host.matches("((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)");
    if (!v4 && !host.contains(":")) {
      return null;
    }
    try {
      // In brackets, a malformed address is refused rather than looked up.
      return InetAddress.getAllByName(v4 ? host : "[" + host + "]")[0];
    } catch (UnknownHostException e) {
      return null;
    }
  }
}
