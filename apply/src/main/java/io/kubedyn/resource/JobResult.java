package io.kubedyn.resource;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.status.JobOutcome;
import io.kubedyn.core.internal.text.Printable;
import java.util.Optional;
import java.util.OptionalInt;

/** How a Job ended. */
public final class JobResult {
  private final KubeObject job;
  private final OptionalInt exitCode;
  private final String reason;

  JobResult(KubeObject job, OptionalInt exitCode, String reason) {
    this.job = job;
    this.exitCode = exitCode;
    this.reason = reason;
  }

  /** Whether the Job is complete. False in a dry run. */
  public boolean succeeded() {
    return JobOutcome.of(job).equals(Optional.of(JobOutcome.COMPLETE));
  }

  /**
   * 0 after a success, and else the code of the container that failed last. Empty if none was seen
   * to fail.
   */
  public OptionalInt exitCode() {
    return exitCode;
  }

  /**
   * For people, as in {@code BackoffLimitExceeded: Job has reached the specified backoff limit;
   * container main ended with OOMKilled}.
   */
  public String reason() {
    return reason;
  }

  /** The Job, as it was when it ended. */
  public KubeObject job() {
    return job;
  }

  @Override
  public String toString() {
    return Printable.of(
        job.ref()
            + ": "
            + reason
            + (exitCode.isPresent() ? " (exit code " + exitCode.getAsInt() + ")" : ""));
  }
}
