package io.kubedyn.wait.readiness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class OddStatusTest {
  private static final List<String> KINDS =
      List.of(
          """
          Deployment.apps StatefulSet.apps DaemonSet.apps ReplicaSet.apps Pod Job.batch Service
          PersistentVolumeClaim HorizontalPodAutoscaler.autoscaling APIService.apiregistration.k8s.io
          CustomResourceDefinition.apiextensions.k8s.io Widget.example.com Gadget.example.com"""
              .split("\\s+"));
  private static final List<String> KEYS =
      List.of(
          """
          conditions type status reason message phase state ready error replicas readyReplicas
          observedGeneration generation containerStatuses waiting loadBalancer ingress annotations
          creationTimestamp managedFields updateStrategy desiredNumberScheduled"""
              .split("\\s+"));
  private static final JsonArray LEAVES =
      Json.parse(
              """
              [null, true, false, 0, 1, -1, 1.5, 1e400, 9223372036854775807, -9223372036854775808,
               "", "True", "False", "Ready", "Failed", "Running", "Pending", "LoadBalancer",
               "99999999999999999999", "1/99999999999", "+999999999-12-31T23:59:59Z"]""")
          .getAsJsonArray();

  @Property(seed = "1", tries = 3000)
  void everyObjectGetsAStateAndAReason(@ForAll Random random) {
    KubeObject object =
        Samples.object(KINDS.get(random.nextInt(KINDS.size())), "spec: {}")
            .with("metadata", map(random, 1))
            .with("spec", value(random, 2))
            .with("status", random.nextInt(9) == 0 ? value(random, 3) : map(random, 3));

    assertThat(Readiness.kstatus().assess(object).reason()).isNotBlank();
    assertThat(Readiness.standard().awaitingLoadBalancers().assess(object).reason()).isNotBlank();
  }

  private static JsonElement value(Random random, int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 2 -> map(random, depth - 1);
      case 3 -> {
        JsonArray list = new JsonArray();
        list.add(value(random, depth - 1));
        list.add(map(random, depth - 1));
        yield list;
      }
      default -> LEAVES.get(random.nextInt(LEAVES.size()));
    };
  }

  private static JsonObject map(Random random, int depth) {
    JsonObject map = new JsonObject();
    for (int left = random.nextInt(12); left > 0; left--) {
      map.add(KEYS.get(random.nextInt(KEYS.size())), value(random, depth));
    }
    return map;
  }
}
