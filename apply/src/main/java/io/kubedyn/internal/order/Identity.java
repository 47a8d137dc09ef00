package io.kubedyn.internal.order;

import io.kubedyn.core.ObjectRef;

/** What makes two manifests the same object, whatever version each is written in. */
public record Identity(String groupKind, String namespace, String name) {
  public static Identity of(ObjectRef ref) {
    return new Identity(ref.gvk().groupKind(), ref.namespace().orElse(""), ref.name());
  }

  @Override
  public String toString() {
    return groupKind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }

  /** The Namespace that holds the object. */
  public Identity home() {
    return new Identity("Namespace", "", namespace);
  }
}
