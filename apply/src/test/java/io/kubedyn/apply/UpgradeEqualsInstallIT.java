package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Fixtures;
import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.fields.Diff;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Holds upgrades to fresh installs, on random pairs. {@code -Dkubedyn.pairs=2000} tries more. */
class UpgradeEqualsInstallIT extends OnCluster {
  @Test
  @Timeout(3600)
  void theUpgradeEqualsTheInstallWasPredictedAndThenIsUnchanged() {
    KubeObject crd =
        crd("Widget")
            .with(
                "spec.versions[0].schema.openAPIV3Schema",
                Fixtures.object(
                        "v1",
                        "Schema",
                        "value: {type: object, properties: {spec: "
                            + RandomManifests.WIDGET_SPEC
                            + "}}")
                    .get("value")
                    .orElseThrow());
    kube.applier().apply(crd);
    List<String> failures = new ArrayList<>();
    for (int seed = 0; seed < Integer.getInteger("kubedyn.pairs", 105); seed++) {
      List<String> texts = RandomManifests.pair(seed);
      String name = "a" + seed;
      List<KubeObject> pair =
          texts.stream().map(text -> manifests(text).get(0).withName(name)).toList();
      Throwable failure =
          catchThrowable(
              () ->
                  check(
                      pair.get(0),
                      pair.get(1),
                      pair.get(0).kind().equals("Widget") ? List.of(crd) : List.of()));
      if (failure != null) {
        failures.add("seed " + seed + ": " + failure);
      }
    }
    assertThat(String.join("\n", failures)).isEmpty();
  }

  private void check(KubeObject first, KubeObject second, List<KubeObject> crd) {
    Applier applier = kube.applier();
    // The reference is a plain create, in which no code of the applier has a part.
    KubeObject fresh = kube.resource(second.withName("fresh")).dryRun().create();
    Change installed = apply(applier, first, crd);
    Change predicted = apply(applier.dryRun(), second, crd);
    Change upgraded = apply(applier, second, crd);
    Change again = apply(applier, second, crd);
    Change sent = apply(applier.alwaysSend(), second, crd);
    kube.resource(first).delete();

    assertThat(differences(upgraded, fresh)).as("upgrade, against a fresh install").isEmpty();
    assertThat(differences(predicted, fresh)).as("dry run, against a fresh install").isEmpty();
    assertThat(differences(sent, fresh))
        .as("a write that was not skipped, against a fresh install")
        .isEmpty();
    assertThat(predicted.repairs()).isEqualTo(upgraded.repairs());
    assertThat(predicted.action()).isEqualTo(upgraded.action());
    assertThat(upgraded.warnings()).noneMatch(warning -> warning.contains("dropped"));
    assertThat(upgraded.action() == Action.CONFIGURED || differences(installed, fresh).isEmpty())
        .as("a change is reported")
        .isTrue();
    assertThat(List.of(again.action(), sent.action())).containsOnly(Action.UNCHANGED);
  }

  private static Change apply(Applier applier, KubeObject object, List<KubeObject> crd) {
    return applier
        .apply(Stream.concat(crd.stream(), Stream.of(object)).toList())
        .changes()
        .get(crd.size());
  }

  private static List<Diff.Field> differences(Change change, KubeObject fresh) {
    return new Diff(change.ref(), content(change.object().orElseThrow()), content(fresh)).fields();
  }

  /** Without what the server allocates, and what controllers write. */
  private static KubeObject content(KubeObject object) {
    KubeObject content =
        object
            .without("status")
            .without("metadata")
            .withName("a")
            .with("metadata.labels", object.labels());
    for (String allocated :
        List.of(
            "clusterIP",
            "clusterIPs",
            "healthCheckNodePort",
            "ports[0].nodePort",
            "ports[1].nodePort")) {
      content =
          content.get("spec." + allocated).isPresent()
              ? content.with("spec." + allocated, "allocated")
              : content;
    }
    return content;
  }
}
