package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.ConfigException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.Locale;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/** An HTTP or SOCKS 5 proxy. The address is held as an HTTP one, whichever it is. */
record ProxyUrl(Proxy.Type type, HttpUrl address) {
  private static final String LOGIN = "Proxy-Authorization";

  static ProxyUrl parse(String text, String what) {
    String[] parts = text.strip().split("://", 2);
    String scheme = parts.length == 2 ? parts[0].toLowerCase(Locale.ROOT) : "";
    if (scheme.equals("https")) {
      throw new ConfigException(
          what + ": a proxy that is itself reached by https is not supported; use http or socks5");
    }
    HttpUrl address = scheme.matches("http|socks5h?") ? HttpUrl.parse("http://" + parts[1]) : null;
    if (address == null) {
      throw new ConfigException(
          what + " is not of the form http://host:port or socks5://host:port");
    }
    if (scheme.equals("http")) {
      return new ProxyUrl(Proxy.Type.HTTP, address);
    }
    if (!address.username().isEmpty()) {
      // The JDK takes a SOCKS login only from settings that the whole JVM shares.
      throw new ConfigException(what + ": a SOCKS proxy with a login is not supported");
    }
    boolean hasPort = parts[1].matches(".*:\\d+/?");
    return new ProxyUrl(
        Proxy.Type.SOCKS, hasPort ? address : address.newBuilder().port(1080).build());
  }

  void applyTo(OkHttpClient.Builder client) {
    client.proxy(
        new Proxy(type, InetSocketAddress.createUnresolved(address.host(), address.port())));
    if (address.username().isEmpty()) {
      return;
    }
    String login = Credentials.basic(address.username(), address.password(), UTF_8);
    // OkHttp asks before it opens a tunnel, and again if the proxy refuses.
    client.proxyAuthenticator(
        (route, response) ->
            response.request().header(LOGIN) == null
                ? response.request().newBuilder().header(LOGIN, login).build()
                : null);
    client.addInterceptor(
        chain -> {
          Request request = chain.request();
          return chain.proceed(
              request.isHttps() ? request : request.newBuilder().header(LOGIN, login).build());
        });
  }

  /** The address as a kubeconfig holds it. */
  String withPassword() {
    return type == Proxy.Type.HTTP ? address.toString().replaceFirst("/$", "") : toString();
  }

  @Override
  public String toString() {
    String host = address.host().contains(":") ? "[" + address.host() + "]" : address.host();
    return (type == Proxy.Type.HTTP ? "http://" : "socks5://") + host + ":" + address.port();
  }
}
