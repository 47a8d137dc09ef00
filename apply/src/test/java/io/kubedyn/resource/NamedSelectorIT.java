package io.kubedyn.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.OnCluster;
import io.kubedyn.core.InvalidInputException;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.util.List;
import org.junit.jupiter.api.Test;

class NamedSelectorIT extends OnCluster {
  @Test
  void aNameAfterASelectorIsRefusedAndTheRemedyKeepsTheSelector() {
    kube.resource(configMap("theirs").withLabel("tenant", "b")).create();
    Resources all = kube.resources("cm");

    for (Resources some :
        List.of(all.selecting("tenant=a"), all.selectingFields("metadata.name=x"))) {
      assertThatThrownBy(() -> some.named("theirs"))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("selectingFields(\"metadata.name=theirs\")");
      assertThatThrownBy(() -> some.as(V1ConfigMap.class).named("theirs"))
          .isInstanceOf(InvalidInputException.class);
      assertThat(some.selectingFields("metadata.name=theirs").list()).isEmpty();
    }
    assertThat(all.named("theirs").get()).isPresent();
  }
}
