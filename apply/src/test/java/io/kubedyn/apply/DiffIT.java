package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DiffIT extends OnCluster {
  @Test
  void showsChangedFieldsWithoutNoiseAndWritesNothing() {
    KubeObject web = deployment("web");
    kube.applier().apply(web, configMap("same"));

    ApplyReport report =
        kube.applier()
            .dryRun()
            .apply(
                web.with("spec.template.spec.containers[0].image", "web:2"),
                configMap("same"),
                configMap("new"));

    assertThat(actions(report)).containsExactly("same unchanged", "new created", "web configured");
    assertThat(report.changes().get(2).fields())
        .singleElement()
        .hasToString("spec.template.spec.containers[name=main].image: \"web:1\" -> \"web:2\"");
    assertThat(report.diff())
        .contains(
            "+++ applied/ConfigMap/" + namespace + "/new\n@@ -0,0 +1,",
            "- image: web:1\n+",
            "- image: web:2\n")
        .doesNotContain("resourceVersion", "generation", "managedFields", "uid", "status");
    assertThat(stored("cm", "new")).isEmpty();
    assertThat(kube.applier().apply(web).summary()).isEqualTo("1 unchanged");
    assertThat(ApplyReport.fromJson(report.toJson()).toJson()).isEqualTo(report.toJson());
  }

  @Test
  void masksASecretYetShowsWhichValueChanges() {
    KubeObject secret =
        KubeObject.of("v1", "Secret", "db")
            .with("stringData", Map.of("same", "hunter1", "changes", "hunter2", "goes", "hunter3"));
    plane.kubectlWithInput(secret.toJson(), "-n", namespace, "apply", "-f", "-");
    Applier applier = kube.applier().ownership(OwnershipPolicy.adopt()).prune(namespace, "set");
    KubeObject next = secret.with("stringData.changes", "hunter4").without("stringData.goes");

    ApplyReport preview = applier.dryRun().apply(next, secret.withName("new"));
    String real = applier.apply(next).toJson();
    String pruned = applier.dryRun().apply(configMap("a")).toJson();

    assertThat(preview.diff())
        .containsPattern("-  changes: .\\*\\*\\* \\(before\\).\n")
        .containsPattern("\\+  changes: .\\*\\*\\* \\(after\\).\n");
    assertThat(preview.toJson() + real + pruned).doesNotContain("hunter", "aHVudGVy");
  }

  @Test
  void whatNeedsTheSetsOwnNamespaceCrdOrAccountIsNotValidated() {
    KubeObject pod =
        KubeObject.of("v1", "Pod", "pod")
            .with(
                "spec",
                Map.of(
                    "serviceAccountName",
                    "robot",
                    "containers",
                    List.of(Map.of("name", "c", "image", "i"))));

    ApplyReport report =
        kube.applier()
            .dryRun()
            .apply(
                custom("Gadget", "g"),
                configMap("inside").withNamespace(namespace + "-new"),
                pod,
                crd("Gadget"),
                KubeObject.of("v1", "Namespace", namespace + "-new"),
                KubeObject.of("v1", "ServiceAccount", "robot"));

    assertThat(report.summary()).isEqualTo("6 created (dry run)");
    assertThat(report.changes())
        .filteredOn(change -> !change.isValidated())
        .extracting(change -> change.ref().name())
        .containsExactly("inside", "pod", "g");
    assertThat(report.toString()).contains("/g would be created, not validated");
    assertThatThrownBy(
            () -> kube.applier().dryRun().apply(configMap("lost").withNamespace("nowhere")))
        .hasCauseInstanceOf(NotFoundException.class);
  }

  @Test
  void anObjectThatMovesToANewVersionOfItsKindIsNotNew() {
    KubeObject crd = crd("Gadget");
    kube.applier().apply(crd, custom("Gadget", "g"));
    KubeObject twoVersions =
        crd.with("spec.versions[1]", crd.get("spec.versions[0]").orElseThrow())
            .with("spec.versions[1].name", "v2")
            .with("spec.versions[1].storage", false);

    assertThat(
            kube.applier()
                .dryRun()
                .apply(twoVersions, custom("Gadget", "g").with("apiVersion", group() + "/v2"))
                .toString())
        .contains("/g would be configured, not validated");
  }
}
