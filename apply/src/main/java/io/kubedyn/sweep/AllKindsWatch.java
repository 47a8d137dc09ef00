package io.kubedyn.sweep;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.watch.ListWatch;
import io.kubedyn.core.internal.watch.WatchSink;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.discovery.ServedTypes;
import io.kubedyn.sweep.internal.scope.SmallKinds;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import io.kubedyn.sweep.internal.scope.WatchScope;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Keeps a stream running for each type and namespace of a scope, as kinds are installed and
 * removed.
 */
final class AllKindsWatch {

  /**
   * Between looks at discovery while no CRD changes. All that a user gets who may not watch CRDs.
   */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private static final Duration RETRY_REFUSED = Duration.ofSeconds(30);

  private final WatchScope scope;

  /** Its own, since it looks again and again, and must not empty the cache that others use. */
  private final RestMapper mapper;

  private final List<TypeInNamespace> initialSources;

  /** For each type, whether one cluster-wide stream serves all the namespaces. */
  private final Map<String, Boolean> clusterWide = new ConcurrentHashMap<>();

  private final Watch watch;
  private final Connection connection;
  private final ServedTypes initial;
  private final Map<String, Member> members = new HashMap<>();
  private final Set<Gap> discoveryGaps = new HashSet<>();

  /**
   * The first members that have neither listed nor shown a gap, and this object until all have
   * begun.
   */
  private final Set<Object> unread = ConcurrentHashMap.newKeySet();

  private boolean starting = true;
  private final Semaphore crdChanged = new Semaphore(0);

  /**
   * Reads discovery on the caller's thread, so that a bad name or a dead server is thrown there.
   */
  AllKindsWatch(WatchScope scope, Watch watch) {
    this.scope = scope;
    this.watch = watch;
    this.connection = scope.cluster().connection();
    this.mapper = RestMapper.of(connection);
    // A server that is still starting leaves kinds out, and the watch would seem to have them all.
    connection.transport().doubtServer();
    this.initial = mapper.types();
    this.initialSources = scope.sources(initial);
  }

  void start() {
    unread.add(this);
    Operations operations = connection.operations();
    watch.adopt(operations.start(() -> operations.detached(Deadline.never(), this::supervise)));
  }

  private boolean supervise() {
    try {
      var unused = watch.start(connection, scope::trigger, new CrdListener());
      Backoff backoff = new Backoff(LONGEST_PAUSE);
      align(initial, initialSources);
      starting = false;
      noteLooked(this);
      while (true) {
        // Discovery lags behind a CRD, so a change starts a series of looks.
        if (crdChanged.tryAcquire(backoff.next().toMillis(), TimeUnit.MILLISECONDS)) {
          backoff.reset();
          connection.operations().pause("watch", backoff.next());
          crdChanged.drainPermits();
        }
        lookAgain();
      }
    } catch (InterruptedException e) {
      watch.fail(Interrupts.cancelled("watch " + scope, e));
    } catch (Throwable e) {
      watch.fail(e);
    }
    return true;
  }

  private void noteLooked(Object reader) {
    if (unread.remove(reader) && unread.isEmpty()) {
      watch.endInitialState();
    }
  }

  private void lookAgain() {
    try {
      mapper.invalidate();
      ServedTypes served = mapper.types();
      align(served, scope.sources(served));
    } catch (UnavailableException | DeadlineException | StatusException e) {
      // Each stream reports an outage as a gap of its own.
      connection.operations().checkOpen();
    }
  }

