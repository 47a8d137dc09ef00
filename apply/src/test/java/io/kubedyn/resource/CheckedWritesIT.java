package io.kubedyn.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.OnCluster;
import io.kubedyn.apply.Action;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.reconcile.Component;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Service;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * A write reaches the object that was meant, and stores what was asked for or says that it cannot.
 */
class CheckedWritesIT extends OnCluster {
  static final class Gadget implements KubernetesObject {
    String apiVersion = "";
    String kind = "Gadget";
    V1ObjectMeta metadata = new V1ObjectMeta();
    Spec spec = new Spec();

    @Override
    public String getApiVersion() {
      return apiVersion;
    }

    @Override
    public String getKind() {
      return kind;
    }

    @Override
    public V1ObjectMeta getMetadata() {
      return metadata;
    }
  }

  static final class Spec {
    List<String> zones = new ArrayList<>();
    Map<String, String> tags = new HashMap<>();
    List<Spec> parts = new ArrayList<>();
  }

  @Test
  void everyWriteReachesItsOwnObjectAndNoneAReplacement() {
    kube.applier()
        .apply(
            crd("Gadget")
                .with(
                    "spec.versions[0].subresources.scale",
                    Map.of(
                        "specReplicasPath",
                        ".spec.replicas",
                        "statusReplicasPath",
                        ".status.replicas")));
    for (KubeObject manifest :
        List.of(
            custom("Gadget", "g").with("spec.replicas", 1),
            deployment("web").with("spec.paused", true))) {
      KubeObject original = kube.resource(manifest).create();
      ObjectResource handle =
          kube.resource(original.with("spec.replicas", 2).without("metadata.resourceVersion"))
              .force();
      writes(manifest).values().forEach(write -> write.accept(handle));

      handle.delete();
      KubeObject replacement = kube.resource(manifest).create();
      writes(manifest)
          .forEach(
              (verb, write) ->
                  assertThatThrownBy(() -> write.accept(handle), "%s of %s", verb, manifest)
                      .as("%s of %s", verb, manifest)
                      .isInstanceOf(ConflictException.class));
      KubeObject now = kube.resource(manifest).get().orElseThrow();
      assertThat(now.generation()).isEqualTo(replacement.generation());
      assertThat(now.get("status.collisionCount")).isEmpty();
    }
  }

  private static Map<String, Consumer<ObjectResource>> writes(KubeObject manifest) {
    KubeObject two = manifest.with("spec.replicas", 2);
    KubeObject bare = KubeObject.of(manifest.apiVersion(), manifest.kind(), manifest.name());
    KubeObject status = bare.with("status.collisionCount", 4);
    KubeObject scale =
        KubeObject.of("autoscaling/v1", "Scale", manifest.name()).with("spec.replicas", 2);
    String replicas = "[{\"op\":\"add\",\"path\":\"/spec/replicas\",\"value\":2}]";
    Map<String, Consumer<ObjectResource>> writes = new LinkedHashMap<>();
    writes.put("apply", ObjectResource::apply);
    writes.put("dry run", h -> h.dryRun().apply());
    writes.put("edit", h -> h.edit(o -> o.with("spec.replicas", 3)));
    writes.put("merge", h -> h.patch(Patch.merge(two.toJson())));
    writes.put("json", h -> h.patch(Patch.json(replicas)));
    writes.put("apply patch", h -> h.patch(Patch.apply(two, "other").force()));
    writes.put("scale", h -> h.scale(2));
    writes.put("scale json", h -> h.subresource("scale").patch(Patch.json(replicas)));
    writes.put("scale update", h -> h.subresource("scale").update(scale));
    writes.put("status merge", h -> h.status().patch(Patch.merge(status.toJson())));
    writes.put("status apply", h -> h.status().patch(Patch.apply(status, "other").force()));
    writes.put("status edit", h -> h.status().edit(o -> o.with("status.collisionCount", 5)));
    writes.put(
        "status json",
        h ->
            h.status()
                .patch(
                    Patch.json(
                        "[{\"op\":\"add\",\"path\":\"/status/collisionCount\",\"value\":6}]")));
    if (manifest.kind().equals("Deployment")) {
      // A custom resource takes neither a strategic merge nor an update without a version.
      writes.put("strategic", h -> h.patch(Patch.strategic(two.toJson())));
      writes.put("update", h -> h.update(two));
      writes.put("own update", ObjectResource::update);
      writes.put("status update", h -> h.status().update(two.with("status.collisionCount", 7)));
    }
    return writes;
  }

  @Test
  void anEditDoesNotMoveOnToAReplacementThatCameAfterItsRead() {
    ObjectResource handle = kube.resource(kube.resource(configMap("a")).create());

    assertThatThrownBy(
            () ->
                handle.edit(
                    live -> {
                      handle.delete();
                      kube.resource(configMap("a")).create();
                      return live.with("data.k", "2");
                    }))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("no longer the object with UID");
    assertThat(stored("cm", "a").orElseThrow().string("data.k")).contains("1");
  }

  @Test
  void anExportIsCreatedWhereItsNameIsFree() {
    KubeObject export = kube.resource(configMap("a")).create();
    kube.resource(export).delete();

    assertThat(kube.resource(export).apply().action()).isEqualTo(Action.CREATED);
    assertThat(actions(kube.applier().apply(export.with("data.k", "2"))))
        .containsExactly("a configured");
  }

