package io.kubedyn.core.internal.http;

import com.google.gson.JsonObject;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.text.ServerMessages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;
import okhttp3.HttpUrl;

/** Sends requests to one base address, under a deadline, retrying where that is safe. */
public final class Transport {
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(1);
  private static final int CORE_OBJECT_SEGMENTS = 6;

  /** An outage may have just ended. If the server stays up, the fault is the request's own. */
  private static final int RETRIES_WITHOUT_OUTAGE = 1;

  private final Wire wire;
  private final HttpUrl base;
  private final Duration timeout;
  private final int maxRetries;
  private final StaleTypes staleTypes;

  public Transport(Wire wire, HttpUrl base, Duration timeout, int maxRetries) {
    this(wire, base, timeout, maxRetries, new StaleTypes());
  }

  private Transport(
      Wire wire, HttpUrl base, Duration timeout, int maxRetries, StaleTypes staleTypes) {
    this.wire = wire;
    this.base = base;
    this.timeout = timeout;
    this.maxRetries = maxRetries;
    this.staleTypes = staleTypes;
  }

  public Transport at(HttpUrl base) {
    return new Transport(wire, base, timeout, maxRetries);
  }

  public Transport withTimeout(Duration timeout) {
    return new Transport(wire, base, timeout, maxRetries, staleTypes);
  }

  public Transport withMaxRetries(int maxRetries) {
    return new Transport(wire, base, timeout, maxRetries, staleTypes);
  }

  public HttpUrl base() {
    return base;
  }

  public Duration timeout() {
    return timeout;
  }

  public Operations operations() {
    return wire.operations;
  }

  public ListLimit listLimit() {
    return wire.listLimit;
  }

  /** Whether one read of the whole cluster may stand in for those of many namespaces. */
  public boolean readsClusterWide() {
    return wire.readsClusterWide;
  }

  public StaleTypes staleTypes() {
    return staleTypes;
  }

  /** Notes that the server may have been restarted, as each request without an answer does. */
  public void doubtServer() {
    wire.doubts.raise();
  }

  /** A count that rises with each such note, and with each socket that had to be replaced. */
  public long doubts() {
    return wire.doubts.count();
  }

  public void close() {
    wire.close();
  }

  /** Returns a 2xx or 304 answer, and throws the fitting {@link KubeException} for any other. */
  public ApiResponse send(ApiRequest request) {
    for (int retriesLeft = RETRIES_WITHOUT_OUTAGE; ; ) {
      try {
        return sendWithRetries(request);
      } catch (UnavailableException | DeadlineException e) {
        boolean answered =
            e instanceof UnavailableException refusal && refusal.status().isPresent();
        if (answered
            || !wire.hasAnswered
            || !wire.operations.isPatient()
            || wire.operations.deadline().hasPassed()) {
          throw e;
        }
        if ((!awaitServer(e) && retriesLeft-- == 0) || !request.repeatable) {
          throw e;
        }
      }
    }
  }

  /**
   * Whether the server says that it has not finished starting. Until then it refuses what it will
   * allow, and lacks kinds. One that is unready for another reason, or will not say, has started.
   */
  public boolean isStarting() {
    try {
      sendWithRetries(
          new ApiRequest("GET", "ask whether the server has started", List.of("readyz")));
      return false;
    } catch (UnavailableException e) {
      if (e.status().filter(status -> status.code() == 500).isEmpty()) {
        throw e;
      }
      return ServerMessages.isStarting(e.status().get().message());
    } catch (StatusException e) {
      return false;
    }
  }

  /**
   * Waits until the server has started, and returns whether it had to. Throws the failure at the
   * deadline.
   */
  private boolean awaitServer(KubeException failure) {
    Backoff backoff = new Backoff(LONGEST_BACKOFF);
    for (boolean waited = false; ; waited = true) {
      try {
        if (!withMaxRetries(0).isStarting()) {
          return waited;
        }
      } catch (UnavailableException | DeadlineException stillDown) {
        // It is asked again.
      }
      Duration pause = backoff.next();
      if (pause.compareTo(wire.operations.deadline().remaining()) >= 0) {
        throw failure;
      }
      wire.operations.pause("wait for the server", pause);
    }
  }

