package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Fixtures;
import io.kubedyn.Kube;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.FieldValidation;
import io.kubedyn.reconcile.Component;
import io.kubedyn.wait.readiness.Readiness;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every option with every call. The server refuses everything, so a call that accepts an option is
 * one that sends a request.
 */
class OptionsTest {
  private static final ObjectMatcher ANY = ObjectMatcher.any();
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final ApplyReport REVIEW =
      ApplyReport.fromJson("{\"formatVersion\": 1, \"dryRun\": true, \"changes\": []}");
  private static final KubeObject OBJECT = Fixtures.stored("v1", "ConfigMap", "a");

  private record Row(String option, UnaryOperator<Applier> set, String acceptedBy) {}

  private static final List<Row> TABLE =
      List.of(
          new Row(
              "fieldManager",
              a -> a.fieldManager("m"),
              "apply delete hooks deleteSet drift component"),
          new Row("force", a -> a.force(), "apply hooks drift component"),
          new Row(
              "defaultNamespace",
              a -> a.defaultNamespace("n"),
              "apply delete hooks deleteSet drift"),
          new Row(
              "commonLabels", a -> a.commonLabels(Map.of("a", "b")), "apply hooks drift component"),
          new Row("dryRun", a -> a.dryRun(), "apply delete hooks deleteSet drift"),
          new Row("prune", a -> a.prune("shop", "set"), "apply delete hooks deleteSet drift"),
          new Row(
              "ownership",
              a -> a.ownership(OwnershipPolicy.adopt()),
              "apply hooks drift component"),
          new Row(
              "leaveToOthers", a -> a.leaveToOthers(ANY, "data.k"), "apply hooks drift component"),
          new Row("createOnly", a -> a.createOnly(ANY), "apply hooks drift component"),
          new Row("createIfAbsent", a -> a.createIfAbsent(ANY), "apply hooks drift component"),
          new Row(
              "recreateIfImmutable",
              a -> a.recreateIfImmutable(ANY),
              "apply hooks drift component"),
          new Row(
              "amending",
              a -> a.amending((desired, live) -> desired),
              "apply hooks drift component"),
          new Row(
              "protect", a -> a.protect("Secret"), "apply delete hooks deleteSet drift component"),
          new Row("pruneAtMost", a -> a.prune("shop", "set").pruneAtMost(0.5), "apply"),
          new Row(
              "refuseMembersOfOtherSets",
              a -> a.refuseMembersOfOtherSets(),
              "apply drift component"),
          new Row(
              "allowDataLoss",
              a -> a.allowDataLoss(),
              "apply delete hooks deleteSet drift component"),
          new Row(
              "followAnnotations",
              a -> a.followAnnotations(),
              "apply delete hooks deleteSet drift component"),
          new Row("withoutHooks", a -> a.withoutHooks(), "apply delete hooks deleteSet drift"),
          new Row("followHookLogs", a -> a.followHookLogs(), "apply hooks"),
          new Row("rollbackOnInterrupt", a -> a.rollbackOnInterrupt(), "apply"),
          new Row("rollbackOnFailure", a -> a.rollbackOnFailure(), "apply"),
          new Row("asReviewed", a -> a.asReviewed(REVIEW), "apply"),
          new Row("reviewKey", a -> a.reviewKey("0123456789abcdef"), "apply"),
          new Row("continueOnError", a -> a.continueOnError(), "apply drift"),
          new Row("alwaysSend", a -> a.alwaysSend(), "apply hooks drift component"),
          new Row(
              "fieldValidation",
              a -> a.fieldValidation(FieldValidation.WARN),
              "apply hooks drift component"),
          new Row("timeout", a -> a.timeout(MINUTE), "apply delete hooks deleteSet drift"),
          new Row("patience", a -> a.patience(MINUTE), "apply delete hooks deleteSet drift"),
          new Row("awaitReady", a -> a.awaitReady(MINUTE), "apply hooks"),
          new Row("readiness", a -> a.readiness(Readiness.strict()), "apply hooks"),
          new Row(
              "explaining",
              a -> a.explaining("Pod", (pod, connection) -> List.of()),
              "apply hooks"),
          new Row("waiting", a -> a.waiting(waiter -> waiter), "apply hooks"),
          new Row(
              "onProgress", a -> a.onProgress(event -> {}), "apply delete hooks deleteSet drift"),
          new Row(
              "preset",
              a -> a.preset(b -> b.createOnly(ANY).readiness(Readiness.strict())),
              "apply delete hooks deleteSet drift component"));

  @Test
  void everyOptionIsListed() {
    assertThat(
            Stream.of(Applier.class.getMethods())
                .filter(
                    method ->
                        method.getReturnType() == Applier.class
                            && !Modifier.isStatic(method.getModifiers())
                            && !Set.of("ignoringAnnotations", "filteringProgress")
                                .contains(method.getName()))
                .map(Method::getName)
                .distinct())
        .containsExactlyInAnyOrderElementsOf(TABLE.stream().map(Row::option).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"apply", "delete", "hooks", "deleteSet", "drift", "component"})
  void anOptionIsUsedOrRefusedBeforeTheFirstRequest(String call, @TempDir Path folder)
      throws IOException {
    try (MockWebServer server = new MockWebServer()) {
      server.setDispatcher(
          new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
              return new MockResponse.Builder().code(403).build();
            }
          });
      server.start(InetAddress.getLoopbackAddress(), 0);
      Path kubeconfig =
          Files.writeString(
              folder.resolve("kubeconfig"),
              "{current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: 'http://127.0.0.1:%d'}}]}"
                  .formatted(server.getPort()));
      for (Row row : TABLE) {
        int before = server.getRequestCount();
        Throwable thrown;
        try (Kube kube = Kube.builder().kubeconfig(kubeconfig).connect()) {
          thrown = catchThrowable(() -> make(call, kube, row.set()));
        }
        if (List.of(row.acceptedBy().split(" ", -1)).contains(call)) {
          assertThat(server.getRequestCount())
              .as("%s with %s: %s", call, row.option(), thrown)
              .isGreaterThan(before);
        } else {
          assertThat(thrown)
              .as("%s with %s", call, row.option())
              .isInstanceOf(InvalidInputException.class)
              .hasMessageContaining(row.option());
          assertThat(server.getRequestCount()).isEqualTo(before);
        }
      }
    }
  }

  @Test
  void aPresetCannotHideALimit() {
    assertThat(
            Stream.of(
                Option.PRUNE_AT_MOST,
                Option.AS_REVIEWED,
                Option.DRY_RUN,
                Option.ROLLBACK_ON_FAILURE))
        .noneMatch(Option::isForKinds);
  }

  private static Object make(String call, Kube kube, UnaryOperator<Applier> option) {
    Applier applier = option.apply(kube.applier());
    return switch (call) {
      case "apply" -> applier.apply(OBJECT);
      case "delete" -> applier.withoutHooks().delete(List.of(OBJECT));
      case "hooks" -> applier.delete(List.of(OBJECT));
      case "deleteSet" -> applier.prune("shop", "set").deleteSet();
      case "drift" -> applier.drift(List.of(OBJECT));
      default ->
          kube.reconciler()
              .reconcile(
                  Fixtures.stored("v1", "ConfigMap", "owner"),
                  List.of(Component.of(OBJECT).applier(option)));
    };
  }
}
