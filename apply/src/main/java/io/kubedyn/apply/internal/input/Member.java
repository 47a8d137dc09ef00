package io.kubedyn.apply.internal.input;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;

/**
 * One of a bundle's own objects.
 *
 * @param object as it is to be sent. It may still have a namespace that its kind ignores.
 * @param ref where it will be
 */
public record Member(KubeObject object, ObjectRef ref, Stage stage) {
  public Identity identity() {
    return Identity.of(ref);
  }
}
