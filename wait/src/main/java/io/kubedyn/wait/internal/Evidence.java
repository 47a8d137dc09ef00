package io.kubedyn.wait.internal;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.TypeResolver;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import io.kubedyn.wait.readiness.State;
import io.kubedyn.wait.readiness.StatusContract;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * Assesses objects with what only the cluster can add: their CRDs, storage classes and autoscalers.
 * Thread-safe.
 */
public final class Evidence {
  private static final ResourceType CRDS =
      ResourceType.clusterScoped(
          GroupVersionKind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
          "customresourcedefinitions");
  private static final ResourceType STORAGE_CLASSES =
      ResourceType.clusterScoped(
          GroupVersionKind.of("storage.k8s.io/v1", "StorageClass"), "storageclasses");
  private static final ResourceType AUTOSCALERS =
      ResourceType.namespaced(
          GroupVersionKind.of("autoscaling/v1", "HorizontalPodAutoscaler"),
          "horizontalpodautoscalers");
  private static final String FIRST_CONSUMER = "WaitForFirstConsumer";

  /** As long as the mapper believes discovery, since others may upgrade a CRD. */
  private static final Duration CRD_LIFE = Duration.ofMinutes(10);

  /** For what may yet be created or published. */
  private static final Duration SHORT_LIFE = Duration.ofSeconds(2);

  /** One read, shared by all who ask while it is fresh. A failed read is not kept. */
  private final class Cached<T> {
    private final Lock reading = new ReentrantLock();
    private Deadline expiry = Deadline.after(Duration.ZERO);
    @Nullable private T value;

    T get(Duration life, Supplier<T> read) {
      return get(found -> life, read);
    }

    T get(Function<T, Duration> life, Supplier<T> read) {
      lock();
      try {
        if (value == null || expiry.hasPassed()) {
          value = read.get();
          expiry = Deadline.after(life.apply(value));
        }
        return value;
      } finally {
        reading.unlock();
      }
    }

    /** The read under way may be that of a caller with more time. */
    private void lock() {
      Deadline deadline = connection.operations().deadline();
      try {
        if (!reading.tryLock(deadline.remainingNanos(), TimeUnit.NANOSECONDS)) {
          throw new DeadlineException("no answer within " + deadline);
        }
      } catch (InterruptedException e) {
        throw Interrupts.cancelled("assess readiness", e);
      }
    }
  }

  private final Connection connection;
  private final TypeResolver resolver;
  private final Map<GroupVersionKind, Cached<Optional<StatusContract>>> contracts =
      new ConcurrentHashMap<>();
  private final Map<String, Cached<Optional<String>>> bindingModes = new ConcurrentHashMap<>();

  private final Map<String, Cached<List<KubeObject>>> autoscalers = new ConcurrentHashMap<>();

  public Evidence(Connection connection, TypeResolver resolver) {
    this.connection = connection.withMaxRetries(1);
    this.resolver = resolver;
  }

  /** Takes note of an object that was just written. For a CRD, that saves reading it. */
  public void remember(KubeObject object) {
    if (object.gvk().groupKind().equals(AUTOSCALERS.gvk().groupKind())) {
      autoscalers.remove(object.namespace().orElse(""));
    }
    StatusContract.of(object)
        .forEach(
            (gvk, contract) -> {
              Cached<Optional<StatusContract>> entry = new Cached<>();
              var unused = entry.get(CRD_LIFE, () -> Optional.of(contract));
              contracts.put(gvk, entry);
            });
  }

  /** Costs one read for each custom kind and storage class. */
  public Assessment assess(Readiness readiness, KubeObject object) {
    GroupVersionKind gvk = object.gvk();
    try {
      Assessment assessment =
          readiness.assess(object, readiness.needsCrd(gvk) ? contract(object).orElse(null) : null);
      return assessment.state() == State.IN_PROGRESS
              && readiness.isStandardFor(gvk)
              && awaitsFirstConsumer(object)
          ? Assessment.current("it will be bound when a pod first uses it")
          : assessment;
    } catch (UnavailableException
        | StatusException
        | DeadlineException
        | KindNotServedException e) {
      // What could not be read might have said no.
      Assessment alone = readiness.assess(object);
      return alone.state() == State.CURRENT
          ? Assessment.inProgress("its CRD cannot be read for now: " + e.getMessage())
          : alone;
    }
  }

