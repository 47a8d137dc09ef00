package io.kubedyn.reconcile.internal.cache;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Scheduler;
import io.kubedyn.core.internal.watch.Subscription;
import io.kubedyn.core.internal.watch.WatchSink;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Tells when a kind that was not served is, or its API group. It watches the CRDs, and asks
 * discovery only when one of them changes.
 */
public final class MissingKinds implements WatchSink, AutoCloseable {
  private static final GroupVersionKind CRD =
      GroupVersionKind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition");

  /** Discovery trails a CRD, so a change starts a series of looks. */
  private static final int LOOKS_PER_CHANGE = 10;

  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

  /** For kinds of aggregated APIs, which have no CRD. */
  private static final Duration AT_REST = Duration.ofMinutes(5);

  private final Cluster cluster;
  private final Consumer<GroupVersionKind> appeared;
  private final Map<GroupVersionKind, Duration> missing = new ConcurrentHashMap<>();
  private final Scheduler.Job job;
  private volatile boolean closed;

  // For the job alone.
  @Nullable private Subscription crds;
  @Nullable private Future<?> timer;
  private final Set<String> groups = new HashSet<>();
  private final Set<GroupVersionKind> known = new HashSet<>();
  private final Set<GroupVersionKind> inServedGroups = new HashSet<>();
  private boolean blind;
  private int looksLeft;
  private Deadline nextLook = Deadline.never();

  public MissingKinds(Cluster cluster, Consumer<GroupVersionKind> appeared) {
    Operations operations = cluster.connection().operations();
    this.cluster = cluster;
    this.appeared = appeared;
    this.job =
        operations.detached(
            Deadline.never(),
            () ->
                operations
                    .scheduler()
                    .job(
                        this::step,
                        failure ->
                            Callbacks.log().debug("Stopped looking for missing kinds", failure)));
  }

  /** {@code interval} is how often to look if the CRDs cannot be watched. */
  public void add(GroupVersionKind gvk, Duration interval) {
    if (missing.putIfAbsent(gvk, interval) == null) {
      job.wake();
    }
  }

  @Override
  public void close() {
    closed = true;
    job.wake();
  }

  @Override
  public void listed(Stream<KubeObject> all) {
    blind = false;
    all.forEach(this::changed);
  }

  @Override
  public void changed(KubeObject crd) {
    String group = crd.name().substring(crd.name().indexOf('.') + 1);
    groups.add(group);
    if (missing.keySet().stream().anyMatch(gvk -> gvk.group().equals(group))) {
      lookSoon();
    }
  }

  @Override
  public void deleted(KubeObject crd) {}

  @Override
  public void troubled(KubeException trouble) {
    blind = true;
  }

  @Override
  public void recovered() {
    blind = false;
  }

  @Override
  public void failed(Throwable failure) {
    blind = true;
  }

  private void step() {
    Optional.ofNullable(timer).ifPresent(old -> old.cancel(false));
    if (closed) {
      Optional.ofNullable(crds).ifPresent(Subscription::close);
      return;
    }
    if (crds == null) {
      crds =
          cluster
              .waiter()
              .streams()
              .follow(
                  CRD,
                  "metadata",
                  client -> Stores.longLived(cluster, client).metadataOnly(),
                  job::wake);
    }
    while (crds.deliverNext(this)) {
      Interrupts.check("watch CRDs");
    }
    if (missing.keySet().stream().filter(known::add).toList().stream()
        .anyMatch(gvk -> groups.contains(gvk.group()))) {
      lookSoon();
    }
    if (nextLook.hasPassed()) {
      looksLeft--;
      nextLook = Deadline.never();
      look();
    }
    if (!missing.isEmpty()) {
      nextLook =
          nextLook.earlier(
              Deadline.after(
                  looksLeft > 0
                      ? BETWEEN_LOOKS
                      : blind ? Collections.min(missing.values()) : AT_REST));
      timer = job.wakeAfter(nextLook.remaining());
    }
  }

  private void lookSoon() {
    looksLeft = LOOKS_PER_CHANGE;
    nextLook = Deadline.after(Duration.ZERO);
  }

  private void look() {
    for (GroupVersionKind gvk : List.copyOf(missing.keySet())) {
      try {
        if (cluster.mapper().find(gvk, BETWEEN_LOOKS.dividedBy(2)).isPresent()) {
          missing.remove(gvk);
          known.remove(gvk);
          inServedGroups.remove(gvk);
          appeared.accept(gvk);
        } else if (cluster.mapper().types().types().stream()
                .anyMatch(type -> type.gvk().group().equals(gvk.group()))
            && inServedGroups.add(gvk)) {
          // Its component can no longer be skipped.
          appeared.accept(gvk);
        }
      } catch (UnavailableException | StatusException | DeadlineException e) {
        Callbacks.log().debug("Could not look for {}", gvk, e);
      }
    }
  }
}
