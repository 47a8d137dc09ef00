package io.kubedyn.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Kube;
import io.kubedyn.PlanePool;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.Operation;
import io.kubedyn.core.listener.RequestEvent;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.plan.Phase;
import io.kubedyn.plan.Plan;
import io.kubedyn.plan.PlanException;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.ComponentResult;
import io.kubedyn.sweep.Watch;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.Waiter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Users' code that throws what its signature does not declare, or that never returns. */
@ExtendWith(PlanePool.class)
@Timeout(value = 25, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UserCodeIT {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final Duration SHORT = Duration.ofMillis(500);
  private static final KubeObject A = KubeObject.of("v1", "ConfigMap", "a");
  private static final KubeObject B = KubeObject.of("v1", "ConfigMap", "b");

  /** Joining it ignores interrupts. */
  private final CompletableFuture<Boolean> testOver = new CompletableFuture<>();

  private Connection.Builder settings;
  private Connection connection;
  private Kube kube;
  private String namespace;

  static Stream<Throwable> throwables() {
    return Stream.of(new IOException("checked"), new Throwable("bare"), new LinkageError("error"));
  }

  @BeforeEach
  void connect(ControlPlane plane) {
    namespace = plane.newNamespace();
    settings = Connection.builder().kubeconfig(plane.kubeconfig()).namespace(namespace);
    connection = settings.build();
    kube = Kube.using(connection);
  }

  @AfterEach
  void release() {
    testOver.complete(true);
    connection.close();
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void anyThrowableFailsItsCall(Throwable thrown) {
    Map<String, ThrowingCallable> calls =
        Map.of(
            "concurrent work",
            () -> connection.operations().forEach(List.of(A, B), object -> raise(thrown)),
            "an apply's listener",
            () -> kube.applier().onProgress(event -> raise(thrown)).apply(List.of(A, B)),
            "a wait's listener",
            () -> kube.waiter().onProgress(e -> raise(thrown)).await(A, Conditions.exists(), LONG),
            "a condition",
            () -> kube.waiter().await(A, object -> raise(thrown), LONG),
            "a resolver",
            () -> Waiter.of(connection, gvk -> raise(thrown)).await(A, Conditions.exists(), LONG),
            "a poller's listener",
            () ->
                Poller.of("x").onProgress(v -> raise(thrown)).await(() -> Verdict.met("up"), LONG),
            "a plan's function",
            () -> Plan.of(Phase.named("one").apply(values -> raise(thrown))).run(kube.cluster()));

    calls.forEach((name, call) -> assertArrives(name, thrown, catchThrowable(call)));
  }

  @Test
  void aPlanStillReportsWhenItsFunctionThrowsACheckedException() {
    Plan plan = Plan.of(Phase.named("one").apply(values -> raise(new IOException("no file"))));

    assertThatThrownBy(() -> plan.run(kube.cluster()))
        .isInstanceOf(PlanException.class)
        .hasMessageContaining("no file");
  }

  @Test
  void aComponentsCheckedExceptionIsItsFailure() {
    IOException thrown = new IOException("no file");
    KubeObject owner = ResourceClient.of(connection, kube.mapper().resolve(A.gvk())).create(A);
    Component faulty = Component.updating(B, (KubeObject live) -> raise(thrown));

    ComponentResult result =
        kube.reconciler().reconcile(owner, List.of(faulty)).components().get(0);

    assertThat(result.outcome()).isEqualTo(ComponentResult.Outcome.FAILED);
    assertArrives("the component", thrown, result.failure().orElseThrow());
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void anyThrowableOnAWatchsThreadReachesItsReader(Throwable thrown) {
    ConnectionListener faulty =
        new ConnectionListener() {
          @Override
          public void requestEnded(RequestEvent request) {
            if (request.url().matches(".*/configmaps.*watch=true.*")) {
              raise(thrown);
            }
          }
        };
    try (Connection observed = settings.listener(faulty).build();
        Watch one = Kube.using(observed).resources("configmaps").watch();
        Watch all = Kube.using(observed).allKinds().inNamespace(namespace).watch()) {
      for (Watch watch : List.of(one, all)) {
        assertArrives("reading", thrown, catchThrowable(() -> watch.forEach(event -> {})));
        assertArrives("reading again", thrown, catchThrowable(() -> watch.next(LONG)));
      }
    }
  }

  @Test
  void aBlockedProgressListenerDoesNotHoldItsCall() {
    assertThatThrownBy(
            () ->
                kube.applier().timeout(SHORT).onProgress(e -> testOver.join()).apply(List.of(A, B)))
        .isInstanceOf(KubeException.class);
    assertThatThrownBy(
            () ->
                kube.waiter().onProgress(e -> testOver.join()).await(A, Conditions.exists(), SHORT))
        .isInstanceOf(WaitTimeoutException.class);
    assertThatThrownBy(
            () ->
                Poller.of("x")
                    .onProgress(verdict -> testOver.join())
                    .await(() -> Verdict.pending("down"), SHORT))
        .isInstanceOf(WaitTimeoutException.class);
  }

  @Test
  void aListenerThatBlocksAsTheWaitForReadinessBeginsDoesNotHoldTheApply() {
    KubeObject claim =
        KubeObject.of("v1", "PersistentVolumeClaim", "never-bound")
            .with("spec.accessModes", List.of("ReadWriteOnce"))
            .with("spec.resources.requests.storage", "1Gi");

    assertThatThrownBy(
            () ->
                kube.applier()
                    .awaitReady(SHORT)
                    .onProgress(
                        event -> {
                          if (event.message().contains("not ready yet")) {
                            testOver.join();
                          }
                        })
                    .apply(List.of(claim)))
        .isInstanceOf(KubeException.class)
        .hasMessageContaining("progress listener");
  }

  @Test
  void aBlockedConnectionListenerDoesNotHoldACall() {
    ConnectionListener blocked =
        new ConnectionListener() {
          @Override
          public void operationStarted(Operation operation) {
            testOver.join();
          }

          @Override
          public void requestEnded(RequestEvent request) {
            testOver.join();
          }
        };
    try (Connection observed = settings.listener(blocked).build()) {
      assertThatThrownBy(() -> Kube.using(observed).waiter().await(A, Conditions.exists(), SHORT))
          .isInstanceOf(WaitTimeoutException.class);
      assertThatThrownBy(() -> Kube.using(observed).applier().timeout(SHORT).apply(List.of(A, B)))
          .isInstanceOf(KubeException.class);
    }
  }

  @Test
  void anOperationIsHeardOnOneThreadWhichIsTheCallersByChoice() {
    ThreadRecorder usual = new ThreadRecorder(false, new CopyOnWriteArrayList<>());
    ThreadRecorder direct = new ThreadRecorder(true, new CopyOnWriteArrayList<>());
    try (Connection observed = settings.listener(usual).listener(direct).build()) {
      ResourceClient.of(observed, kube.cluster().mapper().resolve(A.gvk())).list();
    }

    assertThat(usual.threads()).hasSize(3).containsOnly(usual.threads().get(0));
    assertThat(direct.threads()).hasSize(3).containsOnly(Thread.currentThread());
  }

  private static void assertArrives(String name, Throwable thrown, Throwable caught) {
    if (thrown instanceof Error) {
      assertThat(caught).as(name).isSameAs(thrown);
    } else {
      assertThat(caught).as(name).isInstanceOf(KubeException.class).rootCause().isSameAs(thrown);
    }
  }

  /** Throws as Kotlin or Lombok would. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T, E extends Throwable> T raise(Throwable thrown) throws E {
    throw (E) thrown;
  }

  private record ThreadRecorder(boolean needsWorkingThread, List<Thread> threads)
      implements ConnectionListener {
    @Override
    public void operationStarted(Operation operation) {
      threads.add(Thread.currentThread());
    }

    @Override
    public void requestEnded(RequestEvent request) {
      threads.add(Thread.currentThread());
    }

    @Override
    public void operationEnded(
        Operation operation, Duration duration, @Nullable Throwable failure) {
      threads.add(Thread.currentThread());
    }
  }
}
