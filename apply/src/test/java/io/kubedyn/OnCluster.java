package io.kubedyn;

import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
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

/**
 * A test with a namespace of its own, and an admin's {@link Kube}.
 *
 * <p>Classes run at once, each on a control plane that {@link PlanePool} lends to it alone, and a
 * class's tests run one after another. So {@code plane.requests()} shows only this test's requests,
 * and a test may disturb the whole cluster. Other classes use the plane before and after, so:
 *
 * <ul>
 *   <li>Put {@link #namespace} or {@link #group()} into the name of whatever is cluster-scoped, and
 *       expect others' objects outside the namespace.
 *   <li>Limit a webhook to the namespace. Undo, in a {@code finally}, what harms others.
 *   <li>Mark a class {@code @Isolated} if it looks at or changes the whole JVM, such as its
 *       threads.
 * </ul>
 */
@ExtendWith(PlanePool.class)
@Timeout(120)
public abstract class OnCluster {
  protected ControlPlane plane;
  protected String namespace;
  protected Kube kube;
  private DirectReads reads;

  @BeforeEach
  final void connect(ControlPlane plane, DirectReads reads) {
    this.plane = plane;
    this.reads = reads;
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

  /** The object as kubectl shows it: without managed fields, and not through the library. */
  protected final Optional<KubeObject> stored(String type, String name) {
    return reads.object(namespace, type, name);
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

  /** With the image "fail", it fails {@linkplain WithNodes on nodes}. */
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
