package io.kubedyn.core.rest;

/** What a delete found and did. In a dry run, what it would have done. */
public enum DeleteOutcome {
  /** The object is gone. */
  DELETED,
  /** The object is marked for deletion; finalizers or a grace period may still hold it. */
  DELETING,
  /** There was no such object. */
  ABSENT
}
