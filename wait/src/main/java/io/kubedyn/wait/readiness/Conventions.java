package io.kubedyn.wait.readiness;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.status.StatusCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Reads a custom resource's status by the conventions that controllers share. */
final class Conventions {
  /** Conditions that speak for the whole object, whatever else it says. */
  private static final Set<String> SUMMARIES = Set.of("Ready", "Available", "Healthy", "Synced");

  private static final Set<String> WORKING = Set.of("Ready", "Available", "Healthy");

  /** Conditions that, when true, outweigh the details. */
  private static final Set<String> VOUCHERS = Set.of("Ready", "Succeeded", "Complete", "Completed");

  /** Reasons that say that a false condition is about something that nobody asked for. */
  private static final Pattern NOT_WANTED =
      Pattern.compile("(?i)disabled|skipped|not ?(applicable|enabled|needed|requested|required)");

  private final Observed it;
  private final List<StatusCondition> conditions;
  private final StatusFields fields;
  @Nullable private final StatusContract contract;
  private final List<String> deciding;
  private final Optional<StatusCondition> voucher;

  private Conventions(Observed it, @Nullable StatusContract contract) {
    this.contract = contract;
    this.deciding = contract == null ? List.of() : contract.conditions;
    this.it = it;
    this.conditions = present(it);
    this.fields = new StatusFields(it, contract);
    this.voucher =
        conditions.stream().filter(c -> VOUCHERS.contains(c.type()) && c.isTrue()).findFirst();
  }

  /** {@code contract} is null if the CRD is not known. */
  static Assessment assess(Observed it, @Nullable StatusContract contract) {
    Conventions conventions = new Conventions(it, contract);
    Assessment assessment = conventions.assess();
    return assessment.state() == State.CURRENT && !assessment.isUnverified()
        ? conventions
            .doubt()
            .map(doubt -> Assessment.unverified(assessment.reason() + ", but " + doubt))
            .orElse(assessment)
        : assessment;
  }

  /** Why good news is not the evidence that the CRD points to. */
  private Optional<String> doubt() {
    if (contract == null) {
      return Optional.empty();
    }
    if (contract.isUnwritten(it)) {
      return Optional.of("that is only the schema's default");
    }
    if (contract.isUndated(it)) {
      return Optional.of("it does not say for which generation");
    }
    return deciding.isEmpty() && voucher.isEmpty()
        ? fields.unconfirmed()
        : contract.awaited(it).map(what -> "it lacks " + what);
  }

  private Assessment assess() {
    return staleness()
        .or(() -> KstatusRules.reconcilingOrStalled(conditions))
        .or(this::failure)
        .or(() -> firstInProgress(conditions, Conventions::objects))
        .or(() -> firstInProgress(conditions, c -> deciding.contains(c.type()) && !c.isTrue()))
        .or(fields::unreadyPhase)
        .or(this::awaited)
        .or(() -> voucher.map(Reasons::current))
        .or(this::unreadyDetail)
        .or(this::goodNews)
        .or(this::placeholder)
        .orElseGet(this::unverified);
  }

  private Optional<Assessment> awaited() {
    if (contract == null || it.isSwitchedOff()) {
      return Optional.empty();
    }
    return contract
        .awaited(it)
        .map(what -> Assessment.inProgress("waiting for its controller to write " + what))
        .or(fields::shortOfPrintedCount);
  }

  private Assessment unverified() {
    if (contract != null && contract.isOnlyConfiguration()) {
      return Assessment.unverified("by its CRD it is only configuration");
    }
    return Assessment.unverified(
        it.hasStatus()
            ? "its status does not say whether it is ready"
            : "it has no status" + (contract == null ? ", and its CRD is not known" : ""));
  }

  static Optional<Assessment> staleness(Observed it) {
    return new Conventions(it, null).staleness();
  }

  private Optional<Assessment> staleness() {
    List<StatusCondition> dated =
        Stream.concat(it.conditions().stream(), nestedConditions().stream())
            .filter(c -> c.generation() > 0)
            .toList();

    boolean stale =
        it.condition("Ready").filter(c -> c.isStale(it.object())).isPresent()
            || (!dated.isEmpty() && dated.stream().allMatch(c -> c.isStale(it.object())))
            || StatusCondition.staleGenerationOfStatus(it.object()).isPresent();
    return stale ? Optional.of(it.awaitingController()) : Optional.empty();
  }

  /** Beside a sign that the whole works, a failure may be of a part, and is no clear evidence. */
  private Optional<Assessment> failure() {
    if (fields.goodPhase().isPresent()
        || conditions.stream().anyMatch(c -> WORKING.contains(c.type()) && c.isTrue())) {
      return Optional.empty();
    }
    return conditions.stream()
        .filter(Conventions::declaresFailure)
        .findFirst()
        .map(Reasons::failed)
        .or(fields::failedPhase);
  }

