package io.kubedyn.apply;

import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A StatefulSet that owns its claims, and the Secret that it uses. */
abstract class StatefulFixture extends OnCluster {
  static final Duration MINUTE = Duration.ofMinutes(1);

  static KubeObject using(String configMap, KubeObject workload) {
    return workload.with(
        "spec.template.spec.containers[0].envFrom",
        List.of(Map.of("configMapRef", Map.of("name", configMap))));
  }

  static KubeObject secret(String value) {
    return KubeObject.of("v1", "Secret", "key").with("stringData.k", value);
  }

  static KubeObject database(int replicas) {
    return deployment("db")
        .with("kind", "StatefulSet")
        .with("spec.replicas", replicas)
        .with("spec.serviceName", "db")
        .with(
            "spec.persistentVolumeClaimRetentionPolicy",
            Map.of("whenDeleted", "Delete", "whenScaled", "Delete"))
        .with(
            "spec.template.spec.containers[0].envFrom",
            List.of(Map.of("secretRef", Map.of("name", "key"))))
        .with("spec.volumeClaimTemplates", List.of(claim("data")));
  }
}
