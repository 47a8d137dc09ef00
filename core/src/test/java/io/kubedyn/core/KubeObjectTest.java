package io.kubedyn.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.CoreV1Event;
import io.kubernetes.client.openapi.models.EventsV1Event;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1EmptyDirVolumeSource;
import io.kubernetes.client.openapi.models.V1Lease;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1ResourceRequirements;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1Volume;
import io.kubernetes.client.openapi.models.V2HorizontalPodAutoscaler;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeObjectTest {
  private static final String WIDGET =
      """
      {"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"a"},\
      "spec":{"big":9007199254740993,"none":null,"html":"<a & b>","ports":[{"name":"web","port":80}]}}""";

  private final KubeObject widget = KubeObject.fromJson(WIDGET);

  @Test
  void losesNothing() {
    assertThat(widget.toJson()).isEqualTo(WIDGET);
    assertThat(widget.integer("spec.big")).hasValue(9007199254740993L);
    assertThat(widget.get("spec.none")).contains(JsonNull.INSTANCE);
    assertThat(KubeObject.from(widget.as(DynamicKubernetesObject.class))).isEqualTo(widget);
  }

  @Test
  void comparesNumbersExactlyAndIgnoresTheOrigin() {
    assertThat(widget.with("spec.big", 9007199254740992L)).isNotEqualTo(widget);
    assertThat(widget.with("spec.ports[0].port", 80.0).withOrigin(Origin.of("a.yaml", 3)))
        .isEqualTo(widget)
        .hasSameHashCodeAs(widget);
  }

  @Test
  void cannotBeChangedThroughTreesThatGoInOrComeOut() {
    JsonObject given = widget.toJsonTree();
    KubeObject copy = KubeObject.fromJson(given);
    given.remove("spec");
    copy.get("spec").orElseThrow().getAsJsonObject().remove("big");
    copy.toJsonTree().remove("spec");
    assertThat(copy.with("spec.ports[name=web].port", 81).without("spec.big")).isNotEqualTo(widget);
    assertThat(copy.toJson()).isEqualTo(WIDGET);
  }

  @Test
  void refusesToSetAPathThatHasNoPlace() {
    assertThatThrownBy(() -> widget.with("spec.big.x", 1))
        .hasMessage("cannot set spec.big.x: spec.big has no place for .x");
    assertThatThrownBy(() -> widget.with("spec.ports[5]", 1))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void escapesWhatAYamlParserWouldMangleAndLeavesEmojiRaw() {
    String text = new String(new int[] {0x7F, 0x85, 0xFFFE, '/', 0x1F680}, 0, 5);
    assertThat(widget.with("spec.html", text).toJson()).contains("\\u007f\\u0085\\ufffe/🚀");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Unauthorized                                | not valid JSON
      {"kind":"A","apiVersion":"v1"} x            | not valid JSON
      []                                          | not an object
      {"apiVersion":"v1"}                         | kind is missing
      {"kind":"A","apiVersion":1}                 | apiVersion must be a string
      {"kind":"A","apiVersion":"a/b/c"}           | not of the form
      {"kind":"A","apiVersion":"v1","metadata":3} | metadata must be a mapping
      """)
  void namesWhatIsWrongWithItsJson(String json, String cause) {
    assertThatThrownBy(() -> KubeObject.fromJson(json))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void showsNoValuesOfASecret() {
    KubeObject secret =
        KubeObject.of("v1", "Secret", "db")
            .withNamespace("shop")
            .with("immutable", List.of("hunter2"))
            .withOrigin(Origin.of("db.yaml", 7));
    assertThat(secret).hasToString("Secret shop/db (db.yaml:7)");
    assertThatThrownBy(() -> secret.as(V1Secret.class))
        .hasMessage("Secret shop/db (db.yaml:7) does not fit V1Secret")
        .hasNoCause();
  }

  @Test
  void convertsAModelWithoutItsEmptyCollectionsButWithItsEmptyParts() {
    V1Pod pod =
        new V1Pod()
            .metadata(new V1ObjectMeta().name("p"))
            .spec(
                new V1PodSpec()
                    .addVolumesItem(
                        new V1Volume().name("tmp").emptyDir(new V1EmptyDirVolumeSource()))
                    .addContainersItem(
                        new V1Container()
                            .name("c")
                            .resources(
                                new V1ResourceRequirements()
                                    .putLimitsItem("cpu", new Quantity("500m")))));

    assertThat(KubeObject.from(pod))
        .isEqualTo(
            KubeObject.fromJson(
                """
        {"apiVersion":"v1","kind":"Pod","metadata":{"name":"p"},"spec":{"volumes":[{"name":"tmp","emptyDir":{}}],
         "containers":[{"name":"c","resources":{"limits":{"cpu":"500m"}}}]}}"""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
      {"apiVersion":"v1","kind":"Secret","data":{"a":"+/8="},"metadata":{"name":"s","creationTimestamp":"2026-01-02T03:04:05Z",
       "managedFields":[{"manager":"m","fieldsV1":{"f:data":{"f:a":{}}}}]}}""",
        """
      {"apiVersion":"v1","kind":"Service","spec":{"ports":[{"port":80,"targetPort":8080},{"port":81,"targetPort":"web"}]}}""",
        """
      {"apiVersion":"coordination.k8s.io/v1","kind":"Lease","spec":{"renewTime":"2026-01-02T03:04:05.000000Z"}}"""
      })
  void survivesARoundTripThroughItsModelThatPassesOverUnknownFields(String json) {
    KubeObject object = KubeObject.fromJson(json);
    Class<? extends KubernetesObject> model =
        switch (object.kind()) {
          case "Secret" -> V1Secret.class;
          case "Service" -> V1Service.class;
          default -> V1Lease.class;
        };
    assertThat(KubeObject.from(object.with("novel", true).as(model)).toJsonTree())
        .isEqualTo(object.toJsonTree());
  }

  @Test
  void knowsTheKindsOfOfficialModels() {
    assertThat(KubeObject.from(new V1Deployment()).gvk()).hasToString("apps/v1 Deployment");
    assertThat(KubeObject.from(new V2HorizontalPodAutoscaler()).apiVersion())
        .isEqualTo("autoscaling/v2");
    assertThat(KubeObject.from(new CoreV1Event()).gvk()).hasToString("v1 Event");
    assertThat(KubeObject.from(new EventsV1Event()).gvk()).hasToString("events.k8s.io/v1 Event");
    assertThatThrownBy(() -> widget.as(V1Pod.class)).hasMessageContaining("models another kind");
  }

  @Test
  void aNameCannotActOnATerminalOrPassForAnotherLine() {
    KubeObject role = KubeObject.of("v1", "Role", "名\033[2J\nRole b");

    assertThat(role).hasToString("Role 名\\u001b[2J\\nRole b");
    assertThat(Origin.of("a\033.yaml", 1)).hasToString("a\\u001b.yaml:1");
    assertThat(new KubeException("a\r\033b\nc")).hasMessage("a\\u000d\\u001bb\nc");
  }
}
