package io.kubedyn.apply;

import io.kubedyn.apply.internal.repair.ImmutableFields;
import io.kubedyn.apply.internal.repair.Replacement;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.Deletion;
import io.kubedyn.delete.internal.guard.CallerAccess;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.delete.internal.guard.Removal;
import io.kubedyn.delete.internal.guard.RemovalSettings;
import io.kubedyn.delete.internal.run.DeleteLog;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.sweep.Gap;
import io.kubedyn.wait.Conditions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** Deletes objects whose immutable fields are to change, so that one apply can create them anew. */
final class Recreation {
  private final ApplySettings settings;
  private final ObjectApplier.Run run;

  /** Two owners of one protected object must not each be deleted because the other stays. */
  private final Lock oneAtATime = new ReentrantLock();

  Recreation(ApplySettings settings, ObjectApplier.Run run) {
    this.settings = settings;
    this.run = run;
  }

  /** A refusal with the option that would help, if it is for an immutable field. */
  static StatusException withRemedy(StatusException refusal) {
    return ImmutableFields.isRefusal(refusal.status())
        ? (StatusException)
            Failures.reworded(
                refusal,
                refusal.getMessage()
                    + "; to delete the object and create it anew, name it in recreateIfImmutable")
        : refusal;
  }

  /** Whether the user asked for this object to be recreated after this refusal. */
  boolean isCalledFor(StatusException refusal, KubeObject desired) {
    return ImmutableFields.isRefusal(refusal.status())
        && (holdsData(desired)
            ? isNamed(desired)
            : settings.recreated.stream().anyMatch(matcher -> matcher.matches(desired)));
  }

  /**
   * Deletes the live object, once the replacement is known to be valid.
   *
   * @throws StatusException the refusal with a reason added, if the object must not be deleted
   */
  void clearTheWay(
      ResourceClient client, KubeObject replacement, KubeObject live, StatusException refusal) {
    objection(client, replacement, live)
        .ifPresent(
            reason -> {
              throw notRecreated(refusal, reason);
            });
    Replacement.validate(client, settings.cluster.connection(), replacement, live);

    AtomicReference<String> skipped = new AtomicReference<>();
    DeleteLog log =
        new DeleteLog(
            false,
            entry ->
                skipped.set(entry.outcome() == Deletion.Outcome.SKIPPED ? entry.reason() : null));
    // To name a claim or a CRD is to ask for its data to go.
    RemovalSettings rules =
        new RemovalSettings(
            new Protection(
                KeepMarks.Purpose.RECREATION,
                settings.allowDataLoss || holdsData(live),
                settings.protectedKinds),
            RemovalSettings.Await.NOTHING);
    rules.beforeWrite = run::beforeWrite;
    rules.furtherKinds = run.kindsOfTheSet();
    oneAtATime.lock();
    try {
      Removal removal =
          new Removal(
              new DeleteRun(settings.cluster, DeleteOptions.defaults(), log),
              rules,
              List.of(live),
              Stream.concat(
                      Bystanders.of(List.of(live), run.members(), settings.cluster, log).stream(),
                      runningJobs(live, log))
                  .toList());
      if (!settings.dryRun) {
        removal.removeAll();
      }
    } finally {
      oneAtATime.unlock();
      Gap.describe(log.gaps()).forEach(run::warn);
    }
    if (skipped.get() != null) {
      throw notRecreated(refusal, skipped.get());
    }
  }

  private Optional<String> objection(
      ResourceClient client, KubeObject replacement, KubeObject live) {
    if (isRunningJob(live) && !isNamed(replacement)) {
      return Optional.of(
          "it is still running; to stop it, match it by ObjectMatcher.kind or object");
    }
    if (live.labels().containsKey(SetMarks.ID)) {
      return Optional.of("it is the parent of a prune set");
    }
    if (CallerAccess.restsOn(settings.cluster, live.ref())) {
      return Optional.of(
          "the caller's permission to create it again depends on it; give it a new name");
    }
    return KeepMarks.find(replacement, KeepMarks.Purpose.RECREATION)
        .map(mark -> "it has " + mark)
        .or(
            () ->
                Replacement.objectionToAddress(
                    client, settings.cluster.connection(), replacement, live));
  }

  /** The running Jobs that this object could own, and that the user has not named. */
  private Stream<KubeObject> runningJobs(KubeObject live, DeleteLog log) {
    ResourceType jobs =
        settings.cluster.mapper().find(GroupVersionKind.of("batch/v1", "Job")).orElse(null);
    if (jobs == null) {
      return Stream.empty();
    }
    try {
      return ResourceClient.of(settings.cluster.connection(), jobs)
          .beside(live.ref())
          .list()
          .items()
          .stream()
          .filter(job -> isRunningJob(job) && !isNamed(job) && !job.uid().equals(live.uid()));
    } catch (ForbiddenException e) {
      log.addGaps(List.of(Gap.of(jobs.groupResource(), live.namespace().orElse(""), e)));
      return Stream.empty();
    }
  }

  /** Without a condition that says it has finished, a Job may be at work. */
  static boolean isRunningJob(KubeObject live) {
    boolean idle =
        live.string("spec.suspend").equals(Optional.of("true"))
            && live.integer("status.active").orElse(0) == 0;
    return live.gvk().groupKind().equals("Job.batch")
        && !idle
        && Stream.of("Complete", "Failed")
            .noneMatch(type -> Conditions.status(type).evaluate(Optional.of(live)).isMet());
  }

  private boolean holdsData(KubeObject object) {
    return settings.protection(KeepMarks.Purpose.RECREATION).holdsData(object.gvk());
  }

  private boolean isNamed(KubeObject object) {
    return settings.recreated.stream().anyMatch(matcher -> matcher.names(object));
  }

  private static StatusException notRecreated(StatusException refusal, String reason) {
    return new StatusException(
        refusal.getMessage() + "; it is not recreated, because " + reason, refusal.status());
  }
}
