package io.kubedyn.apply;

import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.wait.WaitEvent;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** Counts what is done and tells the listener, one event at a time. */
final class Progress {
  private final Consumer<ApplyEvent> listener;
  private final int total;
  private int done;

  Progress(Operations operations, @Nullable Consumer<ApplyEvent> listener, int total) {
    this.listener = listener == null ? event -> {} : listener;
    this.total = total;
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
    Callbacks.safely(() -> listener.accept(translated));
  }

  synchronized void done(Change change) {
    done++;
    tell(ApplyEvent.Type.CHANGE, change.toString(), change);
  }

  private synchronized void tell(ApplyEvent.Type type, String message, @Nullable Change change) {
    ApplyEvent event = new ApplyEvent(type, message, change, done, total);
    Callbacks.safely(() -> listener.accept(event));
  }
}