  private ApiResponse sendWithRetries(ApiRequest request) {
    Deadline deadline = wire.operations.deadline(timeout);
    HttpUrl url = url(request);
    Backoff backoff = new Backoff(LONGEST_BACKOFF);
    for (int number = 1; ; number++) {
      wire.operations.checkOpen();
      Interrupts.check(request.description);
      request.beforeSend.run();
      if (!request.method.equals("GET")) {
        wire.operations.writeCheck().run();
      }
      if (deadline.hasPassed()) {
        throw new DeadlineException(
            request.description + ": not sent, as the " + deadline + " allowed had passed");
      }
      Attempt attempt = new Attempt(wire, request, url, number, () -> readStored(request));
      Duration pause = Duration.ZERO;
      KubeException failure;
      boolean retry;
      try {
        ApiResponse response = attempt.send(deadline);
        wire.hasAnswered = true;
        if (response.isSuccess()) {
          return response;
        }
        failure = refusal(request, response);
        retry = isWorthRetrying(request, response);
        pause = response.retryAfter().orElse(Duration.ZERO);
      } catch (UncheckedIOException e) {
        doubtServer();
        retry = request.repeatable || !attempt.mayHaveWritten();
        failure = unreachable(request, e.getCause(), attempt.mayHaveWritten());
      }
      pause = pause.plus(backoff.next());
      if (!retry
          || !(failure instanceof UnavailableException)
          || number > maxRetries
          || pause.compareTo(deadline.remaining()) >= 0) {
        throw failure;
      }
      wire.operations.pause(request.description, pause);
    }
  }

  /** The object that a request was for: empty JSON if there is none, and nothing if unknown. */
  private Optional<JsonObject> readStored(ApiRequest request) {
    // A collection's path, /api/v1/namespaces/NAME/PLURAL, does not tell which object was meant.
    if (request.path.size() < CORE_OBJECT_SEGMENTS) {
      return Optional.empty();
    }
    try {
      return withMaxRetries(0)
          .send(new ApiRequest("GET", request.description, request.path).quiet(true))
          .tryJson();
    } catch (NotFoundException e) {
      return Optional.of(new JsonObject());
    } catch (KubeException e) {
      // The caller is to hear of its own request, and not of this one.
      return Optional.empty();
    }
  }

  /** A 429 was turned away untouched. After the others, the server may have done the work. */
  private static boolean isWorthRetrying(ApiRequest request, ApiResponse response) {
    return response.code() == 429
        || (request.repeatable && (response.code() != 500 || response.retryAfter().isPresent()));
  }

  private KubeException refusal(ApiRequest request, ApiResponse response) {
    KubeException failure = Refusals.of(request, response);
    if (failure instanceof KindNotServedException && request.type != null) {
      staleTypes.mark(request.type.gvk().group());
    }
    if (request.body != null
        && response.code() > 500
        && failure instanceof UnavailableException unavailable) {
      return new UnavailableException(
          unavailable.status().orElseThrow(), failure.getMessage() + Attempt.OUTCOME_UNKNOWN);
    }
    return failure;
  }

  private KubeException unreachable(
      ApiRequest request, @Nullable IOException cause, boolean mayHaveWritten) {
    String server = base.host() + ":" + base.port();
    if (cause != null && Attempt.isDistrust(cause)) {
      return new ConfigException(
          request.description
              + ": TLS with "
              + server
              + " failed: "
              + cause.getMessage()
              + "; check the kubeconfig's certificates",
          cause);
    }
    return new UnavailableException(
        request.description
            + ": no answer from "
            + server
            + " ("
            + cause
            + ")"
            + (mayHaveWritten ? Attempt.OUTCOME_UNKNOWN : ""),
        cause);
  }

  private HttpUrl url(ApiRequest request) {
    HttpUrl.Builder url = base.newBuilder();
    request.path.forEach(url::addPathSegment);
    request.query.forEach(url::addQueryParameter);
    return url.build();
  }
}
