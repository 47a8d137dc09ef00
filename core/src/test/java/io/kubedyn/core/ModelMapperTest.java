package io.kubedyn.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.annotations.SerializedName;
import io.kubedyn.core.internal.json.Json;
import io.kubernetes.client.custom.IntOrString;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ModelMapperTest {
  private static final KubeObject WIDGET = KubeObject.of("example.com/v1", "Widget", "w");

  enum Size {
    @SerializedName("Small")
    SMALL
  }

  record Spec(
      Duration every,
      Optional<String> note,
      OptionalInt count,
      Optional<List<Size>> sizes,
      Size size) {}

  record Widget(String apiVersion, String kind, Spec spec) {}

  record Named(
      String apiVersion,
      String kind,
      @JsonProperty("by-jackson") String displayName,
      String unset) {}

  @ParameterizedTest
  @CsvSource({
    "1h30m, PT1H30M, 1h30m0s",
    "1.5s, PT1.5S, 1.5s",
    "250ms, PT0.25S, 0.25s",
    "0, PT0S, 0s",
    "-90s, PT-1M-30S, -1m30s",
    "PT48H, PT48H, 48h0m0s"
  })
  void durationsAreReadAndWrittenAsGoDoes(String text, Duration duration, String written) {
    Widget widget = WIDGET.with("spec.every", text).as(Widget.class);

    assertThat(widget.spec().every()).isEqualTo(duration);
    assertThat(ModelMapper.standard().toObject(widget).string("spec.every")).contains(written);
  }

  @Test
  void anAbsentFieldIsAnEmptyOptionalAndBack() {
    KubeObject full =
        WIDGET
            .without("metadata")
            .with("spec", Map.of("note", "n", "count", 2, "sizes", List.of("Small")));
    KubeObject bare = full.with("spec", Map.of());

    assertThat(full.as(Widget.class).spec())
        .isEqualTo(
            new Spec(
                null, Optional.of("n"), OptionalInt.of(2), Optional.of(List.of(Size.SMALL)), null));
    assertThat(bare.as(Widget.class).spec())
        .isEqualTo(new Spec(null, Optional.empty(), OptionalInt.empty(), Optional.empty(), null));
    assertThat(List.of(full, bare))
        .allMatch(
            object -> ModelMapper.standard().toObject(object.as(Widget.class)).equals(object));
  }

  @ParameterizedTest
  @CsvSource({
    "spec.size, Huge, Size has no constant \"Huge\"",
    "spec.every, 3 days, malformed value",
    "spec.every, 9999999999h, malformed value"
  })
  void aValueThatDoesNotFitIsAnError(String field, String value, String cause) {
    assertThatThrownBy(() -> WIDGET.with(field, value).as(Widget.class))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("Widget w does not fit", cause);
  }

  @Test
  void yourOwnMappingServesYourOwnClassesOnly() {
    Gson gson =
        new GsonBuilder()
            .setFieldNamingStrategy(field -> field.getName().replace("displayName", "by-gson"))
            .create();
    ObjectMapper jackson =
        new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    Map<String, ModelMapper> mappers =
        Map.of(
            "by-gson",
            ModelMapper.of(gson::toJson, gson::fromJson),
            "by-jackson",
            ModelMapper.of(jackson::writeValueAsString, jackson::readValue));

    mappers.forEach(
        (field, mapper) -> {
          Named named = mapper.toModel(WIDGET.with(field, "x"), Named.class);
          KubeObject secret = KubeObject.of("v1", "Secret", "s").with("data.k", "YQ==");

          assertThat(named.displayName()).isEqualTo("x");
          assertThat(mapper.toObject(named)).isEqualTo(WIDGET.without("metadata").with(field, "x"));
          assertThat(mapper.toObject(mapper.toModel(secret, V1Secret.class))).isEqualTo(secret);
        });
  }

  record Numbers(
      int i, Long l, short s, Byte b, OptionalInt o, List<Integer> list, IntOrString port) {}

  @ParameterizedTest
  @CsvSource({
    "i, 2147483648",
    "i, 1.5",
    "l, 9223372036854775808",
    "l, 0.1",
    "s, 40000",
    "b, 200",
    "o, 1e10",
    "list, [2.5]",
    "port, 4294967376"
  })
  void aNumberIsNeverCutToFit(String field, String number) {
    assertThatThrownBy(() -> WIDGET.with(field, Json.parse(number)).as(Numbers.class))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("the number at $." + field);
  }

  @Test
  void aWholeNumberFitsInAnySpelling() {
    assertThat(
            WIDGET
                .with("i", 2.0)
                .with("l", Long.MAX_VALUE)
                .with("port", Json.parse("8e1"))
                .as(Numbers.class))
        .returns(2, Numbers::i)
        .returns(Long.MAX_VALUE, Numbers::l)
        .returns(new IntOrString(80), Numbers::port);
  }

  record Stock(String apiVersion, String kind, Map<Size, Integer> counts) {}

  @Test
  void anEnumKeyIsWrittenAsAValueIs() {
    KubeObject stock = WIDGET.without("metadata").with("counts", Map.of(Size.SMALL, 1));

    assertThat(stock.integer("counts.Small")).hasValue(1);
    assertThat(ModelMapper.standard().toObject(stock.as(Stock.class))).isEqualTo(stock);
  }

  record Holder(String apiVersion, String kind, Object spec) {}

  static Stream<Object> anonymous() {
    class Local {}
    V1Container container = new V1Container() {};
    return Stream.of(
        container,
        new Local(),
        Optional.of(container),
        Map.of("k", List.of(container)),
        new V1PodSpec().addContainersItem(container),
        new V1Pod().spec(new V1PodSpec() {}));
  }

  @ParameterizedTest
  @MethodSource("anonymous")
  void anAnonymousObjectIsRefusedRatherThanWrittenAsNull(Object part) {
    Gson gson = new Gson();
    for (ModelMapper mapper :
        List.of(ModelMapper.standard(), ModelMapper.of(gson::toJson, gson::fromJson))) {
      assertThatThrownBy(() -> mapper.toObject(new Holder("a.io/v1", "Holder", part)))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("anonymous or local class");
    }
    assertThatThrownBy(() -> WIDGET.with("spec", part))
        .hasMessageContaining("anonymous or local class");
  }

  @Test
  void anAnonymousMapIsWritten() {
    Map<Size, Integer> counts = new HashMap<>(Map.of(Size.SMALL, 1)) {};

    assertThat(
            ModelMapper.standard()
                .toObject(new Stock("a.io/v1", "Stock", counts))
                .integer("counts.Small"))
        .hasValue(1);
  }
}
