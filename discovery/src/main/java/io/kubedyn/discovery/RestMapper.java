package io.kubedyn.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.TypeResolver;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.watch.SharedRead.Reading;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds the {@link ResourceType} of a kind or a name, from a cache of the server's discovery
 * documents. Create one per connection and share it among threads.
 *
 * <pre>{@code
 * RestMapper mapper = RestMapper.of(connection);
 * ResourceType deployments = mapper.resolve("deploy");
 * ResourceType widgets = mapper.resolve(GroupVersionKind.of("example.com/v1", "Widget"));
 * }</pre>
 *
 * <p>Filling or refreshing the cache takes 2 requests. A server older than 1.27 needs one more for
 * each group version. A cache hit takes none. Threads that miss at the same time share one refresh.
 * The first miss takes 3 more: it waits until the server has started, and then looks again.
 *
 * <p>A kind whose API group cannot be read is never reported as absent. The lookup throws {@link
 * UnavailableException} if the group is broken, and {@link ForbiddenException} if the user may not
 * read it.
 *
 * <p><b>CRDs that are being installed.</b>
 *
 * <p>The search lists the names of CRDs, without schemas. It then downloads only CRDs of the group
 * that discovery does not show to be another kind, the likeliest plural first, so irregular plurals
 * are found too. After four wrong guesses it leaves the rest to discovery, and gives up once none
 * of them has appeared for 2 seconds. A name with no group considers only CRDs with the same first
 * letter. A user who may get CRDs but not list them is helped only for regular plurals.
 *
 * <p>A wait polls, with pauses that grow from 50 to 500 ms. Waiting threads share the requests.
 *
 * <p>On a server without aggregated discovery, a failing group is retried once. One that hangs
 * becomes a gap 3 seconds after the last answer from any group, and is left alone for the next 15
 * seconds.
 *
 * <p><b>The cache.</b>
 *
 * <p>The cache lasts ten minutes ({@code withCacheTtl}), or until {@code invalidate()}. {@code
 * types()} trusts a cache with gaps for a twentieth of that time. A group is also read again once a
 * request on the same connection has written or deleted one of its CRDs, or found one of its types
 * gone. So when someone else deletes a CRD, the first request to it fails with {@code
 * KindNotServedException}, and the mapper then has the new state.
 *
 * <p>A server that is starting opens its port some seconds early, and its first answers leave
 * groups out of discovery, with nothing to show it. So the mapper asks {@code /readyz}, and waits
 * until the server has started. It does this:
 *
 * <ul>
 *   <li>after a request that got no answer
 *   <li>after a socket was replaced, as happens after an idle minute
 *   <li>before a deletion or a prune concludes that a kind is gone
 *   <li>before a list, watch or sweep of all kinds
 *   <li>at its first miss of a kind, after which it reads discovery again
 * </ul>
 *
 * <p>If an outage happens during a refresh, the refresh is repeated once. If the server is still
 * starting when the request's time is up, the call fails.
 *
 * <p>Threads that miss together share a refresh, but never one that began before their call. The
 * refresh runs on the connection's threads, within its request timeout, so an interrupt or a
 * deadline ends only the caller's own wait. Listeners hear of the operations {@code discover} and
 * {@code await served}.
 */
public final class RestMapper implements TypeResolver {
  private final Connection connection;
  private final Duration cacheTtl;
  private final Duration crdTimeout;
  private final CatalogCache cache;
  private final CrdReader crds;

  private RestMapper(Connection connection, Duration cacheTtl, Duration crdTimeout) {
    this.connection = connection;
    this.cacheTtl = cacheTtl;
    this.crdTimeout = crdTimeout;
    this.cache = new CatalogCache(connection, cacheTtl);
    this.crds = new CrdReader(connection);
  }

  /** A mapper with an empty cache. Sends nothing. */
  public static RestMapper of(Connection connection) {
    return new RestMapper(connection, Duration.ofMinutes(10), Duration.ofSeconds(30));
  }

  /**
   * Returns a new mapper with an empty cache and another cache lifetime.
   *
   * @param ttl how long discovery results are reused; ten minutes by default, and zero for no cache
   */
  @CheckReturnValue
  public RestMapper withCacheTtl(Duration ttl) {
    return new RestMapper(connection, Durations.notNegative("ttl", ttl), crdTimeout);
  }

