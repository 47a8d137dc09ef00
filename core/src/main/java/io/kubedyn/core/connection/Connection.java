package io.kubedyn.core.connection;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.Handle;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.ModelMapper;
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
 * A connection to one cluster, with its credentials, timeouts, retries and limits. Create one,
 * share it among threads, and close it.
 *
 * <pre>{@code
 * try (Connection connection = Connection.builder().kubeconfig(path).context("staging").build()) {
 *   System.out.println(connection.check());
 * }
 * }</pre>
 *
 * <p>{@link #at} and the {@code with} methods return a view. A view shares this connection's
 * sockets and limits, and creating one sends nothing. Closing a view does nothing.
 */
public final class Connection implements AutoCloseable {
  private final Endpoint endpoint;
  private final Transport transport;
  private final String namespace;
  private final ModelMapper models;
  private final boolean view;

  Connection(
      Endpoint endpoint, Transport transport, String namespace, ModelMapper models, boolean view) {
    this.models = models;
    this.endpoint = endpoint;
    this.transport = transport;
    this.namespace = namespace;
    this.view = view;
  }

  /** Begins the settings of a connection. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Asks the server for its version, in one request. Success shows that the server can be reached
   * and does not reject the credentials.
   *
   * @return the server's version
   * @throws UnavailableException if the server cannot be reached
   * @throws DeadlineException if it does not answer within the request timeout
   * @throws ConfigException if its certificate is not trusted, or no credentials can be obtained
   * @throws StatusException if it rejects the credentials
   */
  public ServerVersion check() {
    ApiRequest request = new ApiRequest("GET", "get the server's version", List.of("version"));
    return new ServerVersion(Json.text(transport.send(request).json(), "gitVersion"));
  }

  /** The server's address, with any path prefix. */
  public URI server() {
    return transport.base().uri();
  }

  /** The namespace that is used for namespaced objects that do not specify one. */
  public String defaultNamespace() {
    return namespace;
  }

  /**
   * A view of the API under a path prefix.
   *
   * @param path the prefix. {@code /clusters/a} replaces the path of the server's address, and
   *     {@code clusters/a} is appended to it.
   * @throws InvalidInputException if a segment is {@code .} or {@code ..}, or contains a {@code %}
   */
  @CheckReturnValue
  public Connection at(String path) {
    HttpUrl.Builder base = transport.base().newBuilder();
    if (path.startsWith("/")) {
      base.encodedPath("/");
    }
    Stream.of(path.split("/", -1))
        .filter(segment -> !segment.isEmpty())
        .forEach(segment -> base.addPathSegment(Names.checkPathSegment("path segment", segment)));
    return new Connection(endpoint, transport.at(base.build()), namespace, models, true);
  }

  /** A view with another default namespace. */
  @CheckReturnValue
  public Connection withNamespace(String namespace) {
    return new Connection(
        endpoint, transport, Names.checkPathSegment("namespace", namespace), models, true);
  }

  /** A view with another {@linkplain Builder#requestTimeout request timeout}. */
  @CheckReturnValue
  public Connection withRequestTimeout(Duration timeout) {
    return new Connection(
        endpoint,
        transport.withTimeout(Durations.positive("timeout", timeout)),
        namespace,
        models,
        true);
  }

  /** A view with another {@linkplain Builder#maxRetries number of retries}. */
  @CheckReturnValue
  public Connection withMaxRetries(int retries) {
    return new Connection(
        endpoint,
        transport.withMaxRetries(atLeast(0, "retries", retries)),
        namespace,
        models,
        true);
  }

  /**
   * Writes a kubeconfig that gives kubectl this connection's server, path prefix, credentials and
   * default namespace. Sends no request to the cluster.
   *
   * <p>An exported kubeconfig has one context, {@code kubedyn}. It replaces the target in one step,
   * and has mode 0600 from its first byte. Certificates, keys and the present content of a token
   * file are written into it, so export again after a rotation. A plugin stays a plugin, with a
   * relative path made absolute. The proxy variables are not written.
   *
   * <p>An {@code ApiClient} is exported with its token or password, client certificate,
   * impersonation headers and proxy. To find a token that an interceptor adds, one request is
   * passed through the interceptors and stopped before the network. The export is refused, with the
   * cause, for other headers, network interceptors, a proxy authenticator, a key that its store
   * does not give out, or an {@code https} client in which no credential can be found.
   *
   * @param file the file to write. It contains credentials, so it gets mode 0600.
   * @throws ConfigException if a kubeconfig cannot express the credentials, or the file cannot be
   *     written
   */
  public void exportKubeconfig(Path file) {
    endpoint.export(transport.base(), namespace, file);
  }

  /** What was ignored in the configuration, such as an unknown key. It is logged as well. */
  public List<String> warnings() {
    return endpoint.warnings();
  }

  /**
   * Creates an official client for what kubedyn does not do, such as exec and port forwarding. It
   * has this connection's address, TLS settings and proxy, and its credentials are renewed together
   * with this connection's. Do not change these settings on it.
   *
   * <pre>{@code
   * Process shell = new Exec(connection.apiClient()).exec("shop", "web-0", new String[] {"sh"}, models, true);
   * }</pre>
   *
   * @return a new client, which needs no closing and still works after this connection is closed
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
  public ModelMapper models() {
    return models;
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

  /**
   * Closes the connection. Calls in progress throw {@link CancelledException}. A client that was
   * given to {@link Builder#apiClient} stays usable.
   */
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
  public static final class Builder implements Handle {
    private final ConnectionSettings settings;

    private Builder() {
      this(new ConnectionSettings());
    }

    private Builder(ConnectionSettings settings) {
      this.settings = settings;
    }

    /** Reads this kubeconfig and no other. */
    @CheckReturnValue
    public Builder kubeconfig(Path file) {
      return with(s -> s.kubeconfig = requireNonNull(file, "file"));
    }

    /** Uses this context of the kubeconfig in place of its current one. */
    @CheckReturnValue
    public Builder context(String name) {
      return with(s -> s.context = requireNonNull(name, "name"));
    }

    /** Uses the service account of the pod that the program runs in. */
    @CheckReturnValue
    public Builder inCluster() {
      return with(s -> s.inCluster = true);
    }

    /**
     * Uses the address, TLS settings and credentials of an official client. That client is never
     * changed.
     *
     * <p>An {@code ApiClient} is borrowed, and never changed or closed. Its token, default headers
     * and cookies are read for each request, so a token that you set later is sent. Its address,
     * TLS settings, interceptors and proxy are taken once; with no proxy of its own, the variables
     * above apply. Its debug log is left out, as it would print credentials and Secrets. If it
     * cannot get its token, the call throws a {@code ConfigException}.
     *
     * <p>A client at {@code http://localhost} or {@code http://localhost:8080}, the official
     * client's defaults, counts as not configured. If you mean that address, write {@code
     * 127.0.0.1}. The official client runs a plugin only once and ignores {@code as} and {@code
     * proxy-url}, so give kubedyn the kubeconfig itself where you can.
     */
    @CheckReturnValue
    public Builder apiClient(ApiClient client) {
      return with(s -> s.apiClient = requireNonNull(client, "client"));
    }

    /** The default namespace, in place of that of the context or pod. */
    @CheckReturnValue
    public Builder namespace(String namespace) {
      return with(s -> s.namespace = Names.checkPathSegment("namespace", namespace));
    }

    /**
     * Limits the time of one request; one minute by default.
     *
     * @param timeout a positive time, which includes retries and waiting for {@link #maxInFlight}
     *     and {@link #rateLimit}
     */
    @CheckReturnValue
    public Builder requestTimeout(Duration timeout) {
      return with(s -> s.requestTimeout = Durations.positive("timeout", timeout));
    }

    /**
     * Limits the retries of a failed request. A request is retried only if that is safe.
     *
     * @param retries the most attempts after the first; 8 by default, and 0 for none
     */
    @CheckReturnValue
    public Builder maxRetries(int retries) {
      return with(s -> s.maxRetries = atLeast(0, "retries", retries));
    }

    /**
     * Limits the number of concurrent requests. Watches do not count.
     *
     * @param requests at least 1; 16 by default
     */
    @CheckReturnValue
    public Builder maxInFlight(int requests) {
      return with(s -> s.maxInFlight = atLeast(1, "requests", requests));
    }

    /**
     * Limits the rate of requests. There is no limit by default.
     *
     * @param perSecond the average number of requests per second; must be positive
     * @param burst how many requests may be sent at once without delay; at least 1
     */
    @CheckReturnValue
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
     * Limits the size of one response. Lists use smaller pages to stay within the limit.
     *
     * <p>A value above the default also raises the limits on a whole list (as many bytes, in all
     * its pages), on a page (an eighth), and on the JSON values in one response (one for every 64
     * bytes).
     *
     * @param bytes the limit; 64 MiB by default
     */
    @CheckReturnValue
    public Builder maxResponseBytes(int bytes) {
      return with(s -> s.maxResponseBytes = atLeast(1, "bytes", bytes));
    }

    /**
     * Reads each namespace by itself. By default, work in many namespaces tries one cluster-wide
     * list or watch for each kind, and falls back if that is forbidden.
     */
    @CheckReturnValue
    public Builder withoutClusterWideReads() {
      return with(s -> s.readsClusterWide = false);
    }

    /**
     * For the library's own use.
     *
     * @hidden
     */
    @Internal
    public Builder models(ModelMapper models) {
      return with(s -> s.models = requireNonNull(models, "models"));
    }

    /** Adds a listener to those given so far. */
    @CheckReturnValue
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
    @CheckReturnValue
    public Builder propagating(UnaryOperator<Runnable> decorator) {
      requireNonNull(decorator, "decorator");
      return with(s -> s.propagation = task -> decorator.apply(settings.propagation.apply(task)));
    }

    /**
     * Reads the configuration and creates the connection. Sends no request; use {@link
     * Connection#check()} to test the connection.
     *
     * @return a connection that the caller must close
     * @throws ConfigException if no configuration is found, it is invalid, or more than one source
     *     was set
     */
    public Connection build() {
      return settings.open();
    }

    private Builder with(Consumer<ConnectionSettings> change) {
      return new Builder(settings.with(change));
    }
  }
}
