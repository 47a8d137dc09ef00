package io.kubedyn.examples.operator;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.reconcile.Component;
import java.util.List;
import java.util.Map;

/** What a Website consists of: a pure function from the custom resource to its components. */
final class Website {
  static final GroupVersionKind GVK = GroupVersionKind.of("examples.kubedyn.io/v1", "Website");

  private final KubeObject site;
  private final Map<String, String> labels;

  Website(KubeObject site) {
    this.site = site;
    this.labels = Map.of("examples.kubedyn.io/website", site.name());
  }

  List<Component> components() {
    // The CRD requires or defaults each field of the spec.
    boolean exposed = site.get("spec.exposed").orElseThrow().getAsBoolean();
    Component page = Component.of(configMap());
    return List.of(
        page,
        Component.of(deployment()).dependsOn(page),
        Component.of(service()).enabled(exposed),
        Component.of(serviceMonitor()).enabled(exposed));
  }

  private KubeObject configMap() {
    return part("v1", "ConfigMap")
        .with("data", Map.of("index.html", site.string("spec.html").orElseThrow()));
  }

  private KubeObject deployment() {
    Map<String, Object> container =
        Map.of(
            "name", "web",
            "image", "nginx:1.27",
            "volumeMounts", List.of(Map.of("name", "page", "mountPath", "/usr/share/nginx/html")));
    Map<String, Object> volume = Map.of("name", "page", "configMap", Map.of("name", site.name()));
    return part("apps/v1", "Deployment")
        .with("spec.replicas", site.integer("spec.replicas").orElseThrow())
        .with("spec.selector.matchLabels", labels)
        .with("spec.template.metadata.labels", labels)
        .with("spec.template.spec.containers", List.of(container))
        .with("spec.template.spec.volumes", List.of(volume));
  }

  private KubeObject service() {
    return part("v1", "Service")
        .with("spec.selector", labels)
        .with("spec.ports", List.of(Map.of("name", "http", "port", 80)));
  }

  /** Needs no check for its CRD: the reconciler skips a kind until it is served. */
  private KubeObject serviceMonitor() {
    return part("monitoring.coreos.com/v1", "ServiceMonitor")
        .with("spec.selector.matchLabels", labels)
        .with("spec.endpoints", List.of(Map.of("port", "http")));
  }

  private KubeObject part(String apiVersion, String kind) {
    return KubeObject.of(apiVersion, kind, site.name()).with("metadata.labels", labels);
  }
}
