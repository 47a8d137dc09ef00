package io.kubedyn.delete.internal.guard;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.delete.internal.owners.CascadeTracker;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Observation;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.Waiter;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** The deletes of one step, which the server has accepted and may not have finished. */
interface PendingStep {
  /**
   * Waits until all is gone. May be called again.
   *
   * @throws DeadlineException if it is not gone in time
   */
  void await(Duration timeout);

  /** What was still there when last seen. */
  Collection<KubeObject> remaining();

  static PendingStep ofDependents(CascadeTracker tracker, Operations operations) {
    return new PendingStep() {
      @Override
      public void await(Duration timeout) {
        operations.runWithin(Deadline.after(timeout), tracker::awaitGone);
      }

      @Override
      public Collection<KubeObject> remaining() {
        return tracker.remaining();
      }
    };
  }

  static PendingStep ofObjects(List<KubeObject> objects, Waiter waiter) {
    return new PendingStep() {
      private List<KubeObject> remaining = objects;

      @Override
      public void await(Duration timeout) {
        try {
          waiter.awaitAll(remaining, Conditions.deleted(), timeout);
        } catch (WaitTimeoutException e) {
          List<Observation> seen = e.report().observations();
          remaining =
              IntStream.range(0, seen.size())
                  .filter(i -> !seen.get(i).verdict().isMet())
                  .mapToObj(remaining::get)
                  .toList();
          throw e;
        }
      }

      @Override
      public Collection<KubeObject> remaining() {
        return remaining;
      }
    };
  }
}
