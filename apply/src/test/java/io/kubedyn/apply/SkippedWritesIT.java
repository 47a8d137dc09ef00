package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the shortcut that skips a write to the server's own answer, over random histories. */
class SkippedWritesIT extends OnCluster {
  private static final String CONTAINER = "spec.template.spec.containers[0]";

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void skippingNeverLeavesWhatSendingWouldChange(long seed) {
    Random random = new Random(seed);
    Applier applier = kube.applier().force();
    ResourceClient deployments =
        ResourceClient.of(kube.connection(), kube.mapper().resolve("deploy"));
    KubeObject desired = deployment("web").with("spec.paused", true);
    List<KubeObject> company =
        IntStream.range(0, 9)
            .mapToObj(i -> deployment("idle-" + i).with("spec.paused", true))
            .toList();
    applier.apply(desired);
    for (int step = 0; step < 25; step++) {
      switch (random.nextInt(4)) {
        case 0 -> desired = mutated(desired, random);
        case 1 ->
            deployments.update(
                mutated(deployments.get("web").orElseThrow(), random)
                    .without("metadata.resourceVersion"));
        case 2 -> kube.applier().fieldManager("rival").force().apply(mutated(desired, random));
        default -> {}
      }
      KubeObject before = deployments.get("web").orElseThrow();
      // With company, the live state comes from a list; alone, from a get.
      List<KubeObject> set = new ArrayList<>(List.of(desired));
      set.addAll(random.nextBoolean() ? company : List.of());
      assertThat(conflicts(kube.applier().dryRun(), set))
          .as("step %d", step)
          .isEqualTo(conflicts(kube.applier().dryRun().alwaysSend(), List.of(desired)));
      Change change = applier.apply(set).changes().get(0);
      KubeObject after = change.object().orElseThrow();
      KubeObject sent = applier.alwaysSend().apply(desired).changes().get(0).object().orElseThrow();

      assertThat(content(after)).as("step %d", step).isEqualTo(content(sent));
      assertThat(ours(after)).as("step %d", step).isEqualTo(ours(sent));
      assertThat(change.action() == Action.UNCHANGED)
          .as("step %d", step)
          .isEqualTo(content(before).equals(content(after)) && change.moves().isEmpty());
    }
  }

  @Test
  void withoutForceDriftIsAConflictAndNeverUnchanged() {
    List<KubeObject> set =
        IntStream.range(0, 12).mapToObj(i -> configMap("c" + i).with("data.extra", "x")).toList();
    kube.applier().apply(set);
    kubectl("patch", "cm", "c3", "-p", "{\"data\":{\"k\":\"drift\"}}");

    assertThatThrownBy(() -> kube.applier().apply(set)).hasCauseInstanceOf(ConflictException.class);
    assertThat(kube.applier().force().apply(set).summary()).isEqualTo("1 configured, 11 unchanged");
    assertThat(
            kube.applier()
                .apply(set.stream().map(object -> object.without("data.extra")).toList())
                .summary())
        .isEqualTo("12 configured");
  }

  @Test
  void whatIsAsAskedIsNotWritten() {
    List<KubeObject> set =
        List.of(
            configMap("a"),
            deployment("web")
                .with(CONTAINER + ".ports", List.of(Map.of("containerPort", 80)))
                .with(CONTAINER + ".resources.limits", Map.of("cpu", "1000m", "memory", 1024))
                .with("spec.template.metadata.creationTimestamp", null)
                .with("status", Map.of()));
    kube.applier().apply(set);
    RequestLog log = plane.requests();

    kube.applier().apply(set);

    assertThat(log.entries()).extracting(LoggedRequest::verb).containsOnly("get");
  }

  @Test
  void defaultsThatAreSpeltOutLaterBecomeOurs() {
    KubeObject stored =
        kube.resource(deployment("web").with("spec.strategy", Map.of()))
            .apply()
            .object()
            .orElseThrow();

    Change change =
        kube.resource(
                deployment("web").with("spec.strategy", stored.get("spec.strategy").orElseThrow()))
            .apply();

    assertThat(ours(change.object().orElseThrow()).toString()).contains("f:maxSurge");
  }

  @Test
  void aListThatHasGrownOldIsNotTrusted() {
    List<KubeObject> set = IntStream.range(0, 12).mapToObj(i -> configMap("c" + i)).toList();
    kube.applier().apply(set);
    try (Kube inTurn =
        Kube.builder()
            .kubeconfig(plane.kubeconfig())
            .namespace(namespace)
            .connection(c -> c.maxInFlight(1))
            .connect()) {
      Options options =
          inTurn
              .applier()
              .amending(
                  (desired, live) -> {
                    if (desired.name().equals("c0")) {
                      kubectl("delete", "cm", "c1", "c11");
                    }
                    return desired;
                  })
              .options
              .with(s -> s.listLife = Duration.ZERO);

      assertThat(new Applier(options).apply(set).summary()).isEqualTo("2 created, 10 unchanged");
    }
  }

  private static boolean conflicts(Applier applier, List<KubeObject> set) {
    try {
      applier.apply(set);
      return false;
    } catch (ApplyException e) {
      assertThat(e).hasCauseInstanceOf(ConflictException.class);
      return true;
    }
  }

  private static KubeObject mutated(KubeObject object, Random random) {
    String value = "v" + random.nextInt(2);
    List<Map<String, String>> env =
        new ArrayList<>(
            List.of(Map.of("name", "A", "value", value), Map.of("name", "B", "value", "b")));
    Collections.shuffle(env, random);
    List<Map.Entry<String, Object>> edits =
        List.of(
            Map.entry("metadata.labels.tier", value),
            Map.entry("metadata.finalizers", List.of("example.com/" + value)),
            Map.entry("spec.replicas", random.nextInt(3)),
            Map.entry("spec.template.spec.nodeSelector", Map.of(value, "x")),
            Map.entry(CONTAINER + ".env", env.subList(0, 1 + random.nextInt(2))),
            Map.entry(CONTAINER + ".args", List.of(value)),
            Map.entry(
                CONTAINER + ".resources",
                random.nextBoolean() ? Map.of() : Map.of("limits", Map.of("cpu", "1000m"))),
            Map.entry(
                CONTAINER + ".ports", List.of(Map.of("containerPort", 80 + random.nextInt(2)))));
    Map.Entry<String, Object> edit = edits.get(random.nextInt(edits.size()));
    return random.nextInt(3) == 0
        ? object.without(edit.getKey())
        : object.with(edit.getKey(), edit.getValue());
  }

  private static List<Object> content(KubeObject object) {
    return List.of(object.labels(), object.finalizers(), object.get("spec").orElseThrow());
  }

  private static JsonObject ours(KubeObject object) {
    return ManagedFields.fields(ManagedFields.appliedBy("kubedyn"), object).toFieldsV1();
  }
}
