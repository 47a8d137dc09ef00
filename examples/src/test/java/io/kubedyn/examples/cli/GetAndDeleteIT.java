package io.kubedyn.examples.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

@ExtendWith(ControlPlaneExtension.class)
@ResourceLock("the shared control plane's kinds")
class GetAndDeleteIT {
  private static final String BUNDLE =
      """
      {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {app: x}}}
      ---
      {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: b, labels: {app: x}}}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: c, labels: {app: x}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      """;

  private final ControlPlane plane;
  private final String namespace;

  GetAndDeleteIT(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
    run("apply", "-f", "-");
  }

  @Test
  void getPrintsTablesNamesAndJson() {
    assertThat(run("get", "--all-kinds", "-l", "app=x", "-o", "name").out().lines())
        .containsExactlyInAnyOrderElementsOf(
            plane
                .kubectl("-n", namespace, "get", "cm,roles,pvc", "-l", "app=x", "-o", "name")
                .lines()
                .toList());
    assertThat(run("get", "pvc").out())
        .matches(
            "NAMESPACE +KIND +NAME +STATE +AGE\n\\S+ +PersistentVolumeClaim +c +InProgress +\\d+s\n");
    assertThat(KubeObject.fromJson(run("get", "cm", "a", "-o", "json").out()).name())
        .isEqualTo("a");
    assertThat(run("get", "cm", "missing").exitCode()).isEqualTo(1);
  }

  @Test
  void getJudgesACustomResourceByItsCrdAsAWaitDoes() {
    String kind =
        """
        ---
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %2$s.%1$s.example.com}
        spec:
          group: %1$s.example.com
          scope: Namespaced
          names: {kind: %3$s, plural: %2$s}
          versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}, additionalPrinterColumns: [%4$s]}
        ---
        {apiVersion: %1$s.example.com/v1, kind: %3$s, metadata: {name: x, labels: {app: custom}}}
        """;
    String bundle =
        kind.formatted(
                namespace,
                "widgets",
                "Widget",
                "{name: Phase, type: string, jsonPath: .status.phase}")
            + kind.formatted(namespace, "settings", "Setting", "");
    assertThat(Run.onCluster(plane, namespace, bundle, "apply", "-f", "-").exitCode()).isZero();

    assertThat(run("get", "--all-kinds", "-l", "app=custom").out())
        .containsPattern("Widget +x +InProgress ")
        .containsPattern("Setting +x +Current,Unverified ");
  }

  @Test
  void deleteTakesOneABundleOrASelection() {
    assertThat(run("delete", "-f", "-", "--dry-run").out())
        .endsWith("2 deleted, 1 skipped (dry run)\n");
    assertThat(run("delete", "cm", "a").out()).isEqualTo("ConfigMap " + namespace + "/a deleted\n");
    assertThat(run("delete", "cm", "a", "--wait", "1m").out()).endsWith("1 absent\n");
    assertThat(run("delete", "--all-kinds", "-l", "app=x", "--wait", "1m").out())
        .endsWith("1 deleted, 1 skipped\n");
    assertThat(run("delete", "-f", "-", "--allow-data-loss").out())
        .endsWith("1 deleted, 2 absent\n");
  }

  @Test
  void aDeleteThatNamesNothingIsWrongUsage() {
    assertThat(
            List.of(
                run("delete", "--all-kinds"),
                run("delete", "cm"),
                run("delete", "cm", "a", "-l", "app=x"),
                run("get")))
        .extracting(Run::exitCode)
        .containsOnly(2);
  }

  private Run run(String... args) {
    return Run.onCluster(plane, namespace, BUNDLE, args);
  }
}
