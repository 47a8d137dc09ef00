package io.kubedyn.faults;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.kubedyn.Kube;
import io.kubedyn.Upstream;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.testkit.ControlPlane;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A {@link Kube} behind faulty proxies. Odd seeds keep TLS and HTTP/2, and meet faults of the wire.
 * Even seeds speak HTTP/1.1, and meet faults of whole requests too.
 */
final class Disturbed implements AutoCloseable {
  static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration LONGEST_STEP = Duration.ofMinutes(3);

  final Kube kube;
  private final RequestProxy requests;
  private final WireProxy wire;

  Disturbed(ControlPlane plane, String namespace, long seed, Path folder) throws IOException {
    Random random = new Random(seed);
    Path file = folder.resolve("kubeconfig-" + seed);
    requests = new RequestProxy(plane, new Random(random.nextLong()), 0.12);
    if (seed % 2 == 1) {
      wire = new WireProxy(plane.server().getPort(), random, 0.02);
      wire.kubeconfig(plane, file);
    } else {
      wire = new WireProxy(requests.port(), random, 0.005);
      Upstream.plainKubeconfig(file, wire.port(), "");
    }
    // With one retry, many faults get past the transport and try the code above it.
    int retries = seed % 4 < 2 ? 1 : 8;
    kube =
        Kube.builder()
            .kubeconfig(file)
            .namespace(namespace)
            .connection(c -> c.requestTimeout(REQUEST_TIMEOUT).maxRetries(retries))
            .connect();
  }

  int faults() {
    return requests.faults() + wire.faults();
  }

  /** Calls again after each failure, as a user would. Every failure must be a true one. */
  <T> T untilDone(Supplier<T> call) {
    Deadline deadline = Deadline.after(LONGEST_STEP);
    Backoff backoff = new Backoff(Duration.ofSeconds(1));
    while (true) {
      try {
        return unlessItHangs(call);
      } catch (KubeException e) {
        checkIsTrue(e);
        if (deadline.hasPassed()) {
          throw new AssertionError("no success within " + deadline, e);
        }
        kube.connection().operations().pause("the next try", backoff.next());
      }
    }
  }

  /** A stall lasts for ever, so a call that overlooked its deadline would never get this far. */
  static <T> T unlessItHangs(Supplier<T> call) {
    return assertTimeoutPreemptively(
        Story.PATIENCE.multipliedBy(2), call::get, "a call went on past its deadline");
  }

  /**
   * The only true errors here are that the server could not be reached, or not in time, or for so
   * long that a lock expired.
   */
  static void checkIsTrue(Throwable failure) {
    if (Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .noneMatch(
            cause ->
                cause instanceof UnavailableException
                    || cause instanceof DeadlineException
                    || String.valueOf(cause.getMessage()).contains("has lost the lock"))) {
      throw new AssertionError("an error that names the wrong cause", failure);
    }
  }

  @Override
  public void close() throws IOException {
    try (requests;
        wire) {
      kube.close();
    }
  }
}