  private Optional<Assessment> unreadyDetail() {
    boolean phaseIsGood = fields.goodPhase().isPresent();
    List<StatusCondition> nested =
        nestedConditions().stream().filter(c -> !c.isStale(it.object())).toList();
    // A good phase excuses Unknown, unless the object is a task: then Running is not yet done.
    return firstInProgress(
            conditions,
            c -> isUnmet(c) && (c.isFalse() || !phaseIsGood || VOUCHERS.contains(c.type())))
        .or(() -> firstInProgress(nested, c -> !phaseIsGood && (objects(c) || isUnmet(c))))
        .or(fields::unreadyDetail);
  }

  private Optional<Assessment> goodNews() {
    return fields
        .goodPhase()
        .or(
            () ->
                Stream.concat(conditions.stream(), nestedConditions().stream())
                    .filter(
                        c ->
                            c.isTrue()
                                && !c.isStale(it.object())
                                && StatusVocabulary.of(c.type()) == StatusVocabulary.GOOD)
                    .findFirst()
                    .map(Reasons::current))
        .or(
            () ->
                conditions.stream()
                    .filter(c -> deciding.contains(c.type()))
                    .findFirst()
                    .map(Reasons::current))
        .or(fields::goodDetail);
  }

  /** An empty list of conditions shows that the kind has some, and that none is written yet. */
  private Optional<Assessment> placeholder() {
    // A configuration kind keeps its own list for complaints, so that may stay empty.
    Stream<JsonObject> whole =
        contract != null && contract.isOnlyConfiguration()
            ? Stream.empty()
            : Stream.of(it.status());
    boolean unwritten =
        Stream.concat(whole, fields.parts().stream().map(StatusFields.Part::json))
            .anyMatch(part -> part.get("conditions") instanceof JsonArray list && list.isEmpty());
    return unwritten ? Optional.of(Assessment.inProgress("no conditions yet")) : Optional.empty();
  }

  private List<StatusCondition> nestedConditions() {
    return fields.parts().stream().flatMap(p -> StatusCondition.in(p.json()).stream()).toList();
  }

  /** Some controllers append conditions, so that NotReady=True lingers before Ready=True. */
  private static List<StatusCondition> present(Observed it) {
    List<StatusCondition> present = new ArrayList<>();
    for (StatusCondition condition : it.conditions()) {
      if (!condition.isStale(it.object())) {
        if (condition.is("Ready", "True")) {
          present.removeIf(earlier -> earlier.type().endsWith("Ready"));
        }
        present.add(condition);
      }
    }
    return present;
  }

  /** Ready=False is not among these whatever its reason, since controllers retry. */
  private static boolean declaresFailure(StatusCondition condition) {
    boolean ended =
        switch (condition.type()) {
          case "Succeeded" -> condition.isFalse();
          case "Complete", "Completed" -> condition.isTrue();
          default -> false;
        };
    // A step that failed, as in FailedScale or ReplicaFailure, is tried again.
    return (condition.isTrue()
            && StatusVocabulary.of(condition.type()) == StatusVocabulary.FAILED
            && !condition.type().matches("Failed[A-Z].*|ReplicaFailure"))
        || (ended && StatusVocabulary.of(condition.reason()) == StatusVocabulary.FAILED)
        || condition.reason().equals("ProgressDeadlineExceeded");
  }

  /** Whether a summary is not true, or a condition that names trouble or work is. */
  private static boolean objects(StatusCondition condition) {
    if (SUMMARIES.contains(condition.type())) {
      return !condition.isTrue();
    }
    if (condition.reason().equals("ProgressDeadlineExceeded")) {
      return true;
    }
    // A Deployment, and whatever imitates it, stays Progressing=True once it is done.
    if (condition.type().equals("Progressing")
        && StatusVocabulary.of(condition.reason()) == StatusVocabulary.GOOD) {
      return false;
    }
    return StatusVocabulary.of(condition.type()).isBad()
        && (condition.isTrue() || condition.status().isEmpty());
  }

  /** Whether a condition that ought to be true is not. */
  private static boolean isUnmet(StatusCondition condition) {
    if (condition.isTrue()
        || condition.status().isEmpty()
        || NOT_WANTED.matcher(condition.reason()).find()) {
      return false;
    }
    StatusVocabulary type = StatusVocabulary.of(condition.type());
    return type == StatusVocabulary.GOOD
        || (type == StatusVocabulary.NEUTRAL
            && StatusVocabulary.of(condition.reason()) == StatusVocabulary.FAILED);
  }

  private static Optional<Assessment> firstInProgress(
      List<StatusCondition> conditions, Predicate<StatusCondition> test) {
    return conditions.stream().filter(test).findFirst().map(Reasons::inProgress);
  }
}
