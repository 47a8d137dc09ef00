package io.kubedyn.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.core.rest.Patch;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Classes that were written for Jackson or in Kotlin, and mappers of the user's own. */
class ForeignModelsTest {
  private static final KubeObject SHOP = KubeObject.of("example.com/v1", "Shop", "a");

  record Account(
      @JsonProperty("user-name") String user,
      @JsonIgnore String password,
      Duration every,
      V1ObjectMeta metadata,
      List<String> roles) {}

  record Holder(Account spec) {}

  @tools.jackson.databind.annotation.JsonNaming(
      tools.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy.class)
  @com.fasterxml.jackson.annotation.JsonInclude(
      com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT)
  record Modern(int maxSize, boolean isOn, V1ObjectMeta metadata) {}

  record Plain(int maxSize, List<String> allowed) {}

  static final class Mutable {
    int maxSize;
  }

  @Test
  void jacksonsAnnotationsAreFollowedInsideAnyModel() {
    KubeObject object =
        SHOP.with(
            "spec",
            new Account(
                "ann", "hunter2", Duration.ofMinutes(90), new V1ObjectMeta().name("n"), List.of()));

    assertThat(object.get("spec"))
        .contains(
            Json.parse(
                """
        {"user-name": "ann", "every": "1h30m0s", "metadata": {"name": "n"}, "roles": []}"""));
    assertThat(object.with("spec.unknown", 1).as(Holder.class).spec())
        .isEqualTo(
            new Account(
                "ann", null, Duration.ofMinutes(90), new V1ObjectMeta().name("n"), List.of()));
  }

  @Test
  void aKotlinClassGetsItsDefaultsAndNoNull() throws Exception {
    Class<?> shop = Class.forName("com.example.Shop");
    Object model = SHOP.with("spec.image", "web").as(shop);

    assertThat(model).hasToString("Shop(spec=ShopSpec(image=web, replicas=3, hosts=[www]))");
    assertThat(SHOP.with("copy", model).integer("copy.spec.replicas")).hasValue(3);
    assertThatThrownBy(() -> SHOP.with("spec.replicas", 1).as(shop))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("image");
  }

  @ParameterizedTest
  @CsvSource({
    "jackson-module-kotlin, com.example.Shop, add com.fasterxml.jackson.module:jackson-module-kotlin",
    "jackson-module-kotlin, com.example.Defaulted, replicas=3",
    "jackson-databind, io.kubedyn.core.ForeignModelsTest$Holder, add com.fasterxml.jackson.core:jackson-databind",
    "jackson-, io.kubedyn.core.ForeignModelsTest$Holder, add com.fasterxml.jackson.core:jackson-databind"
  })
  void withoutALibraryAClassIsMappedRightOrRefused(String absent, String model, String expected)
      throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.contains(absent)) {
        path.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Class<?> type = loader.loadClass(KubeObject.class.getName());
      Object object =
          type.getMethod("fromJson", String.class)
              .invoke(null, SHOP.with("spec.image", "web").toJson());
      String result;
      try {
        result =
            type.getMethod("as", Class.class).invoke(object, loader.loadClass(model)).toString();
      } catch (InvocationTargetException e) {
        result = e.getCause().getMessage();
      }
      assertThat(result).contains(expected);
    }
  }

  @Test
  void anObjectTakesTheMapperThatItIsGivenTo() {
    Gson gson =
        new GsonBuilder().setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_DASHES).create();
    ModelMapper dashes = ModelMapper.of(gson::toJson, gson::fromJson);
    KubeObject built =
        SHOP.with("spec", new Plain(1, List.of())).with("spec.extra", 2).without("spec.allowed");

    assertThat(built.mappedBy(dashes).get("spec").orElseThrow())
        .hasToString("{\"max-size\":1,\"extra\":2}");
    assertThat(
            SHOP.mappedBy(dashes).with("spec", new Plain(1, List.of())).get("spec").orElseThrow())
        .hasToString("{\"max-size\":1,\"allowed\":[]}");
    assertThat(
            Patch.merge(Map.of("spec", new Plain(1, List.of())))
                .mappedBy(dashes)
                .content()
                .toString())
        .contains("max-size");

    assertThat(SHOP.with("inner", List.of(built)).mappedBy(dashes).toJson()).contains("max-size");

    Mutable reused = new Mutable();
    KubeObject first = SHOP.with("spec", reused);
    reused.maxSize = 2;
    assertThatThrownBy(() -> first.mappedBy(dashes)).hasMessageContaining("was changed after");
  }

  @Test
  void gsonAndJacksonWriteAnObjectAsItsContent() throws Exception {
    KubeObject object = SHOP.with("spec.big", 9007199254740993L).with("spec.none", null);

    assertThat(new Gson().toJson(object)).isEqualTo(object.toJson());
    assertThat(new ObjectMapper().writeValueAsString(object)).isEqualTo(object.toJson());
    assertThat(new Gson().fromJson(object.toJson(), KubeObject.class)).isEqualTo(object);
    assertThat(new ObjectMapper().readValue(object.toJson(), KubeObject.class)).isEqualTo(object);
  }

  @Test
  void theLibrarysOwnTypesAreWrittenAsTheirJsonOrRefused() {
    KubeObject owner =
        KubeObject.of("v1", "ConfigMap", "owner").withNamespace("shop").with("metadata.uid", "u");
    KubeObject owned = SHOP.withOwner(owner).withOwner(owner);

    assertThat(SHOP.withNamespace("shop").with("metadata.ownerReferences", owned.ownerReferences()))
        .isEqualTo(owned);
    assertThat(owned.ownerReferences()).hasSize(1);
    assertThatThrownBy(() -> SHOP.with("spec.ref", owner.ref()))
        .hasMessageContaining("ObjectRef has no JSON form");
    assertThatThrownBy(() -> SHOP.withNamespace("other").withOwner(owner))
        .hasMessageContaining("another namespace");
  }

  @Test
  void aConditionKeepsItsTimeUntilItsStatusChanges() {
    String time = "status.conditions[0].lastTransitionTime";
    KubeObject old =
        SHOP.withCondition("Ready", "False", "A", "a").with(time, "2020-01-01T00:00:00Z");

    assertThat(old.withCondition("Ready", "False", "B", "b").string(time))
        .isEqualTo(old.string(time));
    assertThat(old.withCondition("Ready", "True", "B", "b").string(time))
        .isNotEqualTo(old.string(time));
    assertThatThrownBy(() -> old.withCondition("Ready", "yes", "", ""))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aCommentBeforeJsonIsNamed() {
    assertThatThrownBy(() -> Manifests.parse("// settings\n" + SHOP.toJson()))
        .hasMessageContaining("JSON has no comments");
  }

  @Test
  void jackson3IsUsedForItsAnnotationsAndAnEditSeesWhatJsonIncludeHides() {
    Modern model = new Modern(1, false, new V1ObjectMeta().name("a"));

    assertThat(SHOP.with("spec", model).get("spec"))
        .contains(Json.parse("{\"max_size\":1,\"metadata\":{\"name\":\"a\"}}"));
    assertThat(SHOP.with("max_size", 1).as(Modern.class)).isEqualTo(model);
    assertThat(ModelMapper.standard().toTree(model, true).toString()).contains("false");
  }
}
