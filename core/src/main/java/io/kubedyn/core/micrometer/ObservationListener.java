package io.kubedyn.core.micrometer;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.Operation;
import io.kubedyn.core.listener.RequestEvent;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.annotation.Nullable;

/**
 * Reports a connection's operations and requests as Micrometer observations, which become timers
 * and spans. A request is a child of its operation, and that of the caller's current observation.
 *
 * <pre>{@code
 * Kube.builder().connection(c -> c.listener(new ObservationListener(registry))).connect()
 * }</pre>
 *
 * <p>The observations are named {@code kubedyn.operation} and {@code kubedyn.request}. No name of
 * an object or a namespace is in a low-cardinality tag.
 */
public final class ObservationListener implements ConnectionListener {
  private final ObservationRegistry registry;
  private final Map<Operation, Observation.Scope> operations = new ConcurrentHashMap<>();

  /** A thread makes one request at a time. */
  private final Map<Thread, Observation> requests = new ConcurrentHashMap<>();

  /** A listener that reports to this registry. */
  public ObservationListener(ObservationRegistry registry) {
    this.registry = requireNonNull(registry, "registry");
  }

  /** It needs the caller's current observation, and never blocks. */
  @Override
  public boolean needsWorkingThread() {
    return true;
  }

  @Override
  public void operationStarted(Operation operation) {
    Observation observation =
        childOf(operation.parent(), "kubedyn.operation")
            .contextualName("kubedyn " + operation.name())
            .lowCardinalityKeyValue("operation", operation.name())
            .highCardinalityKeyValue("subject", operation.subject())
            .start();
    // Current while it lasts, so that spans which hooks make are its children.
    operations.put(operation, observation.openScope());
  }

  @Override
  public void operationEnded(Operation operation, Duration duration, @Nullable Throwable failure) {
    Observation.Scope scope = operations.remove(operation);
    if (scope != null) {
      scope.close();
      stop(scope.getCurrentObservation(), failure);
    }
  }

  @Override
  public void requestStarted(RequestEvent request) {
    RequestTags tags = RequestTags.of(request.method(), request.url());
    requests.put(
        Thread.currentThread(),
        childOf(request.operation(), "kubedyn.request")
            .contextualName(tags.verb() + " " + tags.resource())
            .lowCardinalityKeyValue("verb", tags.verb())
            .lowCardinalityKeyValue("resource", tags.resource())
            .highCardinalityKeyValue("url", request.url())
            .highCardinalityKeyValue("attempt", String.valueOf(request.attempt()))
            .start());
  }

  @Override
  public void requestEnded(RequestEvent request) {
    Observation observation = requests.remove(Thread.currentThread());
    if (observation != null) {
      observation.lowCardinalityKeyValue(
          "status",
          request.status().isPresent() ? String.valueOf(request.status().getAsInt()) : "none");
      stop(observation, request.failure().orElse(null));
    }
  }

  private Observation childOf(Optional<Operation> parent, String name) {
    Observation observation = Observation.createNotStarted(name, registry);
    parent
        .map(operations::get)
        .ifPresent(scope -> observation.parentObservation(scope.getCurrentObservation()));
    return observation;
  }

  private static void stop(Observation observation, @Nullable Throwable failure) {
    if (failure != null) {
      observation.error(failure);
    }
    observation.stop();
  }
}