  /**
   * Returns a new mapper with an empty cache and another timeout for {@code resolve}.
   *
   * @param timeout how long to wait for a kind whose CRD exists but is not served yet; 30 seconds
   *     by default
   */
  @CheckReturnValue
  public RestMapper withCrdTimeout(Duration timeout) {
    return new RestMapper(connection, cacheTtl, Durations.notNegative("timeout", timeout));
  }

  /**
   * Finds the type of a kind. A cache hit sends nothing, and a miss refreshes the cache. If the
   * kind is still missing, this looks for its CRD: one list of CRD names, and a get for each likely
   * CRD. If the CRD exists, this polls until the kind is served, with pauses of up to 500 ms.
   *
   * @param gvk the group, version and kind
   * @return the type at exactly this version
   * @throws KindNotServedException without waiting for the timeout, if there is no such CRD, its
   *     names were refused, it does not serve the version, or the user may not read CRDs. The
   *     message says which.
   * @throws DeadlineException if the kind is not served {@linkplain #withCrdTimeout in time}
   */
  @Override
  public ResourceType resolve(GroupVersionKind gvk) {
    return resolve(new KindQuery(gvk));
  }

  /**
   * Finds the type for a name as you would give it to kubectl. Built-in kinds win over other kinds
   * of the same name. Costs, waits and fails as {@link #resolve(GroupVersionKind)} does.
   *
   * @param name such as {@code deploy}, {@code Deployment}, {@code deployments.apps}, {@code
   *     deployments.v1.apps} or {@code pods.v1}, in any letter case
   * @return the matching type
   * @throws InvalidInputException if the name is malformed, or matches several kinds equally well
   */
  public ResourceType resolve(String name) {
    return resolve(new NameQuery(name));
  }

  /**
   * Looks a kind up in the cache. Reads discovery if the cache is empty or outdated, but not
   * because the kind is missing from it, except at the mapper's first miss.
   *
   * @param gvk the group, version and kind
   * @return the type, or empty if the kind was not served when the cache was filled
   * @throws UnavailableException if the server or the kind's group is unavailable
   * @throws ForbiddenException if the user may not read the kind's group
   */
  public Optional<ResourceType> find(GroupVersionKind gvk) {
    return lookUp(gvk, catalog -> cache.isCurrent(catalog, gvk.group()));
  }

  /**
   * As {@link #find(GroupVersionKind)}, but a miss refreshes a cache that is older than this.
   *
   * @hidden
   */
  @Internal
  public Optional<ResourceType> find(GroupVersionKind gvk, Duration missTtl) {
    return lookUpIn(
        cache.get(
            catalog -> cache.isCurrent(catalog, gvk.group()),
            catalog -> catalog.find(gvk).isPresent(),
            missTtl),
        gvk);
  }

  /**
   * Checks whether a kind is served. A cache hit sends nothing, and a miss refreshes the cache.
   * Does not wait for a CRD.
   *
   * @param gvk the group, version and kind
   * @return whether the server serves the kind at this version
   * @throws UnavailableException if the server or the kind's group is unavailable
   * @throws ForbiddenException if the user may not read the kind's group
   */
  public boolean isServed(GroupVersionKind gvk) {
    return lookUp(gvk, catalog -> answers(catalog, new KindQuery(gvk))).isPresent();
  }

  /**
   * Waits until all these kinds are served. Their CRDs need not exist yet, and a broken group may
   * recover during the wait. Sends nothing if all are cached. Otherwise it polls discovery and the
   * CRDs, with pauses of up to 500 ms.
   *
   * <pre>{@code
   * mapper.awaitServed(List.of(GroupVersionKind.of("example.com/v1", "Widget")), Duration.ofMinutes(1));
   * }</pre>
   *
   * @param kinds the kinds to wait for
   * @param timeout the limit for the whole wait; zero checks once
   * @return the types, in the order of {@code kinds}
   * @throws KindNotServedException as soon as a CRD's names are refused or it lacks the version
   * @throws ForbiddenException if the user may not read a kind's group
   * @throws DeadlineException if time runs out; it names the kinds that are still missing, and why
   */
  public List<ResourceType> awaitServed(Collection<GroupVersionKind> kinds, Duration timeout) {
    long start = System.nanoTime();
    Deadline deadline = connection.operations().deadline(timeout);
    List<TypeQuery> wanted = kinds.stream().<TypeQuery>map(KindQuery::new).toList();
    if (wanted.isEmpty()) {
      return List.of();
    }
    Reading<Catalog> first = firstLook(wanted, start, deadline, timeout.isZero());
    Catalog catalog =
        wanted.stream().anyMatch(kind -> kind.matches(first.value()).isEmpty())
            ? await(wanted, start, first, deadline, false)
            : first.value();
    return wanted.stream().map(kind -> kind.matches(catalog).get(0)).toList();
  }

