package io.kubedyn.examples.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.apply.ObjectMatcher;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.reconcile.Component;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** What a Website consists of: a function from the custom resource to its components. */
final class Website {
  static final GroupVersionKind GVK = GroupVersionKind.of("examples.kubedyn.io/v1", "Website");

  private static final String PAGES = "/usr/share/nginx/html";

  private final KubeObject site;
  private final Map<String, String> labels;

  Website(KubeObject site) {
    this.site = site;
    this.labels = Map.of("examples.kubedyn.io/website", site.name());
  }

  List<Component> components() {
    // The CRD requires or defaults each field of the spec.
    Component page = Component.of(configMap());
    // The rule keeps the first password, although each pass makes up another.
    Component password =
        Component.of(secret())
            .enabled(isSet("spec.private"))
            .applier(applier -> applier.createIfAbsent(ObjectMatcher.any()));
    Component check =
        Component.of(checkJob())
            .enabled(isSet("spec.checked"))
            .dependsOn(page)
            .building(Website::withHashes)
            .runOnce();
    List<Component> components =
        new ArrayList<>(
            List.of(
                page,
                password,
                check,
                Component.of(service()).enabled(isSet("spec.exposed")),
                Component.of(serviceMonitor()).enabled(isSet("spec.exposed"))));
    // Each region has a server of its own. One that is taken off the list is pruned.
    for (String name : serverNames()) {
      Component server = Component.of(deployment(name)).dependsOn(page);
      server =
          password.isEnabled() ? server.dependsOn(password).building(Website::withHashes) : server;
      components.add(check.isEnabled() ? server.dependsOn(check) : server);
    }
    return components;
  }

  /** The operator's own part of the status. */
  KubeObject withUrl(KubeObject live) {
    return isSet("spec.exposed")
        ? live.with("status.url", "http://" + site.name() + "." + site.namespace().orElseThrow())
        : live.without("status.url");
  }

  private boolean isSet(String field) {
    return site.string(field).equals(Optional.of("true"));
  }

  private List<String> serverNames() {
    List<String> names = new ArrayList<>(List.of(site.name()));
    // A Website's name has no dot, so these cannot be those of another.
    site.get("spec.regions")
        .ifPresent(
            regions ->
                regions
                    .getAsJsonArray()
                    .forEach(region -> names.add(site.name() + "." + region.getAsString())));
    return names;
  }

  /** Makes new pods when the data that they read changes. */
  private static KubeObject withHashes(KubeObject workload, List<KubeObject> dependencies) {
    String data =
        dependencies.stream()
            .flatMap(dependency -> dependency.get("data").stream())
            .toList()
            .toString();
    return workload.with(
        FieldPath.of("spec", "template", "metadata", "annotations", "examples.kubedyn.io/data"),
        UUID.nameUUIDFromBytes(data.getBytes(UTF_8)).toString());
  }

  private KubeObject secret() {
    return part("v1", "Secret").with("stringData.password", UUID.randomUUID().toString());
  }

  private KubeObject checkJob() {
    return part("batch/v1", "Job")
        .with("spec.ttlSecondsAfterFinished", 0)
        .with(
            "spec.template.spec",
            podWith(
                Map.of(
                    "name",
                    "check",
                    "image",
                    "busybox:1.37",
                    "command",
                    List.of("grep", "-q", "<h1", PAGES + "/index.html"))))
        .with("spec.template.spec.restartPolicy", "Never");
  }

  private Map<String, Object> podWith(Map<String, Object> container) {
    Map<String, Object> mounted = new HashMap<>(container);
    mounted.put("volumeMounts", List.of(Map.of("name", "page", "mountPath", PAGES)));
    return Map.of(
        "containers",
        List.of(mounted),
        "volumes",
        List.of(Map.of("name", "page", "configMap", Map.of("name", site.name()))));
  }

  private KubeObject configMap() {
    return part("v1", "ConfigMap")
        .with("data", Map.of("index.html", site.string("spec.html").orElseThrow()));
  }

  private KubeObject deployment(String name) {
    // A selector cannot change, so the first server keeps the one that it always had.
    Map<String, String> selector = new HashMap<>(labels);
    if (!name.equals(site.name())) {
      selector.put("examples.kubedyn.io/region", name.substring(name.indexOf('.') + 1));
    }
    return part("apps/v1", "Deployment")
        .withName(name)
        .with("spec.replicas", site.integer("spec.replicas").orElseThrow())
        .with("spec.selector.matchLabels", selector)
        .with("spec.template.metadata.labels", selector)
        .with("spec.template.spec", podWith(Map.of("name", "web", "image", "nginx:1.27")));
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
    return KubeObject.of(apiVersion, kind, site.name())
        .with("metadata.labels", labels)
        .withLabel("app.kubernetes.io/managed-by", WebsiteOperator.NAME);
  }
}
