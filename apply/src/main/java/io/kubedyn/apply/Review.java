package io.kubedyn.apply;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.internal.fields.CreateOnly;
import io.kubedyn.internal.normalize.ServerSetFields;
import io.kubedyn.internal.order.Identity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Holds one apply to the saved report of a dry run. */
final class Review {
  private static final int MOST_SHOWN = 20;

  private record Key(Identity object, Optional<String> hook) {
    static Key of(Change change) {
      return new Key(Identity.of(change.ref()), change.hook());
    }
  }

  private final Map<Key, Change> reviewed = new HashMap<>();

  /** What the check saw. */
  private final Map<Identity, ApplyLog.Read> checked = new ConcurrentHashMap<>();

  private final Map<String, KubeObject> prunedByUid = new ConcurrentHashMap<>();

  Review(ApplyReport report) {
    report.changes().stream()
        .filter(Review::writes)
        .forEach(change -> reviewed.put(Key.of(change), change));
  }

  /**
   * Does the dry run again.
   *
   * @throws ApplyException if it shows a write that the reviewed one does not
   */
  ApplyReport check(ApplySettings settings, List<KubeObject> input) {
    ApplyReport now =
        ApplySession.applyAndPrune(
            settings.with(
                s -> {
                  s.dryRun = true;
                  s.listener = null;
                }),
            input);
    List<String> differences =
        now.changes().stream().flatMap(change -> difference(change).stream()).toList();
    if (!differences.isEmpty()) {
      throw new ApplyException(
          new ApplyReport(
              settings.dryRun,
              List.of(),
              now.changes().stream().filter(Review::writes).map(Change::ref).toList(),
              List.of()),
          refusal("nothing was written", differences));
    }
    return now;
  }

  /**
   * The object in a form that is written only over the state given, which must still give the
   * reviewed change.
   */
  KubeObject confirm(ApplySettings settings, KubeObject desired, Optional<KubeObject> live) {
    Identity identity = Identity.of(desired.ref());
    if (settings.dryRun) {
      checked.put(identity, new ApplyLog.Read(desired, live));
      return desired;
    }
    ApplyLog.Read then = checked.get(identity);
    if (then == null
        || !then.desired().equals(desired)
        || !then.live().map(Review::content).equals(live.map(Review::content))) {
      // A controller may have written beside our fields, or the check could not ask the server.
      ApplySettings preview =
          settings.with(
              s -> {
                s.dryRun = true;
                s.amenders = List.of();
              });
      Change now =
          new ObjectApplier(preview, preview.liveState(), new ObjectApplier.Run() {})
              .apply(desired);
      Change shown = reviewed.get(Key.of(now));
      boolean unseen = then == null;
      if (!(unseen && shown != null && shown.action() == now.action())) {
        difference(now)
            .ifPresent(
                difference -> {
                  throw refusal("the apply has stopped", List.of(difference));
                });
      }
    }
    return live.isEmpty()
        ? CreateOnly.unlessPresent(desired)
        : desired.with("metadata.resourceVersion", live.get().resourceVersion().orElse(null));
  }

  void notePrune(KubeObject inFull) {
    prunedByUid.put(OwnerIndex.uid(inFull), inFull);
  }

  Optional<String> objectionToPrune(KubeObject member, Supplier<KubeObject> inFull) {
    KubeObject then = prunedByUid.get(OwnerIndex.uid(member));
    if (then == null) {
      return Optional.of("the reviewed dry run does not prune it");
    }
    return then.resourceVersion().equals(member.resourceVersion())
            || content(then).equals(content(inFull.get()))
        ? Optional.empty()
        : Optional.of("it has changed since it was checked against the review");
  }

  /** How a change goes beyond the reviewed one. To do nothing never does. */
  private Optional<String> difference(Change now) {
    if (!writes(now)) {
      return Optional.empty();
    }
    Change then = reviewed.get(Key.of(now));
    if (then == null
        || then.action() != now.action()
        || then.wasRecreated() != now.wasRecreated()) {
      return Optional.of(
          now.ref()
              + " would be "
              + describe(now)
              + ", and the review "
              + (then == null ? "shows no change" : "has it " + describe(then)));
    }
    Set<String> shown = details(then);
    Set<String> planned = details(now);
    if (!shown.equals(planned)) {
      return Optional.of(
          now.ref()
              + " would change otherwise: now "
              + excerpt(planned, shown)
              + "; reviewed "
              + excerpt(shown, planned));
    }
    if (!now.ref().gvk().groupKind().equals("Secret")
        || (!now.secretDigest().isEmpty() && now.secretDigest().equals(then.secretDigest()))) {
      return Optional.empty();
    }
    return Optional.of(
        now.ref()
            + (now.secretDigest().isEmpty() || then.secretDigest().isEmpty()
                ? " cannot be compared, as a dry run could not read its namespace, or was made by release 0.1.0"
                : " has other values than those reviewed"));
  }

  private static Set<String> details(Change change) {
    return Stream.of(change.fields(), change.moves(), change.repairs())
        .flatMap(List::stream)
        .map(Object::toString)
        .collect(toCollection(TreeSet::new));
  }

  private static String excerpt(Set<String> details, Set<String> without) {
    String text =
        details.stream()
            .filter(detail -> !without.contains(detail))
            .collect(joining(", ", "[", "]"));
    return text.length() > 300 ? text.substring(0, 300) + "..." : text;
  }

  private static String describe(Change change) {
    return change
        .hook()
        .map(event -> "run as a " + event + " hook")
        .orElse(
            change.action() == Action.SKIPPED
                ? "run after a failure"
                : change.action() + (change.wasRecreated() ? " anew" : ""));
  }

  /** A skipped hook has fields if a failure would run it. */
  private static boolean writes(Change change) {
    return change.action() != Action.UNCHANGED
        && (change.action() != Action.SKIPPED || !change.fields().isEmpty());
  }

  /** What a controller's report of its progress does not change. */
  private static KubeObject content(KubeObject live) {
    return ServerSetFields.withoutServerFields(live)
        .without("status")
        .with("metadata.uid", OwnerIndex.uid(live));
  }

  private static ConflictException refusal(String outcome, List<String> differences) {
    String message =
        outcome
            + ", as it would not do what was reviewed; make a new dry run and review it:"
            + differences.stream()
                .limit(MOST_SHOWN)
                .map(line -> "\n" + Printable.of(line))
                .collect(joining())
            + (differences.size() > MOST_SHOWN
                ? "\nand " + (differences.size() - MOST_SHOWN) + " more"
                : "");
    return new ConflictException(message, new ApiStatus(409, "Refused", message, List.of()));
  }
}
