package io.kubedyn.core.listener;

import io.kubedyn.core.Internal;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * One call of the library, which may send many requests. All events of the call carry the same
 * instance, so it can be the key of a tracing span.
 */
public final class Operation {
  private final String name;
  private final String subject;
  @Nullable private final Operation parent;

  @Internal
  public Operation(String name, String subject, @Nullable Operation parent) {
    this.name = name;
    this.subject = subject;
    this.parent = parent;
  }

  /** One of a few words, such as {@code apply} or {@code list}; fit for a metric's label. */
  public String name() {
    return name;
  }

  /** What it works on, for people to read. */
  public String subject() {
    return subject;
  }

  /** The operation that this one is a part of, on whichever thread. */
  public Optional<Operation> parent() {
    return Optional.ofNullable(parent);
  }

  @Override
  public String toString() {
    return name + " " + subject;
  }
}
