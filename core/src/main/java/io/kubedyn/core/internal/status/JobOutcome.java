package io.kubedyn.core.internal.status;

import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a Job ended. */
public enum JobOutcome {
  COMPLETE("Complete"),
  FAILED("Failed");

  private final String condition;

  JobOutcome(String condition) {
    this.condition = condition;
  }

  /** Empty for any other kind, and for a Job that may still be at work. */
  public static Optional<JobOutcome> of(KubeObject object) {
    List<StatusCondition> conditions =
        object.gvk().groupKind().equals("Job.batch") ? StatusCondition.of(object) : List.of();
    return Stream.of(FAILED, COMPLETE)
        .filter(outcome -> conditions.stream().anyMatch(one -> one.is(outcome.condition, "True")))
        .findFirst();
  }

  /** The type of the condition that says so. */
  @Override
  public String toString() {
    return condition;
  }
}
