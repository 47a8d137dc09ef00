package io.kubedyn.core.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.MockCluster;
import io.kubedyn.core.ResourceType;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A log that ends, and that the kubelet refuses when it is opened again. */
class LogFollowerTest {
  private static final KubeObject POD =
      KubeObject.of("v1", "Pod", "web")
          .with("metadata.uid", "1")
          .with("spec.containers", List.of(Map.of("name", "main")))
          .with(
              "status.containerStatuses",
              List.of(Map.of("name", "main", "state", Map.of("running", Map.of()))));

  @RegisterExtension final MockCluster cluster = new MockCluster();

  @BeforeEach
  void answerOnceAndThenRefuse() {
    cluster.answer(200, POD.toJson());
    cluster.answer(200, "2030-01-01T00:00:00Z up\n");
    cluster.answer(200, POD.toJson());
    cluster.refuse(400, "container is waiting to start");
  }

  @Test
  void isOverIfThePodIsBeingDeleted() {
    cluster.answer(200, POD.with("metadata.deletionTimestamp", "2030-01-01T00:00:01Z").toJson());

    assertThat(follow()).containsExactly("up");
  }

  @Test
  void isOverIfThePodIsGone() {
    cluster.answer(
        404,
        "{\"kind\": \"Status\", \"code\": 404, \"reason\": \"NotFound\", \"details\": {\"name\": \"web\"}}");

    assertThat(follow()).containsExactly("up");
  }

  @Test
  void isAnErrorIfThePodStays() {
    cluster.answer(200, POD.toJson());

    assertThatThrownBy(this::follow).hasMessageContaining("waiting to start");
  }

  private List<String> follow() {
    try (Stream<String> lines =
        ResourceClient.of(
                cluster.connect(UnaryOperator.identity()),
                ResourceType.namespaced(GroupVersionKind.of("v1", "Pod"), "pods"))
            .logLines("web", LogOptions.defaults().follow())) {
      return lines.toList();
    }
  }
}
