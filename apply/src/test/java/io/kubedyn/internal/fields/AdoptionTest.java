package io.kubedyn.internal.fields;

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
  private static final Adoption ADOPTION = new Adoption("us", "helm"::equals, true);
  private static final KubeObject MAP =
      object("v1", "ConfigMap", "data: {a: x, b: x}")
          .with(Adoption.LAST_APPLIED, object("v1", "ConfigMap", "data: {a: x, b: x}").toJson());

  @ParameterizedTest
  @CsvSource({
    "kubectl-client-side-apply, Update, us",
    "before-first-apply,        Update, us",
    "kubectl-edit,              Update, kubectl-edit",
    "helm, Update, us",
    "helm, Apply, us",
    "us-repair, Update, us",
    "kubectl,                   Apply,  kubectl"
  })
  void takesOnlyWhatAClientSideApplyOrANamedManagerWrote(
      String manager, String operation, String owner) {
    KubeObject live = managed(MAP, manager, operation, "{'f:data': {'f:a': {}}}");

    assertThat(ManagedFields.of(ADOPTION.migrated(live)))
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

    KubeObject migrated = ADOPTION.migrated(live);

    assertThat(ManagedFields.of(migrated)).containsEntry(FieldPath.parse(field), Set.of(owner));
    assertThat(ADOPTION.migrated(migrated)).isEqualTo(migrated);
  }

  @Test
  void mergesIntoWhatWeAlreadyOwn() {
    KubeObject live =
        managed(
            managed(MAP, "us", "Apply", "{'f:data': {'f:b': {}}}"),
            "kubectl-client-side-apply",
            "Update",
            "{'f:data': {'f:a': {}}}");

    KubeObject migrated = ADOPTION.migrated(live);

    assertThat(ManagedFields.entries(migrated)).hasSize(1);
    assertThat(ManagedFields.of(migrated))
        .containsOnlyKeys(FieldPath.parse("data.a"), FieldPath.parse("data.b"));
  }

  @Test
  void takesOneApiVersionInEachRound() {
    KubeObject live =
        managed(
                managed(MAP, "helm", "Update", "{'f:data': {'f:a': {}}}"),
                "helm",
                "Update",
                "{'f:data': {'f:b': {}}}")
            .with("metadata.managedFields[0].apiVersion", "v0");

    KubeObject first = ADOPTION.nextRound(live, false);

    assertThat(ManagedFields.of(first))
        .isEqualTo(
            Map.of(
                FieldPath.parse("data.a"),
                Set.of("helm"),
                FieldPath.parse("data.b"),
                Set.of("us")));
    assertThat(ADOPTION.nextRound(first, false)).isEqualTo(first);
    assertThat(ManagedFields.entries(ADOPTION.nextRound(first, true)))
        .map(entry -> entry.manager() + " " + entry.apiVersion())
        .containsExactly("us v0");
  }
}
