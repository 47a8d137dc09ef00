package io.kubedyn.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.sweep.WatchEvent;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TypedHandlesIT extends OnCluster {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  record Spec(int size, Optional<Duration> every) {}

  record Gadget(Spec spec) {}

  record Renamed(Map<String, String> entries) {}

  @Test
  void aRecordIsReadWatchedAwaitedAndEditedWithoutLosingWhatItLacks() {
    kube.applier()
        .apply(
            crd("Gadget"),
            custom("Gadget", "g").with("spec", Map.of("size", 1, "every", "90s", "other", true)));
    TypedResources<Gadget> gadgets = kube.resources("gadgets." + group()).as(Gadget.class);
    Gadget first = new Gadget(new Spec(1, Optional.of(Duration.ofSeconds(90))));
    Gadget second = new Gadget(new Spec(2, first.spec().every()));

    try (TypedWatch<Gadget> watch = gadgets.watch()) {
      assertThat(watch.next(MINUTE).orElseThrow().object()).contains(first);
      assertThat(gadgets.named("g").edit(gadget -> second)).isEqualTo(second);
      assertThat(watch.iterator().next())
          .returns(WatchEvent.Type.MODIFIED, TypedWatch.Event::type)
          .returns(Optional.of(second), TypedWatch.Event::object);
    }

    assertThat(gadgets.list()).containsExactly(second);
    assertThat(gadgets.named("g").awaitMatching(gadget -> gadget.spec().size() == 2, MINUTE))
        .isEqualTo(second);
    assertThat(gadgets.awaitAllMatching(second::equals, MINUTE)).containsExactly(second);
    assertThatThrownBy(() -> gadgets.named("g").awaitMatching(first::equals, Duration.ZERO))
        .isInstanceOf(WaitTimeoutException.class);
    assertThat(gadgets.named("absent").get()).isEmpty();
    assertThat(stored("gadgets." + group(), "g").orElseThrow().get("spec").orElseThrow())
        .hasToString("{\"every\":\"90s\",\"other\":true,\"size\":2}");

    gadgets.named("g").edit(gadget -> new Gadget(new Spec(2, Optional.empty())));
    assertThat(stored("gadgets." + group(), "g").orElseThrow().get("spec.every")).isEmpty();
  }

  @Test
  void handlesUseTheMappingOfTheirKube() {
    Gson gson = new GsonBuilder().setFieldNamingStrategy(field -> "data").create();
    try (Kube own =
        Kube.builder()
            .kubeconfig(plane.kubeconfig())
            .namespace(namespace)
            .models(ModelMapper.of(gson::toJson, gson::fromJson))
            .connect()) {
      Resource map = own.resource(own.resource(configMap("a")).create());

      map.as(Renamed.class)
          .edit(renamed -> new Renamed(Map.of("k", renamed.entries().get("k") + "2")));
      map.edit(Renamed.class, renamed -> renamed.entries().put("more", "3"));

      assertThat(
              own.resources(V1ConfigMap.class)
                  .as(V1ConfigMap.class)
                  .named("a")
                  .get()
                  .orElseThrow()
                  .getData())
          .isEqualTo(Map.of("k", "12", "more", "3"));
    }
  }
}
