package io.kubedyn.wait;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.testkit.ControlPlane;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A namespace, a waiter that needs no discovery, and objects to wait for. */
@Timeout(120)
abstract class WaitFixture {
  static final Duration LONG = Duration.ofSeconds(90);
  static final ResourceType CONFIG_MAPS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "ConfigMap"), "configmaps");
  static final ResourceType DEPLOYMENTS =
      ResourceType.namespaced(GroupVersionKind.of("apps/v1", "Deployment"), "deployments");
  static final ResourceType JOBS =
      ResourceType.namespaced(GroupVersionKind.of("batch/v1", "Job"), "jobs");
  static final ResourceType PODS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Pod"), "pods");
  static final Condition DONE =
      Conditions.matching("is done", object -> object.string("data.done").isPresent());

  ControlPlane plane;
  String namespace;
  Connection connection;
  Waiter waiter;

  @BeforeEach
  final void connect(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
    this.connection = connect(plane.kubeconfig());
    this.waiter = waiterOn(connection);
  }

  @AfterEach
  final void disconnect() {
    connection.close();
  }

  final Connection connect(Path kubeconfig) {
    return Connection.builder().kubeconfig(kubeconfig).namespace(namespace).build();
  }

  static Waiter waiterOn(Connection connection) {
    return Waiter.of(connection, CONFIG_MAPS, DEPLOYMENTS, JOBS, PODS);
  }

  /** A waiter that does something once it has its first verdict, so surely while it waits. */
  static Waiter meanwhile(Waiter waiter, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return waiter.onProgress(
        event -> {
          if (!done.getAndSet(true)) {
            action.run();
          }
        });
  }

  final ResourceClient client(ResourceType type) {
    return ResourceClient.of(connection, type);
  }

  final KubeObject configMap(String name) {
    return client(CONFIG_MAPS).create(KubeObject.of("v1", "ConfigMap", name).withLabel("app", "x"));
  }

  final void finish(String name) {
    client(CONFIG_MAPS).patch(name, Patch.merge("{\"data\":{\"done\":\"yes\"}}"));
  }

  static KubeObject deployment(String name) {
    return withPod(KubeObject.of("apps/v1", "Deployment", name))
        .with("spec.selector.matchLabels.app", name);
  }

  static KubeObject job(String name) {
    return withPod(KubeObject.of("batch/v1", "Job", name))
        .with("spec.template.spec.restartPolicy", "Never")
        .with("spec.backoffLimit", 0);
  }

  final String podOf(String workload) {
    return waiter
        .awaitAll(
            Selection.of(PODS.gvk()).selecting(Selector.of("app", workload)),
            Conditions.exists(),
            LONG)
        .objects()
        .get(0)
        .name();
  }

  private static KubeObject withPod(KubeObject workload) {
    return workload
        .with("spec.template.metadata.labels.app", workload.name())
        .with("spec.template.spec.containers", List.of(Map.of("name", "main", "image", "web:1")));
  }
}
