package io.kubedyn.apply;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** One call of {@link Applier#apply}: the check, the stages, and the report. */
final class ApplyRun {
  private final ApplySettings settings;
  private final List<KubeObject> input;
  private final Bundle bundle;
  private final Map<Identity, Change> changes = new ConcurrentHashMap<>();
  private final AtomicReference<KubeException> firstFailure = new AtomicReference<>();

  /** The objects in the order of the report. */
  private List<KubeObject> planned;

  private List<Change> inputFaults = List.of();

  ApplyRun(ApplySettings settings, List<KubeObject> input) {
    this.settings = settings;
    this.input = input;
    this.bundle = new Bundle(input);
    this.planned = input;
  }

  ApplyReport run() {
    try {
      ApplyReport report =
          settings.operations().within(Deadline.after(settings.timeout), this::checkAndApply);
      if (settings.readyTimeout != null && !settings.dryRun) {
        awaitReady(report, settings.readyTimeout);
      }
      return report;
    } catch (KubeException e) {
      throw new ApplyException(report(), e);
    }
  }

  private ApplyReport checkAndApply() {
    Preflight preflight = new Preflight(input, bundle, settings);
    Map<Stage, List<KubeObject>> stages = bundle.inStages(preflight.objects());
    planned = stages.values().stream().flatMap(List::stream).toList();
    inputFaults = preflight.faults();
    if (!inputFaults.isEmpty()) {
      throw inputFaults.get(0).failure().orElseThrow();
    }
    Progress progress = new Progress(settings.listener, planned.size());
    ObjectApplier applier = new ObjectApplier(settings, progress::waiting);
    stages.forEach((stage, objects) -> applyStage(stage, objects, applier, progress));
    KubeException failure = firstFailure.get();
    if (failure != null) {
      throw failure;
    }
    return report();
  }

  private void awaitReady(ApplyReport report, Duration timeout) {
    Condition ready = Conditions.ready(settings.readiness);
    // What was ready as applied needs no stream, nor the right to open one.
    List<KubeObject> unready =
        report.changes().stream()
            .flatMap(change -> change.object().stream())
            .filter(object -> !ready.evaluate(Optional.of(object)).isMet())
            .toList();
    settings
        .waiter()
        .onProgress(new Progress(settings.listener, unready.size())::readiness)
        .awaitAll(unready, ready, timeout);
  }

  private void applyStage(
      Stage stage, List<KubeObject> objects, ObjectApplier applier, Progress progress) {
    if (hasStopped()) {
      return;
    }
    progress.stage(stage.description);
    Map<GroupVersionKind, KubeException> unresolved = resolveKinds(stage, objects, progress);
    settings
        .operations()
        .forEach(
            objects,
            object -> {
              if (!hasStopped()) {
                KubeException unknown = unresolved.get(object.gvk());
                Change change =
                    unknown == null
                        ? attempt(applier, object)
                        : Change.failed(object, about(object, unknown));
                changes.put(Identity.of(object.ref()), change);
                change.failure().ifPresent(failure -> firstFailure.compareAndSet(null, failure));
                progress.done(change);
              }
            });
  }

  /** Once for each kind, because a miss costs requests. Returns the failures. */
  private Map<GroupVersionKind, KubeException> resolveKinds(
      Stage stage, List<KubeObject> objects, Progress progress) {
    Map<GroupVersionKind, KubeException> failures = new ConcurrentHashMap<>();
    RestMapper mapper = settings.cluster.mapper();
    settings
        .operations()
        .forEach(
            objects.stream().map(KubeObject::gvk).distinct().toList(),
            gvk -> {
              try {
                if (stage == Stage.AGGREGATED) {
                  progress.waiting("waiting for " + gvk + " to be served");
                  mapper.awaitServed(List.of(gvk), settings.patience);
                } else {
                  mapper.resolve(gvk);
                }
              } catch (CancelledException e) {
                throw e;
              } catch (KubeException e) {
                failures.put(gvk, e);
              }
            });
    return failures;
  }

  private static Change attempt(ObjectApplier applier, KubeObject object) {
    try {
      return applier.apply(object);
    } catch (KubeException e) {
      return Change.failed(object, e);
    }
  }

  private boolean hasStopped() {
    if (firstFailure.get() == null) {
      return false;
    }
    return !settings.continueOnError
        || Thread.currentThread().isInterrupted()
        || settings.operations().isClosed()
        || settings.operations().deadline().hasPassed();
  }

  private ApplyReport report() {
    List<Change> done = new ArrayList<>(inputFaults);
    List<ObjectRef> notAttempted = new ArrayList<>();
    for (KubeObject object : planned) {
      Change change = changes.get(Identity.of(object.ref()));
      if (change == null) {
        notAttempted.add(object.ref());
      } else {
        done.add(change);
      }
    }
    return new ApplyReport(settings.dryRun, done, notAttempted);
  }

  /** The mapper knows only the kind; the user wants the object and its line. */
  private static KubeException about(KubeObject object, KubeException failure) {
    String message = object + ": " + failure.getMessage();
    if (failure instanceof KindNotServedException) {
      return new KindNotServedException(message, failure);
    } else if (failure instanceof ForbiddenException forbidden) {
      return new ForbiddenException(message, forbidden.status());
    } else if (failure instanceof UnavailableException) {
      return new UnavailableException(message, failure);
    }
    return failure instanceof DeadlineException
        ? new DeadlineException(message, failure)
        : new KubeException(message, failure);
  }
}
