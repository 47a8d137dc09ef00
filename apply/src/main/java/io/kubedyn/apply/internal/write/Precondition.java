package io.kubedyn.apply.internal.write;

import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.fields.CreateOnly;
import io.kubedyn.internal.journal.Entry;
import java.util.Optional;
import java.util.function.Supplier;

/** Decides whether an object may be written over the state that was just read. */
@FunctionalInterface
public interface Precondition {
  Precondition NONE = (desired, live) -> desired;

  /** Returns the object to send, or throws. */
  KubeObject check(KubeObject desired, Optional<KubeObject> live);

  /**
   * Throws if a hook may not run.
   *
   * @param hook its line as a dry run would give it
   * @param afterFailure whether its event follows a failure, so that no dry run has reached it
   */
  default void checkHook(Supplier<Entry> hook, boolean afterFailure) {}

  /** The object in a form that the server accepts only while its state is still this one. */
  static KubeObject onlyOver(KubeObject desired, Optional<KubeObject> live) {
    return live.isEmpty()
        ? CreateOnly.unlessPresent(desired)
        : desired.with("metadata.resourceVersion", live.get().resourceVersion().orElse(null));
  }
}
