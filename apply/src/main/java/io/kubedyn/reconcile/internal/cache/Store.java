package io.kubedyn.reconcile.internal.cache;

import static java.util.stream.Collectors.toMap;

import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Scheduler;
import io.kubedyn.core.internal.watch.Subscription;
import io.kubedyn.core.internal.watch.Versions;
import io.kubedyn.core.internal.watch.WatchSink;
import io.kubedyn.internal.order.Identity;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * The objects that one subscription brings, with the caller's own writes on top until the stream
 * has passed them. Until it has synced, and while it has a gap, it knows nothing.
 */
public final class Store implements WatchSink, AutoCloseable {
  /** Hears of changes, outside the store's lock. */
  public interface Listener {
    /** The states are given on demand, since most listeners do not need them. */
    void changed(ObjectRef ref, Supplier<List<KubeObject>> beforeAndAfter);

    /** The store has ended by itself, and knows nothing from now on. */
    void ended(Store store, Throwable cause);
  }

  private final Scheduler.Job job;
  private static final Duration FIRST_LOOK = Duration.ofSeconds(30);

  private final Operations operations;
  private final Listener listener;
  private final Predicate<KubeObject> selects;
  private final CompletableFuture<Boolean> firstLook = new CompletableFuture<>();
  @Nullable private volatile Subscription subscription;

  // Guarded by this.
  private Map<Identity, Packed> objects = new HashMap<>();

  /** Own writes that the stream has not shown yet; empty where their outcome must be read. */
  private final Map<Identity, Optional<KubeObject>> written = new HashMap<>();

  /** The objects that came into being while the stream was open. */
  private final Set<Identity> witnessed = new HashSet<>();

  private String version = "";
  private boolean listed;
  private boolean current;

  /** {@code selects} tells whether an object would come through the subscription. */
  public Store(
      Operations operations,
      Function<Runnable, Subscription> subscribe,
      Predicate<KubeObject> selects,
      Listener listener) {
    this.operations = operations;
    this.listener = listener;
    this.selects = selects;
    // It outlives the pass that first needed it.
    this.job =
        operations.detached(
            Deadline.never(), () -> operations.scheduler().job(this::drain, this::failed));
    this.subscription = subscribe.apply(job::wake);
    job.wake();
  }

  /** Completes when the first list has ended, well or not, and fails if the store has. */
  public Future<Boolean> firstLook() {
    return firstLook;
  }

  public synchronized boolean sawCreationOf(Identity identity) {
    return witnessed.contains(identity);
  }

  /** Drops what is known of own writes to an object that no owner has any more. */
  synchronized void forget(Identity identity) {
    written.remove(identity);
  }

  synchronized boolean lacks(Identity identity) {
    return !objects.containsKey(identity);
  }

  /**
   * The object, from the server where the store cannot tell. Absence here means only that it is not
   * selected.
   */
  public Optional<KubeObject> get(Identity identity, Supplier<Optional<KubeObject>> fromServer) {
    awaitFirstLook();
    synchronized (this) {
      Optional<KubeObject> own = written.get(identity);
      if (current && (own == null || own.isPresent())) {
        return own == null ? Optional.ofNullable(objects.get(identity)).map(Packed::unpack) : own;
      }
    }
    Optional<KubeObject> live = fromServer.get();
    synchronized (this) {
      Optional<String> cached =
          Optional.ofNullable(objects.get(identity)).map(packed -> packed.version);
      if (current && live.filter(selects).flatMap(KubeObject::resourceVersion).equals(cached)) {
        written.remove(identity);
      } else {
        live.ifPresentOrElse(this::wrote, () -> doubt(identity));
      }
    }
    return live;
  }

  /** Each object that the stream has brought. */
  public Stream<KubeObject> all() {
    synchronized (this) {
      return List.copyOf(objects.values()).stream().map(Packed::unpack);
    }
  }

  public synchronized boolean isCurrent() {
    return current;
  }

