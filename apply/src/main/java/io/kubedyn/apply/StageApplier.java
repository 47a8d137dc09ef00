package io.kubedyn.apply;

import io.kubedyn.apply.internal.applyset.SetChangedException;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.repair.Blockers;
import io.kubedyn.apply.internal.repair.OwnWebhooks;
import io.kubedyn.apply.internal.write.LiveState;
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
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Applies members stage by stage, concurrently within each stage. For one run. */
final class StageApplier {
  private final RunContext run;
  private final ApplySettings settings;
  private final Bundle bundle;
  private final List<KubeObject> all;
  private final DryRunState dryRunState;
  private final LiveState liveState;
  private final ObjectApplier applier;
  private final Blockers blockers;

  /**
   * For each webhook that did not answer, whether applying the input's part of it changed anything.
   */
  private final Map<String, Boolean> revived = new HashMap<>();

  StageApplier(RunContext run, List<KubeObject> all, DryRunState dryRunState) {
    this.run = run;
    this.settings = run.settings;
    this.bundle = run.bundle;
    this.all = all;
    this.dryRunState = dryRunState;
    this.liveState = settings.liveState();
    this.applier = new ObjectApplier(settings, liveState, run);
    this.blockers = new Blockers(settings.cluster, this::willBePruned);
  }

  /** Applies those that have not been yet, and throws the first failure. */
  void apply(List<KubeObject> objects, Deadline deadline) {
    run.within(deadline, () -> bundle.inStages(objects).forEach(this::applyStage));
    run.log.throwFirstFailure();
  }

  private void applyStage(Stage stage, List<KubeObject> members) {
    List<KubeObject> objects = members.stream().filter(this::isOpen).toList();
    if (objects.isEmpty() || hasStopped()) {
      return;
    }
    run.progress.stage(stage.description);
    Map<GroupVersionKind, KubeException> unresolved = resolveKinds(stage, objects);
    liveState.expect(
        objects.stream().filter(object -> !unresolved.containsKey(object.gvk())).toList());
    settings
        .operations()
        .forEach(
            objects,
            object -> {
              if (!hasStopped()) {
                KubeException unknown = unresolved.get(object.gvk());
                record(
                    object,
                    unknown == null
                        ? attemptPastOwnWebhook(object)
                        : failed(
                            object,
                            Failures.reworded(unknown, object + ": " + unknown.getMessage())));
              }
            });
  }

  private boolean isOpen(KubeObject object) {
    return run.log.changeOf(Identity.of(object.ref())).isEmpty();
  }

  private void record(KubeObject object, Change change) {
    if (settings.dryRun) {
      dryRunState.note(object, change);
    } else if (Stage.of(object.gvk()) == Stage.FOUNDATIONS) {
      change.object().ifPresent(settings.cluster.waiter().evidence()::remember);
    }
    run.log.put(object.ref(), change);
    run.progress.done(change);
  }

  /**
   * A release that fixes its own dead webhook would otherwise never reach the fix, which comes in a
   * later stage.
   */
  private Change attemptPastOwnWebhook(KubeObject object) {
    Change change = attempt(object);
    String webhook = change.failure().flatMap(OwnWebhooks::failedIn).orElse(null);
    if (webhook != null && revive(webhook, bundle.stageOf(object.gvk()))) {
      change =
          settings.dryRun
              ? unvalidated(
                  object,
                  "the webhook " + webhook + " does not answer, and the same input changes it")
              : attempt(object);
    }
    KubeException failure = change.failure().orElse(null);
    return failure == null ? change : change.withFailure(blockers.explain(object, failure));
  }

  private boolean revive(String webhook, Stage blocked) {
    synchronized (revived) {
      return revived.computeIfAbsent(
          webhook,
          name -> {
            boolean changed = false;
            for (KubeObject object : OwnWebhooks.behind(name, all)) {
              if (bundle.stageOf(object.gvk()).compareTo(blocked) > 0 && isOpen(object)) {
                Change change = attempt(object);
                if (change.action() == Action.CREATED || change.action() == Action.CONFIGURED) {
                  record(
                      object,
                      change.withRepairs(
                          Settings.plus(
                              change.repairs(),
                              "applied early, as the webhook " + name + " did not answer")));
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
    SetParent parent = run.parent;
    return parent != null
        && parent.set.hasMember(live, parent.inventory().managers())
        && run.members().stream().map(Identity::of).noneMatch(Identity.of(live.ref())::equals);
  }

  /** Once for each kind, because a miss costs requests. Returns the failures. */
  private Map<GroupVersionKind, KubeException> resolveKinds(Stage stage, List<KubeObject> objects) {
    Map<GroupVersionKind, KubeException> failures = new ConcurrentHashMap<>();
    RestMapper mapper = settings.cluster.mapper();
    settings
        .operations()
        .forEach(
            objects.stream().map(KubeObject::gvk).distinct().toList(),
            gvk -> {
              try {
                if (stage == Stage.AGGREGATED && !settings.dryRun) {
                  run.progress.waiting("waiting for " + gvk + " to be served");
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

  private Change attempt(KubeObject object) {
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
        .withMessage(why)
        .withSecretDigest(new SecretDigests(settings.cluster).of(placed, live));
  }

  private boolean hasStopped() {
    if (!run.log.hasFailure()) {
      return false;
    }
    return !settings.continueOnError
        || Thread.currentThread().isInterrupted()
        || settings.operations().isClosed()
        || settings.operations().deadline().hasPassed();
  }
}
