package io.kubedyn.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a control plane of its own, since a broken APIService keeps namespaces from being deleted. */
class RestMapperIT {
  @RegisterExtension static final ControlPlaneExtension PLANE = ControlPlaneExtension.fresh();

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final ControlPlane plane;
  private final Connection connection;
  private final RestMapper mapper;
  private final ResourceClient crds;
  private final String group = "g" + UUID.randomUUID() + ".example.com";
  private final GroupVersionKind mouse = GroupVersionKind.of(group, "v1", "Mouse");

  RestMapperIT(ControlPlane plane) {
    this.plane = plane;
    this.connection = Connection.builder().kubeconfig(plane.kubeconfig()).build();
    this.mapper = RestMapper.of(connection);
    this.crds =
        ResourceClient.of(
            connection,
            ResourceType.clusterScoped(
                GroupVersionKind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
                "customresourcedefinitions"));
  }

  @AfterEach
  void close() {
    connection.close();
  }

  @Test
  void takesTwoRequestsColdAndNoneWarm() {
    RequestLog log = plane.requests();
    ResourceType deployments = mapper.resolve("deploy");

    assertThat(deployments.isNamespaced()).isTrue();
    assertThat(deployments.subresources()).containsExactly("scale", "status");
    assertThat(mapper.resolve("Node").isNamespaced()).isFalse();
    assertThat(mapper.resolve("events").gvk().apiVersion()).isEqualTo("v1");
    assertThat(mapper.resolve("tokenreviews").verbs()).containsExactly("create");
    assertThat(beyondOldDiscovery(log)).containsExactlyInAnyOrder("/api", "/apis");
  }

  /** Without the one request for each group version that a server before 1.27 needs. */
  private List<String> beyondOldDiscovery(RequestLog log) {
    List<String> uris = log.entries().stream().map(LoggedRequest::uri).toList();
    boolean old = plane.version().compareTo("1.27") < 0;
    assertThat(uris).doesNotHaveDuplicates();
    return uris.stream().filter(uri -> !old || !uri.matches("/api/v1|/apis/[^/]+/[^/]+")).toList();
  }

