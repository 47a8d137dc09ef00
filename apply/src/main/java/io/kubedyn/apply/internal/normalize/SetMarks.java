package io.kubedyn.apply.internal.normalize;

import io.kubedyn.core.FieldPath;

/** The marks of a prune set that input must not carry, because only the library sets them. */
public final class SetMarks {
  public static final String PART_OF = "applyset.kubernetes.io/part-of";
  public static final FieldPath MEMBER_LABEL = FieldPath.of("metadata", "labels", PART_OF);

  /** On the parent, while a run writes to the set. */
  public static final String LOCK = "kubedyn.io/lock";

  private SetMarks() {}
}
