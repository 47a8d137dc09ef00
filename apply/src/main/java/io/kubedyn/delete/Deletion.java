package io.kubedyn.delete;

import com.google.gson.JsonObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.report.RefJson;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.internal.journal.Entry;
import java.util.Locale;
import java.util.Optional;

/** What happened to one object that was to be deleted, or what would happen in a dry run. */
public final class Deletion {
  /** How the deletion of an object ended. Later versions may add constants. */
  public enum Outcome {
    DELETED,
    /** It is marked for deletion, and may still exist. */
    DELETING,
    /** It was not there, or had been replaced by another object with the same name. */
    ABSENT,
    /** It was left alone on purpose; {@link Deletion#reason()} says why. */
    SKIPPED,
    FAILED,
    /** It is a delete hook, and has run, or would in a dry run. */
    RAN;

    /** In lower case. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final ObjectRef ref;
  private final Outcome outcome;
  private final String reason;

  /** Public so that a stub can return one. An empty reason means none. */
  public Deletion(ObjectRef ref, Outcome outcome, String reason) {
    this.ref = ref;
    this.outcome = outcome;
    this.reason = reason;
  }

  static Deletion from(Entry entry) {
    Outcome outcome =
        switch (entry.outcome()) {
          case DELETED -> Outcome.DELETED;
          case DELETING -> Outcome.DELETING;
          case ABSENT -> Outcome.ABSENT;
          case SKIPPED -> Outcome.SKIPPED;
          case CREATED, CONFIGURED, UNCHANGED -> Outcome.RAN;
          case NOT_ATTEMPTED, STARTED, FAILED -> Outcome.FAILED;
        };
    return new Deletion(
        entry.ref(),
        outcome,
        entry.hook().isEmpty()
            ? entry.message()
            : entry.describeHook() + (entry.message().isEmpty() ? "" : ": " + entry.message()));
  }

  /** The object that was to be deleted. */
  public ObjectRef ref() {
    return ref;
  }

  /** How its deletion ended. */
  public Outcome outcome() {
    return outcome;
  }

  /** Why it was skipped or failed, or how a hook ended. */
  public Optional<String> reason() {
    return reason.isEmpty() ? Optional.empty() : Optional.of(reason);
  }

  JsonObject toJsonTree() {
    JsonObject json = RefJson.write(ref);
    json.addProperty("outcome", outcome.toString());
    reason().ifPresent(text -> json.addProperty("reason", text));
    return json;
  }

  @Override
  public String toString() {
    return Printable.of(
        ref
            + " "
            + (outcome == Outcome.RAN && !reason.isEmpty()
                ? reason
                : outcome + (reason.isEmpty() ? "" : ": " + reason)));
  }
}
