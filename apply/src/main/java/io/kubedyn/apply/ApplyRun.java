package io.kubedyn.apply;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.Inventory;
import io.kubedyn.apply.internal.applyset.SetChangedException;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.live.LiveState;
import io.kubedyn.apply.internal.normalize.Desired;
import io.kubedyn.apply.internal.order.Bundle;
import io.kubedyn.apply.internal.order.Identity;
import io.kubedyn.apply.internal.order.Stage;
import io.kubedyn.apply.internal.repair.Blockers;
import io.kubedyn.apply.internal.repair.OwnWebhooks;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.Waiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** One apply, without its prune: check the input, record it in its set, apply each stage, wait. */
final class ApplyRun {
  private final ApplySettings settings;
  private final List<KubeObject> input;
  @Nullable private final SetParent parent;
  private final List<Change> earlier;
  private final DryRunState dryRunState;
  private final Bundle bundle;
  private final LiveState liveState;
  private final Blockers blockers;

  /**
   * For each webhook that did not answer, whether applying the input's part of it changed anything.
   */
  private final Map<String, Boolean> revived = new HashMap<>();

  private final Map<Identity, Change> changes = new ConcurrentHashMap<>();
  private final Queue<String> warnings = new ConcurrentLinkedQueue<>();
  private final AtomicReference<KubeException> firstFailure = new AtomicReference<>();

  /** The objects in the order of the report. */
  private List<KubeObject> planned;

  private List<Change> inputFaults = List.of();

  /** Where this run's objects and the earlier ones go. */
  private List<ObjectRef> members = List.of();

  /** {@code earlier} is what a plan's earlier phases did in the same target. */
  ApplyRun(
      ApplySettings settings,
      List<KubeObject> input,
      @Nullable SetParent parent,
      List<Change> earlier,
      DryRunState dryRunState) {
    this.settings = settings;
    this.input = input;
    this.parent = parent;
    this.earlier = earlier;
    this.dryRunState = dryRunState;
    this.bundle = new Bundle(input);
    this.liveState = settings.liveState();
    this.planned = input;
    this.blockers = new Blockers(settings.cluster, this::willBePruned);
  }

