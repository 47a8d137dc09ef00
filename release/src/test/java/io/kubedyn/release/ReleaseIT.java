package io.kubedyn.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.OwnershipPolicy;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.PodRule;
import io.kubedyn.testkit.internal.Helm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the model test does not generate. Helm is the reference. */
class ReleaseIT extends ReleaseFixture {
  @RegisterExtension
  static final ControlPlaneExtension PLANE =
      ControlPlaneExtension.fresh(ControlPlane.builder().nodes(1));

  ReleaseIT(ControlPlane plane) {
    super(plane);
  }

  @ParameterizedTest
  @MethodSource("helms")
  void aChartIsRenderedAgainstTheClusterAndHelmGoesOn(Helm helm) throws IOException {
    Path chart =
        chart(
            """
        {{- $live := lookup "v1" "Secret" .Release.Namespace "db" }}
        {apiVersion: v1, kind: Secret, metadata: {name: db}, data: {k: {{ if $live }}{{ $live.data.k }}{{ else }}{{ randAlphaNum 12 | b64enc }}{{ end }} }}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: "{{ .Values.tag }} {{ .Capabilities.APIVersions.Has "NS.io/v1" }}"}}
        ---
        {apiVersion: NS.io/v1, kind: Widget, metadata: {name: w}}
        """);
    Files.writeString(
        Files.createDirectories(chart.resolve("crds")).resolve("crd.yaml"), crd().toJson());
    Release shop = Releases.on(kube.cluster()).helm(helm.program()).named("shop");
    Chart tagged = Chart.at(chart).set("tag=20240101");

    assertThat(shop.applier(Applier::dryRun).deploy(tagged).summary())
        .isEqualTo("4 created (dry run)");
    assertThat(shop.deploy(tagged).summary()).isEqualTo("4 created (1 unverified)");
    assertThat(shop.deploy(tagged).summary()).isEqualTo("4 unchanged (1 unverified)");

    assertThat(value("a")).isEqualTo("20240101 true");
    assertThat(shop.history()).map(Revision::chart).containsExactly("shop-1.0.0");
    assertThat(helm(helm, "get", "values", "shop")).contains("20240101");
    helm(helm, "upgrade", "shop", chart.toString(), "--reuse-values");
    assertThat(shop.deploy(Chart.at(chart)).changed()).isZero();
    assertThat(shop.history()).hasSize(2);
    assertThat(shop.status().members())
        .hasSize(3)
        .allMatch(member -> member.drift().isInSync() && member.readiness().isMet());
    shop.uninstall();
    assertThat(kube.resource(crd()).get()).isPresent();
  }

  @ParameterizedTest
  @MethodSource("helms")
  void whatHelmWroteIsUnchangedAndLosesTheFieldsThatAreDropped(Helm helm) {
    Path chart =
        chart(
            """
        {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: { {{ .Values.key | default "old" }}: x}}
        ---
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {a: b}},
          template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: web, ports: [{containerPort: 80}]}]}}}}
        ---
        {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
        """);
    helm(helm, "install", "shop", chart.toString());
    Release shop = Releases.on(kube.cluster()).helm(helm.program()).named("shop");

    assertThat(shop.deploy(Chart.at(chart)).summary()).isEqualTo("3 unchanged");
    assertThat(shop.status().toString()).doesNotContain("drifted");
    shop.deploy(Chart.at(chart).set("key", "new"));

    assertThat(
            kube.resources("secret")
                .named("s")
                .get()
                .orElseThrow()
                .get("data")
                .orElseThrow()
                .getAsJsonObject()
                .keySet())
        .containsExactly("new");
    assertThat(shop.history()).hasSize(2);
  }

  @Test
  void othersObjectsAreRefusedUnlessAdopted() {
    kube.applier().prune(namespace, "set").apply(map("of-set", "1").with("data.dropped", "x"));
    kube.resource(map("foreign", "1")).create();
    Releases.on(kube.cluster()).named("other").deploy(List.of(map("of-release", "1")));
    KubeObject onInstall = map("seed", "1").withAnnotation("helm.sh/hook", "pre-install");

    for (String name : List.of("of-set", "foreign", "of-release")) {
      assertThatThrownBy(() -> shop().deploy(List.of(map(name, "1"))))
          .hasMessageContaining("belongs to");
    }
    assertThatThrownBy(() -> shop().history()).isInstanceOf(NotFoundException.class);
    shop()
        .applier(applier -> applier.ownership(OwnershipPolicy.adopt()))
        .deploy(List.of(map("of-set", "2"), onInstall));

    assertThat(kube.resource(onInstall).get()).isEmpty();
    assertThat(kube.resources("cm").named("of-set").get().orElseThrow().string("data.dropped"))
        .isEmpty();
    kube.applier().prune(namespace, "set").deleteSet();
    assertThat(value("of-set")).isEqualTo("2");
    assertThat(Releases.on(kube.cluster()).list())
        .map(Revision::name)
        .containsExactly("other", "shop");
  }

