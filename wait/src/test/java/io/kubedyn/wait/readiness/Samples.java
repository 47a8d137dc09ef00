package io.kubedyn.wait.readiness;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;

/** Objects from one line of YAML. */
final class Samples {
  private Samples() {}

  /** From a kind such as {@code Deployment.apps}, and the object's other fields. */
  static KubeObject object(String groupKind, String fields) {
    String[] parts = groupKind.split("\\.", 2);
    String apiVersion = parts.length == 1 ? "v1" : parts[1] + "/v1";
    String yaml = "{apiVersion: %s, kind: %s, %s}".formatted(apiVersion, parts[0], fields);
    return Manifests.parse("---\n" + expandConditions(yaml)).get(0);
  }

  /**
   * Reads {@code <Ready=False Reason>} as a condition, and {@code <Ready=True @2>} as a dated one.
   */
  private static String expandConditions(String yaml) {
    return yaml.replaceAll(
            "<(\\w+)=(\\w+) @(\\d+)>", "{type: $1, status: '$2', observedGeneration: $3}")
        .replaceAll("<(\\w+)=(\\w+) ?(\\w*)>", "{type: $1, status: '$2', reason: '$3'}");
  }
}