  /** Returns only if every object of the input was applied. */
  ApplyReport run(Deadline deadline) {
    try {
      ApplyReport report = settings.operations().within(deadline, this::checkAndApply);
      if (settings.readyTimeout != null && !settings.dryRun) {
        Duration timeout = settings.readyTimeout;
        // The wait has a deadline of its own. This one holds for the listener before it.
        Duration limit =
            timeout.isZero() ? settings.cluster.connection().transport().timeout() : timeout;
        return settings
            .operations()
            .within(Deadline.after(limit), () -> awaitReady(report, timeout));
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

    Progress progress = settings.progress(planned.size());
    members = Stream.concat(earlier.stream().map(Change::ref), preflight.refs().stream()).toList();

    ObjectApplier applier = new ObjectApplier(settings, liveState, new Context(progress));
    if (parent != null) {
      recordInSet(parent, preflight.refs(), applier, progress);
    }
    stages.forEach((stage, objects) -> applyStage(stage, objects, applier, progress));

    throwFirstFailure();
    ApplyReport report = report();
    if (!report.notAttempted().isEmpty()) {
      throw new KubeException(
          "the apply ended with no outcome for " + report.notAttempted().get(0));
    }
    return report;
  }

  /** Has the set's parent cover the input, before any member is written. */
  private void recordInSet(
      SetParent parent, List<ObjectRef> refs, ObjectApplier applier, Progress progress) {
    ApplySet set = parent.set;
    List<KubeObject> home = planned.stream().filter(object -> set.isHome(object.ref())).toList();
    List<KubeObject> itself =
        planned.stream().filter(object -> set.isParent(object.ref())).toList();
    if (!itself.isEmpty()) {
      parent.allowUnmarked();
    }
    Inventory coming =
        Inventory.of(
            set,
            refs.stream().filter(ref -> !set.isParent(ref)).toList(),
            Set.of(settings.fieldManager));
    if (!earlier.isEmpty()) {
      parent.cover(coming);
      return;
    }
    if (!parent.awaitTurn(progress::waiting) && !(home.isEmpty() && itself.isEmpty())) {
      // A new set has no lock yet: its parent comes first, and the parent's namespace before that.
      applyStage(Stage.FOUNDATIONS, home, applier, progress);
      applyStage(Stage.CONFIGURATION, itself, applier, progress);
      throwFirstFailure();
      parent.awaitTurn(progress::waiting);
    }
    while (true) {
      try {
        parent.cover(coming);
        return;
      } catch (SetChangedException e) {
        parent.awaitTurn(progress::waiting); // No member has been read, so nothing is out of date.
      }
    }
  }

  private void throwFirstFailure() {
    KubeException failure = firstFailure.get();
    if (failure != null) {
      throw failure;
    }
  }

  private ApplyReport awaitReady(ApplyReport report, Duration timeout) {
    Waiter waiter = settings.waiter();
    Condition ready = waiter.supplied(Conditions.ready(settings.readiness));
    // What was ready as applied needs no stream, nor the right to open one.
    List<KubeObject> unready = new ArrayList<>();
    for (KubeObject object :
        report.changes().stream().flatMap(change -> change.object().stream()).toList()) {
      Verdict verdict = ready.evaluate(Optional.of(object));
      if (!verdict.isMet()) {
        unready.add(object);
      } else if (verdict.isUnverified()) {
        markUnverified(object.ref());
      }
    }
    Progress progress = settings.progress(unready.size());
    if (!unready.isEmpty()) {
      progress.stage("waiting for the objects that are not ready yet");
    }
    (settings.listener == null ? waiter : waiter.onProgress(progress::readiness))
        .awaitAll(unready, ready, timeout)
        .unverified()
        .forEach(this::markUnverified);
    return report();
  }

  private void markUnverified(ObjectRef ref) {
    changes.computeIfPresent(Identity.of(ref), (identity, change) -> change.unverified());
  }

  private void applyStage(
      Stage stage, List<KubeObject> members, ObjectApplier applier, Progress progress) {
    List<KubeObject> objects =
        members.stream().filter(object -> !changes.containsKey(Identity.of(object.ref()))).toList();
    if (objects.isEmpty() || hasStopped()) {
      return;
    }
    progress.stage(stage.description);
    Map<GroupVersionKind, KubeException> unresolved = resolveKinds(stage, objects, progress);
    liveState.expect(
        objects.stream().filter(object -> !unresolved.containsKey(object.gvk())).toList());
    settings
        .operations()
        .forEach(
            objects,
            object -> {
              if (!hasStopped()) {
                KubeException unknown = unresolved.get(object.gvk());
                Change change =
                    unknown == null
                        ? attemptPastOwnWebhook(applier, object, progress)
                        : failed(
                            object,
                            Failures.reworded(unknown, object + ": " + unknown.getMessage()));
                record(object, change, progress);
              }
            });
  }

  private void record(KubeObject object, Change change, Progress progress) {
    if (settings.dryRun) {
      dryRunState.note(object, change);
    } else if (Stage.of(object.gvk()) == Stage.FOUNDATIONS) {
      change.object().ifPresent(settings.cluster.waiter().evidence()::remember);
    }
    changes.put(Identity.of(object.ref()), change);
    change.failure().ifPresent(failure -> firstFailure.compareAndSet(null, failure));
    progress.done(change);
  }

  /**
   * A release that fixes its own dead webhook would otherwise never reach the fix, which comes in a
   * later stage.
   */
  private Change attemptPastOwnWebhook(
      ObjectApplier applier, KubeObject object, Progress progress) {
    Change change = attempt(applier, object);
    String webhook = change.failure().flatMap(OwnWebhooks::failedIn).orElse(null);
    if (webhook != null && revive(webhook, bundle.stageOf(object.gvk()), applier, progress)) {
      change =
          settings.dryRun
              ? unvalidated(
                  object,
                  "the webhook " + webhook + " does not answer, and the same input changes it")
              : attempt(applier, object);
    }
    KubeException failure = change.failure().orElse(null);
    return failure == null ? change : change.withFailure(blockers.explain(object, failure));
  }

  private boolean revive(String webhook, Stage blocked, ObjectApplier applier, Progress progress) {
    synchronized (revived) {
      return revived.computeIfAbsent(
          webhook,
          name -> {
            boolean changed = false;
            for (KubeObject object : OwnWebhooks.behind(name, planned)) {
              if (bundle.stageOf(object.gvk()).compareTo(blocked) > 0
                  && !changes.containsKey(Identity.of(object.ref()))) {
                Change change = attempt(applier, object);
                if (change.action() == Action.CREATED || change.action() == Action.CONFIGURED) {
                  record(
                      object,
                      change.withRepairs(
                          Settings.plus(
                              change.repairs(),
                              "applied early, as the webhook " + name + " did not answer")),
                      progress);
                  changed = true;
                }
              }
            }
            if (changed) {
              applier.renewPatience();
            }
            return changed;
          });
    }
  }

  private boolean willBePruned(KubeObject live) {
    return parent != null
        && parent.set.hasMember(live, parent.inventory().managers())
        && members.stream().map(Identity::of).noneMatch(Identity.of(live.ref())::equals);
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
                if (stage == Stage.AGGREGATED && !settings.dryRun) {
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

  private Change attempt(ObjectApplier applier, KubeObject object) {
    try {
      return applier.apply(object);
    } catch (KubeException e) {
      return failed(object, e);
    } catch (SetChangedException e) {
      throw e;
    } catch (Exception fromAHook) {
      // Kotlin, Scala and Groovy throw checked exceptions through any lambda.
      if (fromAHook instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return Change.failed(object, new KubeException(object + ": " + fromAHook, fromAHook));
    }
  }

  /** In a dry run, a failure for lack of what the set itself would have created is none. */
  private Change failed(KubeObject object, KubeException failure) {
    ObjectRef lacking = dryRunState.excuse(object, failure).orElse(null);
    return lacking == null
        ? Change.failed(object, failure)
        : unvalidated(object, "it needs " + lacking + " from the same input");
  }

  private Change unvalidated(KubeObject object, String why) {
    boolean clusterScoped =
        bundle
            .crdOf(object.gvk())
            .flatMap(crd -> crd.string("spec.scope"))
            .equals(Optional.of("Cluster"));
    KubeObject placed = clusterScoped ? Desired.placed(object, false, "") : object;
    KubeObject live =
        settings
            .cluster
            .typeInAnyVersion(placed.gvk())
            .flatMap(
                type ->
                    ResourceClient.of(settings.cluster.connection(), type)
                        .beside(placed.ref())
                        .get(placed.name()))
            .orElse(null);
    return new ChangeFactory(settings)
        .foreseen(placed, live == null ? Action.CREATED : Action.CONFIGURED, live)
        .unvalidated()
        .withMessage(why);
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
    return new ApplyReport(settings.dryRun, done, notAttempted, warnings);
  }

  private final class Context implements ObjectApplier.Run {
    private final Progress progress;

    Context(Progress progress) {
      this.progress = progress;
    }

    @Override
    public List<ObjectRef> members() {
      return members;
    }

    @Override
    public Set<String> kindsOfTheSet() {
      return parent == null ? Set.of() : parent.inventory().groupKinds();
    }

    @Override
    public Optional<KubeObject> crdOf(GroupVersionKind gvk) {
      return bundle.crdOf(gvk);
    }

    @Override
    public void beforeWrite() {
      if (parent != null) {
        parent.beforeWrite();
      }
    }

    @Override
    public void waiting(String why) {
      progress.waiting(why);
    }

    @Override
    public void warn(String warning) {
      warnings.add(warning);
    }
  }
}
