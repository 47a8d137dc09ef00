package io.kubedyn.internal.normalize;

import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.OwnerReference;

/** The labels and annotations that say which bundle an object belongs to. */
public final class SetMarks {
  public static final String PART_OF = "applyset.kubernetes.io/part-of";
  public static final FieldPath MEMBER_LABEL = FieldPath.of("metadata", "labels", PART_OF);

  /** The label of a set's parent. */
  public static final String ID = "applyset.kubernetes.io/id";

  /** On the parent, while a run writes to the set. */
  public static final String LOCK = "kubedyn.io/lock";

  /**
   * On an object that a set's apply has written, and that someone else created. It is no member.
   */
  public static final FieldPath OUTSIDER =
      FieldPath.of("metadata", "annotations", "kubedyn.io/created-by-others");

  /** Helm puts this on each member of a release. */
  public static final FieldPath HELM_RELEASE =
      FieldPath.of("metadata", "annotations", "meta.helm.sh/release-name");

  private SetMarks() {}

  /** Whether a controller may have copied the object's labels from what it was made for. */
  public static boolean mayInheritLabels(KubeObject object) {
    return object.gvk().groupKind().equals("Endpoints")
        || object.ownerReferences().stream().anyMatch(OwnerReference::isController);
  }
}
