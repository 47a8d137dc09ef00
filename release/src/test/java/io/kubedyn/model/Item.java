package io.kubedyn.model;

import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One object of a generated bundle, apart from its version.
 *
 * @param annotations what makes it a hook, keeps it, or gives it a wave
 */
record Item(Kind kind, String name, Map<String, String> annotations) {
  /** Holds the version of an object. */
  static final String VERSION = "version";

  /** Others write this annotation, and the applier is told to leave it to them. */
  static final String THEIRS = "theirs";

  enum Kind {
    CONFIG_MAP("v1", "ConfigMap"),
    SECRET("v1", "Secret"),
    IMMUTABLE_SECRET("v1", "Secret"),
    CLAIM("v1", "PersistentVolumeClaim"),
    DEPLOYMENT("apps/v1", "Deployment"),
    STATEFUL_SET("apps/v1", "StatefulSet"),
    JOB("batch/v1", "Job"),
    CRD("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
    CUSTOM("", "Widget");

    final String apiVersion;
    final String kind;

    Kind(String apiVersion, String kind) {
      this.apiVersion = apiVersion;
      this.kind = kind;
    }

    String apiVersionIn(String namespace) {
      return this == CUSTOM ? namespace + ".example.com/v1" : apiVersion;
    }

    boolean runsServers() {
      return this == DEPLOYMENT || this == STATEFUL_SET;
    }
  }

  Item with(String annotation, String value) {
    Map<String, String> more = new TreeMap<>(annotations);
    more.put(annotation, value);
    return new Item(kind, name, more);
  }

  /** The events of a hook; none for a member. */
  List<String> events() {
    String events =
        annotations.getOrDefault("argocd.argoproj.io/hook", annotations.get("helm.sh/hook"));
    return events == null ? List.of() : List.of(events.split(",", -1));
  }

  boolean isOfArgo() {
    return annotations.containsKey("argocd.argoproj.io/hook");
  }

  int weight() {
    return Integer.parseInt(annotations.getOrDefault("helm.sh/hook-weight", "0"));
  }

  boolean hasPolicy(String policy) {
    return annotations.getOrDefault("helm.sh/hook-delete-policy", "").contains(policy);
  }

  /** On the nodes, the image "fail" fails and "missing" cannot be pulled. */
  KubeObject render(String namespace, int version, String image) {
    String text = "v" + version;
    List<Map<String, Object>> containers =
        List.of(Map.of("name", "main", "image", image + ":" + text));
    KubeObject object = KubeObject.of(kind.apiVersionIn(namespace), kind.kind, name);
    object =
        switch (kind) {
          case CONFIG_MAP -> object.with("data.value", text);
          case SECRET -> object.with("stringData.value", text);
          case IMMUTABLE_SECRET -> object.with("stringData.value", text).with("immutable", true);
          case CLAIM ->
              object
                  .with("spec.accessModes", List.of("ReadWriteOnce"))
                  .with("spec.resources.requests.storage", "1Gi");
          case DEPLOYMENT, STATEFUL_SET ->
              object
                  .with("spec.selector.matchLabels.app", name)
                  .with("spec.template.metadata.labels.app", name)
                  .with("spec.template.spec.containers", containers);
          case JOB ->
              object
                  .with("spec.backoffLimit", 0)
                  .with(
                      "spec.template.spec",
                      Map.of("restartPolicy", "Never", "containers", containers));
          case CRD -> crd(object, namespace);
          case CUSTOM -> object.with("spec.value", text);
        };
    for (Map.Entry<String, String> annotation : annotations.entrySet()) {
      object = object.withAnnotation(annotation.getKey(), annotation.getValue());
    }
    return kind == Kind.CRD
        ? object
        : object.withLabel(VERSION, text).withAnnotation(THEIRS, "unset");
  }

  private static KubeObject crd(KubeObject object, String namespace) {
    Map<String, Object> schema =
        Map.of("type", "object", "x-kubernetes-preserve-unknown-fields", true);
    return object
        .withName("widgets." + namespace + ".example.com")
        .with(
            "spec",
            Map.of(
                "group",
                namespace + ".example.com",
                "scope",
                "Namespaced",
                "names",
                Map.of("kind", "Widget", "plural", "widgets"),
                "versions",
                List.of(
                    Map.of(
                        "name",
                        "v1",
                        "served",
                        true,
                        "storage",
                        true,
                        "schema",
                        Map.of("openAPIV3Schema", schema)))));
  }

  @Override
  public String toString() {
    return name + (annotations.isEmpty() ? "" : annotations.values());
  }
}
