package io.kubedyn.core.internal.config;

import io.kubedyn.core.ConfigException;
import java.nio.file.Path;
import java.util.List;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** A server, and the means to speak to it as someone. */
public interface Endpoint {
  /** The server's address, with any path prefix. */
  HttpUrl server();

  /** The namespace of the context or pod; {@code default} if it names none. */
  String namespace();

  /** What was ignored in the configuration. */
  default List<String> warnings() {
    return List.of();
  }

  /**
   * A client that trusts the server and sends the credentials. Its calls throw {@link
   * ConfigException} when there are none to be had. Timeouts, retries and the pool are the caller's
   * to set.
   */
  OkHttpClient http();

  /** Writes a kubeconfig, readable by its owner alone, for these credentials at that address. */
  void export(HttpUrl server, String namespace, Path file);
}
