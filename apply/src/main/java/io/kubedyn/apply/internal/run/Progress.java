package io.kubedyn.apply.internal.run;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.core.internal.ListenerThread;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.wait.WaitEvent;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/**
 * Counts what is done and tells the listener, one event at a time. It waits for the listener until
 * the deadline of the enclosing work, and then fails.
 */
public final class Progress {
  /** The kinds of event. */
  public enum Type {
    STAGE,
    WAITING,
    CHANGE,
    READINESS,
    LOG
  }

  /** An event that has an entry has no message of its own. */
  public record Event(Type type, String message, Optional<Entry> entry, int done, int total) {}

  private final Operations operations;
  @Nullable private final Consumer<Event> listener;
  private final ListenerThread thread = ListenerThread.of("the progress listener");
  private int total;
  private int done;
  private boolean overdue;

  /** Set when the work has missed its deadline by itself, which the listener should still hear. */
  @Nullable private Deadline late;

  Progress(Operations operations, @Nullable Consumer<Event> listener, int total) {
    this.operations = operations;
    this.listener = listener;
    this.total = total;
  }

  /** Counts further objects that are to be done. */
  synchronized void add(int more) {
    total += more;
  }

  void stage(String description) {
    tell(Type.STAGE, description, null);
  }

  void log(String line) {
    tell(Type.LOG, line, null);
  }

  void waiting(String why) {
    tell(Type.WAITING, why, null);
  }

  synchronized void readiness(WaitEvent event) {
    deliver(
        new Event(
            Type.READINESS,
            event.observation().toString(),
            Optional.empty(),
            event.met(),
            event.total()));
  }

  synchronized void done(Entry entry) {
    done++;
    tell(Type.CHANGE, "", entry);
  }

  private synchronized void tell(Type type, String message, @Nullable Entry entry) {
    deliver(new Event(type, message, Optional.ofNullable(entry), done, total));
  }

  private void deliver(Event event) {
    Consumer<Event> target = listener;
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
