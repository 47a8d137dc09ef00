package io.kubedyn.apply;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.ListenerThread;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.wait.WaitEvent;
import java.time.Duration;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/**
 * Counts what is done and tells the listener, one event at a time. It waits for the listener until
 * the deadline of the enclosing work, and then fails.
 */
final class Progress {
  private final Operations operations;
  @Nullable private final Consumer<ApplyEvent> listener;
  private final ListenerThread thread = ListenerThread.of("the progress listener");
  private int total;
  private int done;
  private boolean overdue;

  /** Set when the work has missed its deadline by itself, which the listener should still hear. */
  @Nullable private Deadline late;

  Progress(Operations operations, @Nullable Consumer<ApplyEvent> listener, int total) {
    this.operations = operations;
    this.listener = listener;
    this.total = total;
  }

  /** Counts further objects that are to be done. */
  synchronized void add(int more) {
    total += more;
  }

  void stage(String description) {
    tell(ApplyEvent.Type.STAGE, description, null);
  }

  void waiting(String why) {
    tell(ApplyEvent.Type.WAITING, why, null);
  }

  synchronized void readiness(WaitEvent event) {
    ApplyEvent translated =
        new ApplyEvent(
            ApplyEvent.Type.READINESS,
            event.observation().toString(),
            null,
            event.met(),
            event.total());
    deliver(translated);
  }

  synchronized void done(Change change) {
    done++;
    tell(ApplyEvent.Type.CHANGE, change.toString(), change);
  }

  private synchronized void tell(ApplyEvent.Type type, String message, @Nullable Change change) {
    ApplyEvent event = new ApplyEvent(type, message, change, done, total);
    deliver(event);
  }

  private void deliver(ApplyEvent event) {
    Consumer<ApplyEvent> target = listener;
    if (target == null || overdue) {
      return;
    }
    Deadline deadline = operations.deadline();
    if (late == null && deadline.hasPassed()) {
      late = Deadline.after(Duration.ZERO);
    }
    Runnable call = operations.inCurrentScope(() -> target.accept(event));
    if (!thread.call(call, late == null ? deadline : late)) {
      overdue = true;
      thread.interrupt();
      Interrupts.check("the progress listener");
      // The call ends here, so that its next step does not call the listener a second time at once.
      if (late == null) {
        throw new DeadlineException(
            "the progress listener had not returned when the " + deadline + " allowed had passed");
      }
    }
  }
}
