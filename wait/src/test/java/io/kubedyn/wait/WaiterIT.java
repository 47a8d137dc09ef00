package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.TestUser;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@ExtendWith(ControlPlaneExtension.class)
@Execution(ExecutionMode.CONCURRENT)
class WaiterIT extends WaitFixture {

  @Test
  void allMustHoldAtTheEnd() {
    KubeObject a = configMap("a");
    KubeObject b = configMap("b");
    finish("a");
    Waiter undoing =
        waiter.onProgress(
            event -> {
              if (event.observation().ref().name().equals("a")
                  && event.observation().verdict().isMet()) {
                client(CONFIG_MAPS).patch("a", Patch.merge("{\"data\":null}"));
              } else if (event.observation().ref().name().equals("a")) {
                finish("b");
              } else if (event.observation().verdict().isMet()) {
                client(CONFIG_MAPS).delete("a");
              }
            });

    assertThatThrownBy(() -> undoing.awaitAll(List.of(a, b), DONE, LONG))
        .isInstanceOf(WaitFailedException.class)
        .hasMessageContaining("/a failed: it was deleted");
  }

  @Test
  void anEmptySelectionIsDeleted() {
    assertThat(
            waiter
                .awaitAll(
                    Selection.of(CONFIG_MAPS.gvk()).selecting(Selector.of("no", "such")),
                    Conditions.deleted(),
                    LONG)
                .observations())
        .isEmpty();
  }

  @Test
  void aVerdictSeenOnlyInTheDeletedEventCounts() {
    KubeObject a = configMap("a");
    String version = a.resourceVersion().orElseThrow();
    Condition lastWord =
        Conditions.matching(
            "has a later version",
            object -> !object.resourceVersion().orElseThrow().equals(version));

    assertThat(meanwhile(waiter, () -> client(CONFIG_MAPS).delete("a")).await(a, lastWord, LONG))
        .isPresent();
  }

  @Test
  void aSameNameReplacementCountsAsDeletedAndDoesNotStandInForTheOriginal() {
    KubeObject original = configMap("a");
    client(CONFIG_MAPS).delete("a");
    finish(configMap("a").name());

    assertThat(waiter.await(original, Conditions.deleted(), LONG)).isEmpty();
    assertThatThrownBy(() -> waiter.await(original, DONE, LONG))
        .isInstanceOf(WaitFailedException.class)
        .hasMessageContaining("deleted before it met");
    assertThatThrownBy(() -> waiter.await(original.without("metadata.resourceVersion"), DONE, LONG))
        .hasMessageContaining("vanished");
  }

  @Test
  void aSelectionNeedsAMemberUnlessToldOtherwiseAndForgetsThoseThatLeave() {
    Selection selection = Selection.of(CONFIG_MAPS.gvk()).selecting(Selector.of("app", "x"));
    assertThatThrownBy(() -> waiter.awaitAll(selection, DONE, Duration.ZERO))
        .hasMessageContaining("found 0, and need at least 1");
    assertThat(waiter.awaitAll(selection.atLeast(0), DONE, LONG).objects()).isEmpty();

    configMap("leaves");
    WaitReport report =
        meanwhile(
                waiter,
                () -> {
                  configMap("joins");
                  client(CONFIG_MAPS).delete("leaves");
                  finish("joins");
                })
            .awaitAll(selection, DONE, LONG);

    assertThat(report.objects()).extracting(KubeObject::name).containsExactly("joins");
  }

