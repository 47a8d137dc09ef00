package io.kubedyn.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KindNameTest {
  @ParameterizedTest
  @CsvSource({
    "Deployment,           apps/v1,                Deployment,  true",
    "Deployment.apps,      apps/v1beta1,           Deployment,  true",
    "Deployment,           example.com/v1,         Deployment,  false",
    "Service,              v1,                     Service,     true",
    "Service,              serving.knative.dev/v1, Service,     false",
    "Certificate,          cert-manager.io/v1,     Certificate, true",
    "Certificate.a.io,     cert-manager.io/v1,     Certificate, false",
    "Workload,             kueue.x-k8s.io/v1,      Workload,    true",
    "Event.events.k8s.io,  events.k8s.io/v1,       Event,       true",
    "Job.batch.volcano.sh, batch.volcano.sh/v1,    Job,         true"
  })
  void matches(String name, String apiVersion, String kind, boolean expected) {
    assertThat(KindName.of(name).matches(GroupVersionKind.of(apiVersion, kind)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "deployment",
        "deployments.apps",
        "Deployment.v1.apps",
        "Pod.v1",
        "apps/v1",
        "Deployment.batch",
        "Deployment.app",
        "Pod.core",
        "Widget."
      })
  void refusesWhatCouldNeverMatch(String name) {
    assertThatThrownBy(() -> KindName.of(name))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("such as");
  }
}
