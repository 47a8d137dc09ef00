package io.kubedyn.apply;

import io.kubedyn.core.internal.text.Printable;
import java.util.Optional;
import javax.annotation.Nullable;

/** One step of a running apply, as reported to {@link Applier#onProgress}. */
public final class ApplyEvent {
  /** The kinds of step. Later versions may add constants. */
  public enum Type {
    /**
     * A stage begins. The wait for readiness and the pruning each count their own objects from
     * zero.
     */
    STAGE,
    /** Something delays the work, such as a webhook that does not answer. */
    WAITING,
    /** An object is finished; {@link ApplyEvent#change()} says how. */
    CHANGE,
    /**
     * An applied object's readiness has changed. The counts are of the objects being waited for.
     */
    READINESS
  }

  private final Type type;
  private final String message;
  @Nullable private final Change change;
  private final int done;
  private final int total;

  ApplyEvent(Type type, String message, @Nullable Change change, int done, int total) {
    this.type = type;
    this.message = message;
    this.change = change;
    this.done = done;
    this.total = total;
  }

  public Type type() {
    return type;
  }

  /** The step in words, for people to read. */
  public String message() {
    return message;
  }

  public Optional<Change> change() {
    return Optional.ofNullable(change);
  }

  /** How many objects are finished. */
  public int done() {
    return done;
  }

  /** How many objects there are. */
  public int total() {
    return total;
  }

  @Override
  public String toString() {
    return Printable.of("[" + done + "/" + total + "] " + message);
  }
}
