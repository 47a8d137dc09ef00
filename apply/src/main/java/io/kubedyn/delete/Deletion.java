package io.kubedyn.delete;

import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.text.Printable;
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
    FAILED;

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

  public ObjectRef ref() {
    return ref;
  }

  public Outcome outcome() {
    return outcome;
  }

  /** Why it was skipped or failed. */
  public Optional<String> reason() {
    return reason.isEmpty() ? Optional.empty() : Optional.of(reason);
  }

  @Override
  public String toString() {
    return Printable.of(ref + " " + outcome + (reason.isEmpty() ? "" : ": " + reason));
  }
}