  @Test
  void listsTheBuiltInKindsThatKubectlLists() {
    Predicate<String> builtIn = name -> !name.endsWith(".example.com");
    List<String> expected =
        plane
            .kubectl("api-resources", "--verbs=list", "-o", "name")
            .lines()
            .filter(builtIn)
            .toList();

    assertThat(
            mapper.typesWith("list").types().stream()
                .map(ResourceType::groupResource)
                .filter(builtIn))
        .hasSizeGreaterThan(40)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void resolvesAKindRightAfterItsCrdIsCreated() {
    for (int i = 0; i < 10; i++) {
      crds.create(crd("Mouse" + i, "mice" + i));
      ResourceType type =
          i % 2 == 0
              ? mapper.resolve(GroupVersionKind.of(group, "v1", "Mouse" + i))
              : mapper.resolve("mouse" + i + "." + group);

      assertThat(type.plural()).isEqualTo("mice" + i);
    }
  }

  @Test
  void awaitsKindsWhoseCrdsDoNotExistYet() throws Exception {
    GroupVersionKind cat = GroupVersionKind.of(group, "v1", "Cat");
    RequestLog log = plane.requests();
    Caller<List<ResourceType>> caller =
        new Caller<>(() -> mapper.awaitServed(List.of(mouse, cat), PATIENCE));
    Caller.until(() -> log.entries().stream().anyMatch(request -> request.verb().equals("list")));
    crds.create(crd("Cat", "cats"));
    crds.create(crd("Mouse", "mice"));

    assertThat(caller.result()).map(ResourceType::plural).containsExactly("mice", "cats");
  }

  @Test
  void failsEarlyWhenTheNamesAreRefused() {
    installRefusedMouse("mice");

    assertThatThrownBy(() -> mapper.resolve(mouse))
        .isInstanceOf(KindNotServedException.class)
        .hasMessageContainingAll("mice." + group, "refused", "\"pet\" is already in use");
    assertThatThrownBy(() -> mapper.awaitServed(List.of(mouse), PATIENCE))
        .isInstanceOf(KindNotServedException.class)
        .hasMessageContaining("refused");
  }

  @Test
  void failsEarlyWhenTheVersionIsNotServed() {
    crds.create(crd("Mouse", "mice"));
    crds.create(crd("Cat", "cats").with("spec.versions[0].served", false));

    assertThatThrownBy(() -> mapper.resolve(GroupVersionKind.of(group, "v2", "Mouse")))
        .isInstanceOf(KindNotServedException.class)
        .hasMessageContaining("serves only v1");
    assertThatThrownBy(() -> mapper.resolve(GroupVersionKind.of(group, "v1", "Cat")))
        .isInstanceOf(KindNotServedException.class)
        .hasMessageContaining("serves no version");
  }

  @Test
  void downloadsNoCrdToLearnThatAKindHasNone() {
    // Only a mapper's first miss also asks whether the server has started.
    assertThatThrownBy(() -> mapper.resolve(mouse)).isInstanceOf(KindNotServedException.class);
    crds.create(crd("Mouse", "mice"));
    assertThat(mapper.resolve(mouse).plural()).isEqualTo("mice");
    RequestLog log = plane.requests();

    assertThatThrownBy(() -> mapper.resolve(GroupVersionKind.of(group, "v1", "Moose")))
        .isInstanceOf(KindNotServedException.class)
        .hasMessageContainingAll("no CRD defines it", "did you mean " + mouse);
    assertThat(beyondOldDiscovery(log))
        .containsExactlyInAnyOrder("/api", "/apis", FakeServer.CRDS + "?includeObject=None");
  }

  @Test
  void tellsATenantThatItMayNotReadCrds() {
    try (Connection tenant =
        Connection.builder().kubeconfig(plane.newUser("tenant").kubeconfig()).build()) {
      RestMapper limited = RestMapper.of(tenant);

      assertThatThrownBy(() -> limited.resolve(mouse))
          .isInstanceOf(KindNotServedException.class)
          .hasMessageContaining("forbidden to read customresourcedefinitions");
      crds.create(crd("Mouse", "mice"));
      assertThat(limited.awaitServed(List.of(mouse), PATIENCE))
          .map(ResourceType::plural)
          .containsExactly("mice");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"get", "list"})
  void eitherRightToReadCrdsIsEnough(String verb) {
    installRefusedMouse("mouses");
    TestUser user = plane.newUser("tenant");
    plane.grantClusterWide(user.name(), verb, "customresourcedefinitions.apiextensions.k8s.io");

    try (Connection tenant = Connection.builder().kubeconfig(user.kubeconfig()).build()) {
      assertThatThrownBy(() -> RestMapper.of(tenant).resolve(mouse))
          .hasMessageContaining("refused");
    }
  }

  @Test
  void aBrokenApiServiceHarmsOnlyItself() {
    KubeObject service =
        KubeObject.of("apiregistration.k8s.io/v1", "APIService", "v1." + group)
            .with(
                "spec",
                Map.of(
                    "group",
                    group,
                    "version",
                    "v1",
                    "groupPriorityMinimum",
                    100,
                    "versionPriority",
                    100,
                    "service",
                    Map.of("namespace", "default", "name", "missing")));
    ResourceClient services = ResourceClient.of(connection, mapper.resolve(service.gvk()));
    RestMapper uncached = mapper.withCacheTtl(Duration.ZERO);
    services.create(service);
    try {
      Caller.until(() -> !uncached.types().gaps().isEmpty());

      assertThat(uncached.types().gaps())
          .map(DiscoveryGap::apiVersion)
          .containsExactly(group + "/v1");
      assertThat(uncached.resolve("pods").gvk().kind()).isEqualTo("Pod");
      assertThatThrownBy(() -> mapper.resolve(mouse))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("APIService v1." + group);
    } finally {
      services.delete(service.name());
      Caller.until(() -> uncached.types().gaps().isEmpty());
    }
  }

  @Test
  void forgetsACrdThatOthersDeletedOnceARequestFindsItGone() {
    crds.create(crd("Mouse", "mice"));
    ResourceClient mice = ResourceClient.of(connection, mapper.resolve(mouse));
    plane.kubectl("delete", "crd", "mice." + group);
    Caller.until(() -> !RestMapper.of(connection).isServed(mouse));

    assertThatThrownBy(mice::list).isInstanceOf(KindNotServedException.class);
    assertThat(mapper.find(mouse)).isEmpty();
    assertThatThrownBy(() -> mapper.resolve(mouse)).isInstanceOf(KindNotServedException.class);
  }

  @Test
  void followsACrdThatIsMadeAnewWithAnotherPluralAndScope() {
    crds.create(crd("Mouse", "mice"));
    assertThat(mapper.resolve(mouse).isNamespaced()).isTrue();
    plane.kubectl("delete", "crd", "mice." + group);
    Caller.until(() -> !RestMapper.of(connection).isServed(mouse));
    crds.create(crd("Mouse", "mouses").with("spec.scope", "Cluster"));

    assertThat(mapper.resolve(mouse))
        .extracting(ResourceType::plural, ResourceType::isNamespaced)
        .containsExactly("mouses", false);
  }

  private void installRefusedMouse(String plural) {
    crds.create(crd("Cat", "cats").with("spec.names.shortNames", List.of("pet")));
    assertThat(mapper.resolve("pet." + group).plural()).isEqualTo("cats");
    crds.create(crd("Mouse", plural).with("spec.names.shortNames", List.of("pet")));
  }

  private KubeObject crd(String kind, String plural) {
    Map<String, Object> version =
        Map.of(
            "name",
            "v1",
            "served",
            true,
            "storage",
            true,
            "schema",
            Map.of("openAPIV3Schema", Map.of("type", "object")));
    return KubeObject.of(
            "apiextensions.k8s.io/v1", "CustomResourceDefinition", plural + "." + group)
        .with(
            "spec",
            Map.of(
                "group",
                group,
                "scope",
                "Namespaced",
                "names",
                Map.of("kind", kind, "plural", plural),
                "versions",
                List.of(version)));
  }
}
