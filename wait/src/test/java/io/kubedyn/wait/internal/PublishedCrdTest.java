package io.kubedyn.wait.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.wait.readiness.Readiness;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PublishedCrdTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Custom resource definition column (in JSONPath format): .status.up | Ready  | string  | conditions    | status.up
      Whether it works                                                   | Ready  | string  | conditions    | the condition Ready
      What it does                                                       | Status | string  | phase         | status.phase
      What it does                                                       | Status | string  | other         | a status
      How many work                                                      | Ready  | integer | readyReplicas | a status
      """)
  void aColumnTellsWhatIsDue(
      String description, String title, String type, String field, String due) {
    ResourceType widgets =
        ResourceType.namespaced(GroupVersionKind.of("example.com/v1", "Widget"), "widgets");
    KubeObject crd =
        PublishedCrd.of(
            widgets,
            Json.parse("{\"properties\": {\"status\": {\"properties\": {\"" + field + "\": {}}}}}"),
            List.of(
                Models.toTree(Map.of("name", title, "type", type, "description", description))
                    .getAsJsonObject()));

    assertThat(
            Readiness.standard()
                .withCrds(List.of(crd))
                .assess(KubeObject.of("example.com/v1", "Widget", "w"))
                .reason())
        .startsWith("waiting for its controller to write " + due);
  }
}
