package io.kubedyn.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.ResourceType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
  @RegisterExtension final FakeServer server = new FakeServer();

  @ParameterizedTest
  @EnumSource(FakeServer.Style.class)
  void resolvesWhatPeopleTypeOnServersOfAnyAge(FakeServer.Style style) {
    server.style = style;
    RestMapper mapper = server.mapper();
    ResourceType deployments =
        ResourceType.namespaced(GroupVersionKind.of("apps/v1", "Deployment"), "deployments")
            .withVerbs(List.of("get", "list"))
            .withSubresources(List.of("status"));

    assertThat(
            List.of(
                "deploy",
                "deployment",
                "Deployment",
                "DEPLOYMENTS",
                "deployments.apps",
                "Deployment.Apps",
                "deploy.apps",
                "deployments.v1.apps"))
        .map(mapper::resolve)
        .containsOnly(deployments);
    assertThat(mapper.resolve(deployments.gvk())).isEqualTo(deployments);
    assertThat(List.of("po", "pods.v1", "pods.v1.", "pods."))
        .map(name -> mapper.resolve(name).gvk().toString())
        .containsOnly("v1 Pod");
    assertThat(server.requests()).hasSize(style == FakeServer.Style.OLD ? 4 : 2);
  }

  @Test
  void builtInKindsGoBeforeOthersOfTheSameName() {
    server.serve("metrics.k8s.io/v1beta1", "PodMetrics", "pods");
    server.serve("events.k8s.io/v1", "Event", "events", "ev");
    server.serve("v1", "Event", "events", "ev");
    server.serve("gateway.networking.k8s.io/v1", "Ingress", "ingresses");
    server.serve("networking.k8s.io/v1", "Ingress", "ingresses");
    RestMapper mapper = server.mapper();

    assertThat(
            List.of(
                "pods", "events", "ev", "ingress", "pods.metrics.k8s.io", "events.events.k8s.io"))
        .map(name -> mapper.resolve(name).gvk().apiVersion())
        .containsExactly(
            "v1", "v1", "v1", "networking.k8s.io/v1", "metrics.k8s.io/v1beta1", "events.k8s.io/v1");
  }

  @Test
  void anAmbiguousNameListsTheCandidates() {
    server.serve("b.example.com/v1", "Widget", "widgets");
    server.serve("a.example.com/v1", "Widget", "widgets");

    assertThatThrownBy(() -> server.mapper().resolve("widget"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessage(
            "\"widget\" is ambiguous; name one of widgets.a.example.com, widgets.b.example.com");
  }

  @ParameterizedTest
  @EnumSource(FakeServer.Style.class)
  void listsEachKindOnceAtTheMostPreferredVersionThatHasIt(FakeServer.Style style) {
    server.style = style;
    server.serve("example.com/v2", "Widget", "widgets");
    server.serve("example.com/v1", "Widget", "widgets");
    server.serve("example.com/v1", "Relic", "relics");
    RestMapper mapper = server.mapper();

    assertThat(mapper.types().types())
        .map(ResourceType::toString)
        .containsExactly(
            "pods", "deployments.v1.apps", "widgets.v2.example.com", "relics.v1.example.com");
    assertThat(mapper.typesWith("list").types()).hasSize(4);
    assertThat(mapper.typesWith("delete").types()).isEmpty();
    assertThat(mapper.resolve("widget").gvk().version()).isEqualTo("v2");
    assertThat(mapper.resolve("widget.v1.example.com").gvk().version()).isEqualTo("v1");
  }

  @ParameterizedTest
  @CsvSource({
    "deplyoment, did you mean deployments.apps?",
    "pdos, did you mean pods?",
    "deployments.app, did you mean deployments.apps?",
    "deployments.v2.apps, Deployment is served at apps/v1",
    "zebra, \"zebra\" is not served"
  })
  void anUnknownNameSuggestsNearOnes(String name, String advice) {
    assertThatThrownBy(() -> server.mapper().resolve(name))
        .isInstanceOf(KindNotServedException.class)
        .hasMessageEndingWith(advice);
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1beta1, Deployment, Deployment is served at apps/v1",
    "extensions/v1beta1, Deployment, did you mean apps/v1 Deployment?",
    "apps/v1, deployment, did you mean apps/v1 Deployment?"
  })
  void anUnknownKindSuggestsWhatIsServed(String apiVersion, String kind, String advice) {
    assertThatThrownBy(() -> server.mapper().resolve(GroupVersionKind.of(apiVersion, kind)))
        .isInstanceOf(KindNotServedException.class)
        .hasMessage(apiVersion + " " + kind + " is not served; " + advice);
    assertThat(server.requests())
        .containsExactlyInAnyOrder("/api", "/apis", "/readyz", "/api", "/apis");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", ".apps", "deploy/web", "pods,services", "two words"})
  void aMalformedNameIsRefusedWithoutARequest(String name) {
    assertThatThrownBy(() -> server.mapper().resolve(name))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("not the name of one kind");
    assertThat(server.requests()).isEmpty();
  }
}
