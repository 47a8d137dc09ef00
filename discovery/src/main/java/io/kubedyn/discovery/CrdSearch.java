package io.kubedyn.discovery;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.watch.SharedRead.Reading;
import io.kubedyn.discovery.CrdReader.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One caller's search for the CRD of a missing kind, over as many looks as its wait takes. */
final class CrdSearch {
  /** How many CRDs of other kinds a search downloads before it leaves the rest to discovery. */
  private static final int MOST_WRONG_GUESSES = 4;

  /** How long CRDs that were not downloaded get to show up in discovery, one after another. */
  private static final Duration LULL = Duration.ofSeconds(2);

  private final CrdReader crds;
  private final TypeQuery wanted;
  private final long start;
  private final Map<String, Reading<Answer<Crd>>> read = new HashMap<>();
  private final Set<String> otherKinds = new HashSet<>();
  private long listed;
  private List<String> unread = List.of();
  private Deadline lull = Deadline.never();
  private CrdInstallState last = CrdInstallState.absent("");

  /** Uses nothing that was read before the start. */
  CrdSearch(CrdReader crds, TypeQuery wanted, long start) {
    this.crds = crds;
    this.wanted = wanted;
    this.start = start;
    this.listed = start;
  }

  TypeQuery wanted() {
    return wanted;
  }

  /** What the last look found. */
  CrdInstallState last() {
    return last;
  }

  /** Looks again, given a catalog that lacks the kind. */
  CrdInstallState look(Catalog catalog) {
    if (!wanted.namesGroup()
        || (!wanted.customGroups().isEmpty() && wanted.gaps(catalog).isEmpty())) {
      last = search(catalog);
    }
    return last;
  }

  private CrdInstallState search(Catalog catalog) {
    Reading<Answer<String>> names = crds.names(listed);
    listed = names.began();
    KubeException failure = names.value().failure();
    List<String> candidates =
        failure instanceof ForbiddenException
            ? CrdCandidates.guessed(wanted)
            : CrdCandidates.among(names.value().found(), wanted, catalog);
    List<String> skipped = new ArrayList<>();
    for (String name : candidates) {
      if (otherKinds.contains(name)) {
        continue;
      }
      if (otherKinds.size() >= MOST_WRONG_GUESSES && !isWorthReading(name)) {
        skipped.add(name);
        continue;
      }
      Answer<Crd> answer = read(name);
      failure = failure == null ? answer.failure() : failure;
      for (Crd crd : answer.found()) {
        if (wanted.isCalled(crd.names())) {
          return crd.state(wanted);
        }
        otherKinds.add(name);
      }
    }
    return failure == null ? withoutCrd(skipped) : unreadable(failure);
  }

  private boolean isWorthReading(String name) {
    return read.containsKey(name) || CrdCandidates.guessed(wanted).contains(name);
  }

  /** A CRD can be megabytes, so one that only waits for discovery is read again only rarely. */
  private Answer<Crd> read(String name) {
    Reading<Answer<Crd>> reading = read.get(name);
    if (reading == null
        || reading.value().found().stream().noneMatch(Crd::established)
        || System.nanoTime() - reading.began() > LULL.toNanos()) {
      reading = crds.named(name, reading == null ? start : reading.began());
      read.put(name, reading);
    }
    return reading.value();
  }

  private CrdInstallState withoutCrd(List<String> skipped) {
    if (skipped.isEmpty() || !wanted.namesGroup()) {
      return CrdInstallState.absent(wanted.namesGroup() ? "no CRD defines it" : "");
    }
    if (!skipped.equals(unread)) {
      unread = skipped;
      lull = Deadline.after(LULL);
    }
    String note =
        "its group has " + skipped.size() + " more CRDs that are not served, which were not read";
    return lull.hasPassed() ? CrdInstallState.absent(note) : CrdInstallState.coming(note);
  }

  private CrdInstallState unreadable(KubeException failure) {
    if (failure instanceof ForbiddenException) {
      return CrdInstallState.absent(
          "whether a CRD for it is being installed is unknown, as this user is forbidden to read customresourcedefinitions");
    }
    // A passing fault does not undo what an earlier look found.
    return last.state() == CrdInstallState.State.COMING
        ? last
        : CrdInstallState.absent(
            "whether a CRD for it is being installed is unknown: " + failure.getMessage());
  }
}
