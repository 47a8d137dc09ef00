package io.kubedyn;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.apply.ApplyException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.RequestEvent;
import io.kubedyn.core.micrometer.ObservationListener;
import io.kubedyn.wait.Verdict;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class ObservabilityIT extends OnCluster {
  private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

  @Test
  void spansNestAcrossThreadsAndTagsHoldNoNames() {
    InMemorySpanExporter spans = InMemorySpanExporter.create();
    Tracer tracer =
        SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(spans))
            .build()
            .get("test");
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    ObservationRegistry registry = ObservationRegistry.create();
    registry
        .observationConfig()
        .observationHandler(
            new DefaultTracingObservationHandler(
                new OtelTracer(tracer, new OtelCurrentTraceContext(), event -> {})))
        .observationHandler(new DefaultMeterObservationHandler(meters));

    try (Kube observed =
        connect(
            c ->
                c.listener(new ObservationListener(registry))
                    .propagating(task -> Context.current().wrap(task)))) {
      Observation.createNotStarted("deploy", registry)
          .observe(
              () -> {
                observed
                    .applier()
                    .amending(
                        (desired, live) -> {
                          tracer.spanBuilder("hook").startSpan().end();
                          return desired;
                        })
                    .apply(configMap("alpha"), configMap("beta"));
                assertThat(observed.resources("cm").named("gamma").get()).isEmpty();
                assertThatThrownBy(
                        () -> observed.applier().apply(configMap("delta").with("bogus", 1)))
                    .isInstanceOf(ApplyException.class);
              });
    }

    Map<String, String> names =
        spans.getFinishedSpanItems().stream()
            .collect(toMap(SpanData::getSpanId, SpanData::getName));
    assertThat(spans.getFinishedSpanItems())
        .filteredOn(span -> !span.getName().equals("deploy"))
        .allMatch(span -> names.containsKey(span.getParentSpanId()))
        .map(span -> names.get(span.getParentSpanId()) + " > " + span.getName())
        .contains(
            "deploy > kubedyn apply",
            "kubedyn apply > patch configmaps",
            "kubedyn apply > hook",
            "deploy > get configmaps")
        .doesNotContain("deploy > patch configmaps", "deploy > hook");
    assertThat(
            meters
                .get("kubedyn.request")
                .tags("verb", "patch", "resource", "configmaps", "status", "201")
                .timer()
                .count())
        .isEqualTo(2);
    assertThat(
            meters
                .get("kubedyn.operation")
                .tags("operation", "apply", "error", "ApplyException")
                .timer()
                .count())
        .isEqualTo(1);
    assertThat(meters.getMetersAsString()).doesNotContain(namespace, "alpha", "gamma");
    assertThat(registry.getCurrentObservation()).isNull();
  }

  @Test
  void hooksConditionsAndListenersSeeTheCallersContext() {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    ConnectionListener listener =
        new ConnectionListener() {
          @Override
          public void requestEnded(RequestEvent request) {
            seen.add("connection " + TENANT.get());
          }
        };
    TENANT.set("shop");
    try (Kube carrying = connect(c -> c.listener(listener).propagating(ObservabilityIT::carry))) {
      carrying
          .applier()
          .amending(
              (desired, live) ->
                  desired.withLabel("new", String.valueOf(seen.add("hook " + TENANT.get()))))
          .onProgress(event -> seen.add("progress " + TENANT.get()))
          .apply(configMap("a"), configMap("b"));
      carrying
          .waiter()
          .onProgress(event -> seen.add("wait " + TENANT.get()))
          .await(
              configMap("a"),
              object -> Verdict.met("" + seen.add("condition " + TENANT.get())),
              Duration.ofMinutes(1));
    } finally {
      TENANT.remove();
    }

    assertThat(seen)
        .containsOnly(
            "connection shop", "hook shop", "progress shop", "wait shop", "condition shop");
  }

  private static Runnable carry(Runnable task) {
    String tenant = TENANT.get();
    return () -> {
      TENANT.set(tenant);
      try {
        task.run();
      } finally {
        TENANT.remove();
      }
    };
  }

  private Kube connect(UnaryOperator<Connection.Builder> settings) {
    return Kube.builder()
        .kubeconfig(plane.kubeconfig())
        .namespace(namespace)
        .connection(settings)
        .connect();
  }
}
