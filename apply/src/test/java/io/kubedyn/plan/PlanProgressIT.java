package io.kubedyn.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.apply.Applier;
import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanProgressIT extends OnPlans {
  private final StringBuilder heard = new StringBuilder();

  @Test
  void noEventHoldsACapturedValueOrTheOneBeforeIt() {
    kube.applier().apply(secret("first pass!"));
    kube.run(plan("first pass!", "1"));
    kube.applier().apply(secret("second pass!"));
    kube.run(plan("second pass!", "2").dryRun());
    kube.run(plan("second pass!", "2"));
    KubeObject refused =
        KubeObject.of("v1", "Service", "app")
            .with("spec.type", "ExternalName")
            .with("spec.externalName", "u:second pass!@db");
    var unused = failureOf(Plan.of(reading(), applying("bad", refused).applier(this::listening)));

    assertThat(heard.toString())
        .contains("u:REDACTED@db", "it says REDACTED", "hashed-1 pruned")
        .doesNotContain("first pass!", "second pass!");
  }

  private Plan plan(String password, String version) {
    KubeObject copy = configMap("copy").with("data.k", password);
    return pruning(
            namespace,
            reading(),
            Phase.named("use")
                .apply(List.of(copy, configMap("hashed-" + version).with("data.k", password + "?")))
                .awaitAfter(
                    Wait.on(
                        copy.ref(),
                        live ->
                            Verdict.met(
                                "it says " + live.flatMap(o -> o.string("data.k")).orElse("")))))
        .applier(this::listening);
  }

  private static KubeObject secret(String password) {
    return KubeObject.of("v1", "Secret", "db").with("stringData.p", password);
  }

  private static Phase reading() {
    return Phase.named("read")
        .awaitBefore(Wait.on(secret("").ref(), Conditions.exists()).capturing("p", "data.p"));
  }

  private Applier listening(Applier applier) {
    return applier
        .waiting(
            waiter ->
                waiter.onProgress(
                    event ->
                        heard
                            .append(event)
                            .append(event.observation().object().map(KubeObject::toJsonTree))))
        .onProgress(
            event -> {
              heard.append(event);
              event
                  .change()
                  .ifPresent(
                      change ->
                          heard.append(
                              List.of(
                                  change.diff(),
                                  change.fields(),
                                  change.failure(),
                                  change.object().map(KubeObject::toJsonTree))));
            });
  }
}
