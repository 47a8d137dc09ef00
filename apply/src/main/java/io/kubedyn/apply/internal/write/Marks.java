package io.kubedyn.apply.internal.write;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import java.util.Optional;

/** Decides which bundle an object belongs to after a write. */
@FunctionalInterface
public interface Marks {
  /** For what belongs to no bundle, such as a hook. */
  Marks NONE = (desired, live) -> desired;

  /** The object with the marks that it is to have. */
  KubeObject onto(KubeObject desired, Optional<KubeObject> live);

  /** The other bundle that a live object belongs to, and that does not let it be written. */
  default Optional<String> holderOf(KubeObject live) {
    return Optional.empty();
  }

  /** Throws if the write would remove fields that a bundle outside the call has applied. */
  default void refuseLoss(KubeObject desired, KubeObject live, ResourceType type) {}

  /** Called before each write to a live object. */
  default void beforeChange(KubeObject live) {}

  /** What the report should say of a live object that is applied. */
  default Optional<String> noteOn(KubeObject live) {
    return Optional.empty();
  }
}
