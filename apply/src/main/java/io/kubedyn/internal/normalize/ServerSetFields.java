package io.kubedyn.internal.normalize;

import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Knows what the server and its controllers add to an object, and so what an export must lose. */
public final class ServerSetFields {
  private static final List<FieldPath> SET_BY_SERVER =
      Stream.of(
              "resourceVersion",
              "uid",
              "managedFields",
              "creationTimestamp",
              "generation",
              "selfLink",
              "deletionTimestamp",
              "deletionGracePeriodSeconds")
          .map(field -> FieldPath.of("metadata", field))
          .toList();

  /** Go's tools write these as null. */
  private static final List<FieldPath> TEMPLATE_TIMESTAMPS =
      Stream.of("spec.template", "spec.jobTemplate", "spec.jobTemplate.spec.template")
          .map(template -> FieldPath.parse(template + ".metadata.creationTimestamp"))
          .toList();

  private static final FieldPath REVISION =
      FieldPath.of("metadata", "annotations", "deployment.kubernetes.io/revision");
  private static final List<String> JOB_UID_LABELS =
      List.of("controller-uid", "batch.kubernetes.io/controller-uid");

  private ServerSetFields() {}

  public static KubeObject withoutServerFields(KubeObject object) {
    KubeObject result = without(object, SET_BY_SERVER);
    if (BuiltInKinds.isGroup(object.gvk().group())) {
      result = without(result, TEMPLATE_TIMESTAMPS);
    }
    return switch (object.gvk().groupKind()) {
      case "Deployment.apps" -> result.without(REVISION);
      case "Job.batch" -> withoutGeneratedSelector(result);
      default -> result;
    };
  }

  /** The selector holds the old Job's UID, which the server refuses in a new one. */
  private static KubeObject withoutGeneratedSelector(KubeObject job) {
    if (job.string("spec.manualSelector").equals(Optional.of("true"))) {
      return job;
    }
    List<FieldPath> generated = new ArrayList<>(List.of(FieldPath.of("spec", "selector")));
    boolean exported = false;
    for (String label : JOB_UID_LABELS) {
      exported |= job.get(FieldPath.of("spec", "selector", "matchLabels", label)).isPresent();
      generated.add(FieldPath.of("metadata", "labels", label));
      generated.add(FieldPath.of("spec", "template", "metadata", "labels", label));
    }
    return exported ? without(job, generated) : job;
  }

  private static KubeObject without(KubeObject object, List<FieldPath> fields) {
    KubeObject result = object;
    for (FieldPath field : fields) {
      result = result.without(field);
    }
    return result;
  }
}
