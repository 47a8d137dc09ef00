package io.kubedyn.core;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ControlPlaneExtension.class)
class SelectorIT {
  private static final List<String> KEYS = List.of("a", "n", "x.io/b");
  private static final List<String> VALUES = List.of("", "1", "02", "10", "v", "in");
  private static final List<String> FORMS =
      List.of(
          "%s",
          "!%s",
          "%s=%s",
          " %s == %s ",
          "%s!=%s",
          "%s in (%s,%s)",
          "%s notin(%s, %s)",
          "%s>1",
          "%s<10");

  @Test
  void randomSelectorsMatchWhatTheServerMatches(ControlPlane plane) {
    Random random = new Random(1);
    try (Connection connection =
        Connection.builder()
            .kubeconfig(plane.kubeconfig())
            .namespace(plane.newNamespace())
            .build()) {
      ResourceClient secrets =
          ResourceClient.of(
              connection, ResourceType.namespaced(GroupVersionKind.of("v1", "Secret"), "secrets"));
      List<KubeObject> all =
          IntStream.range(10, 40)
              .mapToObj(
                  i ->
                      secrets.create(
                          KubeObject.of("v1", "Secret", "s" + i)
                              .withLabel(any(KEYS, random), any(VALUES, random))
                              .withLabel(any(KEYS, random), any(VALUES, random))))
              .toList();

      for (int i = 0; i < 200; i++) {
        String text =
            Stream.generate(
                    () ->
                        any(FORMS, random)
                            .formatted(any(KEYS, random), any(VALUES, random), any(VALUES, random)))
                .limit(1 + random.nextInt(2))
                .collect(joining(","));
        Selector selector = Selector.parse(text);
        ApiRequest asTyped =
            new ApiRequest(
                    "GET",
                    text,
                    List.of("api", "v1", "namespaces", connection.defaultNamespace(), "secrets"))
                .query("labelSelector", text);
        List<String> servers =
            Json.objects(connection.transport().send(asTyped).json(), "items").stream()
                .map(item -> Json.text(item, "metadata", "name"))
                .toList();

        assertThat(
                all.stream()
                    .filter(object -> selector.matches(object.labels()))
                    .map(KubeObject::name))
            .as(text)
            .isEqualTo(servers);
        assertThat(secrets.selecting(selector).stream().map(KubeObject::name))
            .as("%s, sent as %s", text, selector)
            .isEqualTo(servers);
      }
    }
  }

  private static String any(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
