package io.kubedyn.core.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PatchTest {
  record Spec(List<String> zones, Object template) {}

  static Stream<Arguments> written() throws IOException {
    KubeObject object = KubeObject.of("v1", "ConfigMap", "a");
    ObjectMapper jackson = new ObjectMapper();
    return Stream.of(
        arguments(List.of(), "[]"),
        arguments(new Spec(new ArrayList<>(), null), "{'zones':[]}"),
        arguments(new V1ObjectMeta().finalizers(List.of()), "{'finalizers':[]}"),
        arguments(new V1PodSpec().nodeName("n"), "{'nodeName':'n'}"),
        arguments(object, object.toJson()),
        arguments(new DynamicKubernetesObject(object.toJsonTree()), object.toJson()),
        arguments(new Spec(null, object), "{'template':" + object.toJson() + "}"),
        arguments(jackson.readTree("{\"a\":[1],\"b\":null}"), "{'a':[1],'b':null}"),
        arguments(new Spec(null, jackson.readTree("[true]")), "{'template':[true]}"));
  }

  @ParameterizedTest
  @MethodSource("written")
  void aValueInAMapIsWrittenAsItsJson(Object value, String json) {
    assertThat(Json.at(Patch.merge(Map.of("k", value)).content(), "k"))
        .isEqualTo(Json.parse(json.replace('\'', '"')));
  }

  static Stream<Object> refused() {
    return Stream.of(Double.NaN, Pattern.compile("a"), new V1PodSpec() {});
  }

  @ParameterizedTest
  @MethodSource("refused")
  void aValueThatCannotBeWrittenIsInvalidInput(Object value) {
    Map<String, Object> map = Map.of("k", value);

    assertThatThrownBy(() -> Patch.merge(map)).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> Patch.strategic(map)).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> Patch.json(List.of(map))).isInstanceOf(InvalidInputException.class);
  }
}
