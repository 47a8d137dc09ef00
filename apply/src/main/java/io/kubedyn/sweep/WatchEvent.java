package io.kubedyn.sweep;

import io.kubedyn.core.KubeObject;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * A change that a {@link Watch} has seen, or a notice that something cannot be read, or can be read
 * again.
 */
public final class WatchEvent {
  /** The kinds of event. Later versions may add constants. */
  public enum Type {
    /** An object that the watch had not seen: a new one, or one that was there at the start. */
    ADDED,
    MODIFIED,
    /** An object was deleted or left the selection. After an outage it may be metadata only. */
    DELETED,
    /** Something cannot be read. The watch keeps trying. */
    GAP,
    /** A gap has closed. What changed meanwhile is delivered as events. */
    GAP_CLOSED
  }

  private final Type type;
  @Nullable private final KubeObject object;
  @Nullable private final Gap gap;

  WatchEvent(Type type, @Nullable KubeObject object, @Nullable Gap gap) {
    this.type = type;
    this.object = object;
    this.gap = gap;
  }

  /** An event about an object, for a test of the code that handles it. */
  public static WatchEvent of(Type type, KubeObject object) {
    if (type == Type.GAP || type == Type.GAP_CLOSED) {
      throw new IllegalArgumentException(type + " is about a gap, not an object");
    }
    return new WatchEvent(type, object, null);
  }

  /** What happened. */
  public Type type() {
    return type;
  }

  /** The object that was added, modified or deleted; empty for an event about a gap. */
  public Optional<KubeObject> object() {
    return Optional.ofNullable(object);
  }

  /** What could not be read, for an event about a gap. */
  public Optional<Gap> gap() {
    return Optional.ofNullable(gap);
  }

  @Override
  public String toString() {
    return type + " " + (object == null ? gap : object);
  }
}
