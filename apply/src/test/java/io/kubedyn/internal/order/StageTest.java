package io.kubedyn.internal.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StageTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      apiextensions.k8s.io/v1, CustomResourceDefinition, FOUNDATIONS
      scheduling.k8s.io/v1, PriorityClass, POLICIES
      v1, ResourceQuota, POLICIES
      rbac.authorization.k8s.io/v1, ClusterRoleBinding, CONFIGURATION
      v1, PersistentVolumeClaim, CONFIGURATION
      v1, Service, CONFIGURATION
      batch/v1, Job, WORKLOADS
      serving.knative.dev/v1, Service, CUSTOM_RESOURCES
      gateway.networking.k8s.io/v1, GatewayClass, CUSTOM_RESOURCES
      admissionregistration.k8s.io/v1, MutatingWebhookConfiguration, EXTENSIONS
      apiregistration.k8s.io/v1, APIService, EXTENSIONS
      extra.example.com/v1, Thing, AGGREGATED
      """)
  void aKindGoesAfterWhatItNeeds(String apiVersion, String kind, Stage stage) {
    KubeObject apiService =
        KubeObject.of("apiregistration.k8s.io/v1", "APIService", "v1.extra.example.com")
            .with(
                "spec",
                Map.of(
                    "group",
                    "extra.example.com",
                    "version",
                    "v1",
                    "service",
                    Map.of("name", "extra")));

    assertThat(new Bundle(List.of(apiService)).stageOf(GroupVersionKind.of(apiVersion, kind)))
        .isEqualTo(stage);
  }
}
