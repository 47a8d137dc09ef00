package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.kubedyn.apply.internal.write.Entries;
import io.kubedyn.apply.internal.write.ObjectApplier;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.apply.internal.write.WriteContext;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.secret.SecretMask;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.ServerSetFields;
import io.kubedyn.internal.order.Identity;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Holds one apply to the saved report of a dry run. */
public final class Review implements Precondition {
  private static final int MOST_SHOWN = 20;

  private final RunSettings settings;
  private final Map<Journal.Key, Entry> reviewed = new HashMap<>();

  /** A dry run just before the apply, with what it read. */
  private final Journal checked = new Journal(true);

  public Review(RunSettings settings, List<Entry> saved) {
    this.settings = settings;
    saved.stream()
        .filter(Review::writes)
        .forEach(entry -> reviewed.put(Journal.Key.of(entry), entry));
  }

  /**
   * Does the dry run again. If the call is itself a dry run, that is all it needs to do.
   *
   * @param call does the whole call with the given settings and journal
   * @throws ConflictException if it shows a write that the reviewed one does not
   */
  public void repeatDryRun(Journal journal, BiConsumer<RunSettings, Journal> call) {
    try {
      call.accept(settings.preview(), checked);
    } catch (KubeException e) {
      checked.entries().stream()
          .filter(entry -> entry.outcome().isFailure())
          .forEach(journal::putAside);
      checked.entries().stream()
          .filter(entry -> !entry.outcome().isFailure() && writes(entry))
          .forEach(entry -> journal.expect(entry.ref(), entry.hook()));
      throw e;
    }
    List<String> differences =
        checked.entries().stream().flatMap(entry -> difference(entry).stream()).toList();
    if (!differences.isEmpty()) {
      checked.entries().stream()
          .filter(Review::writes)
          .forEach(entry -> journal.expect(entry.ref(), entry.hook()));
      throw refusal("nothing was written", differences);
    }
    if (journal.isDryRun()) {
      journal.add(checked, entry -> true);
    }
  }

  /**
   * The object in a form that is written only over the state given, which must still give the
   * reviewed change.
   */
  @Override
  public KubeObject check(KubeObject desired, Optional<KubeObject> live) {
    Journal.Read then = checked.readOf(desired.ref()).orElse(null);
    if (then == null || !then.desired().equals(desired) || !isSameState(then.live(), live)) {
      // A controller may have written beside our fields.
      WriteRules rules = settings.writes();
      stopAt(
          difference(
              then != null
                      && checked
                          .get(Journal.Key.of(desired.ref()))
                          .filter(entry -> entry.is(Entry.Flag.UNVALIDATED))
                          .isPresent()
                  ? new Entries(settings.cluster(), true, rules)
                      .predicted(
                          desired,
                          live.map(
                                  found ->
                                      found.with(
                                          "apiVersion", then.live().orElse(found).apiVersion()))
                              .orElse(null))
                  : new ObjectApplier(
                          WriteContext.alone(settings.cluster(), true),
                          rules.with(rules.objects().withoutAmenders()))
                      .apply(desired)));
    }
    return Precondition.onlyOver(desired, live);
  }

  @Override
  public void checkHook(Supplier<Entry> hook, boolean afterFailure) {
    Entry now = hook.get();
    // The review has such a hook as skipped, or at another of its events.
    Optional<Entry> elsewhere =
        reviewed.values().stream()
            .filter(then -> afterFailure && Identity.of(then.ref()).equals(Identity.of(now.ref())))
            .filter(then -> !then.hook().isEmpty() || then.outcome() == Outcome.SKIPPED)
            .findFirst();
    stopAt(elsewhere.isPresent() ? differenceInContent(elsewhere.get(), now) : difference(now));
  }

  private static void stopAt(Optional<String> difference) {
    if (difference.isPresent()) {
      throw refusal("the apply has stopped", List.of(difference.get()));
    }
  }

  /** By the version too, since the two may have been read in different API versions. */
  private static boolean isSameState(Optional<KubeObject> then, Optional<KubeObject> now) {
    return then.flatMap(KubeObject::resourceVersion)
            .equals(now.flatMap(KubeObject::resourceVersion))
        || then.map(Review::content).equals(now.map(Review::content));
  }

  Optional<String> objectionToPrune(KubeObject member, Supplier<KubeObject> inFull) {
    KubeObject then =
        checked
            .get(Journal.Key.of(member.ref()))
            .filter(entry -> entry.outcome().isDeleted())
            .flatMap(entry -> checked.readOf(entry.ref()))
            .flatMap(Journal.Read::live)
            .filter(shown -> shown.uid().equals(member.uid()))
            .orElse(null);
    if (then == null) {
      return Optional.of("the reviewed dry run does not prune it");
    }
    return then.resourceVersion().equals(member.resourceVersion())
            || content(then).equals(content(inFull.get()))
        ? Optional.empty()
        : Optional.of("it has changed since it was checked against the review");
  }

  /** How a change goes beyond the reviewed one. To do nothing never does. */
  private Optional<String> difference(Entry now) {
    if (!writes(now)) {
      return Optional.empty();
    }
    Entry then = reviewed.get(Journal.Key.of(now));
    if (then == null
        || then.outcome() != now.outcome()
        || then.is(Entry.Flag.RECREATED) != now.is(Entry.Flag.RECREATED)) {
      return Optional.of(
          now.ref()
              + " would be "
              + describe(now)
              + ", and the review "
              + (then == null ? "shows no change" : "has it " + describe(then)));
    }
    return differenceInContent(then, now);
  }

  private static Optional<String> differenceInContent(Entry then, Entry now) {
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
        || now.changes().stream()
            .noneMatch(
                field -> SecretMask.isMasked(field.before()) || SecretMask.isMasked(field.after()))
        || (!now.secretDigest().isEmpty() && now.secretDigest().equals(then.secretDigest()))) {
      return Optional.empty();
    }
    return Optional.of(
        now.ref()
            + (now.secretDigest().isEmpty() || then.secretDigest().isEmpty()
                ? " cannot be compared, since a report holds no digest of its values without a key; give the dry run and the apply the same reviewKey()"
                : " has other values than those reviewed, or the review was made with another key"));
  }

  private static Set<String> details(Entry entry) {
    return Stream.of(entry.changes(), entry.moves(), entry.repairs())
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

  private static String describe(Entry entry) {
    if (!entry.hook().isEmpty()) {
      return "run as a " + entry.hook() + " hook";
    }
    return switch (entry.outcome()) {
      case SKIPPED -> "run after a failure";
      case DELETED -> "pruned";
      default ->
          entry.outcome().name().toLowerCase(Locale.ROOT)
              + (entry.is(Entry.Flag.RECREATED) ? " anew" : "");
    };
  }

  /** A skipped hook has fields if a failure would run it. */
  private static boolean writes(Entry entry) {
    return entry.outcome() != Outcome.UNCHANGED
        && entry.outcome() != Outcome.ABSENT
        && (entry.outcome() != Outcome.SKIPPED || !entry.changes().isEmpty());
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
    return ConflictException.refused(message);
  }
}
