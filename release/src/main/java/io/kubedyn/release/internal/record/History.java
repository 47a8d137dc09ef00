package io.kubedyn.release.internal.record;

import static java.util.stream.Collectors.toCollection;

import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.normalize.Desired;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kept revisions of a release, and what follows from them. Does no I/O. */
public record History(ReleaseName release, List<ReleaseRecord> records) {
  private static final int KEPT = 10;
  private static final Pattern ROLLBACK = Pattern.compile("Rollback to (\\d{1,9})");

  /** The records are put in the order of their revisions. */
  public History {
    records = records.stream().sorted(Comparator.comparingInt(ReleaseRecord::revision)).toList();
  }

  public Optional<ReleaseRecord> latest() {
    return records.stream().reduce((earlier, later) -> later);
  }

  /** Throws if the release is unknown. */
  public ReleaseRecord requireLatest() {
    return latest()
        .orElseThrow(() -> notFound(release + " does not exist; check its name and namespace"));
  }

  /** The last revision that was deployed in full, unless the release has been uninstalled since. */
  public Optional<ReleaseRecord> lastGood() {
    return sinceUninstall().stream()
        .filter(ReleaseRecord::isGood)
        .reduce((earlier, later) -> later);
  }

  /**
   * Whether the records show nothing but installs that failed. Helm describes those as "Release
   * NAME failed".
   */
  public boolean isInstalling() {
    return sinceUninstall().stream()
        .allMatch(
            record ->
                record.status().equals("pending-install")
                    || (record.status().equals(ReleaseRecord.FAILED)
                        && record.description().matches("(?s)(Install|Release) .*")));
  }

  /** Whose values a deploy without any takes: the last good revision, or else the last try. */
  public Optional<Content> contentToReuse() {
    return lastGood()
        .or(() -> sinceUninstall().stream().reduce((earlier, later) -> later))
        .map(ReleaseRecord::content);
  }

  /** Whether there were earlier installs, and each of them was to leave nothing if it failed. */
  public boolean hasOnlyInstallsToUndo() {
    return isInstalling()
        && !sinceUninstall().isEmpty()
        && sinceUninstall().stream().allMatch(ReleaseRecord::isUndoneOnFailure);
  }

  /**
   * Where a rollback goes: to the last good revision before the latest, or where an unfinished
   * rollback was going.
   */
  public ReleaseRecord rollbackTarget() {
    ReleaseRecord latest = requireLatest();
    Matcher unfinished = ROLLBACK.matcher(latest.description());
    return find(!latest.isGood() && unfinished.lookingAt()
            ? Integer.parseInt(unfinished.group(1))
            : -1)
        .or(
            () ->
                records.stream()
                    .filter(record -> record.isGood() && record.revision() < latest.revision())
                    .reduce((earlier, later) -> later))
        .orElseThrow(
            () ->
                new InvalidInputException(release + " has no earlier good revision to go back to"));
  }

  public ReleaseRecord require(int revision) {
    var unused = requireLatest();
    return find(revision)
        .orElseThrow(
            () ->
                notFound(
                    release
                        + " has no revision "
                        + revision
                        + "; it has "
                        + records.stream().map(ReleaseRecord::revision).toList()));
  }

  /** Throws if the record would be too large. */
  public ReleaseRecord next(Content content, String status, String description) {
    return ReleaseRecord.pending(release, latest(), content, status, description);
  }

  /**
   * The objects that any kept revision names. One that a prune had to spare is thus found again.
   */
  public Set<ObjectRef> named() {
    return named(records);
  }

  /**
   * The records that go when one more is added. After a failure, one stays if it alone names an
   * object, since the next good revision has to prune that.
   */
  public List<ReleaseRecord> surplus(boolean afterFailure) {
    int first = Math.max(0, records.size() - (KEPT - 1));
    List<ReleaseRecord> old =
        records.subList(0, first).stream()
            .filter(
                record ->
                    !afterFailure
                        || lastGood().map(ReleaseRecord::revision).orElse(0) != record.revision())
            .toList();
    if (!afterFailure || old.isEmpty()) {
      return old;
    }
    Set<ObjectRef> known =
        named(
            Stream.concat(records.subList(first, records.size()).stream(), lastGood().stream())
                .toList());
    return old.stream()
        .filter(record -> record.isGood() || known.containsAll(named(List.of(record))))
        .toList();
  }

  private Set<ObjectRef> named(List<ReleaseRecord> some) {
    Set<String> seen = new HashSet<>();
    return some.stream()
        .map(ReleaseRecord::content)
        .filter(content -> seen.add(content.manifest()))
        .flatMap(content -> content.members().stream())
        .map(object -> Desired.placed(object, true, release.namespace()).ref())
        .collect(toCollection(LinkedHashSet::new));
  }

  private Optional<ReleaseRecord> find(int revision) {
    return records.stream().filter(record -> record.revision() == revision).findFirst();
  }

  private List<ReleaseRecord> sinceUninstall() {
    int end =
        records.stream()
            .filter(record -> record.status().equals(ReleaseRecord.UNINSTALLED))
            .mapToInt(ReleaseRecord::revision)
            .max()
            .orElse(0);
    return records.stream().filter(record -> record.revision() > end).toList();
  }

  private static NotFoundException notFound(String message) {
    return new NotFoundException(message, new ApiStatus(404, "NotFound", message, List.of()));
  }
}
