package io.kubedyn.core.rest;

import static io.kubedyn.core.MockCluster.CONFIG_MAPS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.kubedyn.core.ConflictException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(ControlPlaneExtension.class)
class ResourceClientIT {
  private final ControlPlane plane;
  private final String namespace;
  private final Connection connection;
  private final ResourceClient configMaps;

  ResourceClientIT(ControlPlane plane) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
    this.connection =
        Connection.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).build();
    this.configMaps = ResourceClient.of(connection, CONFIG_MAPS);
  }

  @AfterEach
  void close() {
    connection.close();
  }

  @Test
  void checksTheConnectionAndExportsItForKubectl(@TempDir Path folder) {
    configMaps.create(configMap("a"));
    connection.exportKubeconfig(folder.resolve("config"));

    assertThat(connection.check().toString()).contains(plane.version());
    assertThat(
            plane.kubectl(
                "--kubeconfig=" + folder.resolve("config"), "get", "cm", "a", "-o", "name"))
        .contains("configmap/a");
  }

  @Test
  void createsUpdatesAndDeletes() {
    KubeObject created = configMaps.create(configMap("a"));
    KubeObject updated = configMaps.update(created.with("data.k", "2"));

    assertThat(configMaps.get("a")).contains(updated);
    assertThat(
            catchThrowableOfType(ConflictException.class, () -> configMaps.create(configMap("a")))
                .isAlreadyExists())
        .isTrue();
    assertThatThrownBy(() -> configMaps.update(created.with("data.k", "3")))
        .isInstanceOf(ConflictException.class);
    assertThatThrownBy(() -> configMaps.delete("a", DeleteOptions.defaults().ifUid("other")))
        .isInstanceOf(ConflictException.class);
    assertThat(configMaps.delete("a")).isEqualTo(DeleteOutcome.DELETED);
    assertThat(configMaps.delete("a")).isEqualTo(DeleteOutcome.ABSENT);
    assertThat(configMaps.get("a")).isEmpty();
  }

  @Test
  void takesAllFourPatches() {
    String awkward =
        new String(
            new int[] {0x7F, 0x85, 0x90, 0xFFFE, 0xFFFF, 0x2028, 0xFEFF, '/', 0x1F680}, 0, 9);
    assertThat(
            configMaps
                .patch("a", Patch.apply(configMap("a").with("data.k", awkward), "m"))
                .wasCreated())
        .isTrue();
    configMaps.patch("a", Patch.merge("{\"data\":{\"merge\":\"1\"}}"));
    configMaps.patch("a", Patch.strategic("{\"data\":{\"strategic\":\"1\"}}"));
    PatchResult last =
        configMaps.patch(
            "a", Patch.json("[{\"op\":\"add\",\"path\":\"/data/json\",\"value\":\"1\"}]"));

    assertThat(last.wasCreated()).isFalse();
    assertThat(last.object().as(V1ConfigMap.class).getData())
        .isEqualTo(Map.of("k", awkward, "merge", "1", "strategic", "1", "json", "1"));
  }

  @Test
  void aDryRunWritesAndDeletesNothing() {
    KubeObject stored = configMaps.create(configMap("a"));
    ResourceClient dry = configMaps.dryRun();

    dry.create(configMap("b"));
    dry.update(stored.with("data.k", "2"));
    dry.patch("a", Patch.merge("{\"data\":null}"));
    dry.delete("a");
    assertThat(dry.selecting(Selector.of("app", "x")).deleteCollection(DeleteOptions.defaults()))
        .hasSize(1);

    assertThat(configMaps.selecting(Selector.of("app", "x")).list().items())
        .containsExactly(stored);
  }

  @Test
  void listsInPagesWithKindsAndDeletesACollection() {
    Stream.of("a", "b", "c").forEach(name -> configMaps.create(configMap(name)));
    configMaps.create(configMap("other").withLabel("app", "y"));
    ResourceClient selected = configMaps.selecting(Selector.parse("app=x")).pageSize(2);

    assertThat(selected.firstPage().continueToken()).isPresent();
    assertThat(selected.list().items())
        .extracting(KubeObject::kind, KubeObject::name)
        .containsExactly(tuple("ConfigMap", "a"), tuple("ConfigMap", "b"), tuple("ConfigMap", "c"));
    assertThat(selected.deleteCollection(DeleteOptions.defaults())).hasSize(3);
    assertThat(configMaps.selecting(Selector.parse("app")).stream())
        .extracting(KubeObject::name)
        .containsExactly("other");
  }

  @Test
  void metadataAloneCannotBeWrittenBack() {
    configMaps.create(configMap("a"));
    KubeObject partial =
        configMaps.metadataOnly().selectingField("metadata.name", "a").list().items().get(0);

    assertThat(partial.gvk()).isEqualTo(CONFIG_MAPS.gvk());
    assertThat(partial.get("data")).isEmpty();
    assertThat(configMaps.metadataOnly().get("a")).contains(partial);
    assertThatThrownBy(() -> configMaps.update(partial.withLabel("a", "b")))
        .hasMessageContaining("would erase the rest");
  }

  @Test
  void reachesSubresources() {
    plane.kubectl("-n", namespace, "create", "deployment", "web", "--image=web", "--replicas=0");
    ResourceClient deployments =
        ResourceClient.of(
            connection,
            ResourceType.namespaced(GroupVersionKind.of("apps/v1", "Deployment"), "deployments"));

    deployments.subresource("scale").patch("web", Patch.merge("{\"spec\":{\"replicas\":1}}"));

    assertThat(deployments.subresource("scale").get("web").orElseThrow().kind()).isEqualTo("Scale");
    assertThat(deployments.get("web").orElseThrow().integer("spec.replicas")).hasValue(1);
  }

  @Test
  void unknownFieldsAreRefusedUnlessAllowed() {
    configMaps.create(configMap("a"));
    Patch typo = Patch.merge("{\"bogus\":1}");

    assertThatThrownBy(() -> configMaps.create(configMap("b").with("bogus", 1)))
        .hasMessageContaining("unknown field \"bogus\"");
    assertThat(configMaps.fieldValidation(FieldValidation.WARN).patch("a", typo).warnings())
        .containsExactly("unknown field \"bogus\"");
  }

  @Test
  void forbiddenAndUnservedAreNotAbsent() {
    try (Connection limited = Connection.builder().kubeconfig(plane.limitedKubeconfig()).build()) {
      assertThatThrownBy(() -> ResourceClient.of(limited, CONFIG_MAPS).get("a"))
          .isInstanceOf(ForbiddenException.class);
    }
    for (String apiVersion : List.of("v1", "nowhere.example.com/v1")) {
      ResourceClient unserved =
          ResourceClient.of(
              connection,
              ResourceType.namespaced(GroupVersionKind.of(apiVersion, "Nothing"), "nothings"));
      assertThatThrownBy(() -> unserved.get("a")).isInstanceOf(KindNotServedException.class);
    }
  }

  @Test
  void errorsQuoteNoValueOfASecret() {
    ResourceClient secrets =
        ResourceClient.of(
            connection, ResourceType.namespaced(GroupVersionKind.of("v1", "Secret"), "secrets"));
    KubeObject secret = KubeObject.of("v1", "Secret", "db");
    secrets.create(secret.with("stringData.stored", "hunter2"));

    for (Patch patch :
        List.of(
            Patch.merge("{\"bogus\":1}"),
            Patch.strategic("{\"bogus\":1}"),
            Patch.merge("{\"data\":{\"pin\":987654}}"),
            Patch.json("[{\"op\":\"add\",\"path\":\"/bogus\",\"value\":1}]"),
            Patch.apply(secret.with("stringData.pin", 987654), "m"),
            Patch.apply(secret.with("data", "hunter2"), "m"))) {
      StatusException refusal =
          catchThrowableOfType(StatusException.class, () -> secrets.patch("db", patch));
      assertThat(refusal.getMessage() + refusal.status() + refusal.status().causes())
          .doesNotContain("hunter2", "aHVudGVyMg", "987654");
    }
  }

  private static KubeObject configMap(String name) {
    return KubeObject.of("v1", "ConfigMap", name).withLabel("app", "x").with("data.k", "1");
  }
}