  /** The list that is under way will answer for all owners, where each would else send a get. */
  private void awaitFirstLook() {
    if (isCurrent()) {
      return;
    }
    try {
      var unused =
          firstLook.get(operations.deadline(FIRST_LOOK).remainingNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw Interrupts.cancelled("read the cache", e);
    } catch (ExecutionException | TimeoutException e) {
      // The server will be asked.
    }
  }

  /** Takes note of a state that the server has just given. */
  public synchronized void wrote(KubeObject object) {
    Identity identity = Identity.of(object.ref());
    String stored = object.resourceVersion().orElse("");
    if (!selects.test(object) || object.isMetadataOnly() || !Versions.isOrdered(stored)) {
      doubt(identity);
    } else if (version.isEmpty() || Versions.isNewer(stored, version)) {
      written.merge(
          identity,
          Optional.of(object),
          (known, given) ->
              known
                      .flatMap(KubeObject::resourceVersion)
                      .filter(other -> Versions.isNewer(other, stored))
                      .isPresent()
                  ? known
                  : given);
    } else {
      written.computeIfPresent(identity, (unused, known) -> known.isPresent() ? known : null);
    }
  }

  /** Has the next read of an object ask the server, as after a delete or a write that failed. */
  public synchronized void doubt(Identity identity) {
    written.put(identity, Optional.empty());
  }

  @Override
  public void listed(Stream<KubeObject> all) {
    Map<Identity, Packed> now =
        all.collect(
            toMap(object -> Identity.of(object.ref()), Packed::new, (a, b) -> b, HashMap::new));
    Set<ObjectRef> changed = new LinkedHashSet<>();
    Map<Identity, Packed> before;
    synchronized (this) {
      before = objects;
      Stream.concat(before.values().stream(), now.values().stream())
          .map(packed -> packed.ref)
          .filter(ref -> !versionIn(before, ref).equals(versionIn(now, ref)))
          .forEach(changed::add);
      // The list may be older than a write, or the object may have gone since.
      written.values().forEach(own -> own.ifPresent(object -> changed.add(object.ref())));
      written.replaceAll((identity, own) -> Optional.empty());
      objects = new HashMap<>(now);
      witnessed.clear();
      version =
          now.values().stream()
              .map(packed -> packed.version)
              .reduce("", (a, b) -> a.isEmpty() || Versions.isNewer(b, a) ? b : a);
      listed = true;
      current = true;
    }
    changed.forEach(
        ref ->
            listener.changed(
                ref, () -> unpacked(before.get(Identity.of(ref)), now.get(Identity.of(ref)))));
    firstLook.complete(true);
  }

  private static Optional<String> versionIn(Map<Identity, Packed> objects, ObjectRef ref) {
    return Optional.ofNullable(objects.get(Identity.of(ref))).map(packed -> packed.version);
  }

  private static List<KubeObject> unpacked(@Nullable Packed before, @Nullable Packed after) {
    return Stream.of(before, after).filter(Objects::nonNull).map(Packed::unpack).toList();
  }

  @Override
  public synchronized void listing() {
    listed = false;
    current = false;
  }

  @Override
  public void changed(KubeObject object) {
    take(object, true);
  }

  @Override
  public void deleted(KubeObject lastState) {
    take(lastState, false);
  }

  @Override
  public void troubled(KubeException trouble) {
    synchronized (this) {
      current = false;
    }
    if (trouble instanceof KindNotServedException) {
      failed(trouble);
    }
    firstLook.complete(false);
  }

  @Override
  public synchronized void recovered() {
    current = listed;
  }

  @Override
  public void failed(Throwable failure) {
    close();
    firstLook.completeExceptionally(failure);
    listener.ended(this, failure);
  }

  @Override
  public void close() {
    synchronized (this) {
      current = false;
      listed = false;
    }
    Optional.ofNullable(subscription).ifPresent(Subscription::close);
  }

  private void take(KubeObject object, boolean exists) {
    Identity identity = Identity.of(object.ref());
    Packed after = exists ? new Packed(object) : null;
    Packed before;
    synchronized (this) {
      version = object.resourceVersion().orElse("");
      before = after == null ? objects.remove(identity) : objects.put(identity, after);
      if (after == null) {
        witnessed.remove(identity);
      } else if (before == null) {
        witnessed.add(identity);
      }
      written.computeIfPresent(
          identity,
          (unused, own) ->
              own.isEmpty() || Versions.isNewer(own.get().resourceVersion().orElse(""), version)
                  ? own
                  : null);
    }
    listener.changed(object.ref(), () -> unpacked(before, after));
  }

  private void drain() {
    Subscription source = subscription;
    while (source != null && source.deliverNext(this)) {
      Interrupts.check("cache");
    }
  }
}
