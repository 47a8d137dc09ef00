package io.kubedyn.core.connection;

import io.kubedyn.core.ConfigException;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.compat.Libraries;
import io.kubedyn.core.internal.config.Endpoint;
import io.kubedyn.core.internal.config.Endpoints;
import io.kubedyn.core.internal.http.Throttle;
import io.kubedyn.core.internal.http.Transport;
import io.kubedyn.core.internal.http.Wire;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubernetes.client.openapi.ApiClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** What a {@link Connection.Builder} has been told, and the connection that follows from it. */
final class ConnectionSettings extends Settings<ConnectionSettings> {
  @Nullable Path kubeconfig;
  @Nullable String context;
  @Nullable ApiClient apiClient;
  boolean inCluster;
  ModelMapper models = ModelMapper.standard();
  @Nullable String namespace;
  Duration requestTimeout = Duration.ofMinutes(1);
  int maxRetries = 8;
  int maxInFlight = 16;
  double perSecond = Double.POSITIVE_INFINITY;
  int burst = 1;

  int maxResponseBytes = Wire.DEFAULT_MAX_RESPONSE_BYTES;

  boolean readsClusterWide = true;
  List<ConnectionListener> listeners = List.of();

  UnaryOperator<Runnable> propagation = UnaryOperator.identity();

  Connection open() {
    ConfigException.throwIf(Libraries.faultForConnections());
    Endpoint endpoint = endpoint();
    Wire wire =
        new Wire(
            endpoint.http(),
            new Operations(listeners, maxInFlight, propagation),
            new Throttle(maxInFlight, perSecond, burst),
            maxInFlight,
            maxResponseBytes,
            readsClusterWide);
    return new Connection(
        endpoint,
        new Transport(wire, endpoint.server(), requestTimeout, maxRetries),
        namespace == null ? endpoint.namespace() : namespace,
        models,
        false);
  }

  private Endpoint endpoint() {
    boolean fromKubeconfig = kubeconfig != null || context != null;
    if (Stream.of(fromKubeconfig, inCluster, apiClient != null).filter(named -> named).count()
        > 1) {
      throw new ConfigException(
          "name one source only: a kubeconfig or context, inCluster, or an ApiClient");
    }
    if (apiClient != null) {
      return Endpoints.fromApiClient(apiClient);
    }
    if (inCluster) {
      return Endpoints.inCluster();
    }
    return kubeconfig == null
        ? Endpoints.fromEnvironment(context)
        : Endpoints.fromKubeconfig(kubeconfig, context);
  }
}
