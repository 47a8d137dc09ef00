package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OwnershipIT extends OnCluster {
  private static final KubeObject THEIRS = configMap("a").with("data.old", "x");

  @Test
  void comingToShareOrTakingAFieldIsAMove() {
    kube.applier().fieldManager("rival").apply(THEIRS);

    Change shared = kube.resource(configMap("a")).apply();
    Change taken = kube.resource(configMap("a").with("data.k", "2")).force().apply();

    assertThat(shared.action()).isEqualTo(Action.CONFIGURED);
    assertThat(shared.moves()).singleElement().hasToString("data.k: [rival] -> [kubedyn, rival]");
    assertThat(taken.moves()).singleElement().hasToString("data.k: [kubedyn, rival] -> [kubedyn]");
  }

  @Test
  void refuseOverlooksLabelsAndOtherManagers() {
    Applier refusing = kube.applier().force().ownership(OwnershipPolicy.refuse());
    kube.applier().fieldManager("rival").apply(THEIRS);
    kubectl("label", "cm", "a", "x=y");
    assertThat(actions(refusing.apply(configMap("a")))).containsExactly("a configured");

    kubectl("patch", "cm", "a", "-p", "{\"data\":{\"hot\":\"fix\"}}");
    assertThatThrownBy(() -> refusing.apply(configMap("a")))
        .hasMessageContaining("managed by kubectl-patch");
    assertThatThrownBy(
            () -> refusing.ownership(OwnershipPolicy.refuse("riv")).apply(configMap("a")))
        .hasMessageContaining("managed by rival");
  }

  @Test
  void adoptLetsAFieldOfClientSideApplyReallyGoAsItsDryRunForesees() {
    KubeObject web = deployment("web");
    plane.kubectlWithInput(
        web.with(
                "spec.template.spec.containers[0].env",
                List.of(Map.of("name", "OLD", "value", "x")))
            .withLabel("later", "x")
            .toJson(),
        "-n",
        namespace,
        "apply",
        "-f",
        "-");
    Applier adopting = kube.applier().ownership(OwnershipPolicy.adopt());

    Change foreseen = adopting.dryRun().apply(web.withLabel("later", "x")).changes().get(0);
    Change adopted = adopting.apply(web.withLabel("later", "x")).changes().get(0);
    kube.applier().apply(web);

    assertThat(adopted.fields())
        .extracting(field -> field.path().toString())
        .containsExactly("spec.template.spec.containers[name=main].env");
    assertThat(foreseen.fields()).hasToString(adopted.fields().toString());
    assertThat(adopted.moves())
        .extracting(FieldMove::toString)
        .contains("spec.replicas: [kubectl-client-side-apply] -> [kubedyn]");
    assertThat(stored("deploy", "web").orElseThrow().labels()).isEmpty();
    assertThat(actions(adopting.apply(web))).containsExactly("web unchanged");
  }

  @Test
  void adoptKeepsWhatOthersWroteBeforeFieldsWereTracked() {
    kubectl("create", "sa", "robot");
    kubectl("patch", "sa", "robot", "-p", "{\"imagePullSecrets\":[{\"name\":\"registry\"}]}");
    KubeObject robot = KubeObject.of("v1", "ServiceAccount", "robot").withLabel("app", "shop");
    Applier adopting = kube.applier().ownership(OwnershipPolicy.adopt());

    adopting.apply(robot);

    assertThat(actions(adopting.dryRun().apply(robot))).containsExactly("robot unchanged");
    assertThat(actions(adopting.apply(robot))).containsExactly("robot unchanged");
    assertThat(stored("sa", "robot").orElseThrow().string("imagePullSecrets[0].name"))
        .contains("registry");
  }

  @Test
  void adoptStillTakesWhatKubectlAppliedBeforeFieldsWereTracked() {
    KubeObject web = deployment("web").with("spec.paused", true);
    KubeObject old =
        web.withLabel("old", "x")
            .with("spec.template.spec.containers[1]", Map.of("name", "side", "image", "side:1"));
    plane.kubectlWithInput(old.toJson(), "-n", namespace, "apply", "-f", "-");
    kubectl("label", "deploy", "web", "theirs=x");
    kubectl(
        "patch", "deploy", "web", "--type=merge", "-p", "{\"metadata\":{\"managedFields\":[{}]}}");
    Applier adopting = kube.applier().ownership(OwnershipPolicy.adopt());
    adopting.apply(web);

    Change foreseen = adopting.dryRun().apply(web).changes().get(0);
    Change adopted = adopting.apply(web).changes().get(0);

    assertThat(foreseen.fields()).hasToString(adopted.fields().toString());
    assertThat(stored("deploy", "web").orElseThrow().labels()).containsOnlyKeys("theirs");
    assertThat(kubectl("get", "deploy", "web", "-o", "jsonpath={..containers[*].name}"))
        .isEqualTo("main");
    assertThat(actions(adopting.apply(web))).containsExactly("web unchanged");
  }

  @Test
  void aSecretsValueIsLeftUnderEitherName() {
    for (String path : List.of("stringData.password", "data.password", "stringData")) {
      KubeObject secret = KubeObject.of("v1", "Secret", path.toLowerCase(Locale.ROOT));
      Applier applier = kube.applier().leaveToOthers(ObjectMatcher.kind("Secret"), path);
      applier.apply(secret.with("stringData.password", "first"));

      applier.apply(secret.with("stringData.password", "second").withLabel("v", "2"));

      assertThat(stored("secret", secret.name()).orElseThrow().string("data.password"))
          .contains("Zmlyc3Q=");
    }
  }

  @Test
  void aWildcardFollowsElementsByKeyAndSendsNewOnesWhole() {
    String list = "spec.template.spec.containers";
    Applier applier = kube.applier().leaveToOthers(ObjectMatcher.any(), list + "[*].image");
    applier.apply(deployment("web").with(list + "[1]", Map.of("name", "side", "image", "side:1")));
    kubectl("set", "image", "deploy/web", "main=web:2");
    KubeObject next =
        deployment("web")
            .with(
                list,
                Stream.of("new", "side", "main")
                    .map(name -> Map.of("name", name, "image", "next"))
                    .toList());

    applier.apply(next);

    assertThat(kubectl("get", "deploy", "web", "-o", "jsonpath={..containers[*].image}"))
        .isEqualTo("next side:1 web:2");
    assertThat(actions(applier.apply(next))).containsExactly("web unchanged");
    assertThatThrownBy(
            () ->
                applier
                    .leaveToOthers(ObjectMatcher.any(), list + ".image")
                    .apply(deployment("other")))
        .hasMessageContaining("write [*]");
  }

  @Test
  void aFieldLeftToOthersIsSetOnceAndNeverReset() {
    Applier applier =
        kube.applier()
            .force()
            .leaveToOthers(ObjectMatcher.kind("Deployment.apps"), "spec.replicas")
            .leaveToOthers(ObjectMatcher.any(), "spec.template.spec.containers[0].image");
    applier.apply(deployment("web").with("spec.replicas", 2));

    applier.apply(
        deployment("web")
            .without("spec.replicas")
            .withLabel("v", "2")
            .with("spec.template.spec.containers[0].image", "other"));
    assertThat(stored("deploy", "web").orElseThrow())
        .returns(OptionalLong.of(2), o -> o.integer("spec.replicas"))
        .returns(Optional.of("web:1"), o -> o.string("spec.template.spec.containers[0].image"));

    kubectl("scale", "deploy", "web", "--replicas=3");
    assertThat(actions(applier.apply(deployment("web").withLabel("v", "2"))))
        .containsExactly("web unchanged");
    applier.apply(deployment("web").withLabel("v", "3"));
    assertThat(stored("deploy", "web").orElseThrow().integer("spec.replicas")).hasValue(3);
  }

  @Test
  void createOnlyOverlooksDefaultsAndNamesTheFirstDifference() {
    Applier applier = kube.applier().createOnly(ObjectMatcher.any(), "bump the revision");
    KubeObject web =
        deployment("web")
            .with("spec.paused", false)
            .with("spec.template.spec.containers[0].resources.limits.cpu", "1000m");

    assertThat(actions(applier.apply(web))).containsExactly("web created");
    assertThat(actions(applier.apply(web))).containsExactly("web unchanged");
    assertThatThrownBy(
            () -> applier.apply(web.with("spec.template.spec.automountServiceAccountToken", false)))
        .hasMessageContaining("automountServiceAccountToken");
    assertThatThrownBy(
            () -> applier.apply(web.with("spec.template.spec.containers[0].image", "web:2")))
        .hasMessageContainingAll("spec.template.spec.containers[0].image", "bump the revision");
  }

  @Test
  void createOnlyDoesNotOverwriteTheWinnerOfARace() {
    Applier racing =
        kube.applier()
            .force()
            .createOnly(ObjectMatcher.kind("ConfigMap"))
            .amending(
                (desired, live) -> {
                  if (live.isEmpty()) {
                    kubectl("create", "configmap", "a", "--from-literal=k=winner");
                  }
                  return desired;
                });

    assertThatThrownBy(() -> racing.apply(configMap("a")))
        .hasMessageContaining("differs at data.k");
    assertThat(stored("cm", "a").orElseThrow().string("data.k")).contains("winner");
  }

  @Test
  void recreatesOnlyByOptionAndOnlyAValidReplacement() {
    KubeObject frozen = configMap("a").with("immutable", true);
    Optional<String> original = kube.resource(frozen).apply().object().flatMap(KubeObject::uid);
    KubeObject next = frozen.with("data.k", "2");
    Applier recreating = kube.applier().recreateIfImmutable(ObjectMatcher.any());

    assertThatThrownBy(() -> kube.applier().apply(next)).hasMessageContaining("immutable");
    assertThatThrownBy(() -> recreating.apply(next.with("data[\"bad key\"]", "x")))
        .hasMessageContaining("bad key");
    assertThat(recreating.dryRun().apply(next).changes().get(0).fields())
        .singleElement()
        .hasToString("data.k: \"1\" -> \"2\"");
    assertThat(stored("cm", "a").flatMap(KubeObject::uid)).isEqualTo(original);

    assertThat(recreating.apply(next).changes().get(0))
        .returns(Action.CREATED, Change::action)
        .returns(true, Change::wasRecreated);
    assertThat(stored("cm", "a").orElseThrow().string("data.k")).contains("2");
  }

  @Test
  void aClaimIsRecreatedOnlyIfNamed() {
    kube.applier().apply(claim("data"));
    KubeObject next = claim("data").with("spec.accessModes", List.of("ReadWriteMany"));

    assertThatThrownBy(() -> kube.applier().recreateIfImmutable(ObjectMatcher.any()).apply(next))
        .hasMessageContaining("immutable");
    assertThat(
            kube.applier()
                .recreateIfImmutable(ObjectMatcher.object(next.ref()))
                .apply(next)
                .changes()
                .get(0)
                .wasRecreated())
        .isTrue();
  }

  @Test
  void anAmenderSeesTheLiveObjectAndCannotRedirectTheApply() {
    Applier counting =
        kube.applier()
            .amending(
                (desired, live) ->
                    desired.with(
                        "data.runs", live.flatMap(o -> o.string("data.runs")).orElse("") + "x"));
    counting.apply(configMap("a"));
    counting.apply(configMap("a"));

    assertThat(stored("cm", "a").orElseThrow().string("data.runs")).contains("xx");
    assertThatThrownBy(
            () ->
                kube.applier()
                    .amending((desired, live) -> desired.withName("b"))
                    .apply(configMap("a")))
        .hasMessageContaining("an amender turned");
    assertThatThrownBy(
            () ->
                kube.applier()
                    .amending(
                        (desired, live) -> {
                          throw new IllegalStateException("oops");
                        })
                    .apply(configMap("a")))
        .isInstanceOf(ApplyException.class)
        .hasMessageContaining("oops");
  }
}