  @Test
  void aRelabelledObjectIsNotDeletedAndAReplacementCountsOnce() {
    Selection selection = Selection.of(CONFIG_MAPS.gvk()).selecting(Selector.of("app", "x"));
    configMap("a");
    Waiter replacing =
        meanwhile(
            waiter,
            () -> {
              client(CONFIG_MAPS).delete("a");
              configMap("a");
            });
    Waiter relabelling =
        meanwhile(
            waiter,
            () -> client(CONFIG_MAPS).patch("a", Patch.merge("{\"metadata\":{\"labels\":null}}")));

    assertThatThrownBy(
            () ->
                replacing.awaitAll(
                    selection.atLeast(2), Conditions.exists(), Duration.ofSeconds(3)))
        .hasMessageContaining("found 1");
    assertThatThrownBy(
            () -> relabelling.awaitAll(selection, Conditions.deleted(), Duration.ofSeconds(3)))
        .isInstanceOf(WaitTimeoutException.class);
    configMap("b");
    assertThat(
            meanwhile(waiter, () -> client(CONFIG_MAPS).delete("b"))
                .awaitAll(selection, Conditions.deleted(), LONG)
                .observations())
        .hasSize(1);
  }

  @Test
  void aUserWhoMayOnlyGetIsServedByPollingAndOneWhoMayNotIsRefused() {
    KubeObject a = configMap("a");
    TestUser user = plane.newUser("getter");
    try (Connection limited = connect(user.kubeconfig())) {
      assertThatThrownBy(() -> waiterOn(limited).await(a.ref(), Conditions.deleted(), LONG))
          .isInstanceOf(ForbiddenException.class);

      plane.grant(user.name(), namespace, "get", "configmaps");
      assertThat(meanwhile(waiterOn(limited), () -> finish("a")).await(a, DONE, LONG)).isPresent();
    }
  }

  @Test
  void waitsOutAKindThatIsNotServedYetAndKnowsItsObjectsGoneWithIt() throws Exception {
    ResourceType gadgets =
        ResourceType.namespaced(
            GroupVersionKind.of(namespace + ".example.com/v1", "Gadget"), "gadgets");
    ObjectRef gadget = ObjectRef.of(gadgets.gvk(), "g");
    assertThatThrownBy(
            () -> Waiter.of(connection, gadgets).await(gadget, Conditions.deleted(), Duration.ZERO))
        .hasMessageContaining("does not serve");

    var met =
        CompletableFuture.supplyAsync(
            () -> Waiter.of(connection, gadgets).await(gadget, Conditions.exists(), LONG));
    plane.kubectlWithInput(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: gadgets.%1$s.example.com}
        spec:
          group: %1$s.example.com
          scope: Namespaced
          names: {kind: Gadget, plural: gadgets}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        """
            .formatted(namespace),
        "create",
        "-f",
        "-");
    ResourceType crds =
        ResourceType.clusterScoped(
            GroupVersionKind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
            "customresourcedefinitions");
    Waiter.of(connection, crds)
        .await(
            ObjectRef.of(crds.gvk(), gadgets.groupResource()),
            Conditions.status("Established"),
            LONG);
    KubeObject created =
        client(gadgets).create(KubeObject.of(gadgets.gvk().apiVersion(), "Gadget", "g"));
    assertThat(met.get()).isPresent();

    plane.kubectl("delete", "crd", gadgets.groupResource());
    assertThat(Waiter.of(connection, gadgets).await(created, Conditions.deleted(), LONG)).isEmpty();
  }

  @Test
  void eventsDoNotPutTheDeadlineOff() {
    KubeObject a = configMap("a");
    Waiter stirring =
        waiter.onProgress(
            event ->
                client(CONFIG_MAPS)
                    .patch("a", Patch.merge("{\"data\":{\"n\":\"" + UUID.randomUUID() + "\"}}")));

    assertThatThrownBy(
            () ->
                stirring.await(
                    a,
                    Conditions.onObject(o -> Verdict.pending("at " + o.resourceVersion())),
                    Duration.ofSeconds(1)))
        .isInstanceOf(WaitTimeoutException.class)
        .hasMessageContaining("timed out after 1s");
  }

  @Test
  void aConditionThatLooksAtTheClockIsAskedAgainWithoutAnEvent() {
    AtomicInteger asked = new AtomicInteger();

    assertThat(
            waiter.await(
                configMap("a"),
                Conditions.matching("asked twice", o -> asked.incrementAndGet() > 1),
                LONG))
        .isPresent();
  }
}
