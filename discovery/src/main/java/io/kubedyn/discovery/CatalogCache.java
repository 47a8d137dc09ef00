package io.kubedyn.discovery;

import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.http.StaleTypes;
import io.kubedyn.core.internal.watch.SharedRead;
import io.kubedyn.core.internal.watch.SharedRead.Reading;
import java.time.Duration;
import java.util.function.Predicate;

/** Keeps the catalog for as long as it can be trusted. */
final class CatalogCache {
  private final StaleTypes staleTypes;
  private final Duration ttl;
  private final GroupReader groups;
  private final StartUp startUp;
  private final SharedRead<Catalog> shared;
  private volatile long invalidated = System.nanoTime() - 1;

  CatalogCache(Connection connection, Duration ttl) {
    this.staleTypes = connection.transport().staleTypes();
    this.ttl = ttl;
    this.groups = new GroupReader(connection);
    this.startUp = new StartUp(connection);
    this.shared =
        new SharedRead<>(
            connection,
            "discover the served kinds",
            connection.transport().timeout(),
            new CatalogReader(connection, groups, startUp)::read);
  }

  /** A catalog read after the moment, or an older one that is within its time and will do. */
  Reading<Catalog> get(long moment, Predicate<Catalog> willDo) {
    return shared.after(
        moment, older -> isWithin(ttl, older, moment) && willDo.test(older.value()));
  }

  /** As {@link #get}, but one that lacks what is wanted will do only while it is this young. */
  Catalog get(Predicate<Catalog> willDo, Predicate<Catalog> hasIt, Duration missTtl) {
    long now = System.nanoTime();
    return shared
        .after(
            now,
            older ->
                isWithin(ttl, older, now)
                    && willDo.test(older.value())
                    && (hasIt.test(older.value()) || isWithin(missTtl, older, now)))
        .value();
  }

  /** A catalog to list all kinds from. One with gaps expires sooner, as broken groups recover. */
  Catalog whole() {
    long now = System.nanoTime();
    Predicate<Reading<Catalog>> willDo =
        older ->
            isCurrent(older.value())
                && isWithin(older.value().gaps().isEmpty() ? ttl : ttl.dividedBy(20), older, now);
    return shared.after(now, willDo).value();
  }

  /** For a miss in a catalog that may have been read while the server was starting. */
  Reading<Catalog> afterStart() {
    startUp.require();
    return get(System.nanoTime(), catalog -> catalog.isAfterStart() && isCurrent(catalog));
  }

  Reading<Catalog> readAfter(long moment) {
    return shared.after(moment);
  }

  /** Whether no request has found this group changed since the catalog was read. */
  boolean isCurrent(Catalog catalog, String group) {
    return !staleTypes.markedSince(group, catalog.stamp());
  }

  /** Whether no request has found any group changed. */
  boolean isCurrent(Catalog catalog) {
    return staleTypes.stamp() == catalog.stamp();
  }

  void invalidate() {
    groups.forget();
    invalidated = System.nanoTime();
  }

  private boolean isWithin(Duration life, Reading<Catalog> reading, long now) {
    return reading.beganAfter(invalidated)
        && Duration.ofNanos(now - reading.began()).compareTo(life) < 0;
  }
}
