package io.kubedyn.apply.internal.fields;

import static io.kubedyn.Fixtures.managed;
import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdoptionTest {
  private static final KubeObject MAP =
      object("v1", "ConfigMap", "data: {a: x, b: x}")
          .with(Adoption.LAST_APPLIED, object("v1", "ConfigMap", "data: {a: x, b: x}").toJson());

  @ParameterizedTest
  @CsvSource({
    "kubectl-client-side-apply, Update, us",
    "before-first-apply,        Update, us",
    "kubectl-edit,              Update, kubectl-edit",
    "kubectl,                   Apply,  kubectl"
  })
  void takesOnlyWhatAClientSideApplyWrote(String manager, String operation, String owner) {
    KubeObject live = managed(MAP, manager, operation, "{'f:data': {'f:a': {}}}");

    assertThat(ManagedFields.of(Adoption.migrated(live, "us")))
        .isEqualTo(Map.of(FieldPath.parse("data.a"), Set.of(owner)));
  }

  @ParameterizedTest
  @CsvSource({"data.a, us", "data.b, before-first-apply", "data.c, before-first-apply"})
  void takesOfUntrackedFieldsOnlyThoseThatAreAsKubectlWroteThem(String field, String owner) {
    KubeObject live =
        managed(
            MAP.with("data.b", "changed").with("data.c", "added"),
            "before-first-apply",
            "Update",
            "{'f:data': {'.': {}, 'f:a': {}, 'f:b': {}, 'f:c': {}}}");

    KubeObject migrated = Adoption.migrated(live, "us");

    assertThat(ManagedFields.of(migrated)).containsEntry(FieldPath.parse(field), Set.of(owner));
    assertThat(Adoption.migrated(migrated, "us")).isEqualTo(migrated);
  }

  @Test
  void mergesIntoWhatWeAlreadyOwn() {
    KubeObject live =
        managed(
            managed(MAP, "us", "Apply", "{'f:data': {'f:b': {}}}"),
            "kubectl-client-side-apply",
            "Update",
            "{'f:data': {'f:a': {}}}");

    KubeObject migrated = Adoption.migrated(live, "us");

    assertThat(ManagedFields.entries(migrated)).hasSize(1);
    assertThat(ManagedFields.of(migrated))
        .containsOnlyKeys(FieldPath.parse("data.a"), FieldPath.parse("data.b"));
  }

  @Test
  void aDryRunDropsWhatKubectlWroteAndTheInputLacks() {
    KubeObject result =
        managed(
            managed(MAP, "us", "Apply", "{'f:data': {'f:b': {}}}"),
            "kubectl-client-side-apply",
            "Update",
            "{'f:data': {'f:a': {}, 'f:b': {}}}");

    KubeObject predicted =
        Adoption.withoutLeftovers(result, object("v1", "ConfigMap", "data: {b: x}"), "us");

    assertThat(predicted.get("data").orElseThrow()).hasToString("{\"b\":\"x\"}");
  }
}
