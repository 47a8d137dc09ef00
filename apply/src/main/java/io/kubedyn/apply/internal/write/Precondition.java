package io.kubedyn.apply.internal.write;

import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.fields.CreateOnly;
import java.util.Optional;

/** Decides whether an object may be written over the state that was just read. */
@FunctionalInterface
public interface Precondition {
  Precondition NONE = (desired, live) -> desired;

  /** Returns the object to send, or throws. */
  KubeObject check(KubeObject desired, Optional<KubeObject> live);

  /** The object in a form that the server accepts only while its state is still this one. */
  static KubeObject onlyOver(KubeObject desired, Optional<KubeObject> live) {
    return live.isEmpty()
        ? CreateOnly.unlessPresent(desired)
        : desired.with("metadata.resourceVersion", live.get().resourceVersion().orElse(null));
  }
}
