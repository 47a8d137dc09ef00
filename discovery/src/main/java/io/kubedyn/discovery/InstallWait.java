package io.kubedyn.discovery;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.watch.SharedRead.Reading;
import java.time.Duration;
import java.util.List;
import javax.annotation.Nullable;

/**
 * One caller's wait for kinds that discovery lacks. It polls, as discovery has no watch and trails
 * a CRD's conditions.
 *
 * <p>Each look takes any read newer than the last one it saw. So of many waiting threads, only the
 * first to wake sends requests.
 */
final class InstallWait {
  static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

  private final Operations operations;
  private final CatalogCache cache;
  private final List<CrdSearch> searches;
  private final Backoff backoff = new Backoff(LONGEST_PAUSE);
  private Reading<Catalog> seen;
  @Nullable private KubeException outage;

  InstallWait(
      Operations operations, CatalogCache cache, List<CrdSearch> searches, Reading<Catalog> seen) {
    this.operations = operations;
    this.cache = cache;
    this.searches = searches;
    this.seen = seen;
  }

  /**
   * The first catalog that has all the kinds.
   *
   * @param needsCrd whether to give up on a kind for which no CRD is coming
   */
  Catalog until(Deadline deadline, boolean needsCrd) {
    String what =
        "wait for " + missing().stream().map(s -> s.wanted().toString()).collect(joining(", "));
    // The first look at the CRDs tells why a kind is missing, so a timeout of zero still gets it.
    Deadline firstLook = needsCrd ? operations.deadline() : deadline;
    try {
      var unused = operations.within(firstLook, () -> checkProspects(needsCrd));
      while (!deadline.hasPassed()) {
        operations.pause(what, deadline.cap(backoff.next()));
        if (!deadline.hasPassed() && operations.within(deadline, () -> lookAgain(needsCrd))) {
          return seen.value();
        }
      }
    } catch (DeadlineException e) {
      throw deadline.hasPassed() ? timedOut(deadline) : e;
    }
    throw timedOut(deadline);
  }

  private boolean lookAgain(boolean needsCrd) {
    try {
      seen = cache.readAfter(seen.began());
      outage = null;
    } catch (UnavailableException | DeadlineException e) {
      if (!operations.deadline().hasPassed()) {
        outage = e;
      }
      return false;
    }
    return checkProspects(needsCrd);
  }

  /** Whether all are served. Throws if waiting for one of them is pointless. */
  private boolean checkProspects(boolean needsCrd) {
    Catalog catalog = seen.value();
    List<CrdSearch> missing = missing();
    List<CrdInstallState> prospects = operations.map(missing, search -> search.look(catalog));
    for (int i = 0; i < missing.size(); i++) {
      TypeQuery wanted = missing.get(i).wanted();
      CrdInstallState state = prospects.get(i);
      if (state.state() == CrdInstallState.State.HOPELESS
          || (state.state() == CrdInstallState.State.ABSENT
              && (needsCrd || wanted.gaps(catalog).stream().anyMatch(DiscoveryGap::isForbidden)))) {
        throw Misses.of(wanted, catalog, state.note());
      }
    }
    return missing.isEmpty();
  }

  private List<CrdSearch> missing() {
    return searches.stream()
        .filter(search -> search.wanted().matches(seen.value()).isEmpty())
        .toList();
  }

  private DeadlineException timedOut(Deadline deadline) {
    String reasons =
        missing().stream()
            .map(search -> Misses.describe(search.wanted(), seen.value(), search.last().note()))
            .collect(joining(". "));
    return new DeadlineException(
        "gave up after "
            + deadline
            + ": "
            + reasons
            + (outage == null ? "" : ". " + outage.getMessage()),
        outage);
  }
}
