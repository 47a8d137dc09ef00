package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.OnCluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.testkit.RequestLog;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class AsReviewedIT extends OnCluster {
  private static final KubeObject SECRET =
      KubeObject.of("v1", "Secret", "s").with("stringData.password", "one");
  private static final KubeObject CHANGED = configMap("a").with("data.k", "2");

  @Test
  void refusesBeforeItsFirstWriteWhatWasNotShown() {
    set().apply(configMap("a"));
    Applier reviewed = reviewed(CHANGED, configMap("b"));
    set().apply(configMap("a").with("data.k", "3"), configMap("late"));
    RequestLog log = plane.requests();

    assertThatThrownBy(() -> reviewed.apply(CHANGED, configMap("b")))
        .hasCauseInstanceOf(ConflictException.class)
        .hasMessageContainingAll(
            "now [data.k: \"3\" -> \"2\"]", "late would be pruned, and the review shows no change");

    assertThat(log.entries())
        .filteredOn(request -> request.verb().equals("patch"))
        .allMatch(request -> request.uri().contains("dryRun"));
    assertThat(reviewed(CHANGED, configMap("b")).apply(CHANGED, configMap("b")).summary())
        .isEqualTo("1 created, 1 configured, 1 pruned");
  }

  @Test
  void aFirstInstallWithItsNamespaceAndCrdGoesThrough() {
    String home = namespace + "-new";
    KubeObject[] input = {
      KubeObject.of("v1", "Namespace", home),
      crd("Widget"),
      custom("Widget", "w"),
      SECRET.withNamespace(home),
      deployment("web").withNamespace(home)
    };

    assertThat(reviewed(input).apply(List.of(input)).summary()).isEqualTo("5 created");
  }

  @Test
  void noticesAnotherValueOfASecretThatTheReportDoesNotGiveAway() {
    KubeObject other = SECRET.with("stringData.password", "two");
    assertThatThrownBy(() -> reviewed(SECRET).apply(other))
        .hasMessageContaining("other values than those reviewed");
    reviewed(SECRET).apply(SECRET);

    assertThatThrownBy(() -> reviewed(other).apply(SECRET.with("stringData.password", "three")))
        .hasMessageContaining("other values");
    assertThat(set().dryRun().apply(other).toJson())
        .doesNotContain("dHdv", stored("secret", "s").flatMap(KubeObject::uid).orElseThrow());
  }

  @Test
  void withoutAKeyAReportHasNoDigestAndASecretsValuesCannotChange() {
    Applier keyless = kube.applier();
    ApplyReport review = keyless.dryRun().apply(SECRET);

    assertThat(review.toJson()).doesNotContain("secretDigest");
    assertThatThrownBy(() -> keyless.asReviewed(review).apply(SECRET))
        .hasMessageContaining("reviewKey()");
    keyless.apply(SECRET);
    KubeObject labelled = SECRET.withLabel("a", "1");
    assertThat(actions(keyless.asReviewed(keyless.dryRun().apply(labelled)).apply(labelled)))
        .containsExactly("s configured");
  }

  @Test
  void writesOnlyOverWhatWasCheckedButForTheStatus() {
    KubeObject web = deployment("web").with("spec.replicas", 0);
    set().apply(configMap("a"), web, configMap("old"));
    KubeObject next = web.with("spec.minReadySeconds", 1);
    Function<String[], Applier> meanwhile =
        command ->
            reviewed(CHANGED, next)
                .onProgress(
                    event -> {
                      if (event.message().startsWith("bindings")) {
                        kubectl(command);
                      }
                    });

    assertThatThrownBy(
            () ->
                meanwhile
                    .apply(new String[] {"patch", "cm", "a", "-p", "{\"data\":{\"k\":\"9\"}}"})
                    .force()
                    .apply(CHANGED, next))
        .hasMessageContaining("the apply has stopped");
    set().force().apply(configMap("a"), web, configMap("old"));

    assertThat(
            meanwhile
                .apply(
                    new String[] {
                      "patch",
                      "deploy",
                      "web",
                      "--subresource=status",
                      "-p",
                      "{\"status\":{\"collisionCount\":1}}"
                    })
                .apply(CHANGED, next)
                .summary())
        .isEqualTo("2 configured, 1 pruned");
  }

  private Applier reviewed(KubeObject... objects) {
    return set().asReviewed(ApplyReport.fromJson(set().dryRun().apply(List.of(objects)).toJson()));
  }

  private Applier set() {
    return kube.applier().reviewKey("sixteen characters").prune(namespace, "set");
  }

  @Test
  void aHookThatWouldRunAfterAFailureMustBeReviewedToo() {
    KubeObject hook = configMap("h").withAnnotation("argocd.argoproj.io/hook", "SyncFail");

    assertThatThrownBy(() -> reviewed(CHANGED).apply(CHANGED, hook))
        .hasMessageContaining("would be run after a failure");
  }
}
