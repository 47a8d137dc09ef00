package io.kubedyn.core.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.MockCluster;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.http.ApiResponse;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretRefusalsTest {
  private static final String STORED = "{\"data\":{\"a\":\"aHVudGVyMg==\",\"pin\":\"NDI=\"}}";
  private static final String QUOTE = "weak: aHVudGVyMg== is hunter2, pin 42";
  private static final String MASKED = "weak: [redacted] is [redacted], pin [redacted]";
  private static final String POLICY =
      "ValidatingAdmissionPolicy 'p' with binding 'b' denied request: ";
  private static final String WEBHOOK = "admission webhook \"w\" denied the request: ";
  private static final String LABELS = "{\"metadata\":{\"labels\":{\"a\":\"b\"}}}";

  @RegisterExtension final MockCluster cluster = new MockCluster();

  @ParameterizedTest
  @ValueSource(strings = {POLICY, WEBHOOK})
  void aRefusalIsMaskedWithTheStoredValues(String who) {
    cluster.refuse(400, who + QUOTE);
    cluster.answer(200, STORED);

    assertThatThrownBy(() -> send("PATCH", LABELS))
        .isInstanceOfSatisfying(
            StatusException.class, e -> assertThat(e.status().message()).isEqualTo(who + MASKED));
  }

  @Test
  void aRefusalIsWithheldIfTheyCannotBeRead() {
    cluster.refuse(400, WEBHOOK + QUOTE);
    cluster.refuse(403, "may not get");

    assertThatThrownBy(() -> send("DELETE", "{}"))
        .hasMessageContaining(WEBHOOK + "[withheld")
        .hasMessageNotContaining("weak");
  }

  @Test
  void theServersOwnRefusalCostsNoRead() {
    cluster.refuse(409, "modified");

    assertThatThrownBy(() -> send("PATCH", LABELS)).hasMessageContaining("modified");
    assertThat(cluster.server.getRequestCount()).isOne();
  }

  @Test
  void aWarningIsMaskedUnlessTheWriteHasReplacedTheValues() {
    cluster.answer(200, "{}", "Warning", "299 - \"" + QUOTE + "\"");
    cluster.answer(200, STORED);
    assertThat(send("PATCH", LABELS).warnings()).containsExactly(MASKED);

    cluster.answer(200, "{}", "Warning", "299 - \"" + QUOTE + "\"");
    assertThat(send("PATCH", "{\"data\":null}").warnings())
        .singleElement()
        .asString()
        .startsWith("[withheld");
    assertThat(cluster.server.getRequestCount()).isEqualTo(3);
  }

  private ApiResponse send(String method, String body) {
    Connection connection = cluster.connect(UnaryOperator.identity());
    return connection
        .transport()
        .send(
            new ApiRequest(method, "write", List.of("api", "v1", "namespaces", "n", "secrets", "s"))
                .about(ResourceType.namespaced(GroupVersionKind.of("v1", "Secret"), "secrets"))
                .body("application/merge-patch+json", body));
  }
}
