package io.kubedyn.core.connection;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.Names;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.config.Endpoint;
import io.kubedyn.core.internal.config.OfficialClient;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.http.Transport;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubernetes.client.openapi.ApiClient;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * The way to one cluster: credentials, deadlines, retries and limits. Make one, share it among
 * threads, and close it.
 *
 * <pre>{@code
 * try (Connection connection = Connection.builder().kubeconfig(path).context("staging").build()) {
 *   System.out.println(connection.check());
 * }
 * }</pre>
 *
 * <p>The methods that return a {@code Connection} give a view, which costs nothing and shares this
 * one's sockets and limits. Closing a view does nothing.
 */
public final class Connection implements AutoCloseable {
  private final Endpoint endpoint;
  private final Transport transport;
  private final String namespace;
  private final boolean view;

  Connection(Endpoint endpoint, Transport transport, String namespace, boolean view) {
    this.endpoint = endpoint;
    this.transport = transport;
    this.namespace = namespace;
    this.view = view;
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Asks the server for its version, which shows that it can be reached and does not reject the
   * credentials.
   *
   * @throws UnavailableException if it cannot be reached
   * @throws ConfigException if it is not trusted, or there are no credentials to be had
   * @throws StatusException if it rejects them
   */
  public ServerVersion check() {
    ApiRequest request = new ApiRequest("GET", "get the server's version", List.of("version"));
    return new ServerVersion(Json.text(transport.send(request).json(), "gitVersion"));
  }

  /** The server's address, with any path prefix. */
  public URI server() {
    return transport.base().uri();
  }

  /** Where namespaced objects go that name no namespace. */
  public String defaultNamespace() {
    return namespace;
  }

  /**
   * A view of the API under a path prefix. As in a link, {@code /clusters/a} replaces the path of
   * the server's address, and {@code clusters/a} continues it.
   *
   * @throws InvalidInputException if a segment is {@code .} or {@code ..}, or holds a {@code %}
   */
  public Connection at(String path) {
    HttpUrl.Builder base = transport.base().newBuilder();
    if (path.startsWith("/")) {
      base.encodedPath("/");
    }
    Stream.of(path.split("/", -1))
        .filter(segment -> !segment.isEmpty())
        .forEach(segment -> base.addPathSegment(Names.checkPathSegment("path segment", segment)));
    return new Connection(endpoint, transport.at(base.build()), namespace, true);
  }

  /** A view with another default namespace. */
  public Connection withNamespace(String namespace) {
    return new Connection(
        endpoint, transport, Names.checkPathSegment("namespace", namespace), true);
  }

  /** A view with another {@linkplain Builder#requestTimeout request timeout}. */
  public Connection withRequestTimeout(Duration timeout) {
    return new Connection(
        endpoint, transport.withTimeout(Durations.positive("timeout", timeout)), namespace, true);
  }

  /** A view with another {@linkplain Builder#maxRetries number of retries}. */
  public Connection withMaxRetries(int retries) {
    return new Connection(
        endpoint, transport.withMaxRetries(atLeast(0, "retries", retries)), namespace, true);
  }

  /**
   * Writes a kubeconfig with which kubectl reaches what this connection reaches, path prefix and
   * default namespace included. The file holds credentials, and gets mode 0600.
   *
   * @throws ConfigException if the credentials cannot be written down, or the file not written
   */
  public void exportKubeconfig(Path file) {
    endpoint.export(transport.base(), namespace, file);
  }

  /** What was ignored in the configuration, such as an unknown key. It is logged as well. */
  public List<String> warnings() {
    return endpoint.warnings();
  }

  /**
   * A new official client for what kubedyn does not do, such as exec and port forwarding. It has
   * this connection's address, TLS settings and proxy, and its credentials are renewed along with
   * it. Change none of these on it. It needs no closing, and outlasts this connection.
   *
   * <pre>{@code
   * Process shell = new Exec(connection.apiClient()).exec("shop", "web-0", new String[] {"sh"}, true);
   * }</pre>
   */
  public ApiClient apiClient() {
    return OfficialClient.of(endpoint, transport.base());
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public Transport transport() {
    return transport;
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public Operations operations() {
    return transport.operations();
  }

  /** Ends the calls under way with {@link CancelledException}. A borrowed client stays usable. */
  @Override
  public void close() {
    if (!view) {
      transport.close();
    }
  }

  @Override
  public String toString() {
    return "Connection to " + transport.base().newBuilder().username("").password("").build();
  }

  private static int atLeast(int least, String what, int value) {
    if (value < least) {
      throw new IllegalArgumentException(what + " must be at least " + least + ", but is " + value);
    }
    return value;
  }

  /**
   * The settings of a connection. Each method returns a new builder.
   *
   * <p>With no source named, the configuration is {@code KUBECONFIG}, else {@code ~/.kube/config},
   * else the pod's service account. There is no default address.
   */
  public static final class Builder {
    private final ConnectionSettings settings;

    private Builder() {
      this(new ConnectionSettings());
    }

    private Builder(ConnectionSettings settings) {
      this.settings = settings;
    }

    /** Reads this kubeconfig and no other. */
    public Builder kubeconfig(Path file) {
      return with(s -> s.kubeconfig = requireNonNull(file, "file"));
    }

    /** Uses this context of the kubeconfig in place of its current one. */
    public Builder context(String name) {
      return with(s -> s.context = requireNonNull(name, "name"));
    }

    /** Uses the service account of the pod that the program runs in. */
    public Builder inCluster() {
      return with(s -> s.inCluster = true);
    }

    /** Borrows the address, TLS settings and credentials of a client, which is never changed. */
    public Builder apiClient(ApiClient client) {
      return with(s -> s.apiClient = requireNonNull(client, "client"));
    }

    /** The default namespace, in place of that of the context or pod. */
    public Builder namespace(String namespace) {
      return with(s -> s.namespace = Names.checkPathSegment("namespace", namespace));
    }

    /** The time for one request with its retries and its wait for a turn; a minute by default. */
    public Builder requestTimeout(Duration timeout) {
      return with(s -> s.requestTimeout = Durations.positive("timeout", timeout));
    }

    /** How often a request is sent again, where a repeat is safe; 8 times by default. */
    public Builder maxRetries(int retries) {
      return with(s -> s.maxRetries = atLeast(0, "retries", retries));
    }

    /** How many requests may be in flight, watches not counted; 16 by default. */
    public Builder maxInFlight(int requests) {
      return with(s -> s.maxInFlight = atLeast(1, "requests", requests));
    }

    /** Limits the rate of requests, with a burst that may go at once; no limit by default. */
    public Builder rateLimit(double perSecond, int burst) {
      if (Double.isNaN(perSecond) || perSecond <= 0) {
        throw new IllegalArgumentException("perSecond must be positive, but is " + perSecond);
      }
      return with(
          s -> {
            s.perSecond = perSecond;
            s.burst = atLeast(1, "burst", burst);
          });
    }

    /**
     * The largest answer that is read; by default a twelfth of the heap, from 8 to 64 MiB. Lists
     * shrink their pages to fit.
     */
    public Builder maxResponseBytes(int bytes) {
      return with(s -> s.maxResponseBytes = atLeast(1, "bytes", bytes));
    }

    /**
     * Reads each namespace by itself. By default, work in many namespaces tries one cluster-wide
     * list or watch for each kind, and falls back if that is forbidden.
     */
    public Builder withoutClusterWideReads() {
      return with(s -> s.readsClusterWide = false);
    }

    /** Adds a listener to those given so far. */
    public Builder listener(ConnectionListener listener) {
      return with(s -> s.listeners = Settings.plus(s.listeners, listener));
    }

    /**
     * Carries the caller's thread-locals, such as its trace and MDC, to the threads on which hooks,
     * conditions and listeners run. A later call adds to an earlier one.
     *
     * <pre>{@code
     * builder.propagating(task -> Context.current().wrap(task))
     * }</pre>
     *
     * @param decorator is called on the thread that hands a task over. What it returns must set the
     *     context up, run the task once, and restore the context, as Spring's {@code TaskDecorator}
     *     does.
     */
    public Builder propagating(UnaryOperator<Runnable> decorator) {
      requireNonNull(decorator, "decorator");
      return with(s -> s.propagation = task -> decorator.apply(settings.propagation.apply(task)));
    }

    /**
     * Reads the configuration. Sends nothing; {@link Connection#check()} does.
     *
     * @throws ConfigException if there is none, or it cannot be used
     */
    public Connection build() {
      return settings.open();
    }

    private Builder with(Consumer<ConnectionSettings> change) {
      return new Builder(settings.with(change));
    }
  }
}
