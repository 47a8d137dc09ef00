package io.kubedyn.internal.normalize;

import io.kubedyn.core.FieldPath;

/** The labels and annotations by which the library marks a prune set. */
public final class SetMarks {
  public static final String PART_OF = "applyset.kubernetes.io/part-of";
  public static final FieldPath MEMBER_LABEL = FieldPath.of("metadata", "labels", PART_OF);

  /** The label of a set's parent. */
  public static final String ID = "applyset.kubernetes.io/id";

  /** On the parent, while a run writes to the set. */
  public static final String LOCK = "kubedyn.io/lock";

  private SetMarks() {}
}
