package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneException;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(ControlPlaneExtension.class)
@Execution(ExecutionMode.CONCURRENT)
class JsonPathConditionIT {
  private static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.jsonpath.example.com}
      spec:
        group: jsonpath.example.com
        scope: Cluster
        names: {plural: widgets, kind: Widget}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
      """;
  private static final String WIDGET = "widgets.jsonpath.example.com/w";

  @BeforeAll
  static void createWidget(ControlPlane plane) {
    KubeObject crd = Manifests.parse(CRD).get(0);
    ResourceType crds = ResourceType.clusterScoped(crd.gvk(), "customresourcedefinitions");
    plane.kubectlWithInput(CRD, "create", "-f", "-");
    // kubectl's wait fails while a new CRD's conditions are null.
    try (Connection connection = Connection.builder().kubeconfig(plane.kubeconfig()).build()) {
      Waiter.of(connection, crds)
          .await(crd, Conditions.status("Established"), Duration.ofMinutes(1));
    }
    plane.kubectlWithInput(
        JsonPathCases.WIDGET.toJson(),
        "create",
        "--raw=/apis/jsonpath.example.com/v1/widgets",
        "-f",
        "-");
  }

  @ParameterizedTest
  @MethodSource("io.kubedyn.wait.JsonPathCases#all")
  void kubectlAgreesExceptWhereTheTableSaysOtherwise(JsonPathCases.Case row, ControlPlane plane) {
    assumeTrue(
        plane.version().compareTo("1.29") >= 0, "an older kubectl knows fewer forms of JSONPath");
    assertThat(kubectlOutcome(plane, row.expression())).as("%s", row).isEqualTo(row.inKubectl());
  }

  private static String kubectlOutcome(ControlPlane plane, String expression) {
    String condition = "--for=jsonpath=" + expression;
    try {
      plane.kubectl("wait", "--timeout=0", condition, WIDGET);
      return "met";
    } catch (ControlPlaneException e) {
      if (String.valueOf(e.getMessage()).contains("condition not met")) {
        return "pending";
      }
    }
    // kubectl parses before it looks for the object, which tells its two kinds of error apart.
    Throwable withoutObject =
        catchThrowable(() -> plane.kubectl("wait", "--timeout=0", condition, WIDGET + "-absent"));
    return String.valueOf(withoutObject).contains("NotFound") ? "failed" : "invalid";
  }
}
