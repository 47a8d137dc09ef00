package io.kubedyn.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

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
 * Finds how a server serves a kind, from a cache of its discovery documents. Make one for a
 * connection and share it among threads.
 *
 * <pre>{@code
 * RestMapper mapper = RestMapper.of(connection);
 * ResourceType deployments = mapper.resolve("deploy");
 * ResourceType widgets = mapper.resolve(GroupVersionKind.of("example.com/v1", "Widget"));
 * }</pre>
 *
 * <p>Filling the cache takes 2 requests, and on a server older than 1.27 one more for each group
 * version. A hit takes none. Threads that miss at once share a refresh.
 *
 * <p>Not knowing is never "absent": a question about a group that is broken throws {@link
 * UnavailableException}, and about one that the user may not read, {@link ForbiddenException}.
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

  /** A new mapper whose cache lasts this long; ten minutes by default, and zero for no cache. */
  public RestMapper withCacheTtl(Duration ttl) {
    return new RestMapper(connection, Durations.notNegative("ttl", ttl), crdTimeout);
  }

  /** A new mapper whose {@code resolve} waits this long for a CRD; 30 seconds by default. */
  public RestMapper withCrdTimeout(Duration timeout) {
    return new RestMapper(connection, cacheTtl, Durations.notNegative("timeout", timeout));
  }

  /**
   * The type for a kind. A miss refreshes the cache. If the kind is still missing and has a CRD,
   * this waits until it is served.
   *
   * @throws KindNotServedException at once if there is no such CRD, its names were refused, it does
   *     not serve the version, or the user may not read CRDs. The message says which.
   * @throws DeadlineException if the CRD is not served {@linkplain #withCrdTimeout in time}
   */
  @Override
  public ResourceType resolve(GroupVersionKind gvk) {
    return resolve(new KindQuery(gvk));
  }

  /**
   * The type for a name as people type it, in any case: {@code deploy}, {@code Deployment}, {@code
   * deployments.apps}, {@code deployments.v1.apps} or {@code pods.v1}. Built-in kinds go before
   * others of the same name. Waits and fails as {@link #resolve(GroupVersionKind)} does.
   *
   * @throws InvalidInputException if the name is malformed, or fits several kinds equally well
   */
  public ResourceType resolve(String name) {
    return resolve(new NameQuery(name));
  }

  /**
   * The type for a kind if the cache has it. Fills the cache, but does not refresh it on a miss.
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

  /** Whether a kind is served. A miss refreshes the cache, but nothing is waited for. */
  public boolean isServed(GroupVersionKind gvk) {
    return lookUp(gvk, catalog -> answers(catalog, new KindQuery(gvk))).isPresent();
  }

  /**
   * Waits until all these kinds are served, and gives their types in the same order. Their CRDs
   * need not exist yet, and a broken group may recover. A timeout of zero looks once.
   *
   * @throws KindNotServedException as soon as a CRD's names are refused or it lacks the version
   * @throws DeadlineException naming the kinds that are still missing, and why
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

  /** Every kind that is served, and the group versions that could not be read. */
  public ServedTypes types() {
    return cache.whole().preferred(type -> true);
  }

  /** As {@link #types()}, for the kinds that offer a verb, such as {@code list}. */
  public ServedTypes typesWith(String verb) {
    requireNonNull(verb, "verb");
    return cache.whole().preferred(type -> type.verbs().contains(verb));
  }

  /** Has the next call read discovery anew. Sends nothing. */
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

  private static Optional<ResourceType> lookUpIn(Catalog catalog, GroupVersionKind gvk) {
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