  @Test
  void aChangeThatTheServerWouldDropIsRefused() {
    kube.applier().apply(crd("Gadget"), custom("Gadget", "g").with("spec.size", 1));
    Resource gadget = kube.resource(custom("Gadget", "g"));
    KubeObject read = gadget.status().edit(o -> o.with("status.phase", "Old"));
    KubeObject newStatus = read.with("status.phase", "New");
    KubeObject newSpec = read.with("spec.size", 2);

    List<Runnable> dropped =
        List.of(
            () -> gadget.edit(o -> newStatus.with("spec.size", 2)),
            () -> gadget.edit(o -> o.without("status.phase")),
            () -> gadget.update(newStatus),
            () -> gadget.patch(Patch.merge("{\"status\":{\"phase\":\"New\"}}")),
            () -> gadget.patch(Patch.merge("{\"status\":{\"phase\":null}}")),
            () -> gadget.patch(Patch.json("[{\"op\":\"remove\",\"path\":\"/status/phase\"}]")),
            () ->
                gadget.patch(
                    Patch.apply(custom("Gadget", "g").with("status.phase", "New"), "other")),
            () -> gadget.status().edit(o -> newSpec),
            () -> gadget.status().update(newSpec),
            () -> gadget.status().patch(Patch.merge("{\"spec\":{\"size\":2}}")),
            () ->
                gadget.status().patch(Patch.json("[{\"op\":\"remove\",\"path\":\"/spec/size\"}]")));
    assertThat(dropped)
        .allSatisfy(
            write ->
                assertThatThrownBy(write::run)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("status()"));

    assertThat(gadget.get()).contains(read);
    KubeObject updated = gadget.update(newSpec);
    assertThat(gadget.status().update(updated.with("status.phase", "New")).string("status.phase"))
        .contains("New");
    assertThatThrownBy(() -> gadget.update(newSpec)).isInstanceOf(ConflictException.class);
    gadget.patch(Patch.apply(custom("Gadget", "g").with("status.phase", ""), "generated"));

    List<Runnable> labelling =
        List.of(
            () -> gadget.status().edit(o -> o.withLabel("a", "b")),
            () -> gadget.status().update(gadget.get().orElseThrow().withLabel("a", "b")),
            () ->
                gadget
                    .status()
                    .patch(
                        Patch.json(
                            "[{\"op\":\"add\",\"path\":\"/metadata/labels\",\"value\":{\"a\":\"b\"}}]")));
    assertThat(labelling)
        .allSatisfy(
            write ->
                assertThatThrownBy(write::run)
                    .hasMessageContaining("dropped the change to metadata.labels"));
  }

  @Test
  void aStatusAsReadIsNoChangeThroughAModelOrWhenItIsOld() {
    KubeObject manifest =
        KubeObject.of("v1", "Service", "web")
            .with("spec.type", "LoadBalancer")
            .with("spec.ports", List.of(Map.of("port", 80)));
    Resource web = kube.resource(kube.resource(manifest).create());
    KubeObject read =
        web.status()
            .edit(o -> o.with("status.loadBalancer.ingress", List.of(Map.of("hostname", "old"))));

    web.update(KubeObject.from(read.as(V1Service.class)).withLabel("a", "1"));
    web.status().edit(o -> o.with("status.loadBalancer.ingress[0].hostname", "new"));
    assertThat(web.update(read.without("metadata.resourceVersion").withLabel("a", "2")).labels())
        .containsEntry("a", "2");
    assertThat(kube.resource(read).force().apply().object()).isPresent();
    assertThatThrownBy(
            () ->
                web.edit(
                    V1Service.class, s -> s.getStatus().getLoadBalancer().getIngress().clear()))
        .hasMessageContaining("through status()");
  }

  @Test
  void aTypedEditStoresTheListOrMapThatItEmptied() {
    kube.applier()
        .apply(
            crd("Gadget")
                .with(
                    "spec.versions[0].schema.openAPIV3Schema.properties.spec",
                    manifests(
                            """
                apiVersion: v1
                kind: Holder
                schema:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    zones: {type: array, items: {type: string}, default: [a]}
                    tags: {type: object, additionalProperties: {type: string}, default: {k: v}}
                """)
                        .get(0)
                        .get("schema")
                        .orElseThrow()),
            custom("Gadget", "g").with("spec", Map.of()));
    Resource gadget = kube.resource(custom("Gadget", "g"));
    Consumer<Gadget> empty =
        g -> {
          g.spec.zones.clear();
          g.spec.tags.clear();
        };

    assertThat(
            gadget
                .edit(Gadget.class, empty.andThen(g -> g.spec.parts.add(new Spec())))
                .get("spec")
                .orElseThrow())
        .hasToString(
            "{\"parts\":[{\"parts\":[],\"tags\":{},\"zones\":[]}],\"tags\":{},\"zones\":[]}");
    assertThat(gadget.edit(Gadget.class, g -> g.spec.zones = null).string("spec.zones[0]"))
        .contains("a");

    KubeObject owner = kube.resource(configMap("owner")).create();
    Component part = Component.updating(custom("Gadget", "g").as(Gadget.class), empty).adopting();
    kube.reconciler().reconcile(owner, List.of(part));
    assertThat(gadget.get().orElseThrow().get("spec.zones").orElseThrow()).hasToString("[]");
  }
}
