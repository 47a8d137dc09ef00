package io.kubedyn.resource;

import com.google.gson.JsonObject;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.core.internal.status.StatusCondition;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.LogOptions;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.CheckedWrites;
import io.kubedyn.internal.logs.PodLogs;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.sweep.Watch;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Runs one Job to its end. For one use. */
final class JobRunner {
  private static final String TTL = "spec.ttlSecondsAfterFinished";
  private static final Duration LONGEST_CLEAN_UP = Duration.ofMinutes(2);

  private final Cluster cluster;
  private final Operations operations;
  private final HandleSettings settings;

  /** The terminated state of the container that failed last, with its name. */
  @Nullable private JsonObject lastFailure;

  /** Its pod, if it is an init container. */
  @Nullable private KubeObject failedToInitialize;

  JobRunner(HandleSettings settings) {
    this.settings = settings;
    this.cluster = settings.cluster;
    this.operations = cluster.connection().operations();
  }

  JobResult run(KubeObject wanted, Duration timeout, Consumer<String> log, boolean deletes) {
    if (!wanted.gvk().groupKind().equals("Job.batch")) {
      throw new InvalidInputException("cannot run " + wanted + ": it is not a Job");
    }
    Deadline deadline = operations.deadline(Durations.positive("timeout", timeout));
    OptionalLong ttl = wanted.integer(TTL);
    // A short TTL would take the log and the exit code. A long one still cleans up after a crash.
    KubeObject toCreate =
        ttl.isEmpty()
            ? wanted
            : wanted.with(
                TTL,
                Math.min(
                    Integer.MAX_VALUE, ttl.getAsLong() + deadline.remaining().toSeconds() + 60));
    KubeObject job = settings.call(client -> client.create(toCreate));
    if (settings.dryRun) {
      return new JobResult(job, OptionalInt.empty(), "not run (dry run)");
    }
    try (Ending ending = () -> finish(job, ttl, deletes)) {
      try {
        return follow(job, deadline, log);
      } catch (ForbiddenException e) {
        // A caller that took this for a refused create would run the Job twice.
        throw Failures.reworded(
            e, job.ref() + " was created, but its outcome is not known: " + e.getMessage());
      }
    }
  }

  /** Keeps a failed clean-up from hiding the first failure. */
  private interface Ending extends AutoCloseable {
    @Override
    void close();
  }

  private JobResult follow(KubeObject job, Deadline deadline, Consumer<String> log) {
    CompletableFuture<Optional<KubeObject>> end =
        cluster
            .waiter()
            .awaitAsync(
                job,
                Conditions.onObject(
                    live ->
                        JobOutcome.of(live).isPresent()
                            ? Verdict.met("it has ended")
                            : Verdict.pending(
                                "it has not ended: " + Readiness.standard().assess(live).reason())),
                deadline.remaining());
    // The Job's controller deletes a pod that has failed too often, or has run too long.
    try (Watch pods =
        Watch.ofOneType(
            cluster.connection(),
            "pods",
            job.namespace().orElseThrow(),
            () -> PodLogs.podsOf(cluster, job))) {
      var unused =
          operations.start(
              () -> {
                pods.forEach(event -> event.object().ifPresent(this::note));
                return job;
              });
      try (Stream<String> lines = PodLogs.of(cluster, job, LogOptions.defaults().follow())) {
        operations.runWithin(
            deadline, () -> operations.runThroughOutages(() -> lines.forEach(log)));
      } catch (DeadlineException e) {
        // The wait's own timeout says what held the Job up.
        operations.await("run " + job.ref(), end, Deadline.never());
        throw e;
      }
      KubeObject ended = operations.await("run " + job.ref(), end, Deadline.never()).orElseThrow();
      PodLogs.selectedBy(cluster, job).forEach(this::note);
      initLog().forEach(log);
      return resultOf(ended);
    } finally {
      end.cancel(true);
    }
  }

  private synchronized void note(KubeObject pod) {
    for (String list : List.of("initContainerStatuses", "containerStatuses")) {
      for (JsonObject status : Json.objects(pod.get("status." + list).orElse(null))) {
        for (String state : List.of("lastState", "state")) {
          // A container that is stopped because the Job has failed is not why it failed.
          if (state.equals("state") && pod.isBeingDeleted() && lastFailure != null) {
            continue;
          }
          if (Json.at(status, state, "terminated") instanceof JsonObject ended
              && Json.integer(ended, "exitCode").orElse(0) != 0
              && Json.text(ended, "finishedAt").compareTo(Json.text(lastFailure, "finishedAt"))
                  >= 0) {
            ended.addProperty("name", Json.text(status, "name"));
            failedToInitialize = list.startsWith("init") ? pod : null;
            lastFailure = ended;
          }
        }
      }
    }
  }

  /** A pod whose init container failed has no other log. */
  private synchronized List<String> initLog() {
    try {
      return failedToInitialize == null
          ? List.of()
          : PodLogs.pods(cluster, failedToInitialize)
              .log(
                  failedToInitialize.name(),
                  LogOptions.defaults().container(Json.text(lastFailure, "name")).tailLines(1000))
              .lines()
              .toList();
    } catch (StatusException deletedWithItsLog) {
      return List.of();
    }
  }

  private synchronized JobResult resultOf(KubeObject job) {
    if (JobOutcome.of(job).orElseThrow() == JobOutcome.COMPLETE) {
      return new JobResult(job, OptionalInt.of(0), "Complete");
    }
    String reason =
        StatusCondition.of(job).stream()
            .filter(condition -> condition.is("Failed", "True"))
            .map(condition -> condition.reason() + ": " + condition.message())
            .findFirst()
            .orElseThrow();
    return lastFailure == null
        ? new JobResult(job, OptionalInt.empty(), reason)
        : new JobResult(
            job,
            OptionalInt.of((int) Json.integer(lastFailure, "exitCode").orElseThrow()),
            reason
                + "; container "
                + Json.text(lastFailure, "name")
                + " ended with "
                + Json.text(lastFailure, "reason"));
  }

  /** Also after an interrupt, but then without waiting. */
  private void finish(KubeObject job, OptionalLong ttl, boolean deletes) {
    boolean interrupted = Thread.interrupted();
    try {
      ResourceClient client = settings.client().beside(job.ref());
      if (deletes) {
        var unused = ConditionalDelete.byUid(client, job, DeleteOptions.of(Propagation.FOREGROUND));
        if (!interrupted) {
          cluster.waiter().await(job, Conditions.deleted(), LONGEST_CLEAN_UP);
        }
      } else if (ttl.isPresent()) {
        new CheckedWrites(cluster.connection(), client, job.name(), job.uid().orElseThrow())
            .edit(live -> live.with(TTL, ttl.getAsLong()));
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
