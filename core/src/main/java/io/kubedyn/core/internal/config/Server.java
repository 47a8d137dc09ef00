package io.kubedyn.core.internal.config;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.ConfigException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Supplier;
import javax.annotation.Nullable;
import okhttp3.HttpUrl;

/**
 * Where a server is, and how to know it: a kubeconfig's cluster.
 *
 * @param authorities whom to trust now, as a file may be rotated; if empty, those that the JVM
 *     trusts
 * @param tlsName the name that its certificate must bear; if empty, the address's host
 * @param pluginConfig what the cluster's extension holds for an exec plugin
 */
record Server(
    HttpUrl url,
    Supplier<List<X509Certificate>> authorities,
    boolean insecure,
    String tlsName,
    @Nullable ProxyUrl proxy,
    boolean uncompressed,
    @Nullable JsonElement pluginConfig) {
  private static final String PLUGIN_EXTENSION = "client.authentication.k8s.io/exec";

  Server(HttpUrl url, Supplier<List<X509Certificate>> authorities) {
    this(url, authorities, false, "", null, false, null);
  }

  static Server read(Section cluster) {
    cluster.warnUnlessKnown(
        "server",
        "certificate-authority",
        "certificate-authority-data",
        "insecure-skip-tls-verify",
        "tls-server-name",
        "proxy-url",
        "disable-compression",
        "extensions");
    String place = cluster.place() + ": ";
    Supplier<List<X509Certificate>> authorities =
        () -> {
          String pem = cluster.pem("certificate-authority");
          return pem.isEmpty() ? List.of() : Pem.certificates(pem, place + "certificate-authority");
        };
    boolean hasAuthority = !authorities.get().isEmpty();
    boolean insecure = cluster.flag("insecure-skip-tls-verify");
    if (insecure && hasAuthority) {
      throw cluster.fault(
          "both insecure-skip-tls-verify and a certificate-authority are set; remove one");
    }
    return new Server(
        address(cluster.required("server"), place + "server"),
        authorities,
        insecure,
        cluster.text("tls-server-name"),
        cluster.has("proxy-url")
            ? ProxyUrl.parse(cluster.text("proxy-url"), place + "proxy-url")
            : null,
        cluster.flag("disable-compression"),
        cluster.sections("extensions").stream()
            .filter(extension -> extension.text("name").equals(PLUGIN_EXTENSION))
            .findFirst()
            .map(extension -> extension.copy().get("extension"))
            .orElse(null));
  }

  /** Parses a server's address. As in kubectl, a query and a fragment are no part of it. */
  static HttpUrl address(String text, String what) {
    HttpUrl url = HttpUrl.parse(text);
    if (url == null) {
      throw new ConfigException(what + " is not an address of the form https://host:port");
    }
    if (!url.username().isEmpty() || !url.password().isEmpty()) {
      throw new ConfigException(what + " holds a user name or password; give them as credentials");
    }
    return url.newBuilder().query(null).fragment(null).build();
  }

  /** The cluster of a kubeconfig that names no other file, at that address. */
  JsonObject toJson(HttpUrl address) {
    JsonObject cluster = new JsonObject();
    cluster.addProperty("server", address.toString().replaceFirst("/$", ""));
    List<X509Certificate> trusted = authorities.get();
    if (!trusted.isEmpty()) {
      cluster.addProperty("certificate-authority-data", Pem.data(trusted));
    }
    if (insecure) {
      cluster.addProperty("insecure-skip-tls-verify", true);
    }
    if (!tlsName.isEmpty()) {
      cluster.addProperty("tls-server-name", tlsName);
    }
    if (proxy != null) {
      cluster.addProperty("proxy-url", proxy.withPassword());
    }
    if (uncompressed) {
      cluster.addProperty("disable-compression", true);
    }
    if (pluginConfig != null) {
      cluster.add(
          "extensions", KubeconfigWriter.listOf("extension", PLUGIN_EXTENSION, pluginConfig));
    }
    return cluster;
  }

  @Override
  public String toString() {
    return url.toString();
  }
}