  /**
   * Says so if a workload has fewer ready replicas than an autoscaler will give it. Costs a list
   * for each namespace.
   */
  public Optional<String> belowAutoscalersMinimum(KubeObject workload) {
    long ready = workload.integer("status.readyReplicas").orElse(0);
    // At zero replicas, autoscaling is off.
    if (ready == 0 || workload.namespace().isEmpty()) {
      return Optional.empty();
    }
    String namespace = workload.namespace().get();
    try {
      return autoscalers
          .computeIfAbsent(namespace, key -> new Cached<>())
          .get(SHORT_LIFE, () -> autoscalersIn(namespace))
          .stream()
          .filter(
              autoscaler ->
                  autoscaler.string("spec.scaleTargetRef.kind").equals(Optional.of(workload.kind()))
                      && autoscaler
                          .string("spec.scaleTargetRef.name")
                          .equals(Optional.of(workload.name())))
          .map(autoscaler -> autoscaler.integer("spec.minReplicas").orElse(1))
          .filter(minimum -> ready < minimum)
          .findFirst()
          .map(
              minimum -> ready + " replicas are ready, and its autoscaler's minimum is " + minimum);
    } catch (UnavailableException | StatusException | DeadlineException e) {
      return Optional.of("its autoscalers cannot be read for now: " + e.getMessage());
    }
  }

  private List<KubeObject> autoscalersIn(String namespace) {
    try {
      return ResourceClient.of(connection, AUTOSCALERS)
          .inNamespace(namespace)
          .withoutWarnings()
          .list()
          .items();
    } catch (ForbiddenException | KindNotServedException e) {
      return List.of();
    }
  }

  /** Empty if another server than this one defines the kind, or if nothing about it may be read. */
  private Optional<StatusContract> contract(KubeObject object) {
    return contracts
        .computeIfAbsent(object.gvk(), key -> new Cached<>())
        .get(
            found -> found.isPresent() ? CRD_LIFE : SHORT_LIFE,
            () -> {
              ResourceType type = resolver.resolve(object.gvk());
              Optional<KubeObject> crd;
              try {
                crd = ResourceClient.of(connection, CRDS).get(type.groupResource());
              } catch (ForbiddenException e) {
                crd = PublishedCrd.read(connection, type, object);
              } catch (KindNotServedException e) {
                crd = Optional.empty();
              }
              return crd.map(found -> StatusContract.of(found).get(object.gvk()));
            });
  }

  private boolean awaitsFirstConsumer(KubeObject claim) {
    if (!claim.gvk().groupKind().equals("PersistentVolumeClaim")) {
      return false;
    }
    String className = claim.string("spec.storageClassName").orElse("");
    // The scheduler selects a node once there is a consumer.
    if (className.isEmpty()
        || !claim.string("spec.volumeName").orElse("").isEmpty()
        || claim.annotations().containsKey("volume.kubernetes.io/selected-node")) {
      return false;
    }
    return bindingModes
        .computeIfAbsent(className, key -> new Cached<>())
        .get(
            SHORT_LIFE,
            () ->
                ifAllowed(STORAGE_CLASSES, className)
                    .flatMap(found -> found.string("volumeBindingMode")))
        .map(FIRST_CONSUMER::equals)
        .orElseGet(() -> Causes.hasEvent(claim, FIRST_CONSUMER, connection));
  }

  private Optional<KubeObject> ifAllowed(ResourceType type, String name) {
    try {
      return ResourceClient.of(connection, type).get(name);
    } catch (ForbiddenException | KindNotServedException e) {
      return Optional.empty();
    }
  }
}