  /** The choice for a type is made once, since other streams would repeat its objects. */
  private List<TypeInNamespace> widened(List<TypeInNamespace> sources) {
    return connection
        .operations()
        .map(
            SmallKinds.byType(sources),
            places -> {
              TypeInNamespace first = places.get(0);
              String type = first.type().groupResource();
              if (!clusterWide.containsKey(type)) {
                clusterWide.put(
                    type,
                    SmallKinds.list(
                            connection,
                            scope.client(first).metadataOnly(),
                            SmallKinds.namespacesOf(places))
                        .isPresent());
              }
              return clusterWide.getOrDefault(type, false)
                  ? List.of(new TypeInNamespace(first.type(), ""))
                  : places;
            })
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private void align(ServedTypes served, List<TypeInNamespace> sources) {
    reportGaps(scope.gaps(served).stream().map(Gap::of).toList());
    Set<String> gone = new HashSet<>(members.keySet());
    for (TypeInNamespace source : widened(sources)) {
      gone.remove(source.key());
      members.computeIfAbsent(source.key(), key -> new Member(source)).keepRunning(source);
    }
    for (String key : gone) {
      Member member = requireNonNull(members.get(key));
      // A kind that is only missing from discovery may be broken or starting, not removed.
      boolean broken =
          served.gaps().stream()
              .anyMatch(gap -> gap.group().equals(member.source.type().gvk().group()));
      if (!broken && (member.unserved || member.refusal != null)) {
        members.remove(key);
        member.retire();
      }
    }
  }

  private void reportGaps(List<Gap> now) {
    discoveryGaps.stream()
        .filter(gap -> !now.contains(gap))
        .forEach(gap -> watch.emit(new WatchEvent(WatchEvent.Type.GAP_CLOSED, null, gap)));
    discoveryGaps.retainAll(now);
    now.stream()
        .filter(discoveryGaps::add)
        .forEach(gap -> watch.emit(new WatchEvent(WatchEvent.Type.GAP, null, gap)));
  }

  /** One type's stream. */
  private final class Member {
    final WatchEventSource events;
    volatile TypeInNamespace source;
    volatile boolean unserved;
    @Nullable volatile RuntimeException refusal;
    @Nullable ListWatch stream;
    Deadline retry = Deadline.after(Duration.ZERO);

    Member(TypeInNamespace source) {
      if (starting) {
        unread.add(this);
      }
      this.source = source;
      this.events =
          new WatchEventSource(
              source.type().groupResource(),
              source.namespace(),
              scope::selects,
              watch::emit,
              this::refused) {
            @Override
            public void troubled(KubeException trouble) {
              unserved = trouble instanceof KindNotServedException;
              if (unserved) {
                crdChanged.release(); // A removed kind is no gap.
              } else {
                super.troubled(trouble);
              }
              noteLooked(Member.this);
            }

            @Override
            public void listed(Stream<KubeObject> objects) {
              super.listed(objects);
              noteLooked(Member.this);
            }
          };
    }

    void keepRunning(TypeInNamespace current) {
      source = current;
      RuntimeException refused = refusal;
      if (refused != null) {
        stop();
        events.openGap(refused);
        noteLooked(this);
      }
      if (stream == null && retry.hasPassed()) {
        refusal = null;
        retry = Deadline.after(RETRY_REFUSED);
        // Small pages, because under a slow reader each stream holds one.
        stream = watch.start(connection, () -> scope.client(source).pageSize(100), events);
      }
    }

    /** The objects went with their kind. */
    void retire() {
      stop();
      events.listed(Stream.empty());
    }

    private void refused(Throwable failure) {
      if (failure instanceof KubeException refused && !Failures.isFromCode(failure)) {
        refusal = refused;
        crdChanged.release();
      } else {
        watch.fail(failure);
      }
    }

    private void stop() {
      if (stream != null) {
        watch.stop(stream);
        stream = null;
      }
    }
  }

  /** Signals that a CRD has changed. Where CRDs may not be watched, the regular looks must do. */
  private final class CrdListener implements WatchSink {
    @Override
    public void listed(Stream<KubeObject> crds) {
      crds.forEach(this::changed);
    }

    @Override
    public void changed(KubeObject crd) {
      crdChanged.release();
    }

    @Override
    public void deleted(KubeObject crd) {
      crdChanged.release();
    }

    @Override
    public void troubled(KubeException trouble) {}

    @Override
    public void recovered() {}

    @Override
    public void failed(Throwable failure) {
      if (Failures.isFromCode(failure)) {
        watch.fail(failure);
      }
    }
  }
}
