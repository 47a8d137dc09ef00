package io.kubedyn.internal.journal;

/** What has become of an object. */
public enum Outcome {
  /** The call was to reach it, and has not. */
  NOT_ATTEMPTED,
  CREATED,
  CONFIGURED,
  UNCHANGED,
  /** A hook that was written, and is not known to have ended. */
  STARTED,
  DELETED,
  /** It is marked for deletion, and may still exist. */
  DELETING,
  /** It was to be deleted, and was not there. */
  ABSENT,
  SKIPPED,
  FAILED;

  /** Whether the object was applied, with or without a change. */
  public boolean isApplied() {
    return this == CREATED || this == CONFIGURED || this == UNCHANGED;
  }

  /** Whether the call deleted it. */
  public boolean isDeleted() {
    return this == DELETED || this == DELETING;
  }

  /** Whether the call did not do for it what it set out to do. */
  public boolean isFailure() {
    return this == FAILED || this == STARTED;
  }
}
