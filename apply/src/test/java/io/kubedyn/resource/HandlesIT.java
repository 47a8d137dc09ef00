package io.kubedyn.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.apply.Action;
import io.kubedyn.apply.Change;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.sweep.Watch;
import io.kubedyn.sweep.WatchEvent;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Conditions;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HandlesIT extends OnCluster {
  private static final Duration LONG = Duration.ofSeconds(60);

  /** A model that knows only a part of its kind. */
  public static final class V1Gadget implements KubernetesObject {
    String apiVersion;
    String kind;
    V1ObjectMeta metadata;
    List<Part> parts;

    static final class Part {
      String name;
      Integer size;
    }

    @Override
    public V1ObjectMeta getMetadata() {
      return metadata;
    }

    @Override
    public String getApiVersion() {
      return apiVersion;
    }

    @Override
    public String getKind() {
      return kind;
    }
  }

  @Test
  void namesKindsAndModelsReachTheSameObjects() {
    kube.resource(
            new V1ConfigMap()
                .metadata(new V1ObjectMeta().generateName("a-").putLabelsItem("app", namespace)))
        .create();
    KubeObject b = kube.resources("cm").create(configMap("b").withLabel("app", namespace));

    for (Resources kind :
        List.of(
            kube.resources("cm"),
            kube.resources(b.gvk()),
            kube.resources(V1ConfigMap.class).inAllNamespaces())) {
      assertThat(kind.selecting("app=" + namespace).pageSize(1).stream()).hasSize(2).contains(b);
      assertThat(kind.selecting("app=" + namespace).selectingFields("metadata.name=b").list())
          .containsExactly(b);
    }
    assertThat(kube.resources("cm").inNamespace("default").named("b").get()).isEmpty();
    assertThat(kube.resource(b.with("data.k", "2")).update().string("data.k")).contains("2");
  }

  @Test
  void noWriteOfADryRunIsStored() {
    KubeObject web = kube.resource(deployment("web").with("spec.paused", true)).create();
    Resource dry = kube.resources("deploy").named("web").dryRun();

    kube.resource(configMap("a")).dryRun().create();
    assertThat(kube.resource(configMap("a")).dryRun().apply().action()).isEqualTo(Action.CREATED);
    dry.update(web.withLabel("a", "b").without("metadata.resourceVersion"));
    assertThat(dry.edit(o -> o.withLabel("a", "b")).labels()).containsKey("a");
    dry.patch(Patch.strategic("{\"spec\":{\"replicas\":5}}"));
    dry.scale(5);
    dry.delete();
    dry.deleteAndAwait(LONG);

    assertThat(stored("cm", "a")).isEmpty();
    assertThat(stored("deploy", "web").orElseThrow())
        .returns(web.get("spec"), o -> o.get("spec"))
        .returns(web.labels(), KubeObject::labels);
  }

  @Test
  void concurrentEditsAllLandAndAnEmptyOneWritesNothing() {
    kube.resource(configMap("counter").with("data.k", "0")).create();
    Resource counter = kube.resources("cm").named("counter");

    kube.connection()
        .operations()
        .forEach(
            List.of(1, 2, 3, 4, 5, 6),
            i ->
                counter.edit(
                    o ->
                        o.with(
                            "data.k",
                            String.valueOf(
                                Integer.parseInt(o.string("data.k").orElseThrow()) + 1))));
    RequestLog log = plane.requests();

    assertThat(counter.edit(o -> o).string("data.k")).contains("6");
    assertThat(log.entries()).extracting(LoggedRequest::verb).containsExactly("get");
    assertThatThrownBy(() -> kube.resources("cm").named("missing").edit(o -> o))
        .isInstanceOf(NotFoundException.class);
  }

  @Test
  void aTypedEditKeepsWhatTheModelLacksInsideListsToo() {
    KubeObject gadget =
        custom("Gadget", "g")
            .with("novel", 1)
            .with(
                "parts",
                List.of(
                    Map.of("name", "a", "extra", "A"),
                    Map.of("name", "b", "extra", "B"),
                    Map.of("name", "c", "extra", "C")));
    kube.applier().apply(crd("Gadget"), gadget);

    KubeObject edited =
        kube.resource(gadget)
            .edit(
                V1Gadget.class,
                model -> {
                  model.parts.remove(0);
                  Collections.reverse(model.parts);
                  model.parts.get(0).size = 3;
                });

    assertThat(edited.integer("novel")).hasValue(1);
    assertThat(edited.get("parts").orElseThrow())
        .hasToString(
            "[{\"extra\":\"C\",\"name\":\"c\",\"size\":3},{\"extra\":\"B\",\"name\":\"b\"}]");
  }

  @Test
  void aModelThatIsNamedForItsKindFindsIt() {
    final class V1Sprocket extends DynamicKubernetesObject {}
    kube.applier().apply(crd("Sprocket"), custom("Sprocket", "s"));

    assertThat(kube.resources(V1Sprocket.class).list())
        .extracting(KubeObject::name)
        .containsExactly("s");
  }

  @Test
  void writesStatusAndScaleAndAwaitsTheResult() {
    kube.applier().apply(crd("Gadget"), custom("Gadget", "g"), deployment("web"));
    Resource gadget = kube.resource(custom("Gadget", "g"));

    gadget.status().edit(o -> o.with("status.phase", "Ready"));
    kube.resources("deploy").named("web").scale(2);

    assertThat(gadget.await(Conditions.phase("Ready"), LONG)).isPresent();
    assertThat(
            kube.resources("deploy")
                .named("web")
                .await(Conditions.jsonPath("{.status.replicas}=2"), LONG))
        .isPresent();
    assertThat(
            kube.resources("pods")
                .selecting("app=web")
                .awaitAll(Conditions.exists(), LONG)
                .objects())
        .hasSize(2);
    assertThatThrownBy(() -> gadget.scale(1)).hasMessageContaining("no subresource scale");
    assertThatThrownBy(() -> gadget.status().delete()).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> gadget.patch(Patch.strategic("{}")))
        .hasMessageContaining("no strategic merge patch");
  }

  @Test
  void applyingOneObjectTellsWhetherItsGenerationRose() {
    KubeObject web = deployment("web");

    assertThat(
            Stream.of(web, web, web.withLabel("a", "b"), web.with("spec.replicas", 2))
                .map(o -> kube.resource(o).apply()))
        .extracting(Change::action, Change::generationRose)
        .containsExactly(
            tuple(Action.CREATED, true),
            tuple(Action.UNCHANGED, false),
            tuple(Action.CONFIGURED, false),
            tuple(Action.CONFIGURED, true));
    assertThatThrownBy(() -> kube.resource(web).fieldManager("rival").apply())
        .isInstanceOf(ConflictException.class);
  }

  @Test
  void misuseIsAClearError() {
    assertThatThrownBy(() -> kube.resources(custom("Nothing", "n").gvk()).list())
        .isInstanceOf(KindNotServedException.class);
    assertThatThrownBy(() -> kube.resources("nodes").inNamespace("shop").list())
        .hasMessageContaining("cluster-scoped");
    assertThatThrownBy(() -> kube.resources("cm").inAllNamespaces().named("a").delete())
        .hasMessageContaining("name one namespace");
  }

  @Test
  void aHandleOnAnObjectSparesItsReplacement() {
    KubeObject old = kube.resource(configMap("a")).create();
    assertThat(kube.resource(old).delete()).isEqualTo(DeleteOutcome.DELETED);
    kube.resource(configMap("a")).create();

    assertThat(kube.resource(old).delete()).isEqualTo(DeleteOutcome.ABSENT);
    assertThatThrownBy(
            () ->
                kube.resources("cm")
                    .named("a")
                    .delete(DeleteOptions.defaults().ifResourceVersion("1")))
        .isInstanceOf(ConflictException.class);
    assertThat(stored("cm", "a")).isPresent();
  }

  @Test
  void aWatchGivesWhatExistsThenWhatChangesUntilItIsClosed() {
    Resource a = kube.resource(kube.resource(configMap("a")).create());
    List<WatchEvent.Type> seen = new ArrayList<>();
    try (Watch watch = a.watch()) {
      for (WatchEvent event : watch) {
        seen.add(event.type());
        switch (event.type()) {
          case ADDED -> a.edit(o -> o.withLabel("x", "y"));
          case MODIFIED -> a.delete();
          default -> watch.close();
        }
      }
    }
    assertThat(seen)
        .containsExactly(WatchEvent.Type.ADDED, WatchEvent.Type.MODIFIED, WatchEvent.Type.DELETED);
    try (Kube limited = connect(plane.limitedKubeconfig());
        Watch refused = limited.resources("cm").watch()) {
      assertThatThrownBy(() -> refused.next(LONG)).isInstanceOf(ForbiddenException.class);
    }
  }
}
