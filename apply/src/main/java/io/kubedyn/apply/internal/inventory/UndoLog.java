package io.kubedyn.apply.internal.inventory;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a rollback must know beyond its own run: the state from before an earlier run that died, and
 * which members the last good version held. The defaults know nothing.
 */
public interface UndoLog {
  UndoLog NONE = new UndoLog() {};

  /** Makes the call's writes leave a trace here. To be called before {@link Inventory#cover}. */
  default void begin() {}

  /** To be called before each write that changes or deletes a member. The first state stands. */
  default void save(KubeObject live, Consumer<String> warn) {}

  /** Whether an earlier run has written, and neither succeeded nor finished its rollback. */
  default boolean hasUnfinishedRun() {
    return false;
  }

  /** A member's state from before the unfinished run. */
  default Optional<KubeObject> savedState(ObjectRef member) {
    return Optional.empty();
  }

  /**
   * Whether a member is new since the last good version, and did not exist before the first run
   * that wrote it.
   */
  default boolean isAdded(ObjectRef member) {
    return true;
  }

  /** Forgets the saved states, because the run has succeeded or has been undone. */
  default void end() {}
}