  @Test
  void aKilledDeployIsFoundOutByItsLockAndHelmsPendingRecordIsRefused() {
    shop().deploy(List.of(map("a", "1")));
    Kube dying = Kube.builder().kubeconfig(plane.kubeconfig()).namespace(namespace).connect();
    assertThatThrownBy(
            () ->
                Releases.on(dying.cluster())
                    .named("shop")
                    .applier(
                        applier ->
                            applier.onProgress(
                                event -> {
                                  if (event.change().isPresent()) {
                                    dying.close();
                                  }
                                }))
                    .deploy(List.of(map("a", "2"), map("extra", "2"))))
        .isInstanceOf(ApplyException.class);
    assertThat(
            Helm.version4()
                .run(plane.kubeconfig(), "upgrade", "shop", "-n", namespace, chart("").toString())
                .output())
        .contains("in progress");
    KubeObject pending =
        kube.resources("secret").named("sh.helm.release.v1.shop.v2").get().orElseThrow();
    kube.resource(pending).edit(live -> live.without("metadata.annotations"));
    assertThatThrownBy(() -> shop().rollback())
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("Helm holds");
    kube.resource(pending).edit(live -> live.with("metadata.annotations", pending.annotations()));

    shop().rollback();

    assertThat(value("a")).isEqualTo("1");
    assertThat(kube.resources("cm").named("extra").get()).isEmpty();
    assertThat(shop().history())
        .map(Revision::status)
        .containsExactly("superseded", "failed", "deployed");
  }

