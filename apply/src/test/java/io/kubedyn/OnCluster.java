package io.kubedyn;

import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** A test with a namespace of its own on the shared control plane, and an admin's {@link Kube}. */
@ExtendWith(ControlPlaneExtension.class)
@Timeout(120)
public abstract class OnCluster {
  protected ControlPlane plane;
  protected String namespace;
  protected Kube kube;

  @BeforeEach
  final void connect(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
    this.kube = connect(plane.kubeconfig());
  }

  @AfterEach
  final void disconnect() {
    kube.close();
  }

  protected final Kube connect(Path kubeconfig) {
    return Kube.builder().kubeconfig(kubeconfig).namespace(namespace).connect();
  }

  /** Runs kubectl in the test's namespace. */
  protected final String kubectl(String... args) {
    return plane.kubectl(
        Stream.concat(Stream.of("-n", namespace), Stream.of(args)).toArray(String[]::new));
  }

  /** The object as kubectl sees it. */
  protected final Optional<KubeObject> stored(String type, String name) {
    return Manifests.parse(kubectl("get", type, name, "--ignore-not-found", "-o", "json")).stream()
        .findFirst();
  }

  /** Manifests in which {@code $NS} stands for the test's namespace, to make names unique. */
  protected final List<KubeObject> manifests(String yaml) {
    return Manifests.parse(yaml.replace("$NS", namespace));
  }

  /** An API group that no other test uses. */
  protected final String group() {
    return namespace + ".example.com";
  }

  /** A namespaced CRD in {@link #group()} that takes any fields and has a status subresource. */
  protected final KubeObject crd(String kind) {
    String plural = kind.toLowerCase(Locale.ROOT) + "s";
    return manifests(
            """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %2$s.$NS.example.com}
        spec:
          group: $NS.example.com
          scope: Namespaced
          names: {kind: %1$s, plural: %2$s}
          versions:
            - name: v1
              served: true
              storage: true
              subresources: {status: {}}
              schema:
                openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
        """
                .formatted(kind, plural))
        .get(0);
  }

  protected final KubeObject custom(String kind, String name) {
    return KubeObject.of(group() + "/v1", kind, name);
  }

  protected static KubeObject configMap(String name) {
    return KubeObject.of("v1", "ConfigMap", name).with("data.k", "1");
  }

  protected static KubeObject deployment(String name) {
    return KubeObject.of("apps/v1", "Deployment", name)
        .with("spec.replicas", 1)
        .with("spec.selector.matchLabels.app", name)
        .with("spec.template.metadata.labels.app", name)
        .with("spec.template.spec.containers", List.of(Map.of("name", "main", "image", "web:1")));
  }

  /** With the image "fail", a {@link FakeKubelet} fails it. */
  protected static KubeObject job(String name, String image) {
    return KubeObject.of("batch/v1", "Job", name)
        .with("spec.backoffLimit", 0)
        .with(
            "spec.template.spec",
            Map.of(
                "restartPolicy",
                "Never",
                "containers",
                List.of(Map.of("name", "main", "image", image))));
  }

  /** For {@link #group()}. Delete it afterwards: it blocks the deletion of any namespace. */
  protected final KubeObject brokenApiService() {
    return KubeObject.of("apiregistration.k8s.io/v1", "APIService", "v1." + group())
        .with(
            "spec",
            Map.of(
                "group",
                group(),
                "version",
                "v1",
                "groupPriorityMinimum",
                1,
                "versionPriority",
                1,
                "insecureSkipTLSVerify",
                true,
                "service",
                Map.of("namespace", namespace, "name", "missing")));
  }

  protected static KubeObject claim(String name) {
    return KubeObject.of("v1", "PersistentVolumeClaim", name)
        .with("spec.accessModes", List.of("ReadWriteOnce"))
        .with("spec.resources.requests.storage", "1Gi");
  }

  /** With a finalizer that nobody removes. */
  protected static KubeObject held(KubeObject object) {
    return object.with("metadata.finalizers", List.of("example.com/hold"));
  }

  /** With references that do not block their owners' deletion. */
  protected static KubeObject ownedBy(KubeObject object, KubeObject... owners) {
    return Fixtures.ownedBy(object, owners);
  }

  protected static List<String> actions(ApplyReport report) {
    return report.changes().stream()
        .map(change -> change.ref().name() + " " + change.action())
        .toList();
  }
}