  /**
   * Lists every served kind. Reads discovery only if the cache is empty or outdated. A cache with
   * gaps expires after a twentieth of its usual lifetime.
   *
   * @return each kind at its preferred version, and the group versions that could not be read
   * @throws UnavailableException if the list of API groups is unavailable
   */
  public ServedTypes types() {
    return cache.whole().preferred(type -> true);
  }

  /**
   * As {@link #types()}, but only the kinds that support a verb.
   *
   * @param verb a Kubernetes API verb, such as {@code list}
   * @return those kinds, and the group versions that could not be read
   */
  public ServedTypes typesWith(String verb) {
    requireNonNull(verb, "verb");
    return cache.whole().preferred(type -> type.verbs().contains(verb));
  }

  /** Marks the cache as outdated, so that the next lookup reads discovery again. Sends nothing. */
  public void invalidate() {
    cache.invalidate();
  }

  @Override
  public String toString() {
    return "RestMapper on " + connection;
  }

  private ResourceType resolve(TypeQuery wanted) {
    long start = System.nanoTime();
    Reading<Catalog> first = cache.get(start, catalog -> answers(catalog, wanted));
    if (!first.value().isAfterStart() && wanted.matches(first.value()).isEmpty()) {
      first = cache.afterStart();
    }
    List<ResourceType> matches = wanted.matches(first.value());
    if (matches.isEmpty()) {
      Deadline deadline = connection.operations().deadline(crdTimeout);
      matches = wanted.matches(await(List.of(wanted), start, first, deadline, true));
    }
    if (matches.size() > 1) {
      throw Misses.ambiguous(wanted, matches);
    }
    return matches.get(0);
  }

  private Optional<ResourceType> lookUp(GroupVersionKind gvk, Predicate<Catalog> willDo) {
    return lookUpIn(cache.get(System.nanoTime(), willDo).value(), gvk);
  }

  private Optional<ResourceType> lookUpIn(Catalog cached, GroupVersionKind gvk) {
    Catalog catalog =
        cached.isAfterStart() || cached.find(gvk).isPresent() ? cached : cache.afterStart().value();
    Optional<ResourceType> type = catalog.find(gvk);
    if (type.isEmpty() && !new KindQuery(gvk).gaps(catalog).isEmpty()) {
      throw Misses.of(new KindQuery(gvk), catalog, "");
    }
    return type;
  }

  /** Whether a cached catalog has one answer, which no change that we know of can have outdated. */
  private boolean answers(Catalog catalog, TypeQuery wanted) {
    List<ResourceType> matches = wanted.matches(catalog);
    if (matches.size() != 1) {
      return false;
    }
    String group = matches.get(0).gvk().group();
    // A new CRD in any group can make a bare name ambiguous.
    return (wanted.namesGroup() || NameQuery.isBuiltIn(group))
        ? cache.isCurrent(catalog, group)
        : cache.isCurrent(catalog);
  }

  /** The first catalog of a wait, which sits out an outage as the later looks do. */
  private Reading<Catalog> firstLook(
      List<TypeQuery> wanted, long start, Deadline deadline, boolean once) {
    Predicate<Catalog> hasAll = catalog -> wanted.stream().allMatch(kind -> answers(catalog, kind));
    Operations operations = connection.operations();
    Backoff backoff = new Backoff(InstallWait.LONGEST_PAUSE);
    while (true) {
      try {
        return operations.within(
            once ? Deadline.never() : deadline, () -> cache.get(start, hasAll));
      } catch (UnavailableException | DeadlineException e) {
        operations.pause("wait for " + wanted, deadline.cap(backoff.next()));
        if (deadline.hasPassed()) {
          throw new DeadlineException(
              "gave up on " + wanted + " after " + deadline + ": " + e.getMessage(), e);
        }
      }
    }
  }

  private Catalog await(
      List<TypeQuery> wanted,
      long start,
      Reading<Catalog> seen,
      Deadline deadline,
      boolean needsCrd) {
    Operations operations = connection.operations();
    List<CrdSearch> searches =
        wanted.stream().distinct().map(kind -> new CrdSearch(crds, kind, start)).toList();
    InstallWait wait = new InstallWait(operations, cache, searches, seen);
    String subject = wanted.stream().map(TypeQuery::toString).collect(joining(", "));
    return operations.run("await served", subject, () -> wait.until(deadline, needsCrd));
  }
}
