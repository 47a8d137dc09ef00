package io.kubedyn.apply.internal.write;

import io.kubedyn.apply.internal.repair.Replacement;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.Bystanders;
import io.kubedyn.delete.internal.guard.CallerAccess;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.internal.fields.IgnoredFields;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.store.StateSecrets;
import io.kubedyn.sweep.Gap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** Deletes objects whose immutable fields are to change, so that one apply can create them anew. */
final class Recreation {
  private final WriteContext context;
  private final Cluster cluster;
  private final WriteRules rules;

  /** The deleted objects, for as long as only they hold the values that are left to others. */
  private final StateSecrets leftValues;

  /** Two owners of one protected object must not each be deleted because the other stays. */
  private final Lock oneAtATime = new ReentrantLock();

  Recreation(WriteContext context, WriteRules rules) {
    this.context = context;
    this.cluster = context.cluster();
    this.rules = rules;
    this.leftValues =
        new StateSecrets(
            cluster.connection(),
            "recreation",
            rules.namespace(),
            context.inventory()::beforeWrite);
  }

  /** A refusal with the option that would help, if it is for an immutable field. */
  static StatusException withRemedy(StatusException refusal) {
    return Replacement.isNeeded(refusal)
        ? (StatusException)
            Failures.reworded(
                refusal,
                refusal.getMessage()
                    + "; to delete the object and create it anew, name it in recreateIfImmutable")
        : refusal;
  }

  /** Whether the user asked for this object to be recreated after this refusal. */
  boolean isCalledFor(StatusException refusal, KubeObject desired) {
    return Replacement.isNeeded(refusal)
        && (holdsData(desired) ? isNamed(desired) : rules.objects().mayRecreate(desired));
  }

  /**
   * Deletes the live object, once the replacement is known to be valid.
   *
   * @param carriesValues whether the replacement has values that only the live object holds
   * @throws StatusException the refusal with a reason added, if the object must not be deleted
   */
  void clearTheWay(
      ResourceClient client,
      KubeObject replacement,
      KubeObject live,
      StatusException refusal,
      boolean carriesValues) {
    objection(client, replacement, live)
        .ifPresent(
            reason -> {
              throw notRecreated(refusal, reason);
            });
    Replacement.validate(client, cluster.connection(), replacement, live);

    // To name a claim or a CRD is to ask for its data to go.
    Protection protection =
        new Protection(
            KeepMarks.Purpose.RECREATION,
            rules.protection().allowDataLoss() || holdsData(live),
            rules.protection().addedKinds());
    if (carriesValues && !context.isDryRun()) {
      try {
        leftValues.save(live);
      } catch (StatusException e) {
        throw notRecreated(
            refusal, "the values that are left to others cannot be saved first: " + e.getMessage());
      }
    }
    DeletePolicy policy = DeletePolicy.of(protection).beforeWrite(context.inventory()::beforeWrite);
    oneAtATime.lock();
    try {
      List<KubeObject> staying =
          Stream.concat(
                  Bystanders.of(List.of(live), context.members(), cluster, context.journal())
                      .stream(),
                  runningJobs(live))
              .toList();
      Entry deleted =
          Deleter.deleteOne(
              cluster, DeleteOptions.defaults(), context.journal(), live, staying, policy);
      if (deleted.outcome() == Outcome.SKIPPED) {
        if (carriesValues && !context.isDryRun()) {
          leftValues.delete(live.ref());
        }
        throw notRecreated(refusal, deleted.message());
      }
    } finally {
      oneAtATime.unlock();
    }
  }

  /**
   * An object to create, with the values of its predecessor if a run died after it had deleted
   * that.
   */
  KubeObject withLeftValues(KubeObject desired, ResourceType type) {
    try {
      return mayHaveLeftValues(desired, type)
          ? leftValues
              .find(desired.ref())
              .map(
                  old ->
                      IgnoredFields.carryOver(
                          desired, old, context.leftFields(rules, desired, old, type)))
              .orElse(desired)
          : desired;
    } catch (ForbiddenException e) {
      return desired; // Then none were saved either.
    }
  }

  /** Once the object exists again, it holds the values itself. */
  void forgetLeftValues(KubeObject object, Entry applied) {
    try {
      if (!context.isDryRun()
          && rules.objects().mayRecreate(object)
          && mayHaveLeftValues(object, cluster.mapper().resolve(object.gvk()))) {
        leftValues.delete(applied.ref());
      }
    } catch (ForbiddenException e) {
      // Then none were saved either.
    } catch (UnavailableException e) {
      context
          .journal()
          .warn(
              "the saved state of "
                  + applied.ref()
                  + " may be left until the next apply: "
                  + e.getMessage());
    }
  }

  private boolean mayHaveLeftValues(KubeObject object, ResourceType type) {
    return rules.objects().mayRecreate(object)
        && (!rules.objects().leftFields(object).isEmpty() || type.subresources().contains("scale"));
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
    if (CallerAccess.restsOn(cluster, live.ref())) {
      return Optional.of(
          "the caller's permission to create it again depends on it; give it a new name");
    }
    return KeepMarks.find(replacement, KeepMarks.Purpose.RECREATION)
        .map(mark -> "it has " + mark)
        .or(() -> Replacement.objectionToAddress(client, cluster.connection(), replacement, live));
  }

  /** The running Jobs that this object could own, and that the user has not named. */
  private Stream<KubeObject> runningJobs(KubeObject live) {
    ResourceType jobs = cluster.mapper().find(GroupVersionKind.of("batch/v1", "Job")).orElse(null);
    if (jobs == null) {
      return Stream.empty();
    }
    try {
      return ResourceClient.of(cluster.connection(), jobs)
          .beside(live.ref())
          .list()
          .items()
          .stream()
          .filter(job -> isRunningJob(job) && !isNamed(job) && !job.uid().equals(live.uid()));
    } catch (ForbiddenException e) {
      context
          .journal()
          .addGaps(List.of(Gap.of(jobs.groupResource(), live.namespace().orElse(""), e)));
      return Stream.empty();
    }
  }

  /** Without a condition that says it has finished, a Job may be at work. */
  private static boolean isRunningJob(KubeObject live) {
    boolean idle =
        live.string("spec.suspend").equals(Optional.of("true"))
            && live.integer("status.active").orElse(0) == 0;
    return live.gvk().groupKind().equals("Job.batch") && !idle && JobOutcome.of(live).isEmpty();
  }

  private boolean holdsData(KubeObject object) {
    return rules.protection().holdsData(object.gvk());
  }

  private boolean isNamed(KubeObject object) {
    return rules.objects().isNamedForRecreation(object);
  }

  private static StatusException notRecreated(StatusException refusal, String reason) {
    return new StatusException(
        refusal.getMessage() + "; it is not recreated, because " + reason, refusal.status());
  }
}
