package io.kubedyn.core.internal.config;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.ConfigException;
import io.kubedyn.core.internal.compat.Libraries;
import io.kubernetes.client.openapi.ApiClient;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import okhttp3.Dispatcher;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** Makes and reads an {@link ApiClient}, in any of its supported versions. */
public final class OfficialClient {
  private OfficialClient() {}

  /** A client that speaks as the endpoint does, at this address of its server. */
  public static ApiClient of(Endpoint endpoint, HttpUrl address) {
    // OkHttp's own threads would keep the JVM alive for a minute after an exec.
    ExecutorService threads =
        Executors.newCachedThreadPool(
            work -> {
              Thread thread = new Thread(work, "kubedyn-api-client");
              thread.setDaemon(true);
              return thread;
            });
    ApiClient client = new ApiClient();
    client.setBasePath(address.toString().replaceFirst("/$", ""));
    client.setHttpClient(
        endpoint
            .http()
            .newBuilder()
            .dispatcher(new Dispatcher(threads))
            .readTimeout(Duration.ZERO)
            .build());
    return client;
  }

  /** The token, default headers and cookies that the client would send now. */
  static Headers headers(ApiClient client, HttpUrl server) {
    Method build = Libraries.method(ApiClient.class.getName(), "buildRequest").orElseThrow();
    String[] authentications = client.getAuthentications().keySet().toArray(String[]::new);
    List<Object> arguments =
        Arrays.asList(
            server.toString(),
            "",
            "GET",
            new ArrayList<>(),
            new ArrayList<>(),
            null,
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>(),
            authentications,
            null);
    try {
      // Version 19 and the legacy versions take no base URL.
      Object[] taken =
          arguments
              .subList(arguments.size() - build.getParameterCount(), arguments.size())
              .toArray();
      return ((Request) requireNonNull(Libraries.call(build, client, taken))).headers();
    } catch (InvocationTargetException e) {
      throw new ConfigException("The ApiClient could not supply its credentials", e.getCause());
    }
  }

  /** Empty if it has none, or its version has no such setting. */
  static String tlsServerName(ApiClient client) {
    Optional<Method> getter = Libraries.method(ApiClient.class.getName(), "getTlsServerName");
    try {
      return getter.isEmpty() ? "" : Objects.toString(Libraries.call(getter.get(), client), "");
    } catch (InvocationTargetException e) {
      throw new ConfigException("The ApiClient could not supply its settings", e.getCause());
    }
  }
}
