package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.testkit.ControlPlaneExtension;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Waits on what the real Deployment, Job and quota controllers do, and what failures then say. */
@ExtendWith(ControlPlaneExtension.class)
@Execution(ExecutionMode.CONCURRENT)
class WorkloadsIT extends WaitFixture {
  @Test
  void mixedKindsBecomeReadyUnderOneDeadline() {
    List<KubeObject> objects =
        List.of(
            client(DEPLOYMENTS).create(deployment("web")),
            client(JOBS).create(job("once")),
            configMap("a"));

    WaitReport report =
        meanwhile(
                waiter,
                () -> {
                  plane.markPodRunning(namespace, podOf("web"));
                  plane.markPodSucceeded(namespace, podOf("once"));
                })
            .awaitAll(objects, Conditions.ready(), LONG);

    assertThat(report.objects().get(0).integer("status.availableReplicas")).hasValue(1);
    assertThat(report.objects().get(1).integer("status.succeeded")).hasValue(1);
  }

  @Test
  void aFailedRolloutEndsTheWaitAndNamesTheImage() {
    KubeObject web = client(DEPLOYMENTS).create(deployment("web"));
    plane.markPodWaiting(namespace, podOf("web"), "ImagePullBackOff", "Back-off pulling image");
    client(DEPLOYMENTS).patch("web", Patch.merge("{\"spec\":{\"progressDeadlineSeconds\":1}}"));

    assertThatThrownBy(() -> waiter.await(web, Conditions.ready(), LONG))
        .isInstanceOf(WaitFailedException.class)
        .hasMessageContainingAll(
            "Deployment " + namespace + "/web", "cannot pull its image web:1", "ImagePullBackOff");
  }

  @Test
  void aTimeoutNamesTheQuotaThatRefusesThePods() {
    ResourceType quotas =
        ResourceType.namespaced(GroupVersionKind.of("v1", "ResourceQuota"), "resourcequotas");
    KubeObject quota =
        client(quotas)
            .create(KubeObject.of("v1", "ResourceQuota", "none").with("spec.hard.pods", "0"));
    Waiter.of(connection, quotas).await(quota, Conditions.jsonPath("{.status.used.pods}=0"), LONG);
    KubeObject web = client(DEPLOYMENTS).create(deployment("web"));
    waiter.await(web, Conditions.status("ReplicaFailure"), LONG);

    WaitTimeoutException timeout =
        catchThrowableOfType(
            WaitTimeoutException.class, () -> waiter.await(web, Conditions.ready(), Duration.ZERO));

    assertThat(timeout.report().observations().get(0).explanations())
        .anyMatch(line -> line.contains("exceeded quota: none"));
  }

  @Test
  void aFailedJobEndsTheWaitThoughAnotherObjectIsPending() {
    List<KubeObject> objects =
        List.of(client(DEPLOYMENTS).create(deployment("web")), client(JOBS).create(job("once")));
    plane.markPodFailed(namespace, podOf("once"));

    assertThatThrownBy(() -> waiter.awaitAll(objects, Conditions.ready(), LONG))
        .isInstanceOf(WaitFailedException.class)
        .hasMessageContainingAll("once failed", "BackoffLimitExceeded", "web pending");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aJobThatCleanedItselfUpBeforeTheWaitStillTellsHowItEnded(boolean succeeded) {
    KubeObject once = client(JOBS).create(job("once").with("spec.ttlSecondsAfterFinished", 0));
    if (succeeded) {
      plane.markPodSucceeded(namespace, podOf("once"));
    } else {
      plane.markPodFailed(namespace, podOf("once"));
    }
    waiter.await(once, Conditions.deleted(), LONG);

    Throwable failure = catchThrowable(() -> waiter.await(once, Conditions.ready(), LONG));

    assertThat(String.valueOf(failure)).contains(succeeded ? "null" : "BackoffLimitExceeded");
  }

  @Test
  void aDeletionNamesItsFinalizersWhateverTheExplainersDo() {
    KubeObject held =
        client(CONFIG_MAPS)
            .create(
                KubeObject.of("v1", "ConfigMap", "held")
                    .with("metadata.finalizers", List.of("example.com/hold")));
    client(CONFIG_MAPS).delete("held");
    Semaphore never = new Semaphore(0);
    Waiter curious =
        waiter
            .explaining("ConfigMap", (object, connection) -> List.of("my own cause"))
            .explaining(
                "ConfigMap",
                (object, connection) -> {
                  throw new IllegalStateException("a faulty explainer");
                })
            .explaining(
                "ConfigMap",
                (object, connection) -> {
                  never.acquireUninterruptibly();
                  return List.of();
                });

    assertThatThrownBy(() -> curious.await(held, Conditions.deleted(), Duration.ZERO))
        .isInstanceOf(WaitTimeoutException.class)
        .hasMessageContainingAll(
            "finalizers example.com/hold", "my own cause", "a faulty explainer", "no time");
    never.release();
  }
}
