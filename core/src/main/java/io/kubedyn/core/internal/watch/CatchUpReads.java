package io.kubedyn.core.internal.watch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.rest.ObjectList;
import io.kubedyn.core.rest.ResourceClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Reads the present state for those who joined a stream late, or fell behind. All who wait for a
 * read share the next.
 */
final class CatchUpReads {
  private static final Duration PAUSE = Duration.ofMillis(500);

  /** Objects, and for each name the version at which it was read. */
  private record Read(List<KubeObject> objects, UnaryOperator<String> versions) {}

  private final SharedStreams streams;
  private final Operations operations;
  private final Supplier<ResourceClient> ofStream;

  // Guarded by this.
  private final Set<Subscription> waiting = new LinkedHashSet<>();
  private boolean paused = true;
  @Nullable private Future<?> worker;

  CatchUpReads(SharedStreams streams, Supplier<ResourceClient> ofStream) {
    this.streams = streams;
    this.operations = streams.connection.operations();
    this.ofStream = ofStream;
  }

  synchronized void request(Subscription subscription) {
    waiting.add(subscription);
    start();
  }

  /**
   * A read must not be older than the version that the stream goes on from, so none begins during
   * its list.
   */
  synchronized void pause() {
    paused = true;
  }

  synchronized void resume() {
    paused = false;
    start();
  }

  synchronized void cancel() {
    paused = true;
    waiting.clear();
    if (worker != null) {
      worker.cancel(true);
    }
  }

  private void start() {
    if (worker == null && !paused && !waiting.isEmpty()) {
      worker = operations.start(() -> operations.detached(Deadline.never(), this::work));
    }
  }

  private boolean work() {
    for (Map<Subscription, Integer> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
      Map<Subscription, Integer> reads = batch;
      operations.forEach(
          List.copyOf(batch.keySet().stream().collect(groupingBy(user -> user.namespace)).values()),
          users -> serve(users, reads));
    }
    return true;
  }

  private synchronized Map<Subscription, Integer> nextBatch() {
    Map<Subscription, Integer> batch =
        paused
            ? Map.of()
            : waiting.stream()
                .filter(Subscription::needsRead)
                .collect(toMap(user -> user, Subscription::beginRead));
    if (!paused) {
      waiting.clear();
    }
    if (batch.isEmpty()) {
      worker = null;
    }
    return batch;
  }

  private void serve(List<Subscription> users, Map<Subscription, Integer> reads) {
    Subscription any = users.get(0);
    try {
      Read read =
          any.names == null
              ? whole(ofStream.get().list())
              : named(
                  streams.client(any.gvk).beside(ObjectRef.of(any.gvk, any.namespace, "")),
                  users.stream().flatMap(Subscription::openNames).collect(toSet()));
      Map<String, KubeObject> byName =
          any.names == null
              ? Map.of()
              : read.objects().stream()
                  .collect(toMap(KubeObject::name, object -> object, (a, b) -> b));
      users.forEach(
          user ->
              user.endRead(
                  requireNonNull(reads.get(user)),
                  user.names == null
                      ? read.objects()
                      : user.names.stream()
                          .flatMap(name -> Stream.ofNullable(byName.get(name)))
                          .toList(),
                  read.versions()));
    } catch (UnavailableException | DeadlineException | KindNotServedException e) {
      retry(users, reads, e);
    } catch (StatusException e) {
      if (e.status().code() == 500 || e.status().code() == 410) {
        retry(users, reads, e);
      } else {
        users.forEach(user -> user.fail(e));
      }
    } catch (Throwable e) {
      // An interrupt means that the stream has ended, and its users have left or gone on to
      // another.
      if (!Thread.currentThread().isInterrupted() || operations.isClosed()) {
        users.forEach(user -> user.fail(e));
      }
    }
  }

  private void retry(
      List<Subscription> users, Map<Subscription, Integer> reads, KubeException trouble) {
    users.forEach(user -> user.tell(sink -> sink.troubled(trouble)));
    operations.pause("watch", PAUSE);
    users.forEach(
        user -> {
          user.abandonRead(requireNonNull(reads.get(user)));
          request(user);
        });
  }

  /**
   * Many names are looked for in one list, unless the namespace proves to hold far more than those.
   */
  private Read named(ResourceClient client, Set<String> names) {
    try {
      if (names.size() > SharedStreams.FEW) {
        int budget = 4 * names.size() + 50;
        List<KubeObject> found = new ArrayList<>();
        AtomicInteger seen = new AtomicInteger();
        String version =
            client
                .pageSize(Math.min(budget + 1, SharedStream.LARGE_PAGE))
                .listerWatcher()
                .withMaxRetries(1)
                .list(
                    false,
                    objects ->
                        objects
                            .limit(budget + 1L)
                            .filter(
                                object ->
                                    seen.incrementAndGet() > 0 && names.contains(object.name()))
                            .forEach(found::add));
        if (seen.get() <= budget || found.size() == names.size()) {
          return new Read(found, name -> version);
        }
      }
      Map<String, String> versions = new ConcurrentHashMap<>();
      List<KubeObject> found =
          operations
              .map(
                  List.copyOf(names),
                  name -> {
                    ObjectList list = client.selectingField("metadata.name", name).firstPage();
                    versions.put(name, list.resourceVersion());
                    return list.items();
                  })
              .stream()
              .flatMap(List::stream)
              .toList();
      return new Read(found, name -> versions.getOrDefault(name, ""));
    } catch (ForbiddenException e) {
      // An absence has no version, so any event calls for another read.
      return new Read(
          operations.map(List.copyOf(names), client::get).stream()
              .flatMap(Optional::stream)
              .toList(),
          name -> "unknown");
    }
  }

  private static Read whole(ObjectList list) {
    String version = list.resourceVersion();
    return new Read(list.items(), name -> version);
  }
}