  @Test
  void runsAtOnceTakeTurnsAndTenRevisionsAreKept() {
    IntStream.range(0, 12)
        .mapToObj(
            i ->
                CompletableFuture.supplyAsync(
                    () -> shop().deploy(List.of(map("a", "" + i), map("only" + i, "" + i))),
                    work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(shop().history())
        .map(Revision::number)
        .containsExactly(3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    assertThat(kube.resources("cm").selecting("app.kubernetes.io/managed-by=Helm").list())
        .map(KubeObject::name)
        .containsExactly("a", "only" + value("a"));
  }

  @Test
  void aTestShowsItsLogAsItRunsAndWhenItFails() {
    plane
        .nodes()
        .add(
            PodRule.forImage("smoke")
                .inNamespace(namespace)
                .logging("no such table")
                .exitingWith(1));
    KubeObject test =
        KubeObject.of("v1", "Pod", "smoke")
            .withAnnotation("helm.sh/hook", "test")
            .with(
                "spec",
                Map.of(
                    "restartPolicy",
                    "Never",
                    "containers",
                    List.of(Map.of("name", "c", "image", "smoke"))));
    shop().deploy(List.of(map("a", "1"), test));
    List<String> events = new CopyOnWriteArrayList<>();

    assertThatThrownBy(() -> shop().test())
        .isInstanceOf(ApplyException.class)
        .hasMessageContaining("no such table");
    assertThatThrownBy(
            () ->
                shop()
                    .applier(
                        applier ->
                            applier
                                .followHookLogs()
                                .onProgress(event -> events.add(event.message())))
                    .test())
        .isInstanceOf(ApplyException.class);
    assertThat(events).contains("smoke: no such table");
  }

  @Test
  void aKindThatIsNoLongerServedBlocksNothing() {
    shop().deploy(List.of(map("a", "1")));
    kube.applier().apply(crd());
    shop().deploy(List.of(map("a", "2"), KubeObject.of(namespace + ".io/v1", "Widget", "w")));
    kube.resource(crd()).deleteAndAwait(Duration.ofMinutes(1));

    Releases.on(kube.cluster())
        .helm(Helm.version4().program())
        .named("shop")
        .deploy(Chart.at(chart(map("a", "3").toJson())));

    assertThat(value("a")).isEqualTo("3");
    assertThat(shop().uninstall().summary()).isEqualTo("1 deleted");
  }

  @Test
  void aMissingHelmAndAnOptionThatCannotHoldAreErrors() {
    assertThatThrownBy(
            () ->
                Releases.on(kube.cluster())
                    .helm(folder.resolve("none"))
                    .named("shop")
                    .deploy(Chart.at(folder)))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("install Helm");
    assertThatThrownBy(
            () ->
                shop()
                    .applier(applier -> applier.prune(namespace, "set"))
                    .deploy(List.of(map("a", "1"))))
        .hasMessageContaining("cannot honour prune");
  }

  private Release shop() {
    return Releases.on(kube.cluster()).named("shop");
  }

  private Path chart(String template) {
    try {
      Files.writeString(
          Files.createDirectories(folder.resolve("templates")).resolve("all.yaml"),
          template.replace("NS", namespace));
      return Files.writeString(
              folder.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}")
          .getParent();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private KubeObject crd() {
    return Manifests.parse(
            """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.NS.io}
        spec: {group: NS.io, scope: Namespaced, names: {kind: Widget, plural: widgets},
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
        """
                .replace("NS", namespace))
        .get(0);
  }

  private String value(String name) {
    return kube.resources("cm").named(name).get().orElseThrow().string("data.k").orElseThrow();
  }

  private static KubeObject map(String name, String value) {
    return KubeObject.of("v1", "ConfigMap", name).with("data.k", value);
  }

  @Test
  void theCrdsFolderLeavesTheCrdOfAnotherReleaseAlone() throws IOException {
    Releases.on(kube.cluster())
        .named("other")
        .deploy(List.of(crd().withAnnotation("helm.sh/resource-policy", "keep")));
    KubeObject before = kube.resource(crd()).get().orElseThrow();
    Path chart = chart(map("a", "1").toJson());
    Files.writeString(
        Files.createDirectories(chart.resolve("crds")).resolve("crd.yaml"),
        "# Source: shop/templates/crds.yaml\n"
            + crd().with("spec.names.shortNames", List.of("w" + namespace)).toJson());

    assertThat(rendering().deploy(Chart.at(chart)).changes()).hasSize(2);

    assertThat(kube.resource(crd()).get()).contains(before);
  }

  @Test
  void aRollbackRestoresACrdUnlessItsObjectsWouldLoseFields() {
    KubeObject wider =
        crd().with("spec.versions[0].schema.openAPIV3Schema.properties.size.type", "string");
    shop().deploy(List.of(crd()));
    shop().deploy(List.of(wider));
    shop().rollback(1);
    assertThat(kube.resource(crd()).get().orElseThrow().toJson()).doesNotContain("size");

    shop().rollback(2);
    KubeObject widget = KubeObject.of(namespace + ".io/v1", "Widget", "w").with("size", "L");
    kube.applier().apply(widget);
    shop().rollback(1);
    assertThat(kube.resource(widget).get().orElseThrow().string("size")).contains("L");
  }

  @Test
  void whatHelmCountsAsAMemberIsNoHook() {
    Path chart =
        chart(
            map("a", "{{ .Values.k }}").withAnnotation("argocd.argoproj.io/hook", "Skip").toJson());
    helm(Helm.version4(), "install", "shop", chart.toString(), "--set", "k=one");

    rendering().deploy(Chart.at(chart).set("k=two"));
    assertThat(value("a")).isEqualTo("two");
    shop().rollback();
    assertThat(value("a")).isEqualTo("one");
    assertThat(shop().uninstall().summary()).isEqualTo("1 deleted");
  }

  @Test
  void undoingAFailureLeavesWhatAFailedInstallWithoutUndoHasMade() {
    KubeObject invalid =
        KubeObject.of("v1", "Service", "bad").with("spec.ports", List.of(Map.of("port", -1)));
    List<KubeObject> failing = List.of(map("a", "1"), invalid);
    assertThatThrownBy(() -> shop().deploy(failing)).isInstanceOf(ApplyException.class);

    assertThatThrownBy(() -> shop().applier(Applier::rollbackOnFailure).deploy(failing))
        .isInstanceOf(ApplyException.class);

    assertThat(value("a")).isEqualTo("1");
  }

  @Test
  void aWholeNumberPassesASchemaAndIsPrintedWhole() throws IOException {
    Path chart = chart(map("a", "{{ .Values.max }} {{ printf `%d` .Values.max }}").toJson());
    Files.writeString(
        chart.resolve("values.schema.json"),
        "{\"properties\": {\"max\": {\"type\": \"integer\"}}, \"additionalProperties\": false}");

    rendering().deploy(Chart.at(chart).set("max=10485760"));

    assertThat(value("a")).isEqualTo("10485760 10485760");
  }

  @Test
  void helmsErrorDoesNotShowAPassword() {
    assertThatThrownBy(
            () ->
                rendering()
                    .deploy(Chart.at(chart("{{ fail .Values.password }}")).set("password=hunter2")))
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @MethodSource("helms")
  void aFaultInAChartNamesItsTemplate(Helm helm) {
    Chart chart =
        Chart.at(
            chart("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {version: 1}}}"));

    assertThatThrownBy(
            () -> Releases.on(kube.cluster()).helm(helm.program()).named("shop").deploy(chart))
        .hasMessageContaining("rendered chart, shop/templates/all.yaml:1");
  }

  @ParameterizedTest
  @MethodSource("helms")
  void afterAnInstallThatFailedLateTheValuesAndWhatWasGeneratedStay(Helm helm) {
    Path chart =
        chart(
            """
        {{- $live := lookup "v1" "ConfigMap" .Release.Namespace "a" }}
        {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: "{{ if .Release.IsInstall }}{{ randAlpha 12 }}{{ else }}{{ $live.data.k }}{{ end }}"}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {k: "{{ .Values.k }}"}}
        ---
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {a: b}},
          template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: late}]}}}}
        ---
        {apiVersion: v1, kind: ConfigMap, data: {k: ran}, metadata: {name: seed,
          annotations: {helm.sh/hook: {{ if .Release.IsInstall }}post-install{{ else }}pre-upgrade{{ end }} }}}
        """);
    plane.nodes().add(PodRule.forImage("late").inNamespace(namespace).neverReady());
    assertThat(
            helm.run(
                    plane.kubeconfig(),
                    "install",
                    "shop",
                    chart.toString(),
                    "-n",
                    namespace,
                    "--set=k=given",
                    "--wait",
                    "--timeout=2s")
                .succeeded())
        .isFalse();
    String generated = value("a");

    rendering().withoutWaiting().deploy(Chart.at(chart));

    assertThat(value("a")).isEqualTo(generated);
    assertThat(value("b")).isEqualTo("given");
    assertThat(value("seed")).isEqualTo("ran");
    assertThat(helm(helm, "get", "values", "shop")).contains("k: given");
  }

  @Test
  void aReleaseThatHelmKeepsInConfigMapsIsRefused() throws Exception {
    Path chart = chart(map("a", "{{ .Values.k }}").toJson());
    ProcessBuilder install =
        Helm.version4()
            .command(
                plane.kubeconfig(),
                List.of("install", "shop", chart.toString(), "-n", namespace, "--set=k=given"));
    install.environment().put("HELM_DRIVER", "configmap");
    assertThat(install.start().waitFor()).isZero();

    assertThatThrownBy(() -> rendering().deploy(Chart.at(chart)))
        .hasMessageContaining("HELM_DRIVER=configmap");
    assertThat(value("a")).isEqualTo("given");
  }

  @Test
  void aRollbackLeavesTheReplicasWhoseClaimsWouldGo() {
    KubeObject db =
        Manifests.parse(
                """
        {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {serviceName: db, selector: {matchLabels: {a: b}},
          persistentVolumeClaimRetentionPolicy: {whenScaled: Delete},
          template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: db}]}},
          volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
        """)
            .get(0);
    Release shop = shop().withoutWaiting();
    shop.deploy(List.of(db));
    shop.deploy(List.of(db.with("spec.replicas", 2)));

    assertThat(shop.applier(Applier::dryRun).rollback().toString()).contains("it keeps 2 replicas");
    assertThat(shop.rollback().toString()).contains("it keeps 2 replicas");
    assertThat(kube.resource(db).get().orElseThrow().integer("spec.replicas")).hasValue(2);

    shop.applier(Applier::allowDataLoss).rollback(1);
    assertThat(kube.resource(db).get().orElseThrow().integer("spec.replicas")).hasValue(1);
  }

  private Release rendering() {
    return Releases.on(kube.cluster()).helm(Helm.version4().program()).named("shop");
  }

  @Test
  void aRollbackLeavesClaimsThatHaveGrown() {
    Release db = Releases.on(kube.cluster()).named("db");
    for (String size : List.of("1Gi", "2Gi")) {
      assertThat(
              db.deploy(
                      Manifests.parse(
                          """
        {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {serviceName: db, selector: {matchLabels: {a: b}},
          template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: db}]}},
          volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: SIZE}}}}]}}
        """
                              .replace("SIZE", size)))
                  .changed())
          .isOne();
    }

    db.rollback();

    assertThat(
            kube.resources("pvc")
                .named("d-db-0")
                .get()
                .orElseThrow()
                .string("spec.resources.requests.storage"))
        .contains("2Gi");
  }
}
