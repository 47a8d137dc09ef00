package io.kubedyn.release.internal.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.kubedyn.core.manifest.ManifestException;
import io.kubedyn.core.manifest.Manifests;
import org.junit.jupiter.api.Test;

class ContentTest {
  private static final String MANIFEST =
      """
      {apiVersion: v1, kind: ConfigMap, metadata: {name: first}}
      ---
      # Source: shop/templates/empty.yaml
      # nothing is enabled
      ---
      # Source: shop/templates/nested.yaml
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: nested}
      data:
        manifest: |+
          ---
          # Source: another/templates/a.yaml

      ---
      # Source: shop/charts/db/templates/db.yaml
      # a comment
      {apiVersion: v1, kind: ConfigMap, metadata: {name: db}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: last}}
      """;

  @Test
  void membersNameTheirTemplatesAndAreThoseOfTheWholeText() {
    assertThat(content(MANIFEST).members())
        .isEqualTo(Manifests.parse(MANIFEST))
        .map(member -> member.origin().orElseThrow().toString())
        .containsExactly(
            "revision 1:1",
            "revision 1, shop/templates/nested.yaml:1",
            "revision 1, shop/charts/db/templates/db.yaml:2",
            "revision 1, shop/charts/db/templates/db.yaml:4");
  }

  @Test
  void anErrorNamesItsTemplate() {
    Content content = content(MANIFEST + "---\n# Source: shop/templates/bad.yaml\nkind: [\n");

    assertThatThrownBy(content::members)
        .isInstanceOf(ManifestException.class)
        .hasMessageStartingWith("revision 1, shop/templates/bad.yaml:");
  }

  private static Content content(String manifest) {
    JsonObject record = new JsonObject();
    record.addProperty("manifest", manifest);
    return new Content(record, "revision 1");
  }
}
