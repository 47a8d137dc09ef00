package io.kubedyn.core.internal.config;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.Proxy;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, as kubectl reads them. */
final class ProxyVariables {
  private static final Pattern RANGE = Pattern.compile("(.+)/(\\d{1,3})");
  private static final Pattern WITH_PORT = Pattern.compile("(?:\\[(.+)]|([^:]+)):(\\d+)");

  private ProxyVariables() {}

  /** Sets the proxy for that server, or none: the JVM's own settings have no say. */
  static void applyTo(OkHttpClient.Builder client, HttpUrl server, Environment environment) {
    String name = server.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY";
    String proxy = environment.variable(name, name.toLowerCase(Locale.ROOT));
    String exceptions = environment.variable("NO_PROXY", "no_proxy").toLowerCase(Locale.ROOT);
    if (proxy.isEmpty()
        || Hosts.isLoopback(server.host())
        || Arrays.stream(exceptions.split(",", -1)).anyMatch(e -> covers(e.strip(), server))) {
      client.proxy(Proxy.NO_PROXY);
    } else {
      ProxyUrl.parse(proxy.contains("://") ? proxy : "http://" + proxy, name).applyTo(client);
    }
  }

  private static boolean covers(String entry, HttpUrl server) {
    if (entry.equals("*")) {
      return true;
    }
    InetAddress address = Hosts.literal(server.host());
    Matcher range = RANGE.matcher(entry);
    if (range.matches()) {
      InetAddress network = Hosts.literal(range.group(1));
      return address != null
          && network != null
          && sharePrefix(
              address.getAddress(), network.getAddress(), Integer.parseInt(range.group(2)));
    }
    String host = entry;
    Matcher withPort = WITH_PORT.matcher(entry);
    if (withPort.matches()) {
      if (!withPort.group(3).equals(String.valueOf(server.port()))) {
        return false;
      }
      host = withPort.group(withPort.group(1) != null ? 1 : 2);
    }
    if (address != null) {
      return address.equals(Hosts.literal(host));
    }
    String domain = host.startsWith("*.") ? host.substring(1) : host;
    return !domain.isEmpty()
        && (server.host().equals(domain)
            || server.host().endsWith(domain.startsWith(".") ? domain : "." + domain));
  }

  private static boolean sharePrefix(byte[] one, byte[] other, int bits) {
    int rest = one.length * 8 - bits;
    return one.length == other.length
        && rest >= 0
        && new BigInteger(1, one).xor(new BigInteger(1, other)).bitLength() <= rest;
  }
}
